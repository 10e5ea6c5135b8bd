// Every way in which two catalogs of one node differ. Unlike a diff, this passes over nothing that is harmless.

import { Source } from '../../base/source.js';
import { appendTo } from '../../base/tables.js';
import { type Catalog, type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { catalogFromJson, catalogToJson } from '../../catalog/json.js';
import type { Compiled } from '../../compiler/compile.js';
import { storeCatalog } from '../../inventory/index.js';
import { parametersOf } from '../../inventory/stored-catalog.js';
import { Float, Hash, keyOf, type Value } from '../../values/value.js';
import { canonical } from '../compare/comparable.js';
import type { AttributeDifference } from '../compare/differences.js';

export const MISMATCHES = {
  missing: "is only in Puppet's catalog",
  extra: "is only in pupc's catalog",
  parameter: 'differs',
  'key-order': 'has the keys of a hash in another order',
  tags: 'has other tags',
  exported: 'is exported in only one catalog',
  containment: 'is contained elsewhere',
  order: 'comes at another place in the order',
  classes: 'has another list of classes',
} as const;

export interface Mismatch {
  readonly kind: keyof typeof MISMATCHES;
  /** pupc's, where it has one. */
  readonly resource: CatalogResource;
  /** Puppet's value is `old`. */
  readonly attribute?: AttributeDifference;
}

/** pupc's catalog as it would come back from a file, or from PuppetDB. */
export function asSaved({ catalog, exported, exportedEdges = [] }: Compiled, isFromPuppetDb: boolean): Catalog {
  if (!isFromPuppetDb) return catalogFromJson(new Source('', catalogToJson(catalog, { warn: () => {} })));
  const resources = storeCatalog(catalog, exported).resources.map((stored): CatalogResource => {
    const parameters = new Map(Array.from(parametersOf(stored), ([name, value]) => [String(name), value]));
    return { ...stored, kind: 'unknown', parameters, sensitiveParameters: [] };
  });
  return { ...catalog, resources, edges: [...catalog.edges, ...exportedEdges] };
}

/**
 * PostgreSQL writes a float with an exponent as an integer, and has no negative zero.
 * The text of a Sensitive value has its Ruby object's id.
 */
function asInPuppetDb(value: Value): Value {
  if (Array.isArray(value)) return value.map(asInPuppetDb);
  if (value instanceof Hash) return new Hash(Array.from(value, ([key, entry]) => [key, asInPuppetDb(entry)]));
  if (typeof value === 'string') return value.replace(/(#<Sensitive \[value redacted\]):\d+>/g, '$1>');
  if (value instanceof Float && value.value === 0) return new Float(0);
  const isLarge = value instanceof Float && Number.isFinite(value.value) && Math.abs(value.value) >= 1e16;
  return isLarge ? BigInt(value.value.toLocaleString('en', { useGrouping: false })) : value;
}

function keysInOrder(value: Value | undefined): string {
  if (Array.isArray(value)) return value.map(keysInOrder).join();
  return value instanceof Hash
    ? Array.from(value, ([key, entry]) => `${keyOf(key)}(${keysInOrder(entry)})`).join()
    : '';
}

function isEqual(one: Value | undefined, other: Value | undefined): boolean {
  return one === other || (one !== undefined && other !== undefined && keyOf(one) === keyOf(other));
}

/** What each list has and the other lacks. */
function unshared(name: string, theirs: readonly string[], ours: readonly string[]): AttributeDifference | undefined {
  const without = (list: readonly string[], other: ReadonlySet<string>): string[] =>
    list.filter((one) => !other.has(one));
  const [old, current] = [without(theirs, new Set(ours)), without(ours, new Set(theirs))];
  return old.length + current.length > 0 ? { path: [name], old, new: current, isSensitive: false } : undefined;
}

function containersOf({ edges }: Catalog): Map<string, string[]> {
  const containers = new Map<string, string[]>();
  for (const { source, target } of edges) appendTo(containers, target, source);
  return containers;
}

function* ofParameters(
  theirs: CatalogResource,
  resource: CatalogResource,
  isFromPuppetDb: boolean,
): Generator<Mismatch> {
  for (const name of new Set([...theirs.parameters.keys(), ...resource.parameters.keys()])) {
    const [was, is] = [theirs, resource]
      .map(({ parameters }) => parameters.get(name))
      .map((value) => (value && isFromPuppetDb ? asInPuppetDb(value) : value));
    const [wasSensitive, isSensitive] = [theirs, resource].map((one) => one.sensitiveParameters.includes(name));
    if (was === is && wasSensitive === isSensitive) continue;
    const [old, current] = [was, is].map((value) => (value === undefined ? value : canonical(value)));
    const attribute = { path: [name], old, new: current, isSensitive: wasSensitive || isSensitive };
    if (!isEqual(was, is) || wasSensitive !== isSensitive) yield { kind: 'parameter', resource, attribute };
    else if (!isFromPuppetDb && keysInOrder(was) !== keysInOrder(is))
      yield { kind: 'key-order', resource, attribute: { ...attribute, old: undefined, new: undefined } };
  }
}

/** PuppetDB keeps no order, of resources or of keys, and no list of classes. */
export function* mismatchesOf(theirs: Catalog, ours: Catalog, isFromPuppetDb: boolean): Generator<Mismatch> {
  const unmatched = new Map(theirs.resources.map((resource) => [referenceOf(resource), resource]));
  const [theirContainers, ourContainers] = [theirs, ours].map(containersOf);
  const shared: CatalogResource[] = [];
  for (const resource of ours.resources) {
    const reference = referenceOf(resource);
    const other = unmatched.get(reference);
    unmatched.delete(reference);
    if (!other) {
      yield { kind: 'extra', resource };
      continue;
    }
    shared.push(resource);
    yield* ofParameters(other, resource, isFromPuppetDb);
    if (other.exported !== resource.exported) yield { kind: 'exported', resource };
    const tags = unshared('tags', other.tags, resource.tags);
    if (tags) yield { kind: 'tags', resource, attribute: tags };
    const containers = unshared(
      'contained in',
      theirContainers.get(reference) ?? [],
      ourContainers.get(reference) ?? [],
    );
    if (containers) yield { kind: 'containment', resource, attribute: containers };
  }
  for (const resource of unmatched.values()) yield { kind: 'missing', resource };
  if (isFromPuppetDb) return;
  const theirOrder = theirs.resources.map(referenceOf).filter((reference) => !unmatched.has(reference));
  const moved = shared.find((resource, at) => referenceOf(resource) !== theirOrder[at]);
  if (moved) yield { kind: 'order', resource: moved };
  const classes = unshared('classes', theirs.classes, ours.classes);
  if (classes) yield { kind: 'classes', resource: ours.resources[0], attribute: classes };
}
