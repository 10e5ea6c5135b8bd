import { expect, test } from 'vitest';
import { pupc, scratch } from '../cli/run.js';
import { HIERA } from './estate.js';

const FILES = {
  'hiera.yaml': HIERA,
  'pupc.yaml': 'inventory: facts',
  'facts/a.json': '{}',
  'facts/b.json': '{}',
  'facts/c.json': '{}',
  'data/common.yaml': "ssh::root_login: 'yes'\nspare: 1",
  'manifests/site.pp': `node a {
  class { 'ssh': root_login => 'no' }
  @@file { '/from-a': content => 'hello' }
}
node b { include ssh File <<| |>> }
node c {}`,
  'modules/ssh/manifests/init.pp': 'class ssh ($root_login) {}',
};

const run = (...args) => pupc(args, { cwd: scratch(FILES) });

test("why ends at another node's export, and fails for an unknown target", () => {
  const { origins } = JSON.parse(run('why', '/from-a:1', '--node', 'b', '--format', 'json').stdout);
  expect(origins).toMatchObject([{ kind: 'export', remark: 'was exported by a', value: "'hello'" }]);
  expect(run('why', '$ssh::root_logn', '--node', 'b')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Did you mean '$ssh::root_login'?"),
  });
});

test('lookup says what each node really gets', () => {
  expect(JSON.parse(run('lookup', 'ssh::root_login', '--all', '--format', 'json', '--jobs', '2').stdout)).toEqual({
    version: 1,
    key: 'ssh::root_login',
    groups: [
      { value: "'no'", source: 'declaration', places: [{ file: 'manifests/site.pp', line: 2 }], nodes: ['a'] },
      { value: "'yes'", source: 'data', places: [{ file: 'data/common.yaml', line: 1 }], nodes: ['b'] },
    ],
    neverAsk: ['c'],
    failed: [],
  });
  expect(run('lookup', 'ssh::root_login', '--node', 'a', '--compile', '--explain').stdout).toContain(
    "A declaration decides instead: this node gets 'no'",
  );
});

test('unused fails only when it is asked to', () => {
  expect(run('unused')).toMatchObject({ status: 0, stdout: expect.stringContaining('the Hiera key spare') });
  expect(run('unused', '--code-only', '--fail-on-warnings').status).toBe(1);
});
