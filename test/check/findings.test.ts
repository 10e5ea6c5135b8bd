import { expect, test } from 'vitest';
import { brief, check } from './check.js';

const INIT = 'modules/m/manifests/init.pp';

test('reports every mistake of a file, and of every file', () => {
  const findings = check({
    [INIT]: 'class m {\n$1 = 1\n$a::b = 2\n}',
    'modules/m/manifests/b.pp': 'class m::b {\ninclude m::c\nnope()\n}',
    'modules/m/manifests/c.pp': 'class m::c {',
  });
  expect(brief(findings).filter((line) => !line.includes('c.pp'))).toEqual([
    'error unknown-function modules/m/manifests/b.pp:3',
    `error syntax ${INIT}:2`,
    `error syntax ${INIT}:3`,
  ]);
  expect(findings).toHaveLength(4);
});

test('goes on past a site manifest that does not parse, and assumes nothing of it', () => {
  const findings = check({
    'manifests/site.pp': 'define thing {\n, }',
    [INIT]: "class m { thing { 'a': }\ninclude m::b }",
  });
  expect(brief(findings)).toEqual(['error syntax manifests/site.pp:2', `error unknown-class ${INIT}:2`]);
});

test('a module that is not installed is one finding, and excuses names that it may hold', () => {
  const findings = check({
    Puppetfile: "forge 'example'\nmod 'acme/web', '1.0.0'",
    [INIT]: "class m(Web::Port $port = 1) { include web\n web::site { 'a': }\n web_reload()\n a2mod { 'a': } }",
  });
  expect(brief(findings)).toEqual(['error missing-module Puppetfile:2']);
  expect(findings[0].message).toContain('3 places use it');
});

test('a dependency that nothing uses is a warning', () => {
  const metadata =
    '{"author": "a", "version": "1.0.0", "license": "MIT", "source": "",\n"dependencies": [{"name": "acme/web"}]}';
  expect(brief(check({ 'modules/m/metadata.json': metadata }))).toEqual([
    'warning missing-module modules/m/metadata.json:2',
  ]);
});

test("the Puppetfile's modules are checked on request, and its local ones always", () => {
  const files = { Puppetfile: "mod 'acme/m'", [INIT]: 'class m { nope() }' };
  expect(check(files)).toEqual([]);
  expect(check(files, { dependencies: true })).toHaveLength(1);
  expect(check(files, { paths: [`/code/${INIT}`] })).toHaveLength(1);
  expect(check({ ...files, Puppetfile: "mod 'm',\n  :local => true" })).toHaveLength(1);
});

test('a stubbed function need not exist', () => {
  expect(check({ [INIT]: 'class m { vault::read(1) }' }, {}, { stubs: { 'vault::read': 'a' } })).toEqual([]);
});

test('a default of the wrong type is a warning', () => {
  expect(brief(check({ [INIT]: "class m(Integer $a = '1') {}" }))).toEqual([`warning wrong-default ${INIT}:1`]);
});

test('follows the strict setting', () => {
  const files = { [INIT]: 'class m { $a = { b => 1, b => 2 } }' };
  expect(brief(check(files))).toEqual([`error syntax ${INIT}:1`]);
  expect(brief(check(files, {}, { strict: false }))).toEqual([`warning puppet-warning ${INIT}:1`]);
});

test.each([
  ["é\n<% require 'rexml/document' %>", "library 'rexml/document'"],
  ["é\n<% require 'some_gem' %>", "library 'some_gem'"],
  ['é\n<%= Kernel.trace_var(1) %>', 'method Kernel.trace_var'],
  ['é\n<%= TracePoint %>', 'constant TracePoint'],
])('finds Ruby that pupc lacks: %j', (template, what) => {
  const findings = check({ 'modules/m/templates/a.erb': template });
  expect(brief(findings)).toEqual(['warning unsupported-ruby modules/m/templates/a.erb:2']);
  expect(findings[0].message).toBe(`pupc does not support Ruby's ${what}`);
});

test('a name that the file asks about is no gap, nor is code that runs on the node', () => {
  const findings = check({
    'modules/m/templates/a.erb': '<% defined?(Ractor) %><%= File.basename("a") %>',
    'modules/m/lib/facter/a.rb': "require 'win32ole'",
  });
  expect(findings).toEqual([]);
});

test("a backend of the user's own may read what Hiera's refuses, but not broken YAML", () => {
  const findings = check({
    'hiera.yaml': 'version: 5\nhierarchy: [{name: a, lookup_key: m::find, path: tree}]',
    'data/tree/a.yaml': 'a: !ruby/regexp /a/',
    'data/tree/b/c.yaml': 'a: b: c',
  });
  expect(brief(findings)).toEqual(['error syntax data/tree/b/c.yaml:1']);
});

test('no message holds a string of the data', () => {
  const findings = check({
    'hiera.yaml': 'version: 5',
    'data/common.yaml': 'm::a: hunter2\nkey: hunter2',
    [INIT]: "class m (Enum[a] $a, Pattern[/b/] $b = lookup('key')) {}",
  });
  expect(findings.map(({ rule }) => rule)).toEqual(['wrong-data-type', 'wrong-default']);
  expect(findings.map(({ message }) => message).join()).not.toContain('hunter2');
});
