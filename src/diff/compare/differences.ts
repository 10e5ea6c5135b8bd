// Finds what differs between two catalogs, resource by resource. Values here are the real ones, secrets and all.

import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { isFragmentType, isJoinedType } from '../../catalog/known-modules.js';
import { Redactor } from '../../text/secrets.js';
import { Hash, type Value } from '../../values/value.js';
import type { Action, Note } from '../report.js';
import { CatalogView, type Compared, isRelationship, isStructure } from './catalog-view.js';
import { type Comparable, isPlainlySame, isSame } from './comparable.js';
import { likenessOf } from './equalities.js';
import { type Match, matchResources, NAMEVARS } from './matching.js';

export interface AttributeDifference {
  readonly path: readonly string[];
  readonly old: Value | undefined;
  readonly new: Value | undefined;
  /** True where the whole parameter is secret on either side. */
  readonly isSensitive: boolean;
  /** Said in place of the values. */
  readonly note?: Note;
  /** True for a relationship that leaves what depends on what as it was. */
  readonly isIndirect?: boolean;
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

export function plainDifference(name: string, old: Value | undefined, current: Value | undefined): AttributeDifference {
  return { path: [name], old, new: current, isSensitive: false };
}

export class CatalogPair {
  readonly old: CatalogView;
  readonly new: CatalogView;
  /** Of the catalogs' own resources. */
  readonly matches: readonly Match[];
  /** PuppetDB keeps the order neither of resources nor of a hash's keys. */
  readonly keepsOrder: boolean;
  private added: ReadonlySet<CatalogResource | undefined> | undefined = undefined;

  constructor(
    readonly from: Comparable,
    readonly to: Comparable,
  ) {
    this.old = new CatalogView(from.catalog, to.sources && from.sources, knownSecretsOf(from));
    this.new = new CatalogView(to.catalog, from.sources && to.sources, knownSecretsOf(to));
    this.keepsOrder = !from.isFromPuppetDb && !to.isFromPuppetDb;
    const [olds, news] = [from, to].map(({ catalog }) =>
      catalog.resources.filter(({ exported }) => this.keepsOrder || !exported),
    );
    this.matches = matchResources(olds, news);
  }

  differences(includeTags = false): Difference[] {
    const { from, to } = this;
    const exports = from.exported && to.exported ? matchResources(from.exported, to.exported) : [];
    const among = (matches: readonly Match[], exported: boolean, isSkipped: (match: Match) => boolean): Difference[] =>
      matches.flatMap((match) => (isSkipped(match) ? [] : (this.differenceOf(match, exported, includeTags) ?? [])));
    const areAlike = (match: Match): boolean => !includeTags && this.areAlike(match);
    const isFragment = ([old, current]: Match): boolean => isFragmentType((current ?? old)?.type);
    const fragments = this.matches.filter(isFragment);
    const joinsAnew = !fragments.every((match) => this.areAlike(match));
    return [
      ...among(this.matches, false, (match) => areAlike(match) && !(joinsAnew && isJoinedType(match[1]?.type))),
      ...among(exports, true, areAlike),
    ];
  }

  /** True where the agent does nothing with the resource itself, on each side that has it. */
  isIndirect([old, current]: Match): boolean {
    const sides = [old && this.old.isIndirect(old), current && this.new.isIndirect(current)];
    // PuppetDB's copy of an empty define looks like any resource.
    const isUnsure = old?.kind === 'unknown' || current?.kind === 'unknown';
    return isUnsure && !isFragmentType((current ?? old)?.type) ? sides.includes(true) : !sides.includes(false);
  }

  isAdded(resource: CatalogResource): boolean {
    this.added ??= new Set(this.matches.flatMap(([old, current]) => (old ? [] : current)));
    return this.added.has(resource);
  }

  /** A difference with only these attributes, for what is found by looking at the catalogs as a whole. */
  changed([old, current]: readonly CatalogResource[], attributes: readonly AttributeDifference[]): Difference {
    const sides = { old: this.old.compared(old), new: this.new.compared(current) };
    return { action: 'changed', exported: false, resource: current, ...sides, attributes };
  }

