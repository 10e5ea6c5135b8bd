import { lineOf, type Place, type Span } from '../base/source.js';
import type { ResourceView } from '../calls/context.js';
import type { ResourceKind } from '../catalog/catalog.js';
import { rubyToS } from '../values/printing.js';
import { ResourceReference } from '../values/reference.js';
import { isText } from '../values/strings.js';
import { Hash, StringObject, type Value } from '../values/value.js';
import { METAPARAMETERS } from './core-schemas.js';
import type { Defaults } from './defaults.js';
import { isVerbatimTitle, namevarOf, parseTitle } from './identity.js';
import { type Layout, layoutOf } from './layout.js';
import type { Origin, Parameter, Parameters } from './parameter.js';
import type { ResourceSchema } from './schema.js';
import type { ResourceTable } from './table.js';
import { TagSet } from './tags.js';

/** What a resource knows of the scope that declared it. */
export interface Declarer {
  readonly resource: Resource;
  readonly origin: Origin;
  readonly defaults: Defaults;
}

/** A class, define or node, as its resources see it. The evaluator supplies it. */
export interface ResourceCode {
  accepts(parameter: string): boolean;
  evaluate(resource: Resource): void;
  /** Throws where the resource's parameters do not fit. */
  validate(resource: Resource): void;
}

/** A type is implemented by Puppet code or described by a schema. */
export interface ResourceImplementation {
  /** Capitalised. */
  readonly type: string;
  readonly schema: ResourceSchema | undefined;
  readonly code: ResourceCode | undefined;
}

/** A resource of the catalog under construction. */
export class Resource implements ResourceView {
  readonly type: string;
  readonly title: string;
  /** `create_resources` lets a number through. It stays one in `$title`, and gives no tag. */
  readonly givenTitle: Value;
  readonly schema: ResourceSchema | undefined;
  readonly code: ResourceCode | undefined;
  /** The parameter that `name` stands for. */
  readonly namevar: string;
  readonly hasVerbatimTitle: boolean;
  readonly tagSet = new TagSet();
  /** Who may override it. A class is its own origin; anything else has its declarer's. */
  origin: Origin | undefined;
  kind: ResourceKind;
  virtual = false;
  exported = false;
  evaluated = false;
  /** True while the parameters are those that its code last checked. */
  validated = false;
  /** The node that exported it, where it was collected. */
  exporter: string | undefined = undefined;
  /** The call that included a class. A catalog gives such a class no place. */
  includedAt: Span | undefined = undefined;
  /** The resources that it contains. */
  contents: Resource[] | undefined = undefined;
  /** Set once it is in one. */
  table: ResourceTable | undefined = undefined;
  private container: Resource | undefined = undefined;
  /** Only a class has more than one. */
  private otherContainers: Set<Resource> | undefined = undefined;
  private printed: string | undefined = undefined;
  private titleParameters: ReadonlyMap<string, Value> | undefined = undefined;
  private hasDeclarersTags = false;

  constructor(
    implementation: ResourceImplementation,
    givenTitle: Value,
    /** Undefined only for the resources that every catalog starts with. */
    readonly declarer: Declarer | undefined,
    readonly span: Span | undefined,
    /** Its own from here on. */
    readonly parameters: Parameters,
  ) {
    const { schema } = implementation;
    this.type = implementation.type;
    this.givenTitle = givenTitle instanceof StringObject ? givenTitle.snapshot() : givenTitle;
    this.title = typeof givenTitle === 'string' ? givenTitle : rubyToS(givenTitle);
    this.schema = schema;
    this.code = implementation.code;
    this.namevar = namevarOf(schema);
    this.hasVerbatimTitle = isVerbatimTitle(schema, this.title);
    this.origin = declarer?.origin;
    if (this.schema) this.kind = 'compilable_type';
    else this.kind = this.type === 'Class' || this.type === 'Node' ? 'unknown' : 'defined_type';
  }

  get reference(): string {
    this.printed ??= `${this.type}[${this.title}]`;
    return this.printed;
  }

  toString(): string {
    return this.reference;
  }

  get place(): Place {
    return lineOf(this.span);
  }

  get declaredAt(): Span | undefined {
    return this.span ?? this.includedAt;
  }

  get tags(): ReadonlySet<string> {
    return new Set(this.tagSet.list);
  }

  get fromTitle(): ReadonlyMap<string, Value> {
    this.titleParameters ??= parseTitle(this.schema, this.title);
    return this.titleParameters;
  }

  get layout(): Layout {
    return layoutOf(this.parameters.shape);
  }

  /** Sets the automatic tags, and the defaults in force at the declaration. */
  declare(): this {
    const { parameters, tagSet } = this;
    const { tag } = this.layout;
    if (tag >= 0) tagSet.add(splat(parameters.values[tag]));
    tagSet.addIfValid(this.type);
    if (isText(this.givenTitle)) tagSet.addIfValid(this.title);
    const defaults = this.declarer?.defaults.lookUp(this.type);
    if (!defaults) return this;
    const { shape, values } = defaults;
    for (let slot = 0; slot < values.length; slot++) {
      const name = shape.names[slot];
      if (parameters.add(name, values[slot]) && name === 'tag') tagSet.add(splat(values[slot].value));
    }
    return this;
  }

  assign(name: string, parameter: Parameter): void {
    if (name === 'tag') this.tag(splat(parameter.value));
    this.parameters.put(name, parameter);
    this.validated = false;
  }

  get(name: string): Value | undefined {
    return name === 'title' ? this.givenTitle : this.parameters.value(name);
  }

  set(name: string, value: Value): void {
    if (name === 'tag') this.tag(splat(value));
    this.parameters.set(name, value, this.origin);
    this.validated = false;
  }

  replace(name: string, value: Value): void {
    const parameter = this.parameters.get(name);
    if (parameter) this.parameters.put(name, { ...parameter, value });
    this.validated = false;
  }

  parameterNames(): string[] {
    return this.parameters.keys();
  }

  accepts(name: string): boolean {
    const { schema } = this;
    if (!schema) return this.code?.accepts(name) ?? false;
    if (schema.accepts) return schema.accepts(name);
    return schema.attributes.has(name) || METAPARAMETERS.has(name) || name === 'name';
  }

  tag(names: Value): void {
    if (this.table) this.table.retaggings++;
    this.tagSet.add(names);
  }

  /** A collector also sees the tags of the classes and defines that declared the resource. */
  isTagged(tag: string): boolean {
    return this.tagSet.has(tag) || (this.declarer?.resource.isTagged(tag) ?? false);
  }

  /** Happens once: when a class or define is evaluated, and at the end for the rest. */
  takeDeclarersTags(): void {
    if (this.hasDeclarersTags) return;
    this.hasDeclarersTags = true;
    if (this.declarer) this.tagSet.merge(this.declarer.resource.tagSet);
  }

  /** False where it already does. */
  contain(resource: Resource): boolean {
    if (resource.container === this || resource.otherContainers?.has(this)) return false;
    if (resource.container) resource.otherContainers = (resource.otherContainers ?? new Set()).add(this);
    else resource.container = this;
    if (this.contents) this.contents.push(resource);
    else this.contents = [resource];
    return true;
  }

  evaluate(): void {
    if (this.evaluated) return;
    this.evaluated = true;
    this.takeDeclarersTags();
    this.code?.evaluate(this);
  }
}

/** Puppet spreads the `tag` parameter as Ruby's `*` does: a hash gives its pairs, and a lone reference nothing. */
function splat(value: Value): Value {
  if (typeof value !== 'object') return value;
  return value instanceof Hash ? [...value] : value instanceof ResourceReference ? null : value;
}
