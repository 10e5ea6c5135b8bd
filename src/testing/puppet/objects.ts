// The catalog, its resources and the helpers' values, as Ruby objects.
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { parameterToRuby } from '../../plugins/bridge/copies.js';
import { Handle, handle, SensitiveHandle } from '../../plugins/bridge/wrappers.js';
import { runtimeOf } from '../../plugins/runtime.js';
import {
  asName,
  type Definitions,
  equal,
  inspect,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RObject,
  RProc,
  RRegexp,
  type RValue,
  str,
  strings,
  strOrNil,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { ResourceReference } from '../../values/reference.js';
import { Sensitive } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { SpecCatalog } from './catalog.js';

const CATALOG = 'RSpec::Puppet::Catalogue';
const RESOURCE = 'RSpec::Puppet::Resource';
export const SENSITIVE = 'RSpec::Puppet::Sensitive';

type Resource = Handle<{ readonly catalog: SpecCatalog; readonly resource: CatalogResource }>;

export function toRuby(vm: VM, value: Value | undefined): RValue {
  return parameterToRuby(runtimeOf(vm), value ?? null);
}

export function catalogObject(vm: VM, catalog: SpecCatalog): RObject {
  return handle(vm, CATALOG, catalog);
}

/** A matcher is given the subject, which compiles when it is called, or else the catalog itself. */
export function catalogFrom(vm: VM, subject: RValue): SpecCatalog {
  const isCatalog = (value: RValue): value is Handle<SpecCatalog> =>
    value instanceof Handle && value.target instanceof SpecCatalog;
  const value = isCatalog(subject) ? subject : subject instanceof RProc ? subject.call([]) : vm.send(subject, 'call');
  if (isCatalog(value)) return value.target;
  throw vm.error('NoMethodError', `undefined method \`resource' for ${inspect(vm, value)}`);
}

export function sensitiveObject(vm: VM, value: RValue): RObject {
  const runtime = runtimeOf(vm);
  const object = new SensitiveHandle(runtime, new Sensitive(runtime.bridge.toPuppet(value)));
  object.klass = vm.classNamed(SENSITIVE);
  object.setIvar('@value', value);
  return object;
}

const resourceObjects = (vm: VM, catalog: SpecCatalog): RValue[] =>
  catalog.resources.map((resource) => handle(vm, RESOURCE, { catalog, resource }));

const catalogMethods: Methods<Handle<SpecCatalog>> = {
  resource: [
    1,
    2,
    (vm, { target: catalog }, [type, title]) => {
      const reference =
        title == null ? ResourceReference.parse(toS(vm, type)) : new ResourceReference(toS(vm, type), toS(vm, title));
      if (!reference)
        throw vm.error('ArgumentError', `No title provided and ${inspect(vm, type)} is not a valid resource reference`);
      const resource = catalog.find(reference);
      return resource ? handle(vm, RESOURCE, { catalog, resource }) : null;
    },
  ],
  'resources vertices to_a': [0, 0, (vm, { target }) => new RArray(resourceObjects(vm, target))],
  resource_refs: [0, 0, (_vm, { target }) => strings(target.resources.map(referenceOf))],
  classes: [0, 0, (_vm, { target }) => strings(target.catalog.classes)],
  tags: [0, 0, (_vm, { target }) => strings(target.catalog.tags)],
  name: [0, 0, (_vm, { target }) => str(target.catalog.name)],
  environment: [0, 0, (_vm, { target }) => str(target.catalog.environment)],
  'inspect to_s': [0, 0, (_vm, { target }) => str(`#<Puppet::Resource::Catalog ${target.catalog.name}>`)],
};

function parameterHash(vm: VM, { target: { catalog, resource } }: Resource): RHash {
  return new RHash(Array.from(catalog.parametersOf(resource), ([name, value]) => [symbol(name), toRuby(vm, value)]));
}

function parameter(vm: VM, { target: { catalog, resource } }: Resource, given: RValue): RValue {
  const name = asName(vm, given).toLowerCase();
  return toRuby(vm, catalog.parametersOf(resource).get(name === 'name' ? catalog.namevarOf(resource) : name));
}

const resourceMethods: Methods<Resource> = {
  type: [0, 0, (_vm, { target }) => str(target.resource.type)],
  title: [0, 0, (_vm, { target }) => str(target.resource.title)],
  name: [0, 0, (_vm, { target }) => str(`${target.resource.type}/${target.resource.title}`)],
  'ref to_ref to_s inspect': [0, 0, (_vm, { target }) => str(referenceOf(target.resource))],
  file: [0, 0, (_vm, { target }) => strOrNil(target.resource.file)],
  line: [0, 0, (_vm, { target }) => target.resource.line ?? null],
  'exported exported?': [0, 0, (_vm, { target }) => target.resource.exported],
  tags: [0, 0, (vm, { target }) => vm.instantiate('Set', [strings(target.resource.tags)])],
  'tagged?': [1, 1, (vm, { target }, [tag]) => target.resource.tags.includes(toS(vm, tag).toLowerCase())],
  sensitive_parameters: [0, 0, (_vm, { target }) => new RArray(target.resource.sensitiveParameters.map(symbol))],
  '[]': [1, 1, (vm, self, [name]) => parameter(vm, self, name)],
  'include? has_key? key?': [1, 1, (vm, self, [name]) => parameter(vm, self, name) !== null],
  'parameters to_hash': [0, 0, parameterHash],
  keys: [0, 0, (vm, self) => new RArray(parameterHash(vm, self).keys())],
  each: [0, 0, (vm, self, _args, block) => vm.send(parameterHash(vm, self), 'each', [], needBlock(vm, block))],
  '==': [1, 1, (_vm, { target }, [other]) => other instanceof Handle && other.target?.resource === target.resource],
};

const unwrapped = (self: RObject): RValue => self.getIvar('@value') ?? null;

const sensitiveMethods: Methods<RObject> = {
  unwrap: [0, 0, (_vm, self) => unwrapped(self)],
  'sensitive?': [0, 0, () => true],
  inspect: [0, 0, (vm, self) => str(`Sensitive(${inspect(vm, unwrapped(self))})`)],
  '==': [
    1,
    1,
    (vm, self, [other]) => {
      if (!(other instanceof SensitiveHandle)) return false;
      const [own, others] = [unwrapped(self), unwrapped(other)];
      return own instanceof RRegexp ? truthy(vm.send(own, '=~', [others])) : equal(vm, own, others);
    },
  ],
};

export const OBJECT_CLASSES: Definitions = {
  [CATALOG]: { superclass: 'Object', methods: catalogMethods, lacks: { methods: '*' } },
  [RESOURCE]: { superclass: 'Object', methods: resourceMethods, lacks: { methods: '*' } },
  [SENSITIVE]: {
    superclass: 'Puppet::Pops::Types::PSensitiveType::Sensitive',
    methods: sensitiveMethods,
    statics: { new: [1, 1, (vm, _self, [value]) => sensitiveObject(vm, value)] },
  },
  'RSpec::Puppet::RawString': {
    superclass: 'Object',
    methods: {
      initialize: [1, 1, (_vm, self, [value]) => self.setIvar('@value', value) ?? null],
      inspect: [0, 0, (_vm, self) => unwrapped(self)],
    } satisfies Methods<RObject>,
  },
};
