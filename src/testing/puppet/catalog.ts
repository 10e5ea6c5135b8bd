// A compiled catalog as rspec-puppet's matchers see it.
import type { Span } from '../../base/source.js';
import type { Catalog, CatalogResource } from '../../catalog/catalog.js';
import { type Validation, validateCatalog } from '../../compiler/validate/index.js';
import type { Run } from '../../evaluator/run.js';
import { namevarOf, parseTitle, uniquenessKey } from '../../resources/identity.js';
import type { Resource } from '../../resources/resource.js';
import { asBinaryText } from '../../text/binary.js';
import { BINARY } from '../../text/encodings.js';
import { mapLeafValues } from '../../values/nested.js';
import { ResourceReference } from '../../values/reference.js';
import { Binary, Sensitive } from '../../values/rich.js';
import { flatten, textIn, type Value } from '../../values/value.js';
import type { RubyReads } from '../surroundings/ruby-reads.js';
import { Relationships } from './relationships.js';

export class SpecCatalog {
  readonly resources: readonly CatalogResource[];
  private byType: Map<string, Map<string, CatalogResource>> | undefined = undefined;
  private readonly parameterTables = new Map<CatalogResource, ReadonlyMap<string, Value>>();
  private related: Relationships | undefined = undefined;

  constructor(
    readonly run: Run,
    readonly catalog: Catalog,
    /** What the compile read. Undefined for the compiler's own catalog, which specs of functions see. */
    readonly reads?: RubyReads,
  ) {
    this.resources = catalog.resources;
  }

  /** Never kept: the types' code meets each example's own mocks and providers. */
  validate(): Validation {
    return validateCatalog(this.run, this.catalog);
  }

  get relationships(): Relationships {
    this.related ??= new Relationships(this);
    return this.related;
  }

  /** By title or `alias`. Unlike a manifest, a spec cannot name a resource by its namevar. */
  find({ type, title }: Pick<ResourceReference, 'type' | 'title'>): CatalogResource | undefined {
    const named = this.ofType(type);
    const found = named.get(title);
    if (found || named.size === 0) return found;
    const declared = this.run.draft.table.find(type, title);
    const candidate = declared && named.get(declared.title);
    if (!candidate || !this.reads) return candidate;
    const { schema } = declared;
    const key = uniquenessKey(schema, title, parseTitle(schema, title), () => undefined);
    const names = flatten([candidate.title, candidate.parameters.get('alias') ?? []]);
    return names.includes(title) || (key.length === 1 && names.includes(key[0])) ? candidate : undefined;
  }

  /** The value of the namevar that comes first in the alphabet. */
  keyOf(resource: CatalogResource): Value {
    const parameters = this.parametersOf(resource);
    return uniquenessKey(this.declarationOf(resource)?.schema, resource.title, parameters, () => undefined)[0];
  }

  /** By title. */
  ofType(type: string): ReadonlyMap<string, CatalogResource> {
    if (!this.byType) {
      this.byType = new Map();
      for (const resource of this.resources) {
        const named = this.byType.get(resource.type) ?? new Map<string, CatalogResource>();
        this.byType.set(resource.type, named.set(resource.title, resource));
      }
    }
    return this.byType.get(type) ?? new Map();
  }

  /** With what the title gives, and with references as references. */
  parametersOf(resource: CatalogResource): ReadonlyMap<string, Value> {
    const known = this.parameterTables.get(resource);
    if (known) return known;
    const declared = this.declarationOf(resource);
    const parameters = new Map([...(declared?.fromTitle ?? []), ...resource.parameters]);
    for (const [name, { value }] of declared?.parameters ?? []) {
      const items = flatten([value]).filter((item) => item !== null);
      if (items.some((item) => item instanceof ResourceReference))
        parameters.set(name, Array.isArray(value) ? items : value);
    }
    this.parameterTables.set(resource, parameters);
    return parameters;
  }

  /** rspec-puppet resolves a catalog as an agent does, and that turns each Binary into its bytes. */
  asSeen(value: Value): Value {
    if (!this.reads) return value;
    return mapLeafValues(value, (leaf) => {
      if (leaf instanceof Sensitive) return new Sensitive(this.asSeen(leaf.value));
      return leaf instanceof Binary ? textIn(BINARY, asBinaryText(leaf.bytes)) : leaf;
    });
  }

  /** The parameter that `name` stands for. */
  namevarOf(resource: CatalogResource): string {
    return namevarOf(this.declarationOf(resource)?.schema);
  }

  /** Undefined for a class or a define. */
  firstKeyOf(resource: CatalogResource): string | undefined {
    return this.declarationOf(resource)?.schema?.keyAttributes[0];
  }

  /** Where the parameter was set, or else where the resource was declared. */
  spanOf(resource: CatalogResource, parameter?: string): Span | undefined {
    const declared = this.declarationOf(resource);
    return (parameter && declared?.parameters.get(parameter)?.span) || declared?.declaredAt;
  }

  private declarationOf({ type, title }: CatalogResource): Resource | undefined {
    return this.run.draft.table.find(type, title);
  }
}
