// Follows docs/walkthrough.md from a bare clone, with nothing on the PATH but pupc, git and a few shell tools.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, scratch } from '../cli/run.js';
import { forgeWith } from './run.js';
import { commit, git, release } from './servers.js';

const FIXTURES = 'fixtures/walkthrough';

function publish(home) {
  const work = scratch();
  for (const version of ['1.0.0', '1.1.0']) {
    cpSync(`${FIXTURES}/upstream/balancer-${version}`, `${work}/balancer`, { recursive: true });
    commit(`${work}/balancer`, {}, `v${version}`);
  }
  cpSync(`${FIXTURES}/control`, `${work}/control`, { recursive: true });
  commit(`${work}/control`);
  for (const name of ['balancer', 'control']) git(home, 'clone', '-q', '--bare', `${work}/${name}`);
  for (const name of ['keys', 'pulled']) cpSync(`${FIXTURES}/${name}`, `${home}/${name}`, { recursive: true });
  const manifest = readFileSync(`${FIXTURES}/upstream/banner/manifests/init.pp`, 'utf8');
  return forgeWith([release('acme-banner', '2.1.0', { 'manifests/init.pp': manifest })]);
}

test.skipIf(process.platform === 'win32')('the walkthrough is true', { timeout: 300_000 }, async () => {
  const home = scratch({ 'bin/pupc': `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n` });
  for (const tool of ['git', 'cp', 'sed'])
    symlinkSync(execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim(), `${home}/bin/${tool}`);
  const forge = await publish(home);
  const env = { PATH: `${home}/bin`, HOME: home, PUPC_FORGE: forge.url };
  const blocks = readFileSync('docs/walkthrough.md', 'utf8').matchAll(/^```shell-session\n(.*?)^```/gms);
  const steps = [...blocks].flatMap(([, block]) => block.split(/^\$ /m).slice(1));
  const withoutDetails = (text) =>
    text.replace(/\b[\da-f]{10}\b/g, 'COMMIT').replace(/\d+(\.\d+)? ?(ms|s|seconds)\b/g, 'TIME');
  const commands = [];
  for (const step of steps) {
    const [, command, shown] = /^(.*)\n([\s\S]*)/.exec(step);
    const cwd = existsSync(`${home}/control`) ? `${home}/control` : home;
    const [status, output] = await new Promise((resolve) =>
      execFile('/bin/sh', ['-c', `exec 2>&1\n${command}`], { cwd, env }, (error, stdout) =>
        resolve([error?.code ?? 0, stdout]),
      ),
    );
    expect.soft(withoutDetails(output), command).toBe(withoutDetails(shown));
    expect.soft(status, command).toBe(command.startsWith('pupc diff') ? 2 : 0);
    commands.push(command.split(' ')[1]);
  }
  expect(commands).toEqual(expect.arrayContaining(['clone', 'install', 'check', 'verify', 'diff', 'test']));
});
