// V8's settings for compiling Puppet code, on the one version of V8 that they were measured with: Node 20's.
// A code cache holds only under the flags that it was made with. Node's own and ours are made under the defaults,
// so the flags stand only from the start of the work until the next thread starts or the process ends.
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

type Flag = readonly [name: string, standard: number | boolean, tuned: number | boolean];

function flags(): Flag[] {
  const hasSpareCore = isMainThread && availableParallelism() > 1;
  return [
    // Optimising later saves a quarter of the CPU time of 23 real nodes. On a spare core it costs less.
    ['interrupt-budget', 67_584, hasSpareCore ? 400_000 : 1_500_000],
    // Optimising Ruby's parser took a fifth of a first compile.
    ['wasm-tiering-budget', 1_800_000, 2_000_000_000],
    ['semi-space-growth-factor', 2, 16],
    // The young generation is then collected between two compiles, when next to nothing in it is alive.
    ['minor-gc-task-trigger', 80, 20],
    ['allocation-site-pretenuring', true, false],
    // By default the heap grows to four times what is live, which passed 500 MB on a large repository.
    ['heap-growing-percent', 0, 100],
  ];
}

function written(name: string, value: number | boolean): string {
  return typeof value === 'number' ? `--${name}=${value}` : `--${value ? '' : 'no-'}${name}`;
}

function setFlags(tuned: boolean): void {
  if (!process.versions.v8.startsWith('11.')) return;
  setFlagsFromString(
    flags()
      .map(([name, standard, own]) => written(name, tuned ? own : standard))
      .join(' '),
  );
}

export function tuneV8(): void {
  setFlags(true);
}

export function restoreV8(): void {
  setFlags(false);
}
