import { entryOf } from '../base/tables.js';
import { assertInstance, parseType } from '../types/index.js';
import type { Type } from '../values/rich.js';
import type { Value } from '../values/value.js';

const parsed = new Map<string, Type>();

/** A type written in this folder's source, parsed on first use. */
export function fixedType(text: string): Type {
  return entryOf(parsed, text, () => parseType(text, { resolveType: () => undefined }));
}

export function assertFixedType(subject: string, text: string, value: Value): void {
  assertInstance(subject, fixedType(text), value);
}
