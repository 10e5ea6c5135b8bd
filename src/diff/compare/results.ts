// The trees that two catalogs would make on an empty machine.
import type { CatalogResource } from '../../catalog/catalog.js';
import { isFileType } from '../../catalog/known-modules.js';
import { hidesText } from '../../catalog/privacy.js';
import type { Entry } from '../../emit/entries.js';
import { type Plan, planTree } from '../../emit/plan.js';
import type { Value } from '../../values/value.js';
import type { CatalogView } from './catalog-view.js';
import { textOrBinary } from './comparable.js';
import type { AttributeDifference, CatalogPair } from './differences.js';
import { catalogOf } from './served.js';

export class Results {
  private readonly originals = new Map<CatalogResource, CatalogResource>();
  private readonly plans: readonly Plan[];

  constructor(pair: CatalogPair) {
    this.plans = [pair.old, pair.new].map((view) => this.planOf(view));
  }

  /** True for a file that the catalog makes whole, and that these resources leave the same in either order. */
  isKnownToStay(path: string, members: readonly CatalogResource[]): boolean {
    const [old, current] = this.entriesAt(path);
    const isMember = new Set(members);
    const isSkipped = this.plans.some(({ skipped }) =>
      skipped.some(({ resource }) => isMember.has(this.original(resource))),
    );
    const mayBeKept = members.some(({ type, parameters }) => isFileType(type) && parameters.has('replace'));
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
