import fc from 'fast-check';
import { toRegExp } from 'oniguruma-to-es';
import { expect, test } from 'vitest';
import { Matcher } from '../../src/text/regex/matcher.js';
import { parseRegex } from '../../src/text/regex/parser.js';
import { compileProgram } from '../../src/text/regex/program.js';
import { compileRegex } from '../../src/text/regex.js';

const pick = (text) => fc.constantFrom(...text.split(' '));
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const several = (part, maxLength) => fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(''));

const character = pick('a b A 1 . \\. \\d \\w \\S \\h \\n [ab] [^a] [a-c1] [\\s-] [[:alpha:]]');
const word = joined(character, several(joined(character, pick('  * + ? *? {2} {1,2} {,2}')), 2));
const group = joined(pick('( (?: (?i: (?m: (?= (?!'), word, pick(' |b |1a'), pick(')'));
const pattern = several(
  fc.oneof(word, group, joined(pick('('), word, pick(')? )+')), pick('^ $ \\A \\z \\Z \\b |')),
  4,
);
const subject = several(fc.constantFrom(...'aaabbA1. \n'), 10);
const settings = { seed: 1, numRuns: 600 };

test('the translation matches as oniguruma-to-es does', () => {
  const property = fc.property(pattern, pick(' i m x'), subject, (source, flags, text) => {
    const expected = toRegExp(source, { target: 'ES2018', flags: `${flags}DSW` }).exec(text);
    const match = compileRegex(source, flags).match(text);
    expect(match && [match.start, ...match.groups]).toEqual(expected ? [expected.index, ...expected] : undefined);
  });
  fc.assert(property, settings);
});

test("the backtracking matcher agrees with JavaScript's engine", () => {
  const property = fc.property(pattern, subject, (source, text) => {
    const tree = parseRegex(source, '');
    const captures = new Matcher(compileProgram(tree), text, 0).matchAt(0, tree.groupCount);
    const match = compileRegex(source).matchAt(text, 0);
    expect(captures).toEqual(match && [...match.offsets]);
  });
  fc.assert(property, settings);
});

test.each([
  ['x(.*)?', 'x', ['x', '']],
  ['(?:(a)|(b))+', 'ab', ['ab', 'a', 'b']],
  ['(a)?b\\1', 'b', undefined],
])('/%s/ captures as Onigmo does, not as JavaScript does', (source, text, groups) => {
  expect(compileRegex(source).match(text)?.groups.slice()).toEqual(groups);
});

test('a long text does not exhaust the stack of the backtracking matcher', () => {
  expect(compileRegex('(?:(a)|b)*+c').match(`${'ab'.repeat(50_000)}c`)?.end).toBe(100_001);
});
