import type { Remembered } from '../../base/file-store.js';
import type { Type } from '../../values/rich.js';

let nextEpoch = 0;

/** A number that no other table or compile has. Closures keep a type for as long as the number stays the same. */
export function newEpoch(): number {
  return nextEpoch++;
}

/** Resolved aliases and resource types by lower-case name, shared between compiles. */
export class TypeTable {
  readonly epoch = newEpoch();
  readonly entries = new Map<string, Remembered<Type | undefined>>();
}
