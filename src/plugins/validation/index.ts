// Makes objects of the resources whose types are a module's Ruby, as an agent does, to learn what those types refuse.

import { isRescuable, type PupcError } from '../../base/errors.js';
import { entryOf } from '../../base/tables.js';
import type { CallContext } from '../../calls/context.js';
import type { CatalogResource } from '../../catalog/catalog.js';
import type { AutomaticRelationship, RelationshipKind } from '../../catalog/graph.js';
import type { Provider, Refusal } from '../../resources/validation/index.js';
import {
  type Definitions,
  RArray,
  type RClass,
  RException,
  RHash,
  RObject,
  type RValue,
  str,
  strings,
  strOrNil,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { capitalizeName, ResourceReference } from '../../values/reference.js';
import { Sensitive } from '../../values/rich.js';
import { deepCopy, type Value } from '../../values/value.js';
import { accessors } from '../api/accessors.js';
import { defineType, modelOf, newRegistry, type TypeModel, typeNamed } from '../resource-types/type.js';
import type { Runtime } from '../runtime.js';
import { startRuntime } from '../start.js';
import { SOURCE_CLASS } from './construction.js';
import { INSTANCE_DEFINITIONS } from './definitions.js';
import { newFaultyAttributes, store } from './instances.js';
import { hasFeature, loadProvider, providerExists } from './providers.js';
import { declaredRelationships } from './resource-api.js';

/** What the types' code can see. */
export interface AgentView {
  readonly context: CallContext;
  readonly isWindows: boolean;
  /** The resources that have been accepted so far. */
  readonly resources: readonly CatalogResource[];
  find(type: string, name: string): CatalogResource | undefined;
  /** With those that the title gives. */
  parametersOf(resource: CatalogResource): ReadonlyMap<string, Value>;
  /** Undefined where there is no such resource type. */
  attributesOf(type: string): ReadonlySet<string> | undefined;
  /** By dotted path. */
  factValue(path: string): Value;
}

const newOwner = (): { types?: RubyTypes } => ({});
const ownerOf = (vm: VM): RubyTypes => vm.state(newOwner).types as RubyTypes;

const CATALOG_CLASS = 'Puppet::Resource::AgentCatalog';
const FACT_CLASS = 'Facter::ResolvedFact';

function factObject(vm: VM, name: string): RValue {
  const value = ownerOf(vm).fact(name);
  if (value === null) return null;
  const fact = vm.allocate(vm.classNamed(FACT_CLASS));
  fact.setIvar('@value', value);
  return fact;
}

const CATALOG: Definitions = {
  [CATALOG_CLASS]: {
    superclass: 'Object',
    methods: {
      'resources vertices': [0, 0, (vm) => new RArray(ownerOf(vm).objects())],
      resource: [1, 2, (vm, _self, [type, title]) => ownerOf(vm).lookUp(type, title)],
      'host_config?': [0, 0, () => true],
    },
    lacks: { methods: '*' },
  },
};

/** A spec's Ruby knows the node already. */
const NODE: Definitions = {
  Facter: {
    statics: {
      value: [1, 1, (vm, _self, [name]) => ownerOf(vm).fact(toS(vm, name))],
      'fact []': [1, 1, (vm, _self, [name]) => factObject(vm, toS(vm, name))],
    },
  },
  [FACT_CLASS]: { superclass: 'Object', methods: accessors('value'), lacks: { methods: '*' } },
  'Puppet::Util::Platform': { functions: { 'windows?': [0, 0, (vm) => ownerOf(vm).view.isWindows] } },
};

/** It has a Ruby of its own, so that nothing here shows in a compile, unless it is given that of a spec. */
export class RubyTypes {
  private readonly vm: Runtime;
  private readonly catalog: RObject;
  private readonly made = new Map<CatalogResource, RObject>();
  private readonly resourceOf = new Map<RValue, CatalogResource>();
  private readonly standIns = new Map<string, TypeModel>();

  constructor(
    readonly view: AgentView,
    shared?: Runtime,
  ) {
    const vm = shared ?? startRuntime(view.context.compile);
    for (const part of [CATALOG, ...(shared ? [] : [NODE]), ...INSTANCE_DEFINITIONS]) vm.define(part);
    this.vm = vm;
    this.catalog = vm.allocate(vm.classNamed(CATALOG_CLASS));
  }

  /** A refusal, or the values of the namevars in the order of their names. */
  check(resource: CatalogResource): (Refusal & { readonly cause: PupcError }) | Value[] {
    const { vm } = this;
    let attribute: string | undefined;
    try {
      return this.enter(() => {
        try {
          const object = this.instantiate(resource);
          this.keep(resource, object);
          return vm.bridge.toPuppet(vm.send(object, 'uniqueness_key')) as Value[];
        } catch (thrown) {
          if (thrown instanceof RException) attribute = vm.state(newFaultyAttributes).get(thrown);
          throw thrown;
        }
      });
    } catch (cause) {
      if (!isRescuable(cause)) throw cause;
      return { message: cause.message, attribute, cause };
    }
  }

  /** For a resource that `check` accepted, once all the others are accepted too. */
  relationshipsOf(resource: CatalogResource): AutomaticRelationship[] {
    const { vm } = this;
    const object = this.objectFor(resource);
    const { relationships, definition } = modelOf(vm, vm.classOf(object));
    if (relationships.length === 0 && !definition) return [];
    return this.enter(() => {
      // A second block for the same kind and type replaces the first.
      const blocks = new Map(relationships.map((one) => [`${one.kind} ${one.target}`, one]));
      const found = definition ? declaredRelationships(vm, definition, object) : [];
      for (const { kind, target, titles } of blocks.values()) {
        if (!titles || !this.view.attributesOf(target)) continue;
        found.push({ kind: kind.slice(4) as RelationshipKind, type: target, titles: titles.callAs(object, [object]) });
      }
      return found.flatMap(({ kind, type, titles }) =>
        (titles instanceof RArray ? titles.items : [titles]).filter(truthy).map((title) => {
          const other = this.resourceOf.get(title);
          return { kind, type: other?.type ?? capitalizeName(type), name: other?.title ?? toS(vm, title) };
        }),
      );
    });
  }

  /** A module's provider for one of Puppet's own types. It is loaded when a feature is first asked for. */
  provider(type: string, name: string): Provider | undefined {
    const { vm } = this;
    const model = this.enter(() => typeNamed(vm, type)) ?? this.standIn(type);
    if (!providerExists(vm, model, name)) return undefined;
    const has = (feature: string): boolean => {
      const provider = loadProvider(vm, model, name);
      return provider !== null && hasFeature(vm, provider, feature);
    };
    return { name, has: (feature) => this.enter(() => has(feature)) };
  }

  objects(): RObject[] {
    return this.view.resources.map((resource) => this.objectFor(resource));
  }

  lookUp(type: RValue, title: RValue | undefined): RValue {
    const { vm } = this;
    const name = toS(vm, vm.isA(type, 'Class') ? vm.send(type, 'name') : type);
    const reference = truthy(title)
      ? new ResourceReference(name, toS(vm, title ?? null))
      : ResourceReference.parse(name);
    const found = reference && this.view.find(reference.type, reference.title);
    return found ? this.objectFor(found) : null;
  }

  fact(path: string): RValue {
    return this.vm.bridge.toRuby(deepCopy(this.view.factValue(path)));
  }

  private enter<T>(body: () => T): T {
    this.vm.state(newOwner).types = this;
    return this.vm.enter(this.view.context, body);
  }

  /** An agent loads all of a type's providers first. That is put off until the type's code misses one of their names. */
  private instantiate(resource: CatalogResource): RObject {
    const { vm } = this;
    const { klass } = this.modelFor(resource);
    const make = (): RObject => vm.send(klass, 'new', [this.sourceOf(resource)]) as RObject;
    try {
      return make();
    } catch (thrown) {
      if (!(thrown instanceof RException) || !toS(vm, thrown).includes('uninitialized constant')) throw thrown;
      vm.send(klass, 'defaultprovider');
      return make();
    }
  }

  private modelFor({ type, kind }: CatalogResource): TypeModel {
    const name = kind === 'compilable_type' ? type.toLowerCase() : 'component';
    return typeNamed(this.vm, name) ?? this.standIn(name);
  }

  /** For a type that is built into pupc and is not Puppet's own. */
  private standIn(name: string): TypeModel {
    const model = entryOf(this.standIns, name, () => defineType(this.vm, name, undefined, undefined));
    this.vm.state(newRegistry).delete(name);
    return model;
  }

  private sourceOf(resource: CatalogResource): RObject {
    const { vm } = this;
    const keepsSensitive = this.modelFor(resource).definition !== undefined;
    const parameters = Array.from(this.view.parametersOf(resource), ([name, value]): [RValue, RValue] => {
      const copy = deepCopy(value);
      const isWrapped = keepsSensitive && resource.sensitiveParameters.includes(name);
      return [symbol(name), vm.bridge.toRuby(isWrapped ? new Sensitive(copy) : copy)];
    });
    const source = this.described(vm.classNamed(SOURCE_CLASS), resource);
    source.setIvar('@type', str(resource.type));
    source.setIvar('@parameters', new RHash(parameters));
    return source;
  }

  private described(klass: RClass, { title, file, line, tags }: CatalogResource): RObject {
    const object = new RObject(klass);
    const fields = { title: str(title), file: strOrNil(file), line, tags: strings(tags), catalog: this.catalog };
    for (const [name, value] of Object.entries(fields)) object.setIvar(`@${name}`, value ?? null);
    return object;
  }

  private keep(resource: CatalogResource, object: RObject): void {
    this.made.set(resource, object);
    this.resourceOf.set(object, resource);
  }

  /** A resource of a built-in type has its values as the manifest gave them, but for `ensure`, which is a symbol. */
  private objectFor(resource: CatalogResource): RObject {
    const { vm } = this;
    const known = this.made.get(resource);
    if (known) return known;
    const model = this.modelFor(resource);
    const object = this.described(model.klass, resource);
    object.setIvar('@parameters', new RHash());
    for (const [name, value] of this.view.parametersOf(resource)) {
      if (!model.parameters.has(name) && !model.properties.has(name)) continue;
      const isWord = name === 'ensure' && typeof value === 'string' && /^[a-z]+$/.test(value);
      store(vm, object, name, isWord ? symbol(value) : vm.bridge.toRuby(deepCopy(value)));
    }
    this.keep(resource, object);
    return object;
  }
}
