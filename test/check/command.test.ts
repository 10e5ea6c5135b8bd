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
