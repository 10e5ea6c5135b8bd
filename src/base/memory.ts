// An exhausted heap ends the whole process, so code that can allocate without bound reports it here.
import { getHeapStatistics } from 'node:v8';
import { PupcError } from './errors.js';

const ENTRIES_BETWEEN_CHECKS = 2_000_000;
// V8 collects garbage well before this, so such a share is mostly live data.
const FULLEST_SHARE = 0.8;

let sinceCheck = 0;

/** `entries` is a rough count of the characters, array items or steps just spent. */
export function watchMemory(entries: number): void {
  sinceCheck += entries;
  if (sinceCheck < ENTRIES_BETWEEN_CHECKS) return;
  sinceCheck = 0;
  const { used_heap_size: used, total_available_size: available } = getHeapStatistics();
  if (used < FULLEST_SHARE * (used + available)) return;
  throw new PupcError(`The compile needs too much memory (${Math.round(used / 2 ** 20)} MB)`, {
    kind: 'limit',
    hint: 'Raise it with --worker-memory MB, or with NODE_OPTIONS=--max-old-space-size=MB.',
  });
}
