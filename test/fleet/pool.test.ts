import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { scratch } from '../cli/run.js';

test('workers settle two fleets over files that are not on disk, and outlive a death', async () => {
  const outfile = `${scratch()}/program.cjs`;
  await build({
    entryPoints: ['test/fleet/pool-program.ts'],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    loader: { '.wasm': 'base64' },
  });
  expect(JSON.parse(execFileSync(process.execPath, [outfile], { encoding: 'utf8' }))).toEqual([
    'Internal error: a worker exited with 3',
    { titles: ['old b', 'new b'], inWorker: true },
    'Internal error: a worker exited with 3',
    { titles: ['old a', 'new a'], inWorker: true },
    { titles: ['old b', 'new b'], inWorker: false },
    'Internal error: a worker exited with 3',
    ...[...'baa'.repeat(10)].map((other) => ({ titles: [`old ${other}`, `new ${other}`], inWorker: true })),
  ]);
}, 120_000);
