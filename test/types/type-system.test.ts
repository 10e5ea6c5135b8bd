// The fixture holds Puppet 8.10's answers. `takes` and `holds` have a digit for each type and each value, in order.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Source } from '../../src/base/source.js';
import { parseExpression } from '../../src/syntax/index.js';
import { literalOf } from '../../src/types/build/from-tree.js';
import {
  commonType,
  describeMismatch,
  generalize,
  inferType,
  isAssignable,
  normalize,
  parseType,
  typeFromTree,
  withLocalTypes,
} from '../../src/types/index.js';

const fixture = JSON.parse(readFileSync('fixtures/types/type-system.json', 'utf8'));
const resolver = withLocalTypes(Object.entries(fixture.aliases));
const tree = (text) => parseExpression(new Source('', text));
const types = new Map(fixture.types.map(({ text }) => [text, parseType(text, resolver)]));
const values = new Map(fixture.values.map(({ text }) => [text, literalOf(tree(text), resolver)]));

const marked = (items, digits) => [...items.keys()].filter((_, index) => digits[index] === '1');
const passing = (items, check) => [...items].filter(([, item]) => check(item)).map(([text]) => text);
const answers = (expected, answer) => Object.fromEntries(Object.keys(expected).map((text) => [text, answer(text)]));

describe('types', () => {
  test.each(fixture.types)('$text', (expected) => {
    const type = types.get(expected.text);
    expect({
      ...expected,
      printed: `${type}`,
      normalized: `${normalize(type)}`,
      generalized: `${generalize(type)}`,
      common: answers(expected.common, (text) => `${commonType(type, types.get(text))}`),
      mismatches: answers(expected.mismatches, (text) => describeMismatch('It', type, values.get(text))),
    }).toEqual(expected);
    expect(passing(types, (other) => isAssignable(type, other))).toEqual(marked(types, expected.takes));
    expect(passing(values, (value) => type.isInstance(value))).toEqual(marked(values, expected.holds));
    expect(typeFromTree(tree(expected.text), resolver).key()).toBe(type.key());
  });
});

describe('inference', () => {
  test.each(fixture.values)('$text', ({ text, ...expected }) => {
    expect(answers(expected, (fidelity) => `${inferType(values.get(text), fidelity)}`)).toEqual(expected);
  });
});

test.each(['Timespan[{seconds => 1.5}]', "Timespan[{string => '1', format => [1]}]", 'Timestamp[{string => 1}]'])(
  'the bound in %s is unsupported',
  (text) => {
    expect(() => parseType(text)).toThrow(expect.objectContaining({ kind: 'unsupported' }));
  },
);
