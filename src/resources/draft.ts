import { PupcError } from '../base/errors.js';
import { type Limits, limitExceeded } from '../base/limits.js';
import { appendTo } from '../base/tables.js';
import type { ResourceReference } from '../values/reference.js';
import { isTruthy } from '../values/value.js';
import type { Collector } from './collectors.js';
import { applyOverride, type Override, type StrictCheck } from './overrides.js';
import type { Relationship } from './relationships.js';
import type { Resource } from './resource.js';
import { ResourceTable } from './table.js';
import { TagSet } from './tags.js';

/** The catalog under construction. It records, and evaluates nothing. */
export class DraftCatalog {
  readonly table = new ResourceTable();
  readonly classes: string[] = [];
  readonly tags = new TagSet();
  readonly collectors: Collector[] = [];
  readonly relationships: Relationship[] = [];
  /** Overrides that came before their resource, by reference. */
  readonly earlyOverrides = new Map<string, Override[]>();
  /** Containment, in the order in which it came about. */
  readonly edges: { readonly container: Resource; readonly content: Resource }[] = [];
  private unevaluated: Resource[] = [];

  constructor(
    private readonly limits: Limits,
    readonly strictly: StrictCheck,
  ) {}

  add(resource: Resource): void {
    if (this.table.all.length >= this.limits.resources) {
      throw limitExceeded(this.limits, 'resources', 'The catalog has too many resources');
    }
    this.table.add(resource);
    if (resource.code) this.unevaluated.push(resource);
    if (resource.type === 'Class') return;
    const { stage } = resource.layout;
    if (stage >= 0 && isTruthy(resource.parameters.values[stage])) {
      throw new PupcError(
        `Only classes can set 'stage'; normal resources like ${resource.reference} cannot change run stage`,
      );
    }
    if (resource.type !== 'Stage' && resource.declarer) this.contain(resource.declarer.resource, resource);
  }

  addClass(name: string): void {
    this.classes.push(name);
    this.tags.add(name);
  }

  contain(container: Resource, content: Resource): void {
    if (container.contain(content)) this.edges.push({ container, content });
  }

  find({ type, title }: ResourceReference): Resource | undefined {
    return this.table.find(type, title);
  }

  override(reference: ResourceReference, override: Override): void {
    const resource = this.find(reference);
    const key = reference.toString();
    if (resource) applyOverride(resource, override, this.strictly);
    else appendTo(this.earlyOverrides, key, override);
  }

  /** The classes and define instances that are due, in the order of their declaration. */
  takeUnevaluated(): Resource[] {
    const waiting = this.unevaluated.filter((resource) => !resource.evaluated);
    this.unevaluated = waiting.filter((resource) => resource.virtual);
    return waiting.filter((resource) => !resource.virtual);
  }
}
