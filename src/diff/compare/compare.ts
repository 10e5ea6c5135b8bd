// Compares two catalogs of one node. This is the way in for whatever else compares catalogs.

import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { isFragmentType, isJoinedType } from '../../catalog/known-modules.js';
import { Redactor } from '../../text/secrets.js';
import type { CatalogDetail, Change, Failure, NodeDetail, Unproved } from '../report.js';
import { codeChangesIn } from './code-changes.js';
import type { Comparable } from './comparable.js';
import { mayDifferInGraph, withDependencies } from './dependencies.js';
import { Describer } from './describe.js';
import { CatalogPair, type Difference } from './differences.js';
import { type Faults, newFaultsIn } from './faults.js';
import { applyFilters, type Filter, filterNamed, hasIgnoredTag } from './filters.js';
import { applyIgnores, type IgnoreRule, parseIgnore, parseIgnoreAttribute } from './ignore.js';
import { secretsIn } from './secrets.js';
import { swapsIn } from './swaps.js';

/** Plain data, as the options of the same names give it. */
export interface CompareOptions {
  readonly ignore?: readonly string[] | undefined;
  readonly ignoreAttributes?: readonly string[] | undefined;
  readonly ignoreTags?: readonly string[] | undefined;
  readonly filters?: readonly string[] | undefined;
  readonly includeTags?: boolean | undefined;
  /** Paths of manifests are given from this folder. */
  readonly root?: string | undefined;
  /** Keeps whole values, for a peer's format. */
  readonly withDetail?: boolean | undefined;
}

export interface Comparison {
  /** False where every change is `indirect`. */
  readonly isChanged: boolean;
  readonly changes: Change[];
  /** Why an agent could not apply the new catalog, where the old one did not have that fault. */
  readonly failures: Failure[];
  readonly unproved: Unproved[];
  readonly detail?: NodeDetail | undefined;
}

const OTHER_SWAPS =
  'Unrelated packages, services or other resources are applied in another order, which was taken to be harmless';

export class CatalogComparer {
  private readonly rules: readonly IgnoreRule[];
  private readonly filters: readonly Filter[];

  /** Throws where a rule or a filter's name is wrong. */
  constructor(private readonly options: CompareOptions = {}) {
    const { ignore = [], ignoreAttributes = [], filters = [] } = options;
    this.rules = [...ignore.flatMap(parseIgnore), ...ignoreAttributes.flatMap(parseIgnoreAttribute)];
    this.filters = filters.map(filterNamed);
  }

  compare(from: Comparable, to: Comparable): Comparison {
    const { ignoreTags = [], withDetail } = this.options;
    const pair = new CatalogPair(from, to);
    const { all, hasOtherSwaps } = this.differencesIn(pair);
    const kept = all.flatMap((difference) => {
      const filtered = hasIgnoredTag(ignoreTags, difference) ? undefined : applyFilters(this.filters, difference);
      return (filtered && applyIgnores(this.rules, filtered)) ?? [];
    });
    const redactor = new Redactor(all.length === 0 ? [] : [from, to].flatMap(secretsOf));
    const describer = new Describer(pair, kept, redactor, this.options);
    const described = kept.map((difference) => describer.describe(difference));
    const { faults, unchecked }: Faults = all.length === 0 ? { faults: [], unchecked: [] } : newFaultsIn(pair);
    const unproved: Unproved[] = [
      ...uncheckedAmong(kept, unchecked),
      ...orphansAmong(kept, pair),
      ...(hasOtherSwaps ? [{ kind: 'order', message: OTHER_SWAPS } as const] : []),
    ];
    const isChanged = described.some(({ change }) => !change.indirect);
    return {
      isChanged,
      changes: described.map(({ change }) => change),
      failures: faults.map((fault) => describer.failureOf(fault)),
      unproved: unproved.map((one) => ({ ...one, message: redactor.hide(one.message) })),
      detail: withDetail
        ? { old: detailOf(from), new: detailOf(to), resources: isChanged ? described : [] }
        : undefined,
    };
  }

  /** Why an agent could not apply a catalog that has no old one to be compared with. */
  failuresOf(side: Comparable): Failure[] {
    const pair = new CatalogPair({ ...side, catalog: { ...side.catalog, resources: [], edges: [] } }, side);
    const describer = new Describer(pair, [], new Redactor(secretsOf(side)), this.options);
    return newFaultsIn(pair).faults.map((fault) => describer.failureOf(fault));
  }

  private differencesIn(pair: CatalogPair): { all: Difference[]; hasOtherSwaps: boolean } {
    const own = pair.differences(this.options.includeTags);
    const code = codeChangesIn(pair);
    if (!mayDifferInGraph(pair, own)) return { all: [...own, ...code], hasOtherSwaps: false };
    const isOrdered = pair.keepsOrder && [pair.old, pair.new].every((view) => view.cycles.length === 0);
    const swaps = isOrdered ? swapsIn(pair, own) : undefined;
    const all = joined([...withDependencies(pair, own), ...(swaps?.differences ?? []), ...code]);
    return { all, hasOtherSwaps: swaps?.hasOthers ?? false };
  }
}

/** One difference for each resource. */
function joined(differences: readonly Difference[]): Difference[] {
  const [own, exports] = [new Map<CatalogResource, Difference>(), differences.filter(({ exported }) => exported)];
  for (const difference of differences.filter(({ exported }) => !exported)) {
    const earlier = own.get(difference.resource)?.attributes ?? [];
    own.set(difference.resource, { ...difference, attributes: [...earlier, ...difference.attributes] });
  }
  return [...own.values(), ...exports];
}

/** A check that could not be made is worth naming only for what the change touches. */
function uncheckedAmong(differences: readonly Difference[], unchecked: Faults['unchecked']): Unproved[] {
  const touched = new Set(differences.map(({ resource }) => resource));
  return unchecked
    .filter(({ resource }) => touched.has(resource))
    .map(({ resource, message }) => ({
      kind: 'unchecked',
      message: `The agent's checks of ${referenceOf(resource)} were not made: ${message}`,
    }));
}

function orphansAmong(differences: readonly Difference[], pair: CatalogPair): Unproved[] {
  const touched = new Set(differences.flatMap(({ exported, new: current }) => (exported ? [] : current?.resource)));
  const lostTarget = differences.some(({ action, resource }) => action === 'removed' && isJoinedType(resource.type));
  return pair.matches.flatMap(([old, fragment]): Unproved[] => {
    if (
      !fragment ||
      !isFragmentType(fragment.type) ||
      !(touched.has(fragment) || (lostTarget && old && pair.old.concats.targets.has(old)))
    )
      return [];
    if (pair.new.concats.targets.has(fragment)) return [];
    const target = fragment.parameters.get('target');
    return [
      {
        kind: 'no-target',
        message: `${referenceOf(fragment)} changes no file, as its target ${target} is not in the catalog`,
      },
    ];
  });
}

function secretsOf({ catalog, exported = [], secrets = [], hasAllSecrets }: Comparable): string[] {
  if (hasAllSecrets) return [...secrets];
  return [...secrets, ...secretsIn(catalog.resources), ...secretsIn(exported)];
}

export function detailOf({ catalog: { environment, version, resources } }: Comparable): CatalogDetail {
  return { environment, version, resources: resources.length };
}
