// An agent applies unrelated resources in the order of the manifests. These are the swaps that show on a machine.
import { appendTo, entryOf } from '../../base/tables.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { isFileType } from '../../catalog/known-modules.js';
import { sharedResources } from './dependencies.js';
import { type AttributeDifference, type CatalogPair, type Difference, plainDifference } from './differences.js';
import { linksAmong, meaningsOf, placesFrom, regionsOf, subjectsOf } from './footprints.js';
import { Results } from './results.js';

export const ORDER = 'order of application';

export interface Swaps {
  readonly differences: Difference[];
  /** True where a package, a service or the like also changed places with something, which pupc lets pass. */
  readonly hasOthers: boolean;
}

interface Step {
  readonly old: CatalogResource;
  readonly current: CatalogResource;
  readonly oldPlace: number;
  /** Its place in the new order. */
  readonly place: number;
}

type Swap = readonly [wasFirst: Step, wasSecond: Step];

/** They change nothing on the machine. */
const IDLE: ReadonlySet<string> = new Set(['Notify', 'Schedule', 'Filebucket']);

export function swapsIn(pair: CatalogPair, known: readonly Difference[]): Swaps {
  const [oldPlaces, newPlaces] = [pair.old, pair.new].map(
    ({ graph }) => new Map(graph.order().map((one, at) => [one, at])),
  );
  const steps = sharedResources(pair)
    .filter(([old, current]) => oldPlaces.has(old) && newPlaces.has(current) && !IDLE.has(current.type))
    .map(
      ([old, current]): Step => ({
        old,
        current,
        oldPlace: oldPlaces.get(old) as number,
        place: newPlaces.get(current) as number,
      }),
    )
    .sort((one, other) => one.oldPlace - other.oldPlace);
  if (inversions(steps).length === 0) return { differences: [], hasOthers: false };

  const results = new Results(pair);
  const reported = new Set(known.flatMap((one) => [one.old?.resource, one.new?.resource]));
  const found = new Map<Step, AttributeDifference[]>();
  const add = ([first, second]: Swap, edited: readonly AttributeDifference[] = []): void => {
    const other = referenceOf(second.current);
    for (const step of [first, second]) reported.add(step.old).add(step.current);
    if (!found.has(first)) found.set(first, [plainDifference(ORDER, `before ${other}`, `after ${other}`), ...edited]);
  };
  const { bySubject, byRegion } = groupsOf(steps);
  for (const [subject, group] of bySubject) {
    const swaps = inversions(group);
    if (
      swaps.length === 0 ||
      results.isKnownToStay(
        subject,
        group.flatMap((step) => [step.old, step.current]),
      )
    )
      continue;
    for (const [at, swap] of swaps.entries()) add(swap, at === 0 ? results.changeAt(subject) : []);
  }
  for (const { owners, workers } of byRegion.values())
    for (const owner of owners) {
      const crossed = workers.find((step) => step.oldPlace < owner.oldPlace !== step.place < owner.place);
      if (crossed) add(owner.oldPlace < crossed.oldPlace ? [owner, crossed] : [crossed, owner]);
    }
  // A command may look at anything.
  for (const swap of inversions(steps, ({ type }) => type === 'Exec')) add(swap);

  const differences = Array.from(found, ([{ old, current }, attributes]) => pair.changed([old, current], attributes));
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
  return { differences, hasOthers: inversions(steps, ({ type }) => !isFileType(type)).length > 0 };
}

interface Region {
  readonly owners: Step[];
  /** Those that write to it, or below it. */
  readonly workers: Step[];
}

function groupsOf(steps: readonly Step[]): { bySubject: Map<string, Step[]>; byRegion: Map<string, Region> } {
  const links = linksAmong(steps.map(({ current }) => current));
  const bySubject = new Map<string, Step[]>();
  const byRegion = new Map<string, Region>();
  for (const step of steps)
    for (const path of regionsOf(step.current))
      entryOf(byRegion, path, () => ({ owners: [], workers: [] })).owners.push(step);
  for (const step of steps) {
    const { current } = step;
    const subjects = subjectsOf(current).flatMap((subject) => meaningsOf(subject, links, !isFileType(current.type)));
    for (const subject of subjects) appendTo(bySubject, subject, step);
    for (const place of subjects.flatMap(placesFrom)) byRegion.get(place)?.workers.push(step);
  }
  return { bySubject, byRegion };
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
