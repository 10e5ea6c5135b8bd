import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BIN, pupc, quietVariables, scratch } from '../cli/run.js';

const FILES = 40;
const manifest = (word) =>
  `Integer[1, ${FILES}].each |$n| { file { "/f\${n}": content => sprintf('%-4000s', ${word}) } }`;

/** The sides `old` and `new`, and an inventory. */
function fleet(size, more = {}) {
  const nodes = Array.from({ length: size }, (_, i) => [`nodes/n${i}.json`, '{"kernel": "Linux"}']);
  const sides = ['old', 'new'].map((side) => [`${side}/manifests/site.pp`, manifest(side)]);
  return scratch({ ...Object.fromEntries([...nodes, ...sides]), ...more });
}

function start(args, cwd) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: quietVariables() });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** No file may grow past a few kilobytes, which fails a write in the middle just as a full disk does. */
function onFullDisk(args, cwd) {
  const line = `ulimit -f 2; exec "$0" "$1" ${args}`;
  return spawnSync('sh', ['-c', line, process.execPath, BIN], { cwd, env: quietVariables(), encoding: 'utf8' });
}

const ALL = ['--all', '--inventory', 'nodes', '--out', 'out'];
const DIFF = 'diff --from old --to new --inventory nodes --format json';

describe.skipIf(process.platform === 'win32')('an interruption', () => {
  test.each([
    ['compile', '1'],
    ['compile', '2'],
    ['emit', '1'],
    ['emit', '2'],
  ])('by Ctrl-C stops %s --jobs %s between two nodes', async (command, jobs) => {
    const cwd = fleet(400);
    const child = start([command, 'old', ...ALL, '--jobs', jobs], cwd);
    const exit = once(child, 'exit');
    const written = () => (existsSync(`${cwd}/out`) ? readdirSync(`${cwd}/out`) : []);
    while (written().length < 3 && child.exitCode === null) await sleep(1);
    child.kill('SIGINT');
    expect(await exit).toEqual([null, 'SIGINT']);
    expect(written().length).toBeLessThan(400);
    for (const name of written()) {
      const path = `${cwd}/out/${name}`;
      expect(name).toMatch(/^n\d+(\.json)?$/);
      if (command === 'compile') expect(JSON.parse(readFileSync(path, 'utf8')).name).toBe(name.slice(0, -5));
      else expect([readdirSync(path).length, readdirSync(`${path}/.pupc`)]).toEqual([FILES + 1, ['manifest.json']]);
    }
  });

  test.each(['compile old', DIFF])('by a closed pipe ends %s with no message and no success', async (args) => {
    const child = start(args.split(' '), fleet(1));
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect([status, stderr]).toEqual([1, expect.not.stringMatching(/error|EPIPE/i)]);
  });

  test.each(['compile old', 'emit old --print /f1', DIFF])('by a full disk is an error for %s > file', (args) => {
    const { status, stderr } = onFullDisk(`${args} > result`, fleet(1));
    expect([status, stderr]).toEqual([1, expect.stringContaining('error: Cannot write the output')]);
  });

  test.each([
    ['compile', 'out/n0.json'],
    ['emit', 'out/n0/f1'],
  ])('by a full disk leaves what %s wrote before', (command, sample) => {
    const cwd = fleet(2);
    const state = () => [
      readdirSync(`${cwd}/out`, { recursive: true }).sort(),
      readFileSync(`${cwd}/${sample}`, 'utf8'),
    ];
    expect(pupc([command, 'old', ...ALL, '--jobs', '1'], { cwd }).status).toBe(0);
    const before = state();
    const { status, stderr } = onFullDisk(`${command} new ${ALL.join(' ')} --jobs 1`, cwd);
    expect([status, stderr, state()]).toEqual([1, expect.stringContaining('Cannot write'), before]);
  });

  test('by a full disk leaves the earlier report of a diff', () => {
    const cwd = fleet(1, { 'out/report': 'earlier' });
    const { status, stderr } = onFullDisk(`${DIFF} -o out/report`, cwd);
    expect([status, stderr]).toEqual([1, expect.stringContaining('Cannot write')]);
    expect([readdirSync(`${cwd}/out`), readFileSync(`${cwd}/out/report`, 'utf8')]).toEqual([['report'], 'earlier']);
  });

  test.each([
    ['compile new --all --out out', /Compiled 2 of 3 nodes/],
    ['emit new --all --out out', /Emitted 2 of 3 nodes/],
    ['diff --from old --to new', /n1/],
  ])("by a worker's death fails one node of %s", (args, summary) => {
    // Parsing has no guard on memory, so this fills the heap and the worker is ended.
    const cwd = fleet(3, {
      'new/manifests/site.pp': "if $trusted['certname'] == n1 { include huge }",
      'new/modules/huge/manifests/init.pp': `class huge { $a = [${'[1],'.repeat(500_000)}] }`,
    });
    const flags = ['--inventory', 'nodes', '--jobs', '2', '--worker-memory', '48'];
    const { status, stdout, stderr } = pupc([...args.split(' '), ...flags], { cwd });
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('A worker ran out of memory')]);
    expect(stdout + stderr).toMatch(summary);
  });
});
