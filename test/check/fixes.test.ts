import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { ProjectCheck } from '../../src/check/check.js';
import { fixAll } from '../../src/check/fixes.js';
import { openProject, realMachine } from '../../src/system/machine.js';

const INIT = 'modules/m/manifests/init.pp';
const DATA = { 'hiera.yaml': 'version: 5', 'data/common.yaml': 'a: [1]\nm::b: {x: 1}\nclasses: []' };

function open(files, options = {}) {
  const placed = Object.entries(files).map(([path, text]) => [`/code/${path}`, text]);
  return openProject({ directory: '/code', ...options }, realMachine(new MemoryFiles(Object.fromEntries(placed))));
}

function fixed(files) {
  const check = new ProjectCheck(open(files), {});
  const changed = fixAll(check.index, () => check.result().findings);
  return { ...files, ...Object.fromEntries(changed.map(({ path, text }) => [path.slice('/code/'.length), text])) };
}

function notices(files, options) {
  const project = open(files, options);
  const { error, logs } = project.compile(project.requestFor({ os: 'debian-12', code: 'include m' }));
  expect(error).toBeUndefined();
  return logs.filter(({ level }) => level === 'notice').map(({ message }) => message);
}

const inClass = (code) => `class m {\r\n  notice(${code}) # kept\r\n}`;

test.each([
  ['$::osfamily', "$facts['os']['family']"],
  [
    '"é $fqdn-${::hostname[0, 2]} ${$domain}"',
    `"é \${facts['networking']['fqdn']}-\${facts['networking']['hostname'][0, 2]} \${$facts['networking']['domain']}"`,
  ],
  ['"${lsbdistcodename.upcase}"', `"\${facts.dig('os', 'distro', 'codename').upcase}"`],
  ['$::facts["osfamily"]', '$::facts["os"]["family"]'],
  [
    "fact('osfamily'), $facts.dig('fqdn'), getvar('facts.domain')",
    "fact('os.family'), $facts.dig('networking', 'fqdn'), getvar('facts.networking.domain')",
  ],
  ["inline_template('<%= @osfamily %>')", `inline_template('<%= @facts["os"]["family"] %>')`],
  ["inline_epp('<%= $::osfamily %>')", `inline_epp('<%= $facts["os"]["family"] %>')`],
  ["hiera('a'), hiera('none', hiera('a'))", "lookup('a'), lookup('none', undef, undef, lookup('a'))"],
  ["hiera_array('a'), hiera_hash('m::b', {})", "lookup('a', Any, 'unique'), lookup('m::b', undef, 'hash', {})"],
  ["'2' * 3", '2 * 3'],
])('rewrites %s, and the result is the same', (before, after) => {
  const files = { ...DATA, [INIT]: inClass(before) };
  expect(fixed(files)[INIT]).toBe(inClass(after));
  expect(notices(fixed(files))).toEqual(notices(files, { legacyFacts: true, strict: false }));
});

test('rewrites templates, hiera.yaml and data', () => {
  const files = {
    'hiera.yaml': 'version: 5\nhierarchy:\n  - {name: os, path: "%{::osfamily}.yaml"} # %{::osfamily}',
    'data/Debian.yaml': "a: >\n  at %{facts.fqdn}\n  in %{scope('domain')}",
    'modules/m/templates/a.erb':
      "é <%= @fqdn %> <%= scope.lookupvar('::osfamily') %> <%= @facts['lsbdistid'] %> <%= @domain %>",
    [INIT]: "class m ($domain = 'own') { notice(lookup('a'), template('m/a.erb')) }",
  };
  const after = fixed(files);
  expect(after['hiera.yaml']).toContain('"%{facts.os.family}.yaml"} # %{::osfamily}');
  expect(after['modules/m/templates/a.erb']).toBe(
    "é <%= @facts['networking']['fqdn'] %> <%= scope['facts']['os']['family'] %> <%= @facts.dig('os', 'distro', 'id') %> <%= @domain %>",
  );
  expect(after['data/Debian.yaml']).toContain('at %{facts.networking.fqdn}');
  expect(notices(after, { legacyFacts: true })).toEqual(notices(files, { legacyFacts: true }));
});

test.each([
  ["is_array($title), !is_hash($facts['os'])", "($title =~ Array), !($facts['os'] =~ Hash)"],
  ["validate_bool(true), has_key($facts, 'os')", "assert_type(Boolean, true), member(keys($facts), 'os')"],
  ["hiera_include('classes')", "lookup('classes', Any, 'unique').include"],
])('rewrites %s', (before, after) => {
  const result = fixed({ ...DATA, [INIT]: inClass(before) });
  expect(result[INIT]).toBe(inClass(after));
  expect(notices(result)).toHaveLength(1);
});

test.each([
  '$::memorysize_mb',
  '1) Notify <| tag == $::lsbdistcodename |> notice(2',
  "is_string('1')",
  "defined('$::osfamily') and $::osfamily",
  "hiera('a', 1, 'override')",
  "inline_template('<%= \\'a\\' + @osfamily %>')",
])('leaves %s', (code) => {
  expect(fixed({ ...DATA, [INIT]: inClass(code) })[INIT]).toBe(inClass(code));
});

test('keeps hiera() from merging where lookup_options would', () => {
  const files = {
    ...DATA,
    'data/common.yaml': 'a: 1\nlookup_options: {a: {merge: unique}}',
    [INIT]: inClass("hiera('a')"),
  };
  expect(notices(fixed(files))).toEqual(notices(files));
});

test('rewrites a function in Ruby', () => {
  const path = 'modules/m/lib/puppet/parser/functions/old.rb';
  const files = {
    [path]: `Puppet::Parser::Functions.newfunction(:old, type: :rvalue) { |_| lookupvar('::fqdn') + lookupvar("osfamily") }`,
    [INIT]: inClass('old()'),
  };
  const after = fixed(files);
  expect(after[path]).toContain(`lookupvar('::facts')['networking']['fqdn'] + lookupvar("facts")["os"]["family"]`);
  expect(notices(after)).toEqual(notices(files, { legacyFacts: true }));
});
