// Finds what differs between two catalogs. Values here are the real ones, secrets and all.
import type { CatalogResource, Edge } from '../../catalog/catalog.js';
import { Hash, type Value } from '../../values/value.js';
import type { Action } from '../report.js';
import { type Comparable, canonical, identityOf, isPlainlySame, isSame, withoutWrapping } from './comparable.js';
import { assembleConcats } from './contents.js';
import { isRelationship, Ordering } from './ordering.js';

export interface AttributeDifference {
  readonly path: readonly string[];
  readonly old: Value | undefined;
  readonly new: Value | undefined;
  /** True where the whole parameter is Sensitive on either side. */
  readonly isSensitive: boolean;
}

export interface Difference {
  readonly action: Action;
  readonly exported: boolean;
  /** The new resource, or else the old. */
  readonly resource: CatalogResource;
  readonly old: Compared | undefined;
  readonly new: Compared | undefined;
  /** Of an added or a removed resource, all that it has. */
  readonly attributes: readonly AttributeDifference[];
}

/** A resource with the parameters that count, and with its text in place of its `source`. */
export interface Compared {
  readonly resource: CatalogResource;
  readonly parameters: ReadonlyMap<string, Value>;
}

const NOT_COMPARED: ReadonlySet<string> = new Set(['tag', 'alias']);
const ACTING_ON_A_CLASS: ReadonlySet<string> = new Set(['stage', 'noop', 'schedule']);
const STRUCTURE: ReadonlySet<string> = new Set(['Class', 'Node', 'Stage']);

/** Attributes that a diff makes up. No parameter has a space in its name. */
export const CONTAINED_IN = 'contained in';
export const MISSING_SOURCE = 'source file';

export class CatalogPair {
  readonly oldOrder: Ordering;
  readonly newOrder: Ordering;
  private readonly assembled: ReadonlyMap<CatalogResource, Value>;
  private readonly hasSameEdges: boolean;

  constructor(
    readonly from: Comparable,
    readonly to: Comparable,
  ) {
    this.oldOrder = new Ordering(from.catalog);
    this.newOrder = new Ordering(to.catalog);
    this.assembled = new Map([from, to].flatMap((side) => [...assembleConcats(side.catalog, this.sourcesOf(side))]));
    this.hasSameEdges = areSameEdges(from.catalog.edges, to.catalog.edges);
  }

  differences(includeTags = false): Difference[] {
    const { from, to } = this;
    const isCompared = (resource: CatalogResource): boolean =>
      !(resource.exported && (from.isFromPuppetDb || to.isFromPuppetDb));
    const [olds, news] = [from, to].map(({ catalog }) => catalog.resources.filter(isCompared));
    const own = this.match(olds, news, false, includeTags);
    return from.exported && to.exported ? [...own, ...this.match(from.exported, to.exported, true, includeTags)] : own;
  }

  private match(
    allOld: readonly CatalogResource[],
    allNew: readonly CatalogResource[],
    exported: boolean,
    includeTags: boolean,
  ): Difference[] {
    // Most resources are as they were, and in the same place of the list.
    const stays = allNew.map((resource, at) => {
      const old: CatalogResource | undefined = allOld[at];
      return (
        !includeTags && old?.title === resource.title && old.type === resource.type && this.areAlike(old, resource)
      );
    });
    const [olds, news] = [allOld, allNew].map((resources) => resources.filter((_, at) => !stays[at]));
    const unmatched = new Map(olds.map((resource) => [identityOf(resource), resource]));
    const pairs: [CatalogResource | undefined, CatalogResource | undefined][] = news.map((resource) => {
      const identity = identityOf(resource);
      const old = unmatched.get(identity);
      unmatched.delete(identity);
      return [old, resource];
    });
    for (const old of unmatched.values()) pairs.push([old, undefined]);
    return pairs.flatMap(([old, current]) => this.differenceOf(old, current, exported, includeTags) ?? []);
  }

