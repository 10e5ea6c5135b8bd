// One side of a comparison, and the form in which two resources that mean the same are equal.

import { isValidText, textFromBytes } from '../../base/bytes.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/graph.js';
import { toRichData } from '../../types/index.js';
import { mapHash } from '../../values/nested.js';
import { Binary, Sensitive } from '../../values/rich.js';
import { Float, Hash, keyOf, type Value } from '../../values/value.js';

/** Only `catalog` is needed. What one side lacks is left out of the comparison. */
export interface Comparable {
  readonly catalog: Catalog;
  readonly exported?: readonly CatalogResource[] | undefined;
  /** What is behind a resource's `source`: text, a Binary, a folder's hash of those, or undef where it is missing. */
  readonly sources?: ReadonlyMap<CatalogResource, Value> | undefined;
  /** Text that was Sensitive or decrypted on the way to this catalog. */
  readonly secrets?: Iterable<string> | undefined;
  /** PuppetDB drops Sensitive parameters, and does not say which of its exports a node collects. */
  readonly isFromPuppetDb?: boolean | undefined;
}

/** A file is known by its path, so that a new title alone changes nothing. */
export function nameInDiff(resource: CatalogResource): string {
  return resource.type === 'File' ? nameOf(resource) : resource.title;
}

export function identityOf(resource: CatalogResource): string {
  return `${resource.type}[${nameInDiff(resource)}]`;
}

export function textOrBinary(bytes: Uint8Array): string | Binary {
  const text = bytes.includes(0) ? undefined : textFromBytes(bytes);
  return text !== undefined && isValidText(text) ? text : new Binary(Buffer.from(bytes));
}

/** Leaves only data, Binary and Sensitive, as a saved catalog and a fresh one would both have them. */
export function canonical(value: Value): Value {
  if (typeof value !== 'object' || value === null || value instanceof Float) return value;
  if (value instanceof Binary) return textOrBinary(value.bytes);
  if (value instanceof Sensitive) return new Sensitive(canonical(value.value));
  if (Array.isArray(value)) return value.map(canonical);
  if (!(value instanceof Hash)) return canonical(toRichData(value, { warn: () => {} }));
  if (value.get('__ptype') === 'Sensitive') return new Sensitive(canonical(value.get('__pvalue') ?? null));
  return mapHash(value, canonical);
}

export function withoutWrapping(value: Value): Value {
  return Array.isArray(value) && value.length === 1 && !Array.isArray(value[0]) ? value[0] : value;
}

export function isSame(one: Value | undefined, other: Value | undefined): boolean {
  if (one === other) return true;
  if (typeof one !== 'object' || typeof other !== 'object') return false;
  return keyOf(one) === keyOf(other);
}
