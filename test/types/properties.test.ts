import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Source } from '../../src/base/source.js';
import { parseExpression } from '../../src/syntax/index.js';
import {
  BUILTINS_ONLY,
  describeMismatch,
  generalize,
  inferType,
  isAssignable,
  parseType,
  typeFromTree,
} from '../../src/types/index.js';
import { Sensitive } from '../../src/values/rich.js';
import { Float, Hash } from '../../src/values/value.js';

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 8, numRuns: 300 });

const word = fc.stringMatching(/^[a-c][a-c0-9 ]{0,3}$/).map((text) => `'${text}'`);
const range = fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 3 })).map(([low, more]) => `${low}, ${low + more}`);
const size = fc.oneof(
  fc.constant(''),
  range.map((text) => `, ${text}`),
);
const list = (item) => fc.uniqueArray(item, { minLength: 1, maxLength: 3 }).map((items) => items.join(', '));

const { typeText } = fc.letrec((tie) => {
  const inner = tie('typeText');
  const members = fc.uniqueArray(fc.tuple(word, fc.constantFrom('', 'Optional', 'NotUndef'), inner), {
    minLength: 1,
    maxLength: 3,
    selector: ([name]) => name,
  });
  const member = ([name, wrapper, type]) => `${wrapper ? `${wrapper}[${name}]` : name} => ${type}`;
  return {
    typeText: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        'Any',
        'Undef',
        'Scalar',
        'Data',
        'Boolean',
        'Numeric',
        'String',
        'Pattern[/^a/]',
        'Sensitive[Hash]',
      ),
      fc.tuple(fc.constantFrom('Integer', 'Float', 'String'), range).map(([name, bounds]) => `${name}[${bounds}]`),
      list(word).map((words) => `Enum[${words}]`),
      fc.tuple(fc.constantFrom('Optional', 'Type'), inner).map(([name, type]) => `${name}[${type}]`),
      fc.tuple(inner, size).map(([type, bounds]) => `Array[${type}${bounds}]`),
      fc.tuple(inner, inner, size).map(([key, value, bounds]) => `Hash[${key}, ${value}${bounds}]`),
      fc.tuple(list(inner), size).map(([types, bounds]) => `Tuple[${types}${bounds}]`),
      list(inner).map((types) => `Variant[${types}]`),
      members.map((all) => `Struct[{${all.map(member).join(', ')}}]`),
    ),
  };
});

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.constant(null), fc.boolean(), fc.integer(), fc.string({ unit: 'grapheme', maxLength: 4 })),
    fc.double({ noNaN: true }).map((number) => new Float(number)),
    fc.string().map((text) => new Sensitive(text)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(fc.tuple(fc.oneof(fc.string(), fc.nat()), tie('value')), { maxLength: 3 }).map((pairs) => new Hash(pairs)),
  ),
}));

test('printing and then parsing gives an equal type', () => {
  check(typeText, (text) => {
    const type = parseType(text);
    expect(parseType(`${type}`).key()).toBe(type.key());
  });
});

test('the quick reader and the parser agree', () => {
  check(typeText, (text) => {
    expect(parseType(text).key()).toBe(typeFromTree(parseExpression(new Source('', text)), BUILTINS_ONLY).key());
  });
});

test('a type is assignable to itself', () => {
  check(typeText, (text) => isAssignable(parseType(text), parseType(text)));
});

test('an inferred type holds its value, also when generalized', () => {
  check(value, (given) => {
    const type = inferType(given, 'detailed');
    return type.isInstance(given) && generalize(type).isInstance(given);
  });
});

test('a mismatch never shows a secret', () => {
  check(typeText, (text) => !describeMismatch('It', parseType(text), [new Sensitive('hunter2')]).includes('hunter2'));
});