  private differenceOf(
    oldResource: CatalogResource | undefined,
    newResource: CatalogResource | undefined,
    exported: boolean,
    includeTags: boolean,
  ): Difference | undefined {
    if (oldResource && newResource && !includeTags && this.areAlike(oldResource, newResource)) return undefined;
    const resource = (newResource ?? oldResource) as CatalogResource;
    const old = oldResource && this.compared(oldResource, this.from);
    const current = newResource && this.compared(newResource, this.to);
    const attributes: AttributeDifference[] = [];
    for (const name of new Set([...(current?.parameters.keys() ?? []), ...(old?.parameters.keys() ?? [])])) {
      const [was, is] = [old?.parameters.get(name), current?.parameters.get(name)];
      const [wasSensitive, isSensitive] = [old, current].map(
        (one) => !!one?.resource.sensitiveParameters.includes(name),
      );
      const whole = { path: [name], old: was, new: is, isSensitive: wasSensitive || isSensitive };
      if (!old || !current) attributes.push(whole);
      else if (!whole.isSensitive) {
        if (!isRelationship(name) || exported || this.changesOrder(old, current, name)) descend(whole, attributes);
      } else if (!(wasSensitive ? this.to : this.from).isFromPuppetDb) {
        if (wasSensitive !== isSensitive || !isEquivalent(was, is)) attributes.push(whole);
      }
    }
    if (oldResource && newResource) {
      const note = (name: string, was: string[], is: string[]): void => {
        if (!isSame(was, is)) attributes.push({ path: [name], old: was, new: is, isSensitive: false });
      };
      if (includeTags) note('tags', oldResource.tags.toSorted(), newResource.tags.toSorted());
      if (!exported && this.hasMoved(oldResource, newResource))
        note(CONTAINED_IN, this.oldOrder.orderedAbove(oldResource), this.newOrder.orderedAbove(newResource));
    }
    const action = old && current ? 'changed' : current ? 'added' : 'removed';
    if (attributes.length === 0 && (action === 'changed' || STRUCTURE.has(resource.type))) return undefined;
    return { action, exported, resource, old, new: current, attributes };
  }

  /** A quick answer for nearly every pair. False leaves the question open. */
  private areAlike(old: CatalogResource, current: CatalogResource): boolean {
    if (old.parameters.size !== current.parameters.size) return false;
    if (old.sensitiveParameters.length + current.sensitiveParameters.length > 0) return false;
    let isAlike = true;
    old.parameters.forEach((was, name) => {
      const is = current.parameters.get(name);
      isAlike &&= isPlainlySame(was, is) || (is !== undefined && isSame(canonical(was), canonical(is)));
    });
    return isAlike && this.textOf(old, this.from) === this.textOf(current, this.to) && !this.hasMoved(old, current);
  }

  private hasMoved(old: CatalogResource, current: CatalogResource): boolean {
    if (this.hasSameEdges && old.title === current.title) return false;
    return this.oldOrder.parentsOf(old) !== this.newOrder.parentsOf(current);
  }

  private textOf(resource: CatalogResource, side: Comparable): Value | undefined {
    return this.assembled.get(resource) ?? this.sourcesOf(side)?.get(resource);
  }

  /** A relationship that only moved to its other end, or that is written with another alias, changes nothing. */
  private changesOrder(old: Compared, current: Compared, name: string): boolean {
    if (isSame(old.parameters.get(name), current.parameters.get(name))) return false;
    return (
      !this.newOrder.hasAll(this.oldOrder.edgesOf(old.resource, name)) ||
      !this.oldOrder.hasAll(this.newOrder.edgesOf(current.resource, name))
    );
  }

  private sourcesOf(side: Comparable): Comparable['sources'] {
    return this.from.sources && this.to.sources && side.sources;
  }

  private compared(resource: CatalogResource, side: Comparable): Compared {
    const parameters = new Map<string, Value>();
    const isStructure = STRUCTURE.has(resource.type);
    for (const [name, value] of resource.parameters) {
      if (isRelationship(name)) {
        const references = [...new Set([value].flat().map(String))].sort();
        if (references.length > 0) parameters.set(name, references);
      } else if (isStructure ? ACTING_ON_A_CLASS.has(name) : !NOT_COMPARED.has(name))
        parameters.set(name, canonical(value));
    }
    if (resource.type === 'File') parameters.delete('path');
    const text = this.textOf(resource, side);
    if (text === null) parameters.set(MISSING_SOURCE, 'missing');
    else if (text !== undefined) parameters.set('content', text).delete('source');
    return { resource, parameters };
  }
}

function areSameEdges(olds: readonly Edge[], news: readonly Edge[]): boolean {
  const isKept = ({ source, target }: Edge, at: number): boolean =>
    source === news[at].source && target === news[at].target;
  return olds.length === news.length && olds.every(isKept);
}

function isEquivalent(one: Value | undefined, other: Value | undefined): boolean {
  return one === undefined || other === undefined
    ? one === other
    : isSame(withoutWrapping(one), withoutWrapping(other));
}

/** Follows two hashes down to the keys that differ. */
function descend(difference: AttributeDifference, into: AttributeDifference[]): void {
  const { path, old, new: current } = difference;
  if (!(old instanceof Hash && current instanceof Hash)) {
    if (!isEquivalent(old, current)) into.push(difference);
    return;
  }
  for (const key of new Hash([...current, ...old]).keys())
    descend({ ...difference, path: [...path, String(key)], old: old.get(key), new: current.get(key) }, into);
}
