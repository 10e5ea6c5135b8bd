import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { BIN, quietVariables } from '../cli/run.js';
import { startForge } from './servers.js';

export async function forgeWith(releases, options = {}) {
  const forge = await startForge(releases, options);
  onTestFinished(forge.close);
  return forge;
}

/** Runs the command without blocking, since its servers live in this process. Runs share a cache, and no proxy. */
export function runner(variables = {}) {
  const inherited = Object.entries(quietVariables()).filter(([name]) => !/_proxy$|FORGE/i.test(name));
  const env = { ...Object.fromEntries(inherited), ...variables };
  const run = (cwd, args, more = {}) => {
    const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...env, ...more } });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (output[stream] += text));
    const done = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
    return Object.assign(done, { child });
  };
  return Object.assign(run, { cache: env.PUPC_CACHE_DIR });
}
