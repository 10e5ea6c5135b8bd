// V8's settings for compiling Puppet code, on the versions of V8 that they were measured with.
// A code cache holds only under the flags that it was made with. Node's own and ours are made under the defaults,
// so the defaults come back while code loads, a thread starts or the process ends.
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

type Flag = readonly [name: string, standard: number, tuned: number];

const V8_OF_NODE_20 = 11;
const V8_OF_NODE_26 = 14;

let isTuned = false;

function flags(): Flag[] {
  const version = Number.parseInt(process.versions.v8, 10);
  if (version > V8_OF_NODE_26) return [];
  const everywhere: Flag[] = [
    // V8 would let the heap grow to four times what is live, which passes 900 MB on a large repository.
    ['heap-growing-percent', 0, 100],
    // Prism's reader is one huge function, which costs more time and memory to optimise than it ever gives back.
    ['max-optimized-bytecode-size', 61_440, 8_000],
  ];
  if (version > V8_OF_NODE_20) return everywhere;
  const hasSpareCore = isMainThread && availableParallelism() > 1;
  return [
    ...everywhere,
    // Nor does it pay to optimise prism's WebAssembly.
    ['wasm-tiering-budget', 1_800_000, 2_000_000_000],
    // Hundreds of functions are warm and none is hot, so they are optimised later, above all where no core is free for it.
    ['interrupt-budget', 67_584, hasSpareCore ? 200_000 : 800_000],
  ];
}

function setFlags(tuned: boolean): void {
  isTuned = tuned;
  const settings = flags().map(([name, standard, own]) => `--${name}=${tuned ? own : standard}`);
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
