// Compares two catalogs of one node. This is the way in for whatever else compares catalogs.

import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { describeCycles } from '../../catalog/graph.js';
import { REDACTED, Redactor } from '../../text/secrets.js';
import type {
  AttributeChange,
  CatalogDetail,
  Change,
  Failure,
  NodeDetail,
  ResourceDetail,
  WholeResource,
} from '../report.js';
import { shownPath } from '../shown-path.js';
import { describeAttribute, shownValue } from './attributes.js';
import { type Comparable, identityOf, nameInDiff } from './comparable.js';
import { CatalogPair, CONTAINED_IN, type Compared, type Difference, MISSING_SOURCE } from './differences.js';
import { applyFilters, type Filter, filterNamed, hasIgnoredTag } from './filters.js';
import { applyIgnores, type IgnoreRule, parseIgnore, parseIgnoreAttribute } from './ignore.js';
import { isRelationship } from './ordering.js';
import { secretsIn } from './secrets.js';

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
  readonly changes: Change[];
  /** Why an agent could not apply the new catalog, where the old one did not have that fault. */
  readonly failures: Failure[];
  readonly detail?: NodeDetail | undefined;
}

const NOT_ACTING: ReadonlySet<string> = new Set(['tags', CONTAINED_IN]);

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
    const { includeTags, ignoreTags = [], withDetail } = this.options;
    const pair = new CatalogPair(from, to);
    const all = pair.differences(includeTags);
    const kept = all.flatMap((difference) => {
      const filtered = hasIgnoredTag(ignoreTags, difference) ? undefined : applyFilters(this.filters, difference);
      return (filtered && applyIgnores(this.rules, filtered)) ?? [];
    });
    const redactor = new Redactor(all.length === 0 ? [] : [from, to].flatMap(secretsOf));
    const described = kept.map((difference) => this.describe(difference, pair, redactor));
    const failures = all.length === 0 ? [] : [...newCycles(pair), ...newlyMissingSources(kept)];
    return {
      changes: withoutRepeats(described, kept, pair),
      failures: failures.map(([message, at]) => ({ message: redactor.hide(message), ...this.placeOf(at) })),
      detail: withDetail ? { old: detailOf(from), new: detailOf(to), resources: described } : undefined,
    };
  }

  private describe(difference: Difference, pair: CatalogPair, redactor: Redactor): ResourceDetail {
    const { action, resource, exported } = difference;
    const attributes = difference.attributes.map((attribute) => describeAttribute(attribute, redactor));
    const whole = (side: Compared | undefined): WholeResource | undefined =>
      side && this.options.withDetail
        ? { ...wholeResource(side, redactor), ...this.placeOf(side.resource) }
        : undefined;
    const change: Change = {
      action,
      type: resource.type,
      title: redactor.hide(resource.title),
      exported: exported || undefined,
      ...this.placeOf(resource),
      attributes: action === 'removed' ? [] : attributes.map(briefly),
      restarts: restartedBy(difference, pair).map((reference) => redactor.hide(reference)),
    };
    return { change, attributes, old: whole(difference.old), new: whole(difference.new) };
  }

  private placeOf({ file, line }: CatalogResource): Pick<Change, 'file' | 'line'> {
    return { file: file && shownPath(this.options.root, file), line };
  }
}

function secretsOf({ catalog, exported = [], secrets = [], hasAllSecrets }: Comparable): string[] {
  if (hasAllSecrets) return [...secrets];
  return [...secrets, ...secretsIn(catalog.resources), ...secretsIn(exported)];
}

function briefly(attribute: AttributeChange): AttributeChange {
  const { path, diff, note } = attribute;
  return diff || (note && note !== 'white-space') ? { path, diff, note } : { ...attribute, diff: undefined };
}

function wholeResource({ resource, parameters }: Compared, redactor: Redactor): WholeResource {
  const shown = Array.from(parameters, ([name, value]) => [
    name,
    resource.sensitiveParameters.includes(name) ? REDACTED : shownValue(value, redactor),
  ]);
  return {
    name: redactor.hide(nameInDiff(resource)),
    tags: resource.tags.map((tag) => redactor.hide(tag)).sort(),
    parameters: Object.fromEntries(shown),
  };
}

export function detailOf({ catalog: { environment, version, resources } }: Comparable): CatalogDetail {
  return { environment, version, resources: resources.length };
}

/** A text passes through defined types on its way to a file. It is shown once, where it ends up. */
function withoutRepeats(
  described: readonly ResourceDetail[],
  kept: readonly Difference[],
  pair: CatalogPair,
): Change[] {
  const isPassing = kept.map(
    ({ new: current, exported }) => !!current && !exported && pair.newOrder.graph.isContainer(current.resource),
  );
  const shown = new Set(
    described.flatMap(({ change }, at) => (isPassing[at] ? [] : change.attributes.map(({ diff }) => diff))),
  );
  return described.map(({ change }, at) => {
    if (!isPassing[at]) return change;
    const attributes = change.attributes.map(
      (one): AttributeChange => (one.diff && shown.has(one.diff) ? { path: one.path, note: 'repeated' } : one),
    );
    return { ...change, attributes };
  });
}

function restartedBy({ new: current, exported, attributes, action }: Difference, pair: CatalogPair): string[] {
  if (!current || exported) return [];
  const { graph } = pair.newOrder;
  const { resource } = current;
  const acts =
    action === 'added' || attributes.some(({ path }) => !isRelationship(path[0]) && !NOT_ACTING.has(path[0]));
  const isIdle = resource.type === 'Concat_fragment' || String(resource.parameters.get('refreshonly')) === 'true';
  if (!acts || isIdle || graph.isContainer(resource)) return [];
  return graph
    .refreshedBy(resource)
    .filter(
      ({ type, parameters }) => type === 'Service' && !['stopped', 'false'].includes(String(parameters.get('ensure'))),
    )
    .map(referenceOf)
    .sort();
}

type Fault = [message: string, at: CatalogResource];

function newCycles({ oldOrder, newOrder }: CatalogPair): Fault[] {
  const cycles = newOrder.graph.cycles();
  if (cycles.length === 0) return [];
  const membersOf = (path: readonly CatalogResource[]): string => [...new Set(path.map(identityOf))].sort().join();
  const known = new Set(oldOrder.graph.cycles().map(membersOf));
  return cycles
    .filter((path) => !known.has(membersOf(path)))
    .map((path) => [describeCycles([path]), path.find(({ file }) => file) ?? path[0]]);
}

function newlyMissingSources(differences: readonly Difference[]): Fault[] {
  return differences.flatMap(({ resource, attributes }): Fault[] => {
    if (!attributes.some(({ path, new: state }) => path[0] === MISSING_SOURCE && state !== undefined)) return [];
    const sources = [resource.parameters.get('source')].flat().join(', ');
    return [[`${referenceOf(resource)}: Could not retrieve information from source(s) ${sources}`, resource]];
  });
}
