import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pupc, scratch } from '../cli/run.js';

const FILES = {
  'environment.conf': '',
  'hiera.yaml': 'version: 5',
  'data/common.yaml': 'm::password: hunter2',
  'modules/m/manifests/init.pp': 'class m(Sensitive $password) {}',
  'modules/m/manifests/a.pp': "class m::a(Integer $a = '1') {}",
  'modules/m/examples/a b.pp': 'class own {}\ninclude own, m::nope',
};

test('prints text without the data, and fails', () => {
  const { stdout, status } = pupc(['check'], { cwd: scratch(FILES) });
  expect(stdout).toContain('error[wrong-data-type]');
  expect(stdout).not.toContain('hunter2');
  expect(stdout).toMatch(/1 error and 1 warning in 4 files\n$/);
  expect(status).toBe(1);
});

test('checks only the files that are named, in their environment', () => {
  const cwd = scratch(FILES);
  const { stdout, status } = pupc(['check', 'modules/m/manifests/a.pp', '--format', 'json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    files: 1,
    findings: [{ rule: 'wrong-default', file: 'modules/m/manifests/a.pp', line: 1, column: 25 }],
  });
  expect(status).toBe(0);
  expect(pupc(['check', 'modules/m/manifests/a.pp', '--fail-on-warnings'], { cwd }).status).toBe(1);
  expect(pupc(['check', '--ignore', 'wrong-data-type'], { cwd }).status).toBe(0);
});

test('writes SARIF', () => {
  const { stdout } = pupc(['check', 'modules/m/examples/a b.pp', '--format', 'sarif'], { cwd: scratch(FILES) });
  const [{ results, tool }] = JSON.parse(stdout).runs;
  expect(results).toHaveLength(1);
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('unknown-class');
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'modules/m/examples/a%20b.pp' },
    region: { startLine: 2, startColumn: 14 },
  });
});

test.each([
  [['nope.pp'], 'There is no file or folder nope.pp'],
  [[], 'There is no Puppet code to check in .'],
  [['--ignore', 'nope'], "There is no rule 'nope'"],
])('refuses %j', (args, message) => {
  const { stderr, status } = pupc(['check', ...args], { cwd: scratch({ '.git/HEAD': '' }) });
  expect(stderr).toContain(message);
  expect(status).toBe(1);
});

test('a baseline fails only on new findings, wherever the old ones move', () => {
  const path = 'modules/m/manifests/init.pp';
  const cwd = scratch({ 'environment.conf': '', [path]: 'class m {\n  nope(1)\n}' });
  const run = (...args) => pupc(['check', '--baseline', 'known.json', ...args], { cwd });
  expect(run().stderr).toContain('There is no baseline known.json');
  expect(run('--update-baseline').status).toBe(0);
  writeFileSync(`${cwd}/${path}`, '# Moved\nclass m {\n    nope(1)\n}');
  expect(run().status).toBe(0);
  writeFileSync(`${cwd}/${path}`, 'class m {\n  nope(2)\n  nope(1)\n}');
  const { stdout, status } = run('--format', 'json');
  expect(JSON.parse(stdout).findings).toMatchObject([{ rule: 'unknown-function', line: 2 }]);
  expect(status).toBe(1);
  writeFileSync(`${cwd}/known.json`, '{"version": 2}');
  expect(run().stderr).toContain('its version is 2');
});

test('checks stdin as a file of the project, and names what it does not read', () => {
  const cwd = scratch({ ...FILES, 'profile/manifests/web.pp': 'not Puppet' });
  const args = ['check', '--stdin-filename', 'modules/m/manifests/new.pp', '--format', 'json'];
  const { findings } = JSON.parse(pupc(args, { cwd, input: 'class m::new { include m notice($m::pasword) }' }).stdout);
  expect(findings).toMatchObject([{ rule: 'unknown-variable', file: 'modules/m/manifests/new.pp' }]);
  expect(JSON.parse(pupc(['check', '--format', 'json'], { cwd }).stdout).unread).toEqual(['profile']);
});

test('--fix rewrites files in place', () => {
  const cwd = scratch({ 'manifests/site.pp': 'notice($::osfamily)' });
  expect(pupc(['check', '--fix'], { cwd })).toMatchObject({ status: 0, stderr: 'Fixed 1 finding in 1 file\n' });
  expect(readFileSync(`${cwd}/manifests/site.pp`, 'utf8')).toBe("notice($facts['os']['family'])");
});
