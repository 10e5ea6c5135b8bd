import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { functionReference } from '../../scripts/functions/reference.js';
import { signaturesOf } from '../../src/calls/dispatch.js';
import { BUILTINS, builtinNames } from '../../src/functions/index.js';

const builtins = BUILTINS.flatMap(([, functions]) => functions);

test('docs/functions.md is current (npm run docs:functions writes it)', () => {
  expect(readFileSync('docs/functions.md', 'utf8')).toBe(functionReference());
});

test('no two built-in functions have one name', () => {
  expect(builtinNames()).toEqual(builtins.map(({ name }) => name));
});

test('every signature names only types that exist', () => {
  const unknown = builtins.filter((builtin) =>
    signaturesOf(builtin).some(({ tuple }) => String(tuple).includes('TypeReference')),
  );
  expect(unknown.map(({ name }) => name)).toEqual([]);
});
