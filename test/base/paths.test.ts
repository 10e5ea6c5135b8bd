import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinPath } from '../../src/base/paths.js';

test('joinPath normalises as Node does, with no slash at the end', () => {
  const part = fc.string({ unit: fc.constantFrom('/', '.', 'a'), maxLength: 5 });
  fc.assert(
    fc.property(fc.array(part, { maxLength: 3 }), (parts) => {
      expect(joinPath(...parts)).toBe(posix.join(...parts).replace(/(?<=.)\/$/, ''));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
