// V8's settings for compiling Puppet code, on the versions of V8 that they were measured with.
// A code cache holds only under the flags that it was made with. Node's own and ours are made under the defaults,
// so the defaults come back while code loads, a thread starts or the process ends.
import { availableParallelism } from 'node:os';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

type Flag = readonly [name: string, standard: number | boolean, tuned: number | boolean];

const V8_OF_NODE_20 = 11;
const V8_OF_NODE_26 = 14;
const LONG_RUN = 50;
const SMALL_HEAP = 128 * 2 ** 20;

let isTuned = false;
let isHeapSmall = true;
let compiles = 0;

function flags(): Flag[] {
  const version = Number.parseInt(process.versions.v8, 10);
  if (version > V8_OF_NODE_26) return [];
  // A heap that grows to four times what is live is seldom collected, but passes 500 MB on a large repository.
  // Flags are the whole process's, so one worker's small heap does not count.
  const growth: Flag = ['heap-growing-percent', 0, isMainThread && isHeapSmall ? 300 : 100];
  if (version > V8_OF_NODE_20) return [growth];
  const hasSpareCore = isMainThread && availableParallelism() > 1;
  return [
    growth,
    // Optimising later saves a quarter of the CPU time of 23 real nodes. A spare core or a long run pays for more.
    ['interrupt-budget', 67_584, compiles >= LONG_RUN ? 100_000 : hasSpareCore ? 200_000 : 800_000],
    // Hundreds of functions are warm and none is hot, so it pays to optimise each with less effort.
    ['max-inlined-bytecode-size', 460, 150],
    ['max-inlined-bytecode-size-cumulative', 920, 300],
    ['turbo-loop-peeling', true, false],
    ['turbo-splitting', true, false],
    ['turbo-move-optimization', true, false],
    ['parallel-scavenge', true, hasSpareCore],
    // Optimising Ruby's parser took a fifth of a first compile.
    ['wasm-tiering-budget', 1_800_000, 2_000_000_000],
    ['semi-space-growth-factor', 2, 16],
    // The young generation is then collected between two compiles, when next to nothing in it is alive.
    ['minor-gc-task-trigger', 80, compiles > 1 ? 20 : 80],
    ['allocation-site-pretenuring', true, false],
  ];
}

function written(name: string, value: number | boolean): string {
  return typeof value === 'number' ? `--${name}=${value}` : `--${value ? '' : 'no-'}${name}`;
}

function setFlags(tuned: boolean): void {
  isTuned = tuned;
  const settings = flags().map(([name, standard, own]) => written(name, tuned ? own : standard));
  if (settings.length > 0) setFlagsFromString(settings.join(' '));
}

export function tuneV8(): void {
  setFlags(true);
}

export function restoreV8(): void {
  setFlags(false);
}

/** For loading code that has a cache. */
export function withoutTuning<T>(load: () => T): T {
  if (!isTuned) return load();
  restoreV8();
  try {
    return load();
  } finally {
    tuneV8();
  }
}

/** To be called before each compile. */
export function paceV8(): void {
  if (!isTuned) return;
  const hasGrown = isHeapSmall && getHeapStatistics().used_heap_size >= SMALL_HEAP;
  if (hasGrown) isHeapSmall = false;
  compiles++;
  if (hasGrown || compiles === 2 || compiles === LONG_RUN) tuneV8();
}
