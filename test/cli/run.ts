import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const BIN = resolve('bin/pupc.js');

/** A folder with the given files, removed when the test ends. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(`${tmpdir()}/pupc-test-`));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

/** Variables that keep a run the same on a laptop and in CI. */
export function quietVariables() {
  return { ...process.env, NO_COLOR: '1', GITHUB_ACTIONS: '', PUPC_CACHE_DIR: scratch() };
}

/** Runs the built command. */
export function pupc(args, { env, ...options } = {}) {
  return spawnSync(process.execPath, [BIN, ...args], {
    encoding: 'utf8',
    env: { ...quietVariables(), ...env },
    ...options,
  });
}
