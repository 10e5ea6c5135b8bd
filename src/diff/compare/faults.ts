// What would make an agent fail on the new side, where it did not on the old.
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { describeCycles } from '../../catalog/graph.js';
import type { Examination } from '../../compiler/validate/examine.js';
import { missingSources } from '../../emit/sources.js';
import type { CatalogView } from './catalog-view.js';
import { identityOf } from './comparable.js';
import type { CatalogPair } from './differences.js';

export interface Fault {
  readonly message: string;
  readonly resource: CatalogResource;
  /** Equal for one fault on both sides, wherever it is declared. */
  readonly key: string;
}

export interface Faults {
  readonly faults: readonly Fault[];
  /** The checks that could not be made. */
  readonly unchecked: Examination['unchecked'];
}

export function newFaultsIn(pair: CatalogPair): Faults {
  const { from, to } = pair;
  const examination = to.examine?.(to.catalog);
  const faults = [...faultsOf(pair.new, examination), ...lostModules(pair)];
  const unchecked = examination?.unchecked ?? [];
  if (faults.length === 0) return { faults, unchecked };
  const known = new Set(
    faultsOf(pair.old, to.examine && (from.examine ?? to.examine)(from.catalog)).map(({ key }) => key),
  );
  return { faults: faults.filter(({ key }) => !known.has(key)), unchecked };
}

function faultsOf(view: CatalogView, examination: Examination | undefined): Fault[] {
  const about = (resource: CatalogResource, message: string): Fault => ({
    message,
    resource,
    key: `${identityOf(resource)} ${message.replace(/\(file: [^)]*\)/g, '').replaceAll(referenceOf(resource), '')}`,
  });
  const failing = (resource: CatalogResource, reason: string | undefined): Fault[] =>
    reason === undefined ? [] : [about(resource, `${referenceOf(resource)}: ${reason}`)];
  const own = new Set(view.catalog.resources);
  const isFetched = (resource: CatalogResource): boolean =>
    own.has(resource) && (resource.type === 'File' || !view.concats.absorbed.has(resource));
  const cycles = [...view.cycles, ...(examination?.cycles ?? [])].map((path) => ({
    message: describeCycles([path]),
    resource: path.find(({ file }) => file) ?? path[0],
    key: [...new Set(path.map(identityOf))].sort().join(),
  }));
  return [
    ...(examination?.refused ?? []).map(({ resource, message }) => about(resource, message)),
    ...new Map(cycles.map((cycle) => [cycle.key, cycle])).values(),
    ...[...(view.fetched?.copied ?? [])].flatMap(([resource, { failure }]) =>
      failure && isFetched(resource) ? failing(resource, failure) : [],
    ),
    ...[...view.concats.failures].flatMap(([target, reason]) =>
      hasMissingFragment(view, target) ? [] : failing(target, reason),
    ),
  ];
}

function hasMissingFragment({ concats, fetched }: CatalogView, target: CatalogResource): boolean {
  return [...concats.targets].some(([fragment, its]) => its === target && fetched?.copied.get(fragment)?.failure);
}

/** A URL that was served, and now is not. By itself, one that pupc cannot find may be on the server all the same. */
function lostModules({ matches, old, new: current }: CatalogPair): Fault[] {
  return matches.flatMap(([was, resource]): Fault[] => {
    if (!was || !resource) return [];
    const [before, now] = [old.fetched?.copied.get(was), current.fetched?.copied.get(resource)];
    const isSameSource = String(was.parameters.get('source')) === String(resource.parameters.get('source'));
    const hasNoOther = now?.unknown.every((url) => /^puppet:\/\/\/modules\//.test(url));
    const copied =
      before?.content !== undefined && isSameSource && hasNoOther && now?.content === undefined ? now?.unknown : [];
    const named = [...(current.fetched?.named.get(resource) ?? [])].flatMap(([url, { content }]) =>
      content === undefined && old.fetched?.named.get(was)?.get(url)?.content !== undefined ? url : [],
    );
    const urls = [...(copied ?? []), ...named];
    return urls.length === 0
      ? []
      : [{ message: `${referenceOf(resource)}: ${missingSources(urls)}`, resource, key: '' }];
  });
}