  private differenceOf(
    [oldResource, newResource]: Match,
    exported: boolean,
    includeTags: boolean,
  ): Difference | undefined {
    const resource = (newResource ?? oldResource) as CatalogResource;
    const old = oldResource && this.old.compared(oldResource);
    const current = newResource && this.new.compared(newResource);
    const attributes = old && current ? this.attributesOf(old, current) : allOf(old, current);
    if (includeTags && oldResource && newResource) {
      const [was, is] = [oldResource, newResource].map(({ tags }) => tags.toSorted());
      if (!isSame(was, is)) attributes.push(plainDifference('tags', was, is));
    }
    const action = old && current ? 'changed' : current ? 'added' : 'removed';
    if (attributes.length === 0 && (action === 'changed' || isStructure(resource))) return undefined;
    return { action, exported, resource, old, new: current, attributes };
  }

  private attributesOf(old: Compared, current: Compared): AttributeDifference[] {
    const { type } = current.resource;
    const attributes: AttributeDifference[] = [];
    const namevar = NAMEVARS.get(type);
    for (const name of new Set([namevar ?? '', ...current.parameters.keys(), ...old.parameters.keys()])) {
      const [was, is] = [old, current].map(({ parameters, resource }) =>
        name === namevar ? (parameters.get(name) ?? namedBy(resource, name)) : parameters.get(name),
      );
      const [wasSensitive, isSensitive] = [old, current].map(({ resource }) =>
        resource.sensitiveParameters.includes(name),
      );
      if ((wasSensitive && this.to.isFromPuppetDb) || (isSensitive && this.from.isFromPuppetDb)) continue;
      const likeness = likenessOf(type, name, was, is);
      const isAlike = likeness === 'same' || (likeness === 'reordered' && !this.keepsOrder);
      if (isAlike && wasSensitive === isSensitive) continue;
      const whole = {
        path: [name],
        old: was,
        new: is,
        isSensitive: isAlike || old.isSecret(name) || current.isSecret(name),
      };
      if (likeness === 'reordered' && !isAlike) attributes.push({ ...whole, note: 'key-order' });
      else if (whole.isSensitive) attributes.push(whole);
      else descend(whole, attributes);
    }
    return attributes;
  }

  /** A quick answer for nearly every pair. False leaves the question open. */
  private areAlike([old, current]: Match): boolean {
    if (!old || !current || old.title !== current.title || old.parameters.size !== current.parameters.size)
      return false;
    let isAlike = old.sensitiveParameters.join() === current.sensitiveParameters.join();
    old.parameters.forEach((was, name) => {
      isAlike &&= isPlainlySame(was, current.parameters.get(name));
    });
    return isAlike && this.old.digestOf(old) === this.new.digestOf(current);
  }
}

function namedBy({ type, title, parameters }: CatalogResource, namevar: string): Value | undefined {
  // Two files are matched only at one path, however each spells it.
  return type === 'File' ? undefined : (parameters.get(namevar) ?? title);
}

function allOf(old: Compared | undefined, current: Compared | undefined): AttributeDifference[] {
  const { parameters, resource, isSecret } = (current ?? old) as Compared;
  const namevar = NAMEVARS.get(resource.type) ?? '';
  const name = resource.parameters.get(namevar);
  const named: [string, Value][] = typeof name === 'string' && name !== resource.title ? [[namevar, name]] : [];
  return [...named, ...parameters].map(([key, value]) => ({
    path: [key],
    old: old && value,
    new: current && value,
    isSensitive: !isRelationship(key) && isSecret(key),
  }));
}

function knownSecretsOf({ secrets = [], hasAllSecrets }: Comparable): Redactor | undefined {
  return hasAllSecrets ? new Redactor(secrets) : undefined;
}

/** Follows two hashes down to the keys that differ. */
function descend(difference: AttributeDifference, into: AttributeDifference[]): void {
  const { path, old, new: current } = difference;
  if (!(old instanceof Hash && current instanceof Hash)) {
    if (!isSame(old, current)) into.push(difference);
    return;
  }
  for (const key of new Hash([...current, ...old]).keys())
    descend({ ...difference, path: [...path, String(key)], old: old.get(key), new: current.get(key) }, into);
}

export function referencesOf(resources: Iterable<CatalogResource>): string[] {
  return Array.from(resources, referenceOf).sort();
}
