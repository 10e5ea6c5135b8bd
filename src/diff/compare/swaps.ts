// An agent applies unrelated resources in the order of the manifests. These are the swaps that show on a machine.
import { appendTo } from '../../base/tables.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/graph.js';
import { hidesText } from '../../catalog/privacy.js';
import type { Entry } from '../../emit/entries.js';
import { type Plan, planTree } from '../../emit/plan.js';
import type { Value } from '../../values/value.js';
import type { CatalogView } from './catalog-view.js';
import { textOrBinary } from './comparable.js';
import { sharedResources } from './dependencies.js';
import { type AttributeDifference, type CatalogPair, type Difference, plainDifference } from './differences.js';
import { catalogOf } from './served.js';

export const ORDER = 'order of application';

export interface Swaps {
  readonly differences: Difference[];
  /** True where a package, a service or the like also changed places with something, which pupc lets pass. */
  readonly hasOthers: boolean;
}

interface Step {
  readonly old: CatalogResource;
  readonly current: CatalogResource;
  /** Its place in the new order. */
  readonly place: number;
}

type Swap = readonly [wasFirst: Step, wasSecond: Step];

/** They change nothing on the machine. */
const IDLE: ReadonlySet<string> = new Set(['Notify', 'Schedule', 'Filebucket']);
const FILES: ReadonlySet<string> = new Set(['File', 'Concat_file']);
/** Two of one of these types leave each other alone. */
const SEPARATE: ReadonlySet<string> = new Set(['Exec', 'Package', 'Service', 'Yumrepo', 'Concat_fragment']);

export function swapsIn(pair: CatalogPair, known: readonly Difference[]): Swaps {
  const [oldPlaces, newPlaces] = [pair.old, pair.new].map(
    ({ graph }) => new Map(graph.order().map((one, at) => [one, at])),
  );
  const steps = sharedResources(pair)
    .filter(([old, current]) => oldPlaces.has(old) && newPlaces.has(current) && !IDLE.has(current.type))
    .sort(([one], [other]) => (oldPlaces.get(one) as number) - (oldPlaces.get(other) as number))
    .map(([old, current]): Step => ({ old, current, place: newPlaces.get(current) as number }));
  if (inversions(steps).length === 0) return { differences: [], hasOthers: false };

  const results = new Results(pair);
  const found = new Map<Step, AttributeDifference[]>();
  const add = ([first, second]: Swap, edited: readonly AttributeDifference[] = []): void => {
    const other = referenceOf(second.current);
    if (!found.has(first)) found.set(first, [plainDifference(ORDER, `before ${other}`, `after ${other}`), ...edited]);
  };
  const bySubject = new Map<string, Step[]>();
  for (const step of steps) for (const subject of subjectsOf(step.current)) appendTo(bySubject, subject, step);
  for (const [subject, group] of bySubject) {
    const swaps = inversions(group);
    if (swaps.length === 0 || results.isKnownToStay(subject, group)) continue;
    for (const [at, swap] of swaps.entries()) add(swap, at === 0 ? results.changeAt(subject) : []);
  }
  // A command may look at anything.
  for (const swap of inversions(steps, ({ type }) => type === 'Exec')) add(swap);

  const differences = Array.from(found, ([{ old, current }, attributes]) => pair.changed([old, current], attributes));
  const reported = new Set([...known, ...differences].flatMap((one) => [one.old?.resource, one.new?.resource]));
  const stepOf = new Map(
    steps.flatMap((step) => [step.old, step.current].map((resource) => [resource, step] as const)),
  );
  for (const [path, makers] of results.changedPaths()) {
    const step = makers.some((one) => reported.has(one)) ? undefined : stepOf.get(makers[0]);
    if (!step) continue;
    reported.add(step.current).add(step.old);
    differences.push(
      pair.changed(
        [step.old, step.current],
        [plainDifference(ORDER, undefined, `changes ${path}`), ...results.changeAt(path)],
      ),
    );
  }
  return { differences, hasOthers: inversions(steps, ({ type }) => !FILES.has(type)).length > 0 };
}

