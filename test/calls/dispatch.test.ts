import { expect, test } from 'vitest';
import { builtin, legacyBuiltin, overload } from '../../src/calls/declare.js';
import { functionOf } from '../../src/calls/dispatch.js';
import { toResourceValue } from '../../src/calls/legacy.js';
import { ClassType, iterableOf, ResourceType } from '../../src/types/index.js';
import { Identities } from '../../src/values/identities.js';
import { Regexp } from '../../src/values/regexp.js';
import { RubySymbol } from '../../src/values/rich.js';

const call = (declared, ...args) =>
  functionOf(declared).call({ compile: { identities: new Identities() } }, args, undefined);

const pick = {
  ...builtin(
    'pick',
    'Names the overload.',
    overload('Small $number, String $unit?', () => 'small'),
    overload('Integer +$numbers', () => 'numbers'),
  ),
  localTypes: { Small: 'Integer[0, 9]' },
};

test('the first overload that fits is called', () => {
  expect([call(pick, 1), call(pick, 1, 'm'), call(pick, 10), call(pick, 1, 2)]).toEqual([
    'small',
    'small',
    'numbers',
    'numbers',
  ]);
});

test('a call that fits none is explained', () => {
  expect(() => call(pick)).toThrow("'pick' expects at least 1 argument, got none");
  expect(() => call(pick, 1, true)).toThrow(
    [
      "The function 'pick' was called with arguments it does not accept. It expects one of:",
      '  (Small = Integer[0, 9] number, String unit?)',
      "    rejected: parameter 'unit' expects a String value, got Boolean",
      '  (Integer numbers+)',
      "    rejected: parameter 'numbers' expects an Integer value, got Boolean",
    ].join('\n'),
  );
});

test('a 3.x function has its arguments counted and converted', () => {
  const echo = legacyBuiltin('echo', 'Gives its arguments.', -3, (args) => [...args, new RubySymbol('undef')]);
  expect(call(echo, null, [null, Regexp.of('a')])).toEqual(['', [null, '/a/'], null]);
  expect(() => call(echo, 1)).toThrow('echo(): Wrong number of arguments given (1 for minimum 2)');
});

test("a resource's parameter holds references, and no iterator", () => {
  const converted = toResourceValue([new ResourceType('File', '/a'), new ClassType('a::b')]);
  expect(converted.map(String)).toEqual(['File[/a]', 'Class[A::B]']);
  expect(() => toResourceValue([iterableOf(3)])).toThrow('Use of an Iterator is not supported here');
});
