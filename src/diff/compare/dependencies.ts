// Relationships count by their effect: which resources wait for, or are refreshed by, which others.
// So a renamed class, an anchor or a redundant edge is no change, and a reference that means another resource is one.
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { type CatalogView, isRelationship } from './catalog-view.js';
import { isPlainlySame, isSame, nameInDiff } from './comparable.js';
import {
  type AttributeDifference,
  type CatalogPair,
  type Difference,
  plainDifference,
  referencesOf,
} from './differences.js';
import { compareReach, type Reach } from './reach.js';

type Both = readonly [old: CatalogResource, current: CatalogResource];

/** Attributes that a diff makes up. */
const CONTAINED_IN = 'contained in';
const EFFECTS = { order: 'comes after', refresh: 'refreshed by' } as const;
const MOST_EXAMPLES = 5;

export function isAboutDependencies(attribute: string): boolean {
  return isRelationship(attribute) || [CONTAINED_IN, EFFECTS.order, EFFECTS.refresh, 'stage'].includes(attribute);
}

/** The resources that both sides have, and that an agent acts on. */
export function sharedResources(pair: CatalogPair): Both[] {
  return pair.matches.filter((match): match is Both => !!match[0] && !!match[1] && !pair.isIndirect(match));
}

/** False where the graphs are sure to be equal. */
export function mayDifferInGraph(pair: CatalogPair, differences: readonly Difference[]): boolean {
  const [olds, news] = [pair.from.catalog, pair.to.catalog];
  const staysInPlace = ([old, current]: CatalogPair['matches'][number], at: number): boolean =>
    old === olds.resources[at] &&
    old?.title === current?.title &&
    old?.aliases?.join() === current?.aliases?.join() &&
    isPlainlySame(old?.parameters.get('alias') ?? null, current?.parameters.get('alias') ?? null);
  return (
    differences.some((one) => !one.exported && isMoreThanText(one)) ||
    !pair.matches.every(staysInPlace) ||
    olds.edges.length !== news.edges.length ||
    olds.edges.some(({ source, target }, at) => source !== news.edges[at].source || target !== news.edges[at].target)
  );
}

function isMoreThanText({ action, attributes }: Difference): boolean {
  return action !== 'changed' || attributes.some(({ path }) => path[0] !== 'content');
}

/** Marks the relationships that have no effect, and adds the effects that no written relationship shows. */
export function withDependencies(pair: CatalogPair, given: readonly Difference[]): Difference[] {
  const shared = sharedResources(pair);
  const differences = [...given, ...movesIn(pair, shared)];
  if ([pair.old, pair.new].some(({ cycles }) => cycles.length > 0)) return differences;
  const rewritten = new Set(
    differences.flatMap((one) => {
      const isContainer = pair.isIndirect([one.old?.resource, one.new?.resource]);
      const explains = isContainer
        ? one.attributes.some(({ path }) => isAboutDependencies(path[0]))
        : isMoreThanText(one);
      return explains && !one.exported ? [one.old?.resource, one.new?.resource] : [];
    }),
  );
  const lineageOf = ([old, current]: Both): CatalogResource[] => [
    old,
    current,
    ...pair.old.above(old),
    ...pair.new.above(current),
  ];
  const explained = shared.map((both) => lineageOf(both).some((resource) => rewritten.has(resource)));
  const affected = new Set<CatalogResource | undefined>();
  const examples = (['order', 'refresh'] as const).flatMap((kind) => {
    const [old, current] = [pair.old, pair.new].map((view, side) =>
      reachOf(
        view,
        kind,
        shared.map((both) => both[side]),
      ),
    );
    const found = compareReach(old, current, (item) => explained[item]);
    for (const item of found.affected) for (const resource of lineageOf(shared[item])) affected.add(resource);
    return found.unexplained.slice(0, MOST_EXAMPLES).map(({ source, target, isGained }) => {
      const [, other] = shared[source];
      const name = `${other.type}[${nameInDiff(other)}]`;
      return pair.changed(shared[target], [
        plainDifference(EFFECTS[kind], isGained ? undefined : name, isGained ? name : undefined),
      ]);
    });
  });
  return [...differences.map((one) => (one.exported ? one : judged(pair, one, affected))), ...examples];
}

function judged(
  pair: CatalogPair,
  difference: Difference,
  affected: ReadonlySet<CatalogResource | undefined>,
): Difference {
  const { old, new: current } = difference;
  const hasEffect = affected.has(old?.resource) || affected.has(current?.resource);
  const attributes = difference.attributes.map((one): AttributeDifference => {
    const counts = !isAboutDependencies(one.path[0]) || hasEffect || namesOneSided(pair, difference, one);
    return counts ? one : { ...one, isIndirect: true };
  });
  return { ...difference, attributes };
}

/** True where a resource that stays gains a relationship with one that is new, which no pair of shared ones shows. */
function namesOneSided(pair: CatalogPair, { action }: Difference, { old, new: current }: AttributeDifference): boolean {
  if (action !== 'changed' || !Array.isArray(current)) return false;
  return current.some((reference) => {
    const other = Array.isArray(old) && old.includes(reference) ? undefined : pair.new.graph.resolve(String(reference));
    return !!other && pair.isAdded(other) && !pair.new.isIndirect(other);
  });
}

function reachOf(view: CatalogView, kind: keyof typeof EFFECTS, shared: readonly CatalogResource[]): Reach {
  const { graph } = view;
  const isShared = new Set(shared);
  return {
    successors: graph.successors(kind),
    vertices: shared.map((resource) => graph.startOf(resource)),
    passes(vertex) {
      const resource = graph.resourceAt(vertex);
      // Whether a resource passes on a refresh depends on the machine, so each step of a chain counts by itself.
      return isShared.has(resource) ? kind === 'order' : view.isIndirect(resource);
    },
  };
}

/** Resources that are now in other containers, of those that have relationships. */
function movesIn(pair: CatalogPair, shared: readonly Both[]): Difference[] {
  const [oldRelated, newRelated] = [pair.old, pair.new].map(
    ({ graph }) => new Set(graph.relationships.flatMap(({ source, target }) => [source, target])),
  );
  const parentsOf = ({ graph }: CatalogView, resource: CatalogResource): string =>
    graph.containersOf(resource).map(referenceOf).join();
  const related = (view: CatalogView, all: ReadonlySet<CatalogResource>, resource: CatalogResource): string[] =>
    referencesOf([...view.above(resource)].filter((container) => all.has(container)));
  const containers = pair.matches.filter((match): match is Both => !!match[0] && !!match[1] && pair.isIndirect(match));
  return [...shared, ...containers].flatMap((both) => {
    const [old, current] = both;
    if (parentsOf(pair.old, old) === parentsOf(pair.new, current)) return [];
    const [was, is] = [related(pair.old, oldRelated, old), related(pair.new, newRelated, current)];
    return isSame(was, is) ? [] : pair.changed(both, [plainDifference(CONTAINED_IN, was, is)]);
  });
}
