import { PupcError } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import type { Value } from '../../values/value.js';

export type HoconNode = Scalar | List | Fields | Reference | Joined | Layered;

export interface Scalar {
  readonly kind: 'scalar';
  readonly value: Value;
  /** As it reads when joined to others: a number keeps its spelling. */
  readonly text: string;
  readonly quoted: boolean;
}

export interface List {
  readonly kind: 'list';
  readonly items: readonly HoconNode[];
}

export interface Fields {
  readonly kind: 'fields';
  readonly fields: ReadonlyMap<string, HoconNode>;
  /** It replaced something that was not an object, so nothing older shows through. */
  readonly opaque?: boolean;
}

export interface Reference {
  readonly kind: 'reference';
  readonly path: readonly string[];
  readonly optional: boolean;
  readonly span: Span;
}

/** Values side by side on a line. */
export interface Joined {
  readonly kind: 'joined';
  readonly parts: readonly HoconNode[];
  readonly span: Span;
}

/** A key given twice, where the outcome depends on a reference. */
export interface Layered {
  readonly kind: 'layered';
  readonly newer: HoconNode;
  readonly older: HoconNode;
}

export function isPending(node: HoconNode): boolean {
  return node.kind === 'reference' || node.kind === 'joined' || node.kind === 'layered';
}

/** Objects merge, with the newer one's keys first; anything else replaces. */
export function overlay(newer: HoconNode, older: HoconNode | undefined): HoconNode {
  if (!older || newer.kind === 'scalar' || (newer.kind === 'fields' && newer.opaque)) return newer;
  if (newer.kind === 'list' && !newer.items.some(isPending)) return newer;
  if (newer.kind !== 'fields' || isPending(older)) return { kind: 'layered', newer, older };
  if (older.kind !== 'fields') return { ...newer, opaque: true };
  const fields = new Map<string, HoconNode>();
  for (const [key, field] of newer.fields) fields.set(key, overlay(field, older.fields.get(key)));
  for (const [key, field] of older.fields) if (!fields.has(key)) fields.set(key, field);
  return { kind: 'fields', fields, opaque: older.opaque };
}

/** The gem calls any text that it was handed "String". */
export function hoconError(problem: string, span: Span, name = 'ConfigParseError'): PupcError {
  return new PupcError(`String: ${span.source.lineAt(span.start)}: ${problem}`, {
    kind: 'data',
    span,
    rubyClass: `Hocon::ConfigError::${name}`,
  });
}
