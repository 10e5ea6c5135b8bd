// Compiled code outlives the VMs that run it. Its inline caches are emptied whenever a VM starts or a compile ends,
// so that they don't keep old VMs, and the catalogs behind them, alive.

export interface InlineCache {
  forget(): void;
}

let filled: InlineCache[] = [];

export function noteFilled(cache: InlineCache): void {
  filled.push(cache);
}

export function forgetCaches(): void {
  for (const cache of filled) cache.forget();
  filled = [];
}
