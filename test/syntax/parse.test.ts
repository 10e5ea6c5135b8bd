import { describe, expect, test } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { DEFAULT_LIMITS } from '../../src/base/limits.js';
import { placeOf, Source, textOf } from '../../src/base/source.js';
import {
  checkModuleManifest,
  extentOf,
  forEachChild,
  labelOfNode,
  parseEpp,
  parseExpression,
  parseManifest,
  throwStrictWarnings,
} from '../../src/syntax/index.js';
import { SOURCES } from './sources.js';

const VALUED = new Set(['string', 'name', 'renderText', 'integer', 'typeName']);
const NAMED = new Set(['variable', 'parameter', 'classDefinition', 'defineDefinition', 'functionDefinition']);

function outline(parent, depth = 0, lines = []) {
  forEachChild(parent, (node) => {
    const { line, column } = placeOf(node);
    const detail = VALUED.has(node.kind) ? node.value : NAMED.has(node.kind) ? node.name : '';
    lines.push(`${depth} ${line}:${column} ${labelOfNode(node)} ${detail}`);
    outline(node, depth + 1, lines);
  });
  return lines;
}

function failure(run) {
  try {
    run();
  } catch (error) {
    if (error instanceof PupcError) return error;
    throw error;
  }
  throw new Error('It did not fail');
}

const manifest = (code, limits?) => parseManifest(new Source('/m/a/manifests/b.pp', code), limits);

describe('as Puppet reads it', () => {
  test.each(SOURCES)('$code', ({ code, epp, nodes, error, place }) => {
    const read = () => {
      const root = (epp ? parseEpp : parseManifest)(new Source('', code));
      throwStrictWarnings(root.warnings);
      return root;
    };
    if (nodes) return expect(outline(read()).sort()).toEqual(nodes);
    const { message, location } = failure(read);
    expect([message, location.line && `${location.line}:${location.column}`]).toEqual([error, place]);
  });
});

test.each([
  ["file { 'a': b => 1 c => 2 }", 'Is a comma missing'],
  ['class a {\n  if $b {\n}', "The '{' on line 1 is still open"],
  ['f(1 2)', "Expected ',' or ')'"],
  ['f() }', 'Nothing is open'],
  ['if $a { } else if $b { }', "'elsif'"],
  ['class a(Array [String] $b) { }', 'Remove the space'],
  ['f(“a”)', 'U+201C'],
  ['$a = [in]', 'is a keyword'],
])('a hint for %s', (code, hint) => {
  expect(failure(() => manifest(code)).hint).toContain(hint);
});

test('further errors of validation are notes', () => {
  const { message, notes } = failure(() => manifest('$1 = 1\n$a::b = 2'));
  expect(message).toContain("'$1'");
  expect(notes.map(({ span }) => placeOf(span).line)).toEqual([2]);
});

test('warnings are data', () => {
  const { warnings } = manifest('f("\\d", { a => 1, a => 2 })');
  expect(warnings.map(({ severity, message }) => `${severity}: ${message}`)).toEqual([
    "warning: Unrecognized escape sequence '\\d'",
    "strict: The key 'a' is declared more than once",
  ]);
});

test('a code point past U+10FFFF is refused', () => {
  expect(failure(() => manifest('f("\\u{110000}")')).message).toContain('> 10ffff');
});

test('a byte order mark is refused', () => {
  expect(failure(() => manifest('\ufefff()')).message).toContain(
    'Illegal UTF-8 Byte Order mark at beginning of input: [EF BB BF]',
  );
});

test('a module file holds only definitions of its own namespace', () => {
  const check = (code) => checkModuleManifest(manifest(code), 'a::b');
  expect(check('class a::b { class c { } } define a::b::d { } type Any::Name = String')).toBeUndefined();
  expect(failure(() => check('class a::c { }')).message).toBe(
    "Unacceptable location. The name 'a::c' is unacceptable in file '/m/a/manifests/b.pp'",
  );
  expect(failure(() => check('class a::b { } include c')).message).toBe(
    'This Function Call is unacceptable as a top level construct in this location',
  );
});

test('the extent of an operation starts at its left side', () => {
  expect(textOf(extentOf(parseExpression(new Source('', ' $a.f(1) + 2 '))))).toBe('$a.f(1) + 2');
});

test.each([
  ['[', '1', ']'],
  ['"${', '$b', '}"'],
  ['!', '$b', ''],
  ['$b = ', '1', ''],
  ['if $b { ', 'f()', '}'],
])('nesting of %s is limited', (open, inner, close) => {
  const nested = (depth) => `$a = ${open.repeat(depth)}${inner}${close.repeat(depth)}`;
  const limits = { ...DEFAULT_LIMITS, nesting: 20 };
  expect(manifest(nested(15), limits).body).toHaveLength(1);
  expect(failure(() => manifest(nested(25), limits)).message).toContain('the limit is 20');
  expect(failure(() => manifest(nested(100_000))).kind).toBe('limit');
  expect(manifest('f()').body).toHaveLength(1);
});
