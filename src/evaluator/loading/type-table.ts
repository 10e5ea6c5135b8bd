import type { Remembered } from '../../base/file-store.js';
import type { Type } from '../../values/rich.js';

let nextEpoch = 0;

/** Resolved aliases and resource types by lower-case name, shared between compiles. */
export class TypeTable {
  /** A number that no other table has. */
  readonly epoch = nextEpoch++;
  readonly entries = new Map<string, Remembered<Type | undefined>>();

  /** Two tables with one `origin` resolve a name alike, if the files that it rests on are the same. */
  constructor(readonly origin = `table ${nextEpoch}`) {}
}
