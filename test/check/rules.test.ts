// What Puppet meets only on the agent, and files that no compile reads.
import { expect, test } from 'vitest';
import { brief, check } from './check.js';

const INIT = 'modules/m/manifests/init.pp';
const inClass = (body, others = {}) => check({ [INIT]: `class m (String $s = 'x') {\n${body}\n}`, ...others });
const helper = (name, body) => ({ [`modules/m/manifests/${name}.pp`]: `class m::${name} {\n${body}\n}` });

const LAMP = {
  'modules/m/lib/puppet/type/lamp.rb': `Puppet::Type.newtype(:lamp) do
    ensurable
    newparam(:name)
    newproperty(:colour) { newvalues(:red, /^#/); aliasvalue(:rot, :red) }
    newparam(:size) { newvalues(:small); validate { |value| true } }
  end`,
};

test.each([
  ["file { '/a': mode => 644 }", "The file mode specification must be a string, not 'Integer'"],
  ["$mode = '0999' file { $s: mode => $mode }", 'The file mode specification is invalid: "0999"'],
  ["file { '/a': mode => $s.length }", 'The file mode specification must be a string'],
  ["service { 'a': ensure => $s ? { 'x' => present, default => absent } }", 'Invalid value "present"'],
  ["lamp { 'a': ensure => 'on' }", 'Invalid value "on". Valid values are present, absent.'],
  ["lamp { 'a': colour => 'pink' }", 'Invalid value "pink". Valid values are red. Valid values match /^#/.'],
  ["file { 'relative': }", 'File paths must be fully qualified'],
  ["file { '/a': content => 'a', source => '/b' }", 'You cannot specify more than one of content, source, target'],
  ["exec { 'ls /': }", "'ls' is not qualified and no path was specified"],
  ["service { $s: ensure => 'started' }", 'Invalid value "started"'],
  ["file { '/a': source => 'puppet:///modules/m/nope' }", 'Could not retrieve information from source(s)'],
  ["file { '/a': require => File['/b'] } file { '/b': require => File['/a'] }", '(File[/b] => File[/a] => File[/b])'],
  ["notify { 'a': } -> notify { 'b': } if $s { Notify['b'] ~> Notify['a'] }", '(Notify[a] => Notify[b] => Notify[a])'],
  ["notify { 'a': require => Class['m'] }", '(Class[M] => Notify[a] => Class[M])'],
])('refuses %s', (body, message) => {
  const findings = inClass(body, LAMP);
  expect(findings.map(({ severity }) => severity)).toEqual(['error']);
  expect(findings[0].message).toContain(message);
});

test.each([
  "file { 'C:/a': } file { 'conf': path => $s } file { 'other': name => '/b', mode => $s }",
  "lamp { 'a': ensure => present, colour => ['rot', '#fff'], size => 'any' } lamp { 'b': colour => 'rot' }",
  "Exec { path => '/bin' } exec { 'ls /': unless => 'true' }",
  "exec { 'ls /': provider => shell } exec { 'a': command => $s } exec { 'b': * => lookup('b', Hash, 'first', {}) }",
  "file { '/a': source => ['puppet:///modules/m/nope', 'puppet:///modules/m/there'] }",
  "file { '/a': source => 'puppet:///modules/m/nope', ensure => absent }",
  "notify { ['a', 'b']: } if $s { Notify['a'] -> Notify['b'] } else { Notify['b'] -> Notify['a'] }",
])('accepts %s', (body) => {
  expect(inClass(body, { ...LAMP, 'modules/m/files/there': '' })).toEqual([]);
});

test('finds a cycle through what two classes contain, where one class includes both', () => {
  const others = { ...helper('a', "notify { 'a': require => Notify['b'] }"), ...helper('b', "notify { 'b': }") };
  const findings = inClass("include m::a, m::b\nClass['m::a'] -> Class['m::b']", others);
  expect(brief(findings)).toEqual([`error dependency-cycle ${INIT}:3`]);
  expect(inClass("contain m::a, m::b\nClass['m::b'] -> Class['m::a']", others)).toEqual([]);
});

test('warns of a helper class that nothing on the way includes', () => {
  const params = helper('params', '$user = 1');
  expect(brief(inClass('notice($m::params::user)', params))).toEqual([`warning unknown-variable ${INIT}:2`]);
  expect(inClass('include m::params, m::b', { ...params, ...helper('b', 'notice($m::params::user)') })).toEqual([]);
});

test('warns of a variable that only some ways set', () => {
  expect(brief(inClass('if $s { $a = 1 }\nnotice($a)'))).toEqual([`warning strict-mode ${INIT}:3`]);
  expect(inClass("if $s { $a = 1 } if $s { notice($a) } case $s { 'x': { $b = 1 } } notice($b)")).toEqual([]);
});

test('takes the shape of facts, and the variables of a classifier, from the inventory', () => {
  const files = {
    'facts/a.json': '{"rack": {"row": 4}}',
    'facts/enc/a.yaml': 'parameters: {tier: web}',
    [INIT]:
      "class m {\nnotice($tier, $::rack)\nnotice($facts['room'])\nnotice(versioncmp($facts['rack']['row'], '1'))\n}",
  };
  const findings = check(files, {}, { inventory: '/code/facts' });
  expect(brief(findings)).toEqual([`warning unknown-fact ${INIT}:3`, `error wrong-type ${INIT}:4`]);
});

test("an external fact is what its program prints, and none of the program's own variables", () => {
  const files = { 'modules/m/facts.d/a': '#!/bin/sh\nfqdn=$(hostname -f)\necho "domain=$fqdn"' };
  expect(brief(inClass('notice($::domain)\nnotice($::fqdn)', files))).toEqual([`error legacy-fact ${INIT}:3`]);
});

test('checks the syntax of plans and task metadata', () => {
  const plan =
    "plan m::a (TargetSpec $targets) {\n  $r = apply($targets, '_catch_errors' => true) {\n    notify { 'a': }\n  }\n  return $r\n}";
  const findings = check({
    'modules/m/plans/a.pp': plan,
    'modules/m/plans/b.pp': plan.replace("'a':", "'a' b"),
    'modules/m/plans/c.yaml': 'steps: a: b',
    'modules/m/tasks/a.json': '{"parameters": {"name": {"type": "Optional[Stdlib::Host]"}}}',
    'modules/m/tasks/b.json': '{"parameters": {"name": {"type": "String["}}}',
  });
  expect(brief(findings).map((line) => line.split('/').at(-1))).toEqual(['b.pp:3', 'c.yaml:1', 'b.json:1']);
});

test('a comment silences its line or the next, in each language', () => {
  const findings = check({
    'hiera.yaml': 'version: 5',
    'data/common.yaml': 'm::a: 1 # pupc:ignore unknown-key -- read by another tool\nm::b: 1 # pupc:ignore syntax',
    'modules/m/templates/a.erb': '<%# pupc:ignore -%>\n<%= @one %>\n<%= @two %>',
    [INIT]:
      "class m {\n# pupc:ignore unknown-class, unknown-function\nnope(template('m/a.erb'))\nnope('# pupc:ignore')\n}",
  });
  expect(brief(findings)).toEqual([
    'warning unknown-key data/common.yaml:2',
    `error unknown-function ${INIT}:4`,
    'warning unknown-variable modules/m/templates/a.erb:3',
  ]);
});
