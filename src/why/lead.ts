// The way from a value back to its origins. It is a tree that grows only as far as someone looks.
import type { Span } from '../base/source.js';
import type { Resource } from '../resources/resource.js';
import { Sensitive } from '../values/rich.js';
import { unboxed } from '../values/strings.js';
import { Hash, type Value } from '../values/value.js';

/** docs/why.md has their meanings. */
export type StepKind =
  | 'attribute'
  | 'resource-default'
  | 'override'
  | 'collector'
  | 'variable'
  | 'default'
  | 'entry'
  | 'call'
  | 'template'
  | 'literal'
  | 'file'
  | 'data'
  | 'fact'
  | 'classifier'
  | 'export'
  | 'automatic'
  | 'unset'
  | 'condition'
  | 'declaration'
  | 'absent';

/** A `source` gives the value, a `lost` one would have, a `condition` chose, and a `note` is beside the way. */
export type Role = 'source' | 'lost' | 'condition' | 'note';

export type Range = readonly [from: number, to: number];

/** The part of a value that the question is about. */
export interface Focus {
  /** The keys and indices that lead to it. */
  readonly path: readonly Value[];
  /** True where it is the last key itself, and not the value under it. */
  readonly isKey?: boolean | undefined;
  /** Where it is a string, the stretch of it. */
  readonly range?: Range | undefined;
}

export const WHOLE: Focus = { path: [] };

export interface Lead {
  readonly kind: StepKind;
  readonly label: string;
  /** Follows the label, and the keys of the focus. */
  readonly remark?: string | undefined;
  readonly span?: Span | undefined;
  /** The whole of the value, of which the focus picks a part. */
  readonly value?: Value | undefined;
  readonly focus?: Focus | undefined;
  /** `source` by default. */
  readonly role?: Role | undefined;
  /** It was found by comparing values, across code that is not followed. */
  readonly isInferred?: boolean | undefined;
  /** Puppet would keep it out of its logs, though it is not Sensitive. */
  readonly isPrivate?: boolean | undefined;
  /** The resource whose parameter it sets. */
  readonly resource?: Resource | undefined;
  readonly next?: (() => Lead[]) | undefined;
}

/** A value whose parts can be followed. */
export interface Input {
  readonly value: Value | undefined;
  follow(focus: Focus): Lead[];
}

/** The label of a step that no variable, key or parameter stands for. */
export const NAMELESS = 'the value';

/** What lies behind a key or a title, where it is not simply written out. */
export function choosers(leads: readonly Lead[]): Lead[] {
  const named = (lead: Lead): Lead[] => (lead.label === NAMELESS ? (lead.next?.() ?? []).flatMap(named) : [lead]);
  return inRole('condition', leads.flatMap(named));
}

export function inRole(role: Role, leads: readonly Lead[]): Lead[] {
  return leads.flatMap((lead) => (lead.role === undefined ? { ...lead, role } : []));
}

export function under(keys: readonly Value[], focus: Focus): Focus {
  return { ...focus, path: [...keys, ...focus.path] };
}

export function opened(value: Value | undefined): Value | undefined {
  return value instanceof Sensitive ? opened(value.value) : unboxed(value);
}

/** Undefined where the value has nothing there. */
export function partOf(value: Value | undefined, path: readonly Value[]): Value | undefined {
  let part = opened(value);
  for (const key of path) {
    if (part instanceof Hash) part = opened(part.get(key));
    else part = Array.isArray(part) && typeof key === 'number' ? opened(part.at(key)) : undefined;
  }
  return part;
}

export function wantedOf(value: Value | undefined, { path, isKey }: Focus): Value | undefined {
  return isKey ? path.at(-1) : partOf(value, path);
}

/** The keys or indices of a collection, each with its value. */
export function entriesOf(value: Value | undefined): [Value, Value][] {
  const collection = opened(value);
  return collection instanceof Hash || Array.isArray(collection) ? [...collection.entries()] : [];
}
