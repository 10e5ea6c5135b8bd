import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NameMap } from '../../src/base/name-map.js';

const name = fc.constantFrom('a', 'b', 'c', 'd', '__proto__', '0', '');
const steps = fc.array(fc.tuple(fc.nat(3), name, fc.nat(9), fc.boolean()), { maxLength: 40 });

test('maps that share shapes each behave as a Map of their own', () => {
  fc.assert(
    fc.property(steps, (changes) => {
      const pairs = Array.from({ length: 4 }, () => [new NameMap(), new Map()]);
      for (const [which, key, value, copies] of changes) {
        const [ours, model] = pairs[which];
        ours.set(key, value);
        model.set(key, value);
        if (copies) pairs[value % 4] = [ours.copy(), new Map(model)];
      }
      for (const [ours, model] of pairs) {
        expect([...ours]).toEqual([...model]);
        for (const [, key] of changes) expect([ours.has(key), ours.get(key)]).toEqual([model.has(key), model.get(key)]);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
