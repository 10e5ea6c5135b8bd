import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { Project } from '../../src/compiler/project.js';
import { compileValidated } from '../../src/compiler/validate/index.js';
import { realMachine } from '../../src/system/machine.js';

function failure(code, files = {}) {
  const all = Object.entries({ 'manifests/site.pp': code, ...files }).map(([path, text]) => [`/env/${path}`, text]);
  const project = new Project({ directory: '/env' }, realMachine(new MemoryFiles(Object.fromEntries(all))));
  return compileValidated(project, project.requestFor({ facts: { os: { family: 'Debian' } } })).error;
}

const lineOf = ({ source, start }) => `${source.path}:${source.lineAt(start)}`;

test.each([
  ['app_dir', 'file { $facts["app_dir"]: }'],
  ['os.release', "notice($facts['os']['release']['major'])"],
  ['os.name', "notice($os['name'] =~ /a/)"],
  ['role', "$role = $facts['role']\n$chosen = $role\ninclude $chosen"],
  ['app.port', "class c(Integer $port = $facts.dig('app', 'port')) {}\ninclude c"],
  ['disks', 'notice(inline_template(\'<%= @facts["disks"].keys %>\'))'],
  ['role', "notice(lookup('a'))", { 'hiera.yaml': 'version: 5\nhierarchy: [{name: r, path: "%{facts.role}.yaml"}]' }],
])('an error names the absent fact %s', (fact, code, files?) => {
  expect(failure(code, files).hint).toContain(`--fact ${fact}`);
});

test('an error names no fact that is there', () => {
  expect(failure("fail($facts['os']['family'])").hint).toBeUndefined();
});

test.each([
  ["validate_re('a', 'a')", 'Pattern'],
  ['is_array([])', '$value =~ Array'],
  ["has_key({}, 'a')", 'KEY in $hash'],
  ['notice(1 =~ Stdlib::Compat::Bool)', 'Boolean'],
])('%s names what replaces it', (code, replacement) => {
  expect(failure(code).hint).toContain('stdlib 9 removed');
  expect(failure(code).hint).toContain(replacement);
});

test('an error in an inline template leads to the manifest', () => {
  expect(lineOf(failure('\nnotice(inline_template("<% system(\'true\') %>"))').span)).toBe('/env/manifests/site.pp:2');
  expect(lineOf(failure("\nnotice(inline_epp('<%= 1 / 0 %>'))").chain[0].span)).toBe('/env/manifests/site.pp:2');
});

test('a cycle gives the line that made each step', () => {
  const code = [
    "class c { file { '/etc/a': } }",
    'include c',
    "exec { '/bin/b':",
    "  require => Class['c'] }",
    "file { '/etc': }",
    "Exec['/bin/b'] -> File['/etc']",
  ].join('\n');
  const steps = failure(code).notes.map(({ message, span }) => `${message} ${lineOf(span).split(':')[1]}`);
  expect(steps.sort()).toEqual([
    "Class[C] => Exec[/bin/b] comes from this 'require' 4",
    'Exec[/bin/b] => File[/etc] comes from this arrow 6',
    'File[/etc/a] => Class[C]: the second contains the first 1',
    'File[/etc] => File[/etc/a] is automatic, as their types have it 1',
  ]);
});
