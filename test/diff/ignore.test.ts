import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { applyIgnores, parseIgnore, parseIgnoreAttribute } from '../../src/diff/compare/ignore.js';
import { overridden, parseOverrides } from '../../src/diff/sides/fact-overrides.js';
import { generateJson } from '../../src/formats/index.js';
import { fromPlain } from '../../src/values/plain.js';
import { diff, outline } from './world.js';

const OLD = `file { '/tmp/a': owner => 'joe', group => 'g', content => "keep\\nold 1\\n"; '/tmp/gone': }
  exec { '/x[1]': path => ['/a', '/b'] }`;
const NEW = `file { '/tmp/a': owner => 'root', mode => '0600', content => "keep\\nnew 1\\nnew 2\\n"; '/tmp/new': tag => 'quiet__file' }
  exec { '/x[1]': path => ['/b', '/a'] }`;
const ALL = ['path', 'owner', 'mode', 'content', 'group', '/tmp/gone', '/tmp/new'];

async function ignoredWith(options) {
  const { changes } = await diff(OLD, NEW, options);
  const left = changes.flatMap(({ action, title, attributes }) =>
    action === 'changed' ? attributes.map(({ path }) => path[0]) : title,
  );
  return ALL.filter((name) => !left.includes(name)).join(' ');
}

test.each([
  ['*[*]', ALL.join(' ')],
  ['file[/TMP/A]', 'owner mode content group'],
  ['File[/tmp]', ''],
  ['File[*/g*e]', '/tmp/gone'],
  ['File[*]+', '/tmp/new'],
  ['File[*]+-', '/tmp/gone /tmp/new'],
  ['File[*]~', 'owner content'],
  ['File[*]!', 'mode group'],
  ['Exec[/x[1]],File[*]-', 'path /tmp/gone'],
  ['File[*]::parameters::owner', 'owner'],
  ['File[*]owner', 'owner'],
  ['File[*]::owner', ''],
  ['File[*]\\fparameters\\fowner', 'owner'],
  ['File[*]+::parameters', 'mode'],
  ['File[*]-::parameters::group=>g', 'group'],
  ['File[*]::parameters::owner=>joe', 'owner'],
  ['File[*]::parameters::owner=+>joe', ''],
  ['File[*]::parameters::owner=->joe', 'owner'],
  ['File[*]::parameters::owner=~>^\\+ROOT$', 'owner'],
  ['File[*]::parameters::content=~>keep', ''],
  ['File[*]::parameters::content=&>new', ''],
  ['File[*]::parameters::content=&>^[-+](old|new) \\d{1,2}$', 'content'],
  ['Exec[*]::parameters::path=s>=', 'path'],
])('--ignore %s', async (rule, ignored) => {
  expect(await ignoredWith({ ignore: [rule] })).toBe(ignored);
});

test('attributes and tags', async () => {
  expect(await ignoredWith({ ignoreAttributes: ['owner,parameters::mode'], ignoreTags: ['quiet'] })).toBe(
    'owner mode /tmp/new',
  );
});

test.each([
  [
    'JSON',
    'file { \'/a.json\': content => \'{"a":1,"b":2}\' }',
    'file { \'/a.json\': content => \'{"b": 2, "a": 1}\' }',
  ],
  ['YAML', "file { '/a.yml': content => 'a: [1]' }", 'file { "/a.yml": content => "---\\na:\\n- 1\\n" }'],
  ['AbsentFile', "file { '/a': ensure => absent, owner => 'a' }", "file { '/a': ensure => absent }"],
  ['EquivalentArrayNoDatatypes', "notify { 'a': message => [1, 2] }", "notify { 'a': message => ['1', '2'] }"],
])('the filter %s', async (filter, from, to) => {
  expect(outline(await diff(from, to))).toHaveLength(1);
  expect(outline(await diff(from, to, { filters: [filter] }))).toEqual([]);
});

test.each(['', 'File', 'File[', 'File[]', 'File[a]::', 'File[a]::p=~>(', 'File[a]::p=s>x', 'File[a]::p=>'])(
  '%j is refused',
  (rule) => {
    expect(() => parseIgnore(rule)).toThrow(/^--ignore /);
  },
);

test('any text is a rule that can be applied, or a mistake that says so', () => {
  const pieces = [
    'File',
    'File[',
    '*[*]',
    '*',
    '[',
    ']',
    '::',
    '\\f',
    'parameters',
    'p',
    '+',
    '-',
    '~',
    '!',
    ',',
    '=>',
    '=+>',
    '=~>',
    '=&>',
    '=s>',
    '=',
    '(',
    '\\',
    '\n',
    ' ',
    'é',
  ];
  const text = fc
    .tuple(fc.constantFrom('', 'File[*]', '*[/a]p'), fc.string({ unit: fc.constantFrom(...pieces) }))
    .map((parts) => parts.join(''));
  const attributes = [{ path: ['p'], old: 'a\n', new: [1] }];
  const difference = { action: 'changed', resource: { type: 'File', title: '/a', parameters: new Map() }, attributes };
  const property = fc.property(text, fc.constantFrom(parseIgnore, parseIgnoreAttribute), (rule, parse) => {
    let rules = [];
    try {
      rules = parse(rule);
    } catch (thrown) {
      expect([thrown instanceof PupcError, thrown.kind]).toEqual([true, 'input']);
    }
    expect([undefined, difference]).toContainEqual(applyIgnores(rules, difference));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a title with stars matches as the regex of it would', () => {
  const text = (units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 7 });
  const property = fc.property(text('ab/*'), text('aB/'), (glob, title) => {
    const left = applyIgnores(parseIgnore(`Exec[${glob}]`), { action: 'added', resource: { type: 'Exec', title } });
    return (left === undefined) === new RegExp(`^${glob.replaceAll('*', '.*')}$`, 'i').test(title);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ['a=2,b=1.50,c=TRUE,d=x,y', '{"a":2,"os":{"v":"1"},"b":1.5,"c":true,"d":"x,y"}'],
  ['os.v=(string)13', '{"a":1,"os":{"v":"13"}}'],
  ['a=(float)2', '{"a":2.0,"os":{"v":"1"}}'],
  ['a=(json)["b=1,c=2"]', '{"a":["b=1,c=2"],"os":{"v":"1"}}'],
  ['/^o/=(nil)', '{"a":1}'],
])('the override %s', (text, facts) => {
  expect(generateJson(overridden(fromPlain({ a: 1, os: { v: '1' } }), parseOverrides(text)))).toBe(facts);
});

test.each(['a', 'a=(fixnum)x', 'a=(list)1'])('the override %s is refused', (text) => {
  expect(() => parseOverrides(text)).toThrow(/^The override/);
});
