// The compiler, its catalog and the resources in it, as Ruby code sees them.

import { placeOf } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { CallContext, ResourceView } from '../../calls/context.js';
import { findCoreSchema } from '../../resources/core-schemas.js';
import {
  asHash,
  asName,
  type Definitions,
  equal,
  inspect,
  MANY,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RObject,
  RString,
  type RValue,
  str,
  strings,
  strOrNil,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { ResourceReference } from '../../values/reference.js';
import type { Value } from '../../values/value.js';
import { parameterToRuby, withoutUndef } from '../bridge/copies.js';
import { type Handle, handle } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { accessors } from './accessors.js';
import { liveParameters, liveValue } from './live-parameters.js';
import { environmentObject } from './modules.js';
import { PARTIAL } from './partial.js';
import { ReaderHandle } from './reader-handle.js';
import { scopeObject } from './scope-object.js';

type Resource = Handle<ResourceView>;
type Caller = Handle<CallContext>;

const RESOURCE_VARIABLES = '@type @title @parameters @file @line @virtual @exported @scope @catalog'.split(' ');

const newResourceObjects = (): Map<ResourceView, RObject> => new Map();

export function resourceObject(vm: VM, resource: ResourceView): RObject {
  const create = (): RObject => new ReaderHandle(vm, 'Puppet::Parser::Resource', resource, RESOURCE_VARIABLES);
  return entryOf(runtimeOf(vm).compileState(newResourceObjects), resource, create);
}

const newSoleObjects = (): Map<string, RObject> => new Map();

/** The catalog, compiler and node are one object each throughout a compile, since plugins keep their state on them. */
export function soleObject(vm: VM, className: string, context: CallContext): RObject {
  const object = entryOf(runtimeOf(vm).compileState(newSoleObjects), className, () => handle(vm, className, context));
  return Object.assign(object, { target: context });
}

/** From a type and a title, or from one reference such as `File[/a]`. */
function referenceFrom(vm: VM, type: RValue, title: RValue): ResourceReference {
  const whole = type === null ? title : title === null ? type : null;
  const isText = whole instanceof RString || vm.isA(whole, 'Puppet::Resource');
  const parsed = isText ? ResourceReference.parse(toS(vm, whole)) : undefined;
  if (parsed) return parsed;
  if (title !== null) return new ResourceReference(toS(vm, type), toS(vm, title));
  throw vm.error('ArgumentError', `No title provided and ${inspect(vm, type)} is not a valid resource reference`);
}

export function findResource(vm: VM, { catalog }: CallContext, type: RValue, title: RValue): RValue {
  const reference = referenceFrom(vm, type, title);
  // Only the language drops a leading `::` from a class's name.
  if (reference.type === 'Class' && /^(class\[)?::/i.test(toS(vm, title ?? type))) return null;
  const found = catalog.identify(reference.type, reference.toString() === 'Class[main]' ? '' : reference.title);
  // Any method of the object that reads more than a name or a parameter refuses reuse by itself.
  return found ? resourceObject(vm, found as ResourceView) : null;
}

function parameterOf(vm: VM, resource: ResourceView, name: string): RValue {
  if (name === 'title') return str(resource.title);
  if (vm.purity?.witness.isRecording) runtimeOf(vm).context.catalog.parameterOf(resource, name);
  // Ruby's `[]` does not take `name` for the namevar.
  if (name === 'name' && !resource.parameterNames().includes(name)) return null;
  return liveValue(vm, resource, name);
}

function parametersOf(vm: VM, resource: ResourceView): RHash {
  const schema = findCoreSchema(resource.type.toLowerCase());
  const parsed = schema?.titlePatterns?.map((pattern) => pattern.parse(resource.title)).find(Boolean);
  const hash = new RHash();
  for (const [name, value] of parsed ?? [[schema?.keyAttributes[0] ?? 'name', resource.title]]) {
    hash.set(symbol(name), runtimeOf(vm).bridge.toRuby(value));
  }
  for (const name of resource.parameterNames()) {
    const value = parameterOf(vm, resource, name);
    if (value !== null) hash.set(symbol(name), value);
  }
  return hash;
}

/** A hash of `Puppet::Parser::Resource::Param`s by name. */
export function parameterObjects(vm: VM, parameters: Iterable<readonly [string, Value]>): RHash {
  const hash = new RHash();
  for (const [name, value] of parameters) {
    const parameter = vm.allocate(vm.classNamed('Puppet::Parser::Resource::Param'));
    parameter.setIvar('@name', symbol(name));
    parameter.setIvar('@value', parameterToRuby(runtimeOf(vm), value));
    hash.set(symbol(name), parameter);
  }
  return hash;
}

const parameterMethods: Methods<RObject> = {
  to_s: [0, 0, (vm, self) => str(['name', 'value'].map((part) => toS(vm, vm.send(self, part))).join(' => '))],
  initialize: [
    1,
    1,
    (vm, self, [given]) => {
      const options = asHash(vm, given);
      self.setIvar('@name', symbol(asName(vm, options.option('name') ?? null)));
      self.setIvar('@value', options.option('value') ?? null);
      return null;
    },
  ],
};

/** It is known where it is one of the scopes that led to this call. */
function declaringContext(vm: VM, resource: ResourceView): CallContext {
  for (let at: CallContext | undefined = runtimeOf(vm).context; at; at = at.atParentScope()) {
    if (at.scope.resource === (resource.declarer ?? { resource }).resource) return at;
  }
  throw vm.unsupported('method Puppet::Parser::Resource#scope for a resource that was declared elsewhere');
}

const resourceMethods: Methods<Resource> = {
  type: [0, 0, (_vm, { target }) => str(target.type)],
  title: [0, 0, (_vm, { target }) => str(target.title)],
  name: [0, 0, (vm, { target }) => parameterOf(vm, target, 'name') ?? str(target.title)],
  'ref to_s': [0, 0, (_vm, { target }) => str(`${target.type}[${target.title}]`)],
  '[]': [1, 1, (vm, { target }, [name]) => parameterOf(vm, target, asName(vm, name))],
  '[]= set_parameter': [
    2,
    2,
    (vm, { target }, [name, value]) => {
      // The object itself is kept where it can be, so that a later change to it shows.
      const defined = withoutUndef(value);
      target.set(asName(vm, name), runtimeOf(vm).bridge.toPuppet(equal(vm, defined, value) ? value : defined));
      return value;
    },
  ],
  to_hash: [0, 0, (vm, { target }) => parametersOf(vm, target)],
  parameters: [0, 0, (vm, { target }) => liveParameters(vm, target)],
  scope: [0, 0, (vm, { target }) => scopeObject(vm, declaringContext(vm, target))],
  keys: [0, 0, (_vm, { target }) => new RArray(target.parameterNames().map(symbol))],
  'include? has_key?': [1, 1, (vm, { target }, [name]) => target.parameterNames().includes(asName(vm, name))],
  catalog: [0, 0, (vm) => soleObject(vm, 'Puppet::Resource::Catalog', runtimeOf(vm).context)],
  environment: [0, 0, (vm) => environmentObject(vm)],
  'virtual virtual?': [0, 0, (_vm, { target }) => target.virtual],
  'exported exported?': [0, 0, (_vm, { target }) => target.exported],
  'class?': [0, 0, (_vm, { target }) => target.type === 'Class'],
  'stage?': [0, 0, (_vm, { target }) => target.type === 'Stage'],
  file: [0, 0, (_vm, { target }) => strOrNil(target.span && placeOf(target.span).file)],
  line: [0, 0, (_vm, { target }) => (target.span && placeOf(target.span).line) ?? null],
  tags: [0, 0, (vm, { target }) => vm.instantiate('Puppet::Util::TagSet', [strings(target.tags)])],
  'tagged?': [0, MANY, (vm, { target }, tags) => tags.some((tag) => target.tags.has(toS(vm, tag).toLowerCase()))],
  tag: [
    0,
    MANY,
    (vm, { target }, tags) => {
      for (const tag of (vm.send(new RArray(tags), 'flatten') as RArray).items) target.tag(toS(vm, tag));
      return null;
    },
  ],
};

const parameterKey = (vm: VM, name: RValue): RValue => symbol(toS(vm, name).toLowerCase());

/** What was set on a resource that is in no catalog. */
function looseParameters(self: RObject): RHash {
  if (!self.getIvar('@parameters')) self.setIvar('@parameters', new RHash());
  return self.getIvar('@parameters') as RHash;
}

/** It holds between any two kinds of resource, bare references included. */
export function isSameResource(vm: VM, self: RValue, other: RValue): boolean {
  const agree = (name: string): boolean => equal(vm, vm.send(self, name), vm.send(other, name));
  return self === other || (vm.isA(other, 'Puppet::Resource') && ['type', 'title', 'to_hash'].every(agree));
}

const referenceMethods: Methods<Handle<ResourceReference>> = {
  type: [0, 0, (_vm, { target }) => str(target.type)],
  title: [0, 0, (_vm, { target }) => str(target.title)],
  'ref to_s': [0, 0, (_vm, { target }) => str(target.toString())],
  inspect: [0, 0, (vm, self) => str(toS(vm, self) + inspect(vm, vm.send(self, 'to_hash')))],
  each: [0, 0, (vm, self, _args, block) => vm.send(vm.send(self, 'parameters'), 'each', [], needBlock(vm, block))],
  'empty?': [0, 0, (vm, self) => vm.send(vm.send(self, 'parameters'), 'empty?')],
  to_json: [
    0,
    MANY,
    (vm) => {
      throw vm.unsupported('method Puppet::Resource#to_json');
    },
  ],
  '[]': [1, 1, (vm, self, [name]) => looseParameters(self).get(parameterKey(vm, name)) ?? null],
  '[]=': [2, 2, (vm, self, [name, value]) => vm.send(looseParameters(self), '[]=', [parameterKey(vm, name), value])],
  parameters: [0, 0, (_vm, self) => looseParameters(self)],
  ...accessors('catalog'),
  resolve: [
    0,
    0,
    (vm, self) => {
      const catalog = vm.send(self, 'catalog');
      return catalog && vm.send(catalog, 'resource', [vm.send(self, 'ref')]);
    },
  ],
  'include? has_key?': [1, 1, (vm, self, [name]) => looseParameters(self).get(parameterKey(vm, name)) !== undefined],
  to_hash: [
    0,
    0,
    (_vm, self) => {
      const namevar = findCoreSchema(self.target.type.toLowerCase())?.keyAttributes[0] ?? 'name';
      const hash = new RHash([[symbol(namevar), str(self.target.title)]]);
      for (const { key, value } of looseParameters(self).entries())
        hash.set(key === symbol('name') ? symbol(namevar) : key, value);
      return hash;
    },
  ],
  '==': [1, 1, (vm, self, [other]) => isSameResource(vm, self, other)],
};

const referenceStatics: Methods = {
  new: [
    1,
    3,
    (vm, _self, [type, title = null, options]) => {
      const reference = handle(vm, 'Puppet::Resource', referenceFrom(vm, type, title));
      const given = options instanceof RHash ? options.option('parameters') : undefined;
      if (given instanceof RHash) for (const { key, value } of given.entries()) vm.send(reference, '[]=', [key, value]);
      return reference;
    },
  ],
  type_and_title: [
    2,
    2,
    (vm, _self, [type, title]) => {
      const reference = referenceFrom(vm, type, title);
      return strings([reference.type, reference.title]);
    },
  ],
};

const allResources = (vm: VM, { target }: Caller): RArray =>
  new RArray(target.catalog.resources().map((resource) => resourceObject(vm, resource)));

const catalogMethods: Methods<Caller> = {
  resource: [1, 2, (vm, { target }, [type, title = null]) => findResource(vm, target, type, title)],
  'resources vertices': [0, 0, allResources],
  classes: [0, 0, (_vm, { target }) => strings(target.catalog.classes())],
  tags: [0, 0, (vm, { target }) => vm.instantiate('Puppet::Util::TagSet', [strings(target.catalog.tags())])],
  name: [0, 0, (_vm, { target }) => str(target.compile.nodeName)],
  environment: [0, 0, (_vm, { target }) => str(target.compile.environment.name)],
  environment_instance: [0, 0, (vm) => environmentObject(vm)],
};

const compilerMethods: Methods<Caller> = {
  catalog: [0, 0, (vm, { target }) => soleObject(vm, 'Puppet::Resource::Catalog', target)],
  environment: [0, 0, (vm) => environmentObject(vm)],
  node: [0, 0, (vm, { target }) => soleObject(vm, 'Puppet::Node', target)],
  topscope: [0, 0, (vm, { target }) => scopeObject(vm, target.atTopScope())],
  loaders: [0, 0, (vm, { target }) => handle(vm, 'Puppet::Pops::Loaders', target)],
  findresource: catalogMethods.resource,
  // The first two, `Stage[main]` and `Class[Settings]`, are in the catalog alone.
  resources: [0, 0, (vm, self) => new RArray(allResources(vm, self).items.slice(2))],
  classlist: catalogMethods.classes,
};

function topVariable(vm: VM, context: CallContext, name: string): RValue {
  return runtimeOf(vm).bridge.toRuby(context.atTopScope().scope.find(name) ?? null);
}

const nodeMethods: Methods<Caller> = {
  name: catalogMethods.name,
  environment: compilerMethods.environment,
  facts: [0, 0, (vm, { target }) => soleObject(vm, 'Puppet::Node::Facts', target)],
  trusted_data: [0, 0, (vm, { target }) => topVariable(vm, target, 'trusted')],
  server_facts: [0, 0, (vm, { target }) => topVariable(vm, target, 'server_facts')],
};

const factsMethods: Methods<Caller> = {
  name: catalogMethods.name,
  values: [0, 0, (vm, { target }) => topVariable(vm, target, 'facts')],
};

const trustedMethods: Methods<Caller> = Object.fromEntries(
  ['authenticated', 'certname', 'domain', 'extensions', 'external', 'hostname'].map((name) => [
    name,
    [0, 0, (vm, { target }) => vm.send(topVariable(vm, target, 'trusted'), '[]', [str(name)])],
  ]),
);

const loadersMethods: Methods<Caller> = {
  'private_environment_loader public_environment_loader': [
    0,
    0,
    (vm, { target }) => handle(vm, 'Puppet::Pops::Loader::Loader', target),
  ],
};

const loaderMethods: Methods<Caller> = {
  load: [
    2,
    2,
    (vm, { target }, [kind, given]) => {
      const name = asName(vm, given);
      if (kind === symbol('type')) return runtimeOf(vm).bridge.toRuby(target.types.resolveType(name) ?? null);
      if (kind !== symbol('function')) throw vm.unsupported(`Puppet loader for ${inspect(vm, kind)}`);
      return target.findFunction(name) ? handle(vm, 'Puppet::Pops::Loader::LoadedFunction', name) : null;
    },
  ],
};

const loadedFunctionMethods: Methods<Handle<string>> = {
  call: [
    1,
    MANY,
    (vm, { target }, [scope, ...args], block) =>
      vm.send(scope, 'call_function', [str(target), new RArray(args)], block),
  ],
};

/** What it finds serves only to be passed on as a resource's type, so its name stands for it. */
function definitionNamed(vm: VM, name: RValue, kinds: readonly ('type' | 'define' | 'class')[]): RValue {
  const { catalog } = runtimeOf(vm).context;
  const text = toS(vm, name).toLowerCase();
  return kinds.some((kind) => catalog.hasDefinition(kind, text))
    ? handle(vm, 'Puppet::Resource::TypeName', text)
    : null;
}

const resourceSupport: Methods = {
  find_resource_type: [2, 2, (vm, _self, [, name]) => definitionNamed(vm, name, ['type', 'define'])],
  find_resource_type_or_class: [2, 2, (vm, _self, [, name]) => definitionNamed(vm, name, ['type', 'define', 'class'])],
};

const typeNameMethods: Methods<Handle<string>> = {
  'name to_s': [0, 0, (_vm, { target }) => str(target)],
};

const tagSetMethods: Methods = {
  to_data_hash: [0, 0, (vm, self) => vm.send(self, 'to_a')],
  to_json: [0, MANY, (vm, self, args) => vm.send(vm.send(self, 'to_a'), 'to_json', args)],
  to_yaml: [0, 0, (vm, self) => vm.send(vm.send(self, 'to_a'), 'to_yaml')],
};

export const CATALOG_CLASSES: Definitions = {
  'Puppet::Resource': { ...PARTIAL, includes: ['Enumerable'], methods: referenceMethods, statics: referenceStatics },
  'Puppet::Util::TagSet': { superclass: 'Set', methods: tagSetMethods, lacks: { methods: 'mime render' } },
  'Puppet::Parser::Resource': { ...PARTIAL, superclass: 'Puppet::Resource', methods: resourceMethods },
  'Puppet::Parser::Resource::Param': {
    superclass: 'Object',
    methods: [accessors('name value'), parameterMethods],
    lacks: { methods: '*' },
  },
  'Puppet::Resource::Catalog': { ...PARTIAL, methods: catalogMethods },
  'Puppet::Resource::TypeName': { ...PARTIAL, methods: typeNameMethods },
  'Puppet::Parser::Compiler': { ...PARTIAL, methods: compilerMethods },
  'Puppet::Node': { ...PARTIAL, methods: nodeMethods },
  'Puppet::Node::Facts': { ...PARTIAL, methods: factsMethods },
  'Puppet::Context': { ...PARTIAL, lacks: { ...PARTIAL.lacks, constants: '*' } },
  'Puppet::Context::TrustedInformation': {
    ...PARTIAL,
    methods: [trustedMethods, { to_h: nodeMethods.trusted_data }],
  },
  'Puppet::Pops::Loaders': { ...PARTIAL, methods: loadersMethods },
  'Puppet::Pops::Loader::Loader': { ...PARTIAL, methods: loaderMethods },
  'Puppet::Pops::Loader::LoadedFunction': { ...PARTIAL, methods: loadedFunctionMethods },
  'Puppet::Pops::Evaluator::Runtime3ResourceSupport': { statics: resourceSupport, lacks: { statics: '*' } },
};
