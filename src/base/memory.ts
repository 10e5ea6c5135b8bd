// An exhausted heap ends the whole process, so code that can allocate without bound reports it here.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { PupcError } from './errors.js';

const ENTRIES_BETWEEN_CHECKS = 2_000_000;
const FULLEST_SHARE = 0.6;
// Keeps a heap that is just under the share from being collected at every check.
const SLACK = 0.1;

let sinceCheck = 0;

/** `entries` is a rough count of the characters, array items or steps just spent. */
export function watchMemory(entries: number): void {
  sinceCheck += entries;
  if (sinceCheck < ENTRIES_BETWEEN_CHECKS) return;
  sinceCheck = 0;
  if (usedShare() < FULLEST_SHARE + SLACK) return;
  collectGarbage();
  if (usedShare() < FULLEST_SHARE) return;
  const used = getHeapStatistics().used_heap_size;
  throw new PupcError(`The compile needs too much memory (${Math.round(used / 2 ** 20)} MB)`, {
    kind: 'limit',
    hint: 'Raise it with --worker-memory MB, or with NODE_OPTIONS=--max-old-space-size=MB.',
  });
}

function usedShare(): number {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  return used / limit;
}

/** What an earlier compile left behind must not fail this one. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}
