import { PupcError } from '../base/errors.js';
import type { Span } from '../base/source.js';
import type { CollectedResource, CollectorFilter } from '../inventory/index.js';
import { ResourceReference } from '../values/reference.js';
import { Rich } from '../values/value.js';
import type { CollectorIndex } from './collector-index.js';
import { type CollectorQuery, prepareQuery } from './collector-query.js';
import type { DraftCatalog } from './draft.js';
import { applyOverride, type Override } from './overrides.js';
import { Parameters } from './parameter.js';
import type { Operand } from './relationships.js';
import { type Declarer, Resource, type ResourceImplementation } from './resource.js';

/** Realizes resources. The compiler runs each one in every round, until none finds anything new. */
export abstract class Collector extends Rich {
  readonly collected = new Set<Resource>();
  /** In `a -> collector -> b`, what stands in for the collector where it finds nothing. */
  whenEmpty: readonly Operand[] | undefined = undefined;

  get typeName(): string {
    return 'Collector';
  }

  /** True where it found something new. */
  collect(draft: DraftCatalog, index: CollectorIndex): boolean {
    const before = this.collected.size;
    const found = this.find(draft, index);
    for (let i = 0; i < found.length; i++) {
      const resource = found[i];
      resource.virtual = false;
      this.amend(resource, draft, index);
      this.collected.add(resource);
    }
    return this.collected.size > before;
  }

  /** What it has not collected yet. */
  protected abstract find(draft: DraftCatalog, index: CollectorIndex): Resource[];

  protected amend(_resource: Resource, _draft: DraftCatalog, _index: CollectorIndex): void {}
}

/** `realize(File['/a'])`. */
export class Realization extends Collector {
  constructor(
    public missing: readonly string[],
    readonly span: Span | undefined,
  ) {
    super();
  }

  protected find(draft: DraftCatalog): Resource[] {
    const found: Resource[] = [];
    if (this.missing.length === 0) return found;
    this.missing = this.missing.filter((text) => {
      const resource = draft.find(parseReference(text));
      if (resource) found.push(resource);
      return !resource;
    });
    return found;
  }

  toString(): string {
    return `Realization[${this.missing.join(', ')}]`;
  }
}

export function parseReference(text: string, span?: Span): ResourceReference {
  const reference = ResourceReference.parse(text);
  if (reference) return reference;
  throw new PupcError(`No title provided and ${JSON.stringify(text)} is not a valid resource reference`, {
    span,
    hint: "A reference looks like Package['ntp'].",
  });
}

export interface CollectorExpression {
  readonly implementation: ResourceImplementation;
  readonly filter: CollectorFilter | undefined;
  readonly override: Override | undefined;
  readonly declarer: Declarer;
  readonly span: Span;
}

/** `File <| query |>`. */
export class CatalogCollector extends Collector {
  private readonly query: CollectorQuery;

  constructor(protected readonly expression: CollectorExpression) {
    super();
    this.query = prepareQuery(expression.implementation.type, expression.filter);
  }

  protected find(_draft: DraftCatalog, index: CollectorIndex): Resource[] {
    return this.query(index).filter((resource) => !this.collected.has(resource));
  }

  protected override amend(resource: Resource, draft: DraftCatalog, index: CollectorIndex): void {
    const { override, declarer } = this.expression;
    if (!override) return;
    override.origin.overridesAll = true;
    // Puppet builds the override as a resource of the collector's scope, so that scope's defaults come along.
    const parameters = override.parameters.copy();
    for (const [name, parameter] of declarer.defaults.lookUp(resource.type) ?? []) {
      parameters.add(name, parameter);
    }
    applyOverride(resource, { ...override, parameters }, draft.strictly);
    for (const name of parameters.keys()) index.noteChange(resource, name);
  }

  toString(): string {
    return `Catalog-Collector[${this.expression.implementation.type}]`;
  }
}

/** `File <<| query |>>`. Without stored configurations it collects nothing, not even the node's own exports. */
export class ExportedCollector extends CatalogCollector {
  private hasAsked = false;

  constructor(
    expression: CollectorExpression,
    private readonly askFleet: (() => CollectedResource[]) | undefined,
  ) {
    super(expression);
  }

  protected override find(draft: DraftCatalog, index: CollectorIndex): Resource[] {
    if (!this.askFleet) return [];
    const found = super.find(draft, index).filter((resource) => resource.exported);
    if (this.hasAsked) return found;
    this.hasAsked = true;
    for (const exported of this.askFleet()) {
      const existing = draft.table.find(this.expression.implementation.type, exported.title);
      if (!existing) found.push(this.import(exported, draft));
      else if (existing.exporter !== exported.certname) throw this.duplicate(exported, existing);
    }
    return found;
  }

  private import(exported: CollectedResource, draft: DraftCatalog): Resource {
    const parameters = new Parameters(undefined);
    for (const [name, value] of exported.parameters) parameters.set(String(name), value, undefined);
    const { implementation, declarer } = this.expression;
    const resource = new Resource(implementation, exported.title, declarer, undefined, parameters).declare();
    resource.exporter = exported.certname;
    draft.add(resource);
    return resource;
  }

  private duplicate(exported: CollectedResource, existing: Resource): PupcError {
    const other = existing.exporter ? `${existing.exporter} exports it too` : 'this node declares it too';
    return new PupcError(
      `A duplicate resource was found while collecting exported resources, with the type and title ${existing.reference}`,
      {
        span: this.expression.span,
        place: {},
        notes: [{ message: `${exported.certname} exports it, and ${other}`, span: existing.span }],
      },
    );
  }

  override toString(): string {
    return `Exported-Collector[${this.expression.implementation.type}]`;
  }
}