/** One example for each step that now comes after something that it preceded. One of the two must pass the test. */
function inversions(steps: readonly Step[], matters: (resource: CatalogResource) => boolean = () => true): Swap[] {
  const swaps = new Map<Step, Step>();
  let [latest, latestThatMatters]: (Step | undefined)[] = [];
  for (const step of steps) {
    const isMattering = matters(step.current);
    const rival = isMattering ? latest : latestThatMatters;
    if (rival && rival.place > step.place && !swaps.has(rival)) swaps.set(rival, step);
    if (step.place > (latest?.place ?? -1)) latest = step;
    if (isMattering && step.place > (latestThatMatters?.place ?? -1)) latestThatMatters = step;
  }
  return [...swaps];
}

/** What a resource writes to: a path, or for a type that names none, whatever the others of its type do. */
function subjectsOf(resource: CatalogResource): string[] {
  const { type, parameters } = resource;
  if (FILES.has(type)) return [nameOf(resource)];
  if (SEPARATE.has(type)) return [];
  // Accounts without a number get the next that is free.
  if (type === 'User' || type === 'Group') return parameters.has(type === 'User' ? 'uid' : 'gid') ? [] : ['accounts'];
  if (type === 'Cron' || type === 'Ssh_authorized_key') return [`${type} ${parameters.get('user') ?? 'root'}`];
  const path = ['path', 'incl', 'target']
    .map((name) => parameters.get(name))
    .find((one) => String(one).startsWith('/'));
  if (path === undefined) return [type];
  // An Augeas resource without `incl` may edit any file.
  return type === 'Augeas' ? [String(path), type] : [String(path)];
}

/** The trees that the two catalogs would make on an empty machine. */
class Results {
  private readonly originals = new Map<CatalogResource, CatalogResource>();
  private readonly plans: readonly Plan[];

  constructor(pair: CatalogPair) {
    this.plans = [pair.old, pair.new].map((view) => this.planOf(view));
  }

  /** True for a file that the catalog makes whole, and that these resources leave the same in either order. */
  isKnownToStay(path: string, group: readonly Step[]): boolean {
    const [old, current] = this.entriesAt(path);
    const members = new Set(group.flatMap((step) => [step.old, step.current]));
    const isSkipped = this.plans.some(({ skipped }) =>
      skipped.some(({ resource }) => members.has(this.original(resource))),
    );
    const mayBeKept = group.some(({ current: { type, parameters } }) => FILES.has(type) && parameters.has('replace'));
    return (
      !isSkipped && !mayBeKept && current?.kind === 'file' && !current.partial && stateOf(old) === stateOf(current)
    );
  }

  changeAt(path: string): AttributeDifference[] {
    const entries = this.entriesAt(path);
    const [old, current] = entries.map((entry): Value | undefined =>
      entry?.kind === 'file' ? textOrBinary(entry.content) : undefined,
    );
    const isSensitive = entries.some((entry) =>
      entry?.resources.some((one) => hidesText(one) || one.sensitiveParameters.length > 0),
    );
    return old === current ? [] : [{ path: ['edited file', path], old, new: current, isSensitive }];
  }

  *changedPaths(): Generator<[path: string, makers: CatalogResource[]]> {
    for (const path of new Set(this.plans.flatMap(({ entries }) => [...entries.keys()]))) {
      const [old, current] = this.entriesAt(path);
      const makers = [current, old].flatMap((entry) => entry?.resources ?? []).map((one) => this.original(one));
      if (makers.length > 0 && stateOf(old) !== stateOf(current)) yield [path, makers];
    }
  }

  private entriesAt(path: string): (Entry | undefined)[] {
    return this.plans.map(({ entries }) => entries.get(path));
  }

  private original(resource: CatalogResource): CatalogResource {
    return this.originals.get(resource) ?? resource;
  }

  private planOf(view: CatalogView): Plan {
    const resources = view.catalog.resources.map((resource) => {
      const copy = { ...resource, parameters: view.withText(resource) };
      this.originals.set(copy, resource);
      return copy;
    });
    return planTree({ ...catalogOf(resources), edges: view.catalog.edges }, { showSecrets: true });
  }
}

function stateOf(entry: Entry | undefined): string | undefined {
  return (
    entry && [entry.kind, entry.mode, entry.owner, entry.group, entry.target, entry.content.toString('latin1')].join()
  );
}
