import { expect, test } from 'vitest';
import { parseBytes } from '../../src/ruby/interpreter/prism.js';

const firstOf = (code, scopes?) => parseBytes(Buffer.from(code), scopes).value.statements.body[0];

test('a string keeps a byte order mark at its start', () => {
  expect(firstOf('"\\uFEFFa"')).toMatchObject({ unescaped: { value: '\ufeffa' } });
});

test('the locals around an eval may have any name', () => {
  expect(firstOf('größe', [['größe', 'b'], []])).toMatchObject({ name: 'größe', depth: 1 });
});
