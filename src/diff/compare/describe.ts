// Turns a difference into what a report may show of it.

import { appendTo } from '../../base/tables.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { isFragmentType, isJoinedType } from '../../catalog/known-modules.js';
import { REDACTED, type Redactor } from '../../text/secrets.js';
import type { AttributeChange, Change, Failure, ResourceDetail, WholeResource } from '../report.js';
import { shownPath } from '../shown-path.js';
import { describeAttribute, shownValue } from './attributes.js';
import type { CatalogView, Compared } from './catalog-view.js';
import { AGENT_CODE } from './code-changes.js';
import { nameInDiff } from './comparable.js';
import { isAboutDependencies } from './dependencies.js';
import type { AttributeDifference, CatalogPair, Difference } from './differences.js';
import type { Fault } from './faults.js';
import { ORDER } from './swaps.js';

export interface DescribeOptions {
  readonly root?: string | undefined;
  readonly withDetail?: boolean | undefined;
}

export class Describer {
  /** For each concat target, the defines of its fragments that differ. */
  private readonly contributors = new Map<string, string[]>();

  constructor(
    private readonly pair: CatalogPair,
    differences: readonly Difference[],
    private readonly redactor: Redactor,
    private readonly options: DescribeOptions,
  ) {
    for (const difference of differences) {
      const { resource, exported } = difference;
      if (exported || !isFragmentType(resource.type)) continue;
      const view = this.viewOf(difference);
      const target = view.concats.targets.get(resource);
      const define = outermostDefine(view, resource);
      if (target && define) appendTo(this.contributors, nameInDiff(target), define);
    }
  }

  describe(difference: Difference): ResourceDetail {
    const { redactor } = this;
    const { action, resource, exported } = difference;
    const isOwn = !exported && resource.type !== AGENT_CODE;
    const passesOn = isOwn && this.pair.isIndirect([difference.old?.resource, difference.new?.resource]);
    const isIndirect = ({ path: [name], isIndirect }: AttributeDifference): boolean =>
      passesOn && !isAboutDependencies(name) ? name !== 'tags' : !!isIndirect && (passesOn || action === 'changed');
    const attributes = difference.attributes.map((one): AttributeChange => {
      const described = describeAttribute(one, redactor);
      return { ...described, note: one.note ?? described.note, indirect: isIndirect(one) || undefined };
    });
    const indirect = (passesOn || action === 'changed') && attributes.every((one) => one.indirect);
    const change: Change = {
      action,
      type: resource.type,
      title: redactor.hide(resource.title),
      exported: exported || undefined,
      indirect: indirect || undefined,
      ...this.placeOf(resource),
      through: isOwn && !passesOn ? this.definesBehind(difference) : undefined,
      attributes: action === 'removed' ? [] : attributes.map(briefly),
      restarts: isOwn && !passesOn ? restartedBy(difference, this.pair).map((one) => redactor.hide(one)) : [],
    };
    return { change, attributes, old: this.whole(difference.old), new: this.whole(difference.new) };
  }

  failureOf({ message, resource }: Fault): Failure {
    return { message: this.redactor.hide(message), ...this.placeOf(resource) };
  }

  private placeOf({ file, line }: CatalogResource): Pick<Change, 'file' | 'line'> {
    return { file: file && shownPath(this.options.root, file), line };
  }

  private viewOf(difference: Difference): CatalogView {
    return difference.new ? this.pair.new : this.pair.old;
  }

  private definesBehind(difference: Difference): string[] | undefined {
    const { resource, action } = difference;
    const joined = isJoinedType(resource.type) && action === 'changed' && this.contributors.get(nameInDiff(resource));
    const defines = joined || [outermostDefine(this.viewOf(difference), resource) ?? []].flat();
    return defines.length === 0 ? undefined : [...new Set(defines)].sort().map((one) => this.redactor.hide(one));
  }

  private whole(side: Compared | undefined): WholeResource | undefined {
    if (!side || !this.options.withDetail) return undefined;
    const { redactor } = this;
    const { resource, parameters, isSecret } = side;
    const shown = Array.from(parameters, ([name, value]) => [
      name,
      isSecret(name) ? REDACTED : shownValue(value, redactor),
    ]);
    return {
      name: redactor.hide(nameInDiff(resource)),
      tags: resource.tags.map((tag) => redactor.hide(tag)).sort(),
      parameters: Object.fromEntries(shown),
      ...this.placeOf(resource),
    };
  }
}

/** The one that a class or the node declared, which is the one that people know. */
function outermostDefine({ graph }: CatalogView, resource: CatalogResource): string | undefined {
  let outermost: CatalogResource | undefined;
  const seen = new Set<CatalogResource>();
  for (
    let [above] = graph.containersOf(resource);
    above?.kind === 'defined_type' && !seen.has(above);
    [above] = graph.containersOf(above)
  ) {
    outermost = above;
    seen.add(above);
  }
  return outermost && referenceOf(outermost);
}

function briefly(attribute: AttributeChange): AttributeChange {
  const { path, diff, note, indirect } = attribute;
  return diff || (note && note !== 'white-space') ? { path, diff, note, indirect } : { ...attribute, diff: undefined };
}

function restartedBy({ new: current, attributes, action }: Difference, pair: CatalogPair): string[] {
  const isActing = ({ path: [name] }: AttributeDifference): boolean =>
    !isAboutDependencies(name) && name !== 'tags' && name !== ORDER;
  if (!current || !(action === 'added' || attributes.some(isActing))) return [];
  const { resource } = current;
  if (String(resource.parameters.get('refreshonly')) === 'true') return [];
  return pair.new.graph
    .servicesRefreshedBy(resource)
    .filter(({ parameters }) => !['stopped', 'false'].includes(String(parameters.get('ensure'))))
    .map(referenceOf)
    .sort();
}
