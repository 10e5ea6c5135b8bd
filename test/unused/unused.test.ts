import { describe, expect, test } from 'vitest';
import { openIndex } from '../../src/check/open.js';
import { sarifReport } from '../../src/check/reports.js';
import { findUnused } from '../../src/unused/unused.js';
import { usageOf } from '../../src/unused/usage.js';
import { projectOf } from '../why/estate.js';

const shown = ({ findings }) =>
  findings.map(({ rule, place }) => `${rule} ${place.file.replace(/^\/env\/(modules\/|data\/)?/, '')}:${place.line}`);
const unused = (files, options) => shown(findUnused(openIndex(projectOf(files, options))));

/** A site that includes the class `m`, which has this body. */
const site = (body, files = {}, parameters = '') => ({
  'manifests/site.pp': 'node default { include m }',
  'modules/m/manifests/init.pp': `class m (${parameters}) { ${body} }`,
  ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path.replace(/^m\//, 'modules/m/'), text])),
});
const CLASS = { 'm/manifests/x.pp': 'class m::x {}' };
const TEMPLATE = { 'm/templates/x.erb': 'x' };
const FILE = { 'm/files/dir/x': 'x' };
const KEY = { 'data/common.yaml': 'app::x: 1' };
const ruby = (body) => ({
  'm/lib/puppet/functions/f.rb': `Puppet::Functions.create_function(:f) do\n def f(name)\n ${body}\n end\nend`,
});

test('each kind of thing is listed, with what only it uses', () => {
  const files = site('', {
    'm/manifests/dead.pp': "class m::dead ($p) { m::part { a: } notice(m::f(), template('m/t.erb'), file('m/a')) }",
    'm/manifests/part.pp': 'define m::part {}',
    'm/functions/f.pp': 'function m::f() { 1 }',
    'm/templates/t.erb': '',
    'm/files/a': '',
    'data/common.yaml': 'm::live: 1\nm::dead::p: 2',
    'data/nodes/old.yaml': 'gone: 1',
    'data/stray.yaml': 'm::live: 2',
    Puppetfile: "mod 'x/needed'\nmod 'x/spare'\nmod 'x/base'\nmod 'x/facts'",
    'modules/needed/manifests/init.pp': 'class needed {}',
    'modules/needed/manifests/other.pp': 'class needed::other {}',
    'modules/needed/metadata.json':
      '{"name":"x-needed","version":"1.0.0","author":"x","license":"MIT","source":"x","dependencies":[{"name":"x/base"}]}',
    'modules/spare/manifests/init.pp': 'class spare {}',
    'modules/base/manifests/init.pp': 'class base {}',
    'modules/facts/lib/facter/rack.rb': 'Facter.add(:rack) {}',
    'm/manifests/init.pp': "class m ($live) { include needed notice($facts['rack']) }",
  });
  expect(unused(files)).toEqual([
    'unreachable-module Puppetfile:2',
    'unreachable-key common.yaml:2',
    'unreachable-data nodes/old.yaml:1',
    'unreachable-data stray.yaml:1',
    'unreachable-file m/files/a:1',
    'unreachable-function m/functions/f.pp:1',
    'unreachable-class m/manifests/dead.pp:1',
    'unreachable-define m/manifests/part.pp:1',
    'unreachable-template m/templates/t.erb:1',
  ]);
});

describe('a name that is computed keeps alive', () => {
  test.each([
    ['a class, by a pattern', 'include "m::${facts[role]}"', CLASS],
    ['a class, by a fact alone', "include $facts['role']", CLASS],
    ['a class, by a loop over a fact', "$facts['roles'].each |$role| { include $role }", CLASS],
    ['a class, by join', "include join(['m', 'x'], '::')", CLASS],
    [
      'a class, by a list in the data',
      "lookup('classes').include",
      { ...CLASS, 'data/common.yaml': 'classes: [m::x]' },
    ],
    [
      'a class, by a pattern in the data',
      "hiera_include('roles')",
      { ...CLASS, 'data/common.yaml': 'roles: ["%{role}"]' },
    ],
    [
      'a class, by create_resources',
      "create_resources('class', lookup('all'))",
      { ...CLASS, 'data/common.yaml': 'all: {m::x: {}}' },
    ],
    ['a class, by Ruby', "f('x')", { ...CLASS, ...ruby("call_function('include', 'm::' + name)") }],
    ['a class that is asked about', "notice(defined('m::x'))", CLASS],
    [
      'a define, by its type in a variable',
      "$t = lookup('t') create_resources($t, {})",
      { 'm/manifests/d.pp': 'define m::d {}', 'data/common.yaml': 't: m::d' },
    ],
    ['a function, by call', 'call("m::${facts[f]}")', { 'm/functions/g.pp': 'function m::g() {}' }],
    ['a function, by Deferred', "notice(Deferred('f', []))", ruby('')],
    [
      'a function, by a template',
      "notice(template('m/x.erb'))",
      { 'm/templates/x.erb': "<%= scope.call_function('f', [1]) %>", ...ruby('') },
    ],
    ['a template, by a pattern', 'notice(template("${module_name}/${facts[os]}.erb"))', TEMPLATE],
    ['a template, by the data', "notice(template(lookup('t')))", { ...TEMPLATE, 'data/common.yaml': 't: m/x.erb' }],
    ['a template, by sprintf', "notice(template(sprintf('m/%s.erb', $facts[os])))", TEMPLATE],
    ['a template, by Ruby', "f('x')", { ...TEMPLATE, ...ruby('call_function("template", "m/#{name}.erb")') }],
    ['a template, without its ending', 'notice(epp("m/${facts[os]}"))', { 'm/templates/x.epp': '' }],
    ['a file, by its folder', "file { '/a': source => 'puppet:///modules/m/dir', recurse => true }", FILE],
    ['a file, by a pattern', 'file { "/a": source => "puppet://${server}/modules/m/${facts[os]}" }', FILE],
    [
      'a file, by the data',
      "create_resources(file, lookup('f'))",
      { ...FILE, 'data/common.yaml': 'f: {/a: {source: "puppet:///modules/m/dir/%{os}"}}' },
    ],
    ['a file, by its path', 'notice(file("${get_module_path(m)}/files/dir/x"))', FILE],
    ['a key, by a pattern', 'notice(lookup("app::${facts[os]}.port"))', KEY],
    ['a key, by another key', "notice(lookup('a'))", { 'data/common.yaml': 'a: "%{alias(\'b.c\')}"\nb: {c: 1}' }],
    ['a key, by a list of names', "['app::x'].each |$key| { notice(lookup($key)) }", KEY],
    ['a key, by Ruby', "f('x')", { ...KEY, ...ruby('call_function("lookup", "app::#{name}")') }],
    ['a key, by an anchor', "notice(lookup('a'))", { 'data/common.yaml': 'base: &base {c: 1}\na: *base' }],
  ])('%s', (_, body, files) => {
    expect(unused(site(body, files))).toEqual([]);
  });

  test('and nothing that it cannot be', () => {
    const files = site('include "m::os::${facts[os]}" package { "m::x": }', {
      ...CLASS,
      'm/manifests/os/a.pp': 'class m::os::a {}',
    });
    expect(unused(files)).toEqual(['unreachable-class m/manifests/x.pp:1']);
  });
});

test('a comment keeps a class, and all that it uses', () => {
  const kept = "# pupc:ignore unreachable-class\nclass m::x { notice(template('m/x.erb')) }";
  expect(unused(site('', { ...TEMPLATE, 'm/manifests/x.pp': kept }))).toEqual([]);
});

test("a classifier's classes are used, and an unknown classifier may use any", () => {
  const files = site('', { ...CLASS, 'enc/a.yaml': 'classes: [m::x]' });
  expect(unused(files, { enc: '/env/enc' })).toEqual([]);
  expect(findUnused(openIndex(projectOf(files, { encCommand: 'enc' })))).toMatchObject({
    findings: [],
    doubts: [{ message: expect.stringContaining('A classifier may name any class') }],
  });
});

test('a manifest that does not parse stops it', () => {
  expect(() => unused({ ...site('', CLASS), 'manifests/site.pp': 'include m if {' })).toThrow(/Syntax error/);
});

test('data repeats a lower level only where no level between could differ', () => {
  const files = site(
    '',
    {
      'hiera.yaml': 'version: 5\nhierarchy: [{name: all, paths: ["nodes/%{node}.yaml", "os/%{os}.yaml", common.yaml]}]',
      'data/nodes/a.yaml': 'm::a: 1\nm::b: 1\nm::c: {x: 1, y: 2}',
      'data/os/debian.yaml': 'm::b: 2',
      'data/common.yaml': 'm::a: 1\nm::b: 1\nm::c: {y: 2, x: 1}',
    },
    '$a, $b, $c',
  );
  expect(unused(files)).toEqual(['redundant-key nodes/a.yaml:1']);
});

test('the second grade is what the nodes did not use', () => {
  const body =
    "if $a == 0 { include m::x notice(template('m/x.erb')) } file { '/a': source => 'puppet:///modules/m/dir' }";
  const project = projectOf(
    site(
      body,
      {
        ...CLASS,
        ...TEMPLATE,
        ...FILE,
        'hiera.yaml':
          'version: 5\nhierarchy: [{name: all, paths: ["nodes/%{trusted.certname}.yaml", "%{facts.kernel}.yaml"]}]',
        'data/nodes/a.yaml': 'm::a: 1\nm::b: 1',
        'data/nodes/gone.yaml': 'm::a: 3',
        'data/Linux.yaml': 'm::a: 2\nm::b: 1\nnever: 1',
      },
      '$a, $b',
    ),
  );
  const result = findUnused(openIndex(project), usageOf(project, project.requestFor({ node: 'a', os: 'debian-12' })));
  expect(shown(result)).toEqual([
    'unreachable-key Linux.yaml:3',
    'idle-key Linux.yaml:1',
    'idle-override nodes/a.yaml:2',
    'idle-data nodes/gone.yaml:1',
    'idle-class m/manifests/x.pp:1',
    'idle-template m/templates/x.erb:1',
  ]);
  const [{ tool, results }] = sarifReport(result, String).runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
    result.findings.map(({ rule }) => rule),
  );
});
