// One side of a comparison, and the form in which two resources that mean the same are equal.

import { isValidText, textFromBytes } from '../../base/bytes.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/graph.js';
import type { Examination } from '../../compiler/validate/examine.js';
import { toRichData } from '../../types/index.js';
import { mapHash } from '../../values/nested.js';
import { Binary, Sensitive } from '../../values/rich.js';
import { Float, Hash, keyOf, type Value } from '../../values/value.js';
import type { Fetched } from './contents.js';

/** Only `catalog` is needed. What one side lacks is left out of the comparison. */
export interface Comparable {
  readonly catalog: Catalog;
  readonly exported?: readonly CatalogResource[] | undefined;
  readonly sources?: Fetched | undefined;
  /** Makes the agent's checks on a catalog, with this side's code and facts. */
  readonly examine?: ((catalog: Catalog) => Examination) | undefined;
  /** Text that was Sensitive or decrypted on the way to this catalog. */
  readonly secrets?: Iterable<string> | undefined;
  /** True where `secrets` also has those that the resources mark. */
  readonly hasAllSecrets?: boolean | undefined;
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

/** True where `canonical` would only copy it, and no part of it is Sensitive. */
export function isPlainData(value: Value): boolean {
  if (typeof value !== 'object' || value === null || value instanceof Float) return true;
  if (Array.isArray(value)) return value.every(isPlainData);
  if (!(value instanceof Hash) || value.has('__ptype')) return false;
  let isPlain = true;
  value.forEach((entry, key) => {
    isPlain &&= isPlainData(key) && isPlainData(entry);
  });
  return isPlain;
}

/** A quick test for equal data with keys in one order. False leaves the question open. */
export function isPlainlySame(one: Value, other: Value | undefined): boolean {
  if (one === other) return true;
  if (Array.isArray(one))
    return (
      Array.isArray(other) && one.length === other.length && one.every((item, at) => isPlainlySame(item, other[at]))
    );
  if (!(one instanceof Hash && other instanceof Hash) || one.size !== other.size) return false;
  const entries = [...other];
  return [...one].every(([key, entry], at) => key === entries[at][0] && isPlainlySame(entry, entries[at][1]));
}

export function isSame(one: Value | undefined, other: Value | undefined): boolean {
  if (one === other) return true;
  if (typeof one !== 'object' || typeof other !== 'object') return false;
  return keyOf(one) === keyOf(other);
}
