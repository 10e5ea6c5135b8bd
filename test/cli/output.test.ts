import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BIN, pupc, quietVariables, scratch } from './run.js';

const FILES = {
  'pupc.yaml': 'inventory: inventory',
  'inventory/a.json': '{"role": "web"}',
  'inventory/b.json': '{"role": "db"}',
  'facts/c.json': '{"role": "web"}',
  'data/common.json': '{}',
  'manifests/site.pp':
    "if $facts['role'] == 'db' { file { '/key': content => Sensitive('hunter22'), mode => '0600' } }",
};
const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);

describe.skipIf(process.platform === 'win32')('output files', { timeout: 120_000 }, () => {
  test.each([
    ['compile --all --out inventory', 'inventory/a.json'],
    ['compile -n a --out link', 'inventory/a.json'],
    ['compile -n c --facts facts/c.json --out facts', 'facts/c.json'],
    ['types --out manifests/site.pp', 'manifests/site.pp'],
    ['types --out data/common.json', 'data/common.json'],
    ['emit -n c --facts facts/c.json --tar facts/c.json', 'facts/c.json'],
    ['diff --from . --out inventory/a.json', 'inventory/a.json'],
    ['diff --merge facts/c.json --out facts/c.json', 'facts/c.json'],
    ['test --out pupc.yaml', 'pupc.yaml'],
  ])('%s is refused', (command, input) => {
    const cwd = scratch(FILES);
    symlinkSync('inventory', `${cwd}/link`);
    expect(pupc(command.split(' '), { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Refusing to write'),
    });
    expect(readFileSync(`${cwd}/${input}`, 'utf8')).toBe(FILES[input]);
  });

  test('are private where they hold secrets, and never get a wider mode', () => {
    const cwd = scratch({ ...FILES, 'out/b.json': 'earlier' });
    const compile = () => pupc(['compile', '--all', '--out', 'out', '--jobs', '1'], { cwd }).status;
    expect([compile(), modeOf(`${cwd}/out/a.json`), modeOf(`${cwd}/out/b.json`)]).toEqual([
      0,
      (0o666 & ~process.umask()).toString(8),
      '600',
    ]);
    chmodSync(`${cwd}/out/a.json`, 0o640);
    expect([compile(), modeOf(`${cwd}/out/a.json`)]).toEqual([0, '640']);
    pupc(['emit', '-n', 'b', '--show-secrets', '--out', 'root', '--tar', 'root.tar'], { cwd });
    expect(modeOf(`${cwd}/root.tar`)).toBe('600');
    expect(modeOf(`${cwd}/root/.pupc/manifest.json`)).toBe('600');
  });

  test('are written through links, pipes and standard output', () => {
    const cwd = scratch(FILES);
    const { stdout: text } = pupc(['types'], { cwd });
    symlinkSync('made/later', `${cwd}/link`);
    pupc(['types', '--out', 'link'], { cwd });
    expect([lstatSync(`${cwd}/link`).isSymbolicLink(), readFileSync(`${cwd}/made/later`, 'utf8')]).toEqual([
      true,
      text,
    ]);

    execFileSync('mkfifo', [`${cwd}/pipe`]);
    writeFileSync(`${cwd}/log`, 'earlier\n');
    symlinkSync('/dev/fd/1', `${cwd}/stdout`);
    const script = 'cat pipe > piped & "$0" "$1" types --out pipe; wait; "$0" "$1" types --out stdout >> log';
    spawnSync('sh', ['-c', script, process.execPath, BIN], { cwd, env: quietVariables(), timeout: 60_000 });
    expect([lstatSync(`${cwd}/pipe`).isFIFO(), readFileSync(`${cwd}/piped`, 'utf8')]).toEqual([true, text]);
    expect(readFileSync(`${cwd}/log`, 'utf8')).toBe(`earlier\n${text}`);
  });
});
