import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BIN, quietVariables, scratch } from '../cli/run.js';
import { repository } from './repository.js';

const example = (name) => parse(readFileSync(`docs/ci/${name}.yml`, 'utf8'));

/** A branch that bumps a module, and that main has moved on from. */
function pullRequest() {
  const module = repository({ 'manifests/init.pp': "class lib { notify { 'first': } }" });
  module.git('tag', 'v1');
  module.commit({ 'manifests/init.pp': "class lib { notify { 'second': } }" });
  module.git('tag', 'v2');
  const puppetfile = (tag) => `mod 'lib', :git => '${module.cwd}', :tag => '${tag}'\n`;
  const control = repository({
    '.gitignore': '/modules\n',
    'pupc.yaml': 'inventory: inventory',
    'inventory/a.example.com.json': '{"role": "web"}',
    'manifests/site.pp': 'include lib',
    Puppetfile: puppetfile('v1'),
  });
  control.git('branch', 'bump');
  control.commit({ 'manifests/other.pp': "notify { 'theirs': }" });
  control.git('checkout', 'bump');
  control.commit({ Puppetfile: puppetfile('v2') });
  return control;
}

/** With an empty cache, and with the built command in place of an installed package. */
function runScripts(scripts, cwd, variables) {
  const bin = scratch({ npm: '#!/bin/sh\n', npx: `#!/bin/sh\nshift 2\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  const env = { ...quietVariables(), PATH: `${bin}:${process.env.PATH}`, TMPDIR: scratch(), ...variables };
  const { status, stderr } = spawnSync('bash', ['-ec', scripts.join('\n')], { cwd, env, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
}

function expectOnlyTheBump(path) {
  const report = readFileSync(path, 'utf8');
  expect([report.includes('Notify[first]'), report.includes('Notify[second]'), report.includes('theirs')]).toEqual([
    true,
    true,
    false,
  ]);
}

describe.skipIf(process.platform === 'win32')('the CI examples, from a cold cache', { timeout: 120_000 }, () => {
  test("GitHub's shows a module bump, and nothing of the base branch", () => {
    const { cwd, git } = pullRequest();
    git('checkout', '--detach', 'main');
    git('merge', '--no-edit', 'bump');
    const steps = example('github-diff').jobs.diff.steps.filter(({ run, name }) => run && name !== 'Comment');
    const temp = scratch();
    runScripts(
      steps.map(({ run }) => run),
      cwd,
      { RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: `${temp}/summary` },
    );
    expectOnlyTheBump(`${temp}/summary`);
  });

  test("GitLab's does too, and its shards need no saved catalogs", () => {
    const { cwd, git } = pullRequest();
    git('remote', 'add', 'origin', cwd);
    git('checkout', '--detach');
    const { default: shared, diff, shards } = example('gitlab-ci');
    runScripts([...shared.before_script, ...diff.script, ...shards.script], cwd, {
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
      PUPC_CACHE_DIR: `${cwd}/.pupc-cache`,
      CI_NODE_INDEX: '1',
      CI_NODE_TOTAL: '1',
    });
    expectOnlyTheBump(`${cwd}/diff.html`);
    expect(readFileSync(`${cwd}/out/a.example.com.json`, 'utf8')).toContain('second');
  });
});
