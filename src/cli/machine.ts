import type { Machine } from '../compiler/machine.js';
import { realMachine } from '../system/machine.js';
import { parseStoreOf } from '../system/parse-store.js';

/** The real machine, with the cache of parsed files. */
export function cachingMachine(): Machine {
  return { ...realMachine(), savedParsesOf: parseStoreOf };
}
