// A compiled catalog and its resources, as Ruby objects.
import { oncePer } from '../../base/once-per.js';
import { entryOf } from '../../base/tables.js';
import { type CatalogResource, referenceOf } from '../../catalog/catalog.js';
import { catalogToJson, JsonBuffer, writeResources } from '../../catalog/json.js';
import { isSameResource, soleObject } from '../../plugins/api/catalog.js';
import { Handle, handle } from '../../plugins/bridge/wrappers.js';
import { runtimeOf } from '../../plugins/runtime.js';
import {
  asName,
  type Definitions,
  inspect,
  MANY,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RObject,
  RProc,
  type RValue,
  str,
  strings,
  strOrNil,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { ResourceReference } from '../../values/reference.js';
import { SpecCatalog } from './catalog.js';
import { toRuby } from './objects.js';
import { instanceFor, ralCatalog } from './ral.js';
import { standingFor } from './stand-ins.js';

const CATALOG = 'RSpec::Puppet::Catalogue';
const RESOURCE = 'RSpec::Puppet::Resource';

type Catalog = Handle<SpecCatalog>;
type Resource = Handle<{ readonly catalog: SpecCatalog; readonly resource: CatalogResource }>;

const objectsOf = oncePer((_catalog: SpecCatalog) => new Map<object, RObject>());

export function catalogObject(vm: VM, catalog: SpecCatalog): RObject {
  return entryOf(objectsOf(catalog), catalog, () => handle(vm, CATALOG, catalog));
}

function resourceObject(vm: VM, catalog: SpecCatalog, resource: CatalogResource): RObject {
  return entryOf(objectsOf(catalog), resource, () => handle(vm, RESOURCE, { catalog, resource }));
}

const isCatalog = (value: RValue): value is Catalog => value instanceof Handle && value.target instanceof SpecCatalog;

/** A matcher is given the subject, which compiles when it is called. Only `contain_*` also takes the catalog itself. */
export function catalogFrom(vm: VM, subject: RValue, takesCatalog = false): SpecCatalog {
  const isGiven = takesCatalog && vm.isA(subject, 'Puppet::Resource::Catalog');
  if (!isGiven && isCatalog(subject)) throw vm.error('NoMethodError', "undefined method `call' for a catalog");
  const value = isGiven ? subject : subject instanceof RProc ? subject.call([]) : vm.send(subject, 'call');
  if (isCatalog(value)) return value.target;
  if (vm.isA(value, 'Puppet::Resource::Catalog')) throw vm.unsupported('matchers on a catalog that was not compiled');
  throw vm.error('NoMethodError', `undefined method \`resource' for ${inspect(vm, value)}`);
}

const parsed = (vm: VM, json: string): RValue => vm.send(vm.constant('JSON'), 'parse', [str(json)]);
const tagSet = (vm: VM, tags: readonly string[]): RValue => vm.instantiate('Puppet::Util::TagSet', [strings(tags)]);

const hasTag = (vm: VM, own: readonly string[], asked: RValue[]): boolean =>
  asked.some((tag) => own.includes(toS(vm, tag).toLowerCase()));

const serializing: Methods = {
  to_json: [0, MANY, (vm, self, args) => vm.send(vm.send(self, 'to_data_hash'), 'to_json', args)],
  encode_with: [
    1,
    1,
    (vm, self, [coder]) =>
      vm.send(coder, 'represent_map', [
        str(`!ruby/object:${toS(vm, vm.send(self, 'class'))}`),
        vm.send(self, 'to_data_hash'),
      ]),
  ],
};

function toRal(vm: VM, { target }: Catalog): RValue {
  const objects = new Map(target.resources.map((resource) => [resource, resourceObject(vm, target, resource)]));
  return ralCatalog(vm, target.catalog.name, objects);
}

/** The spec of a function sees the resources that the compiler itself holds. */
const compilersOwn = (vm: VM): RValue => soleObject(vm, 'Puppet::Resource::Catalog', runtimeOf(vm).context);

const catalogMethods: Methods<Catalog> = {
  ...serializing,
  resource: [
    1,
    2,
    (vm, { target: catalog }, args) => {
      if (!catalog.reads) return vm.send(compilersOwn(vm), 'resource', args);
      const [type, title] = args;
      const reference =
        title == null ? ResourceReference.parse(toS(vm, type)) : new ResourceReference(toS(vm, type), toS(vm, title));
      if (!reference)
        throw vm.error('ArgumentError', `No title provided and ${inspect(vm, type)} is not a valid resource reference`);
      const resource = catalog.find(reference);
      return resource ? resourceObject(vm, catalog, resource) : null;
    },
  ],
  'resources vertices to_a': [
    0,
    0,
    (vm, { target }) =>
      target.reads
        ? new RArray(target.resources.map((resource) => resourceObject(vm, target, resource)))
        : vm.send(compilersOwn(vm), 'resources'),
  ],
  resource_refs: [0, 0, (_vm, { target }) => strings(target.resources.map(referenceOf))],
  size: [0, 0, (_vm, { target }) => target.resources.length],
  classes: [0, 0, (_vm, { target }) => strings(target.catalog.classes)],
  tags: [0, 0, (vm, { target }) => tagSet(vm, target.catalog.tags)],
  'tagged?': [0, MANY, (vm, { target }, tags) => hasTag(vm, target.catalog.tags, tags)],
  name: [0, 0, (_vm, { target }) => str(target.catalog.name)],
  environment: [0, 0, (_vm, { target }) => str(target.catalog.environment)],
  to_data_hash: [0, 0, (vm, { target }) => parsed(vm, catalogToJson(target.catalog))],
  to_ral: [0, 0, toRal],
};

function parameterHash(vm: VM, { target: { catalog, resource } }: Resource): RHash {
  const entries = Array.from(catalog.parametersOf(resource));
  return new RHash(entries.map(([name, value]) => [symbol(name), toRuby(vm, catalog.asSeen(value))]));
}

function parameter(vm: VM, { target: { catalog, resource } }: Resource, given: RValue): RValue {
  const name = asName(vm, given).toLowerCase();
  const value = catalog.parametersOf(resource).get(name === 'name' ? catalog.namevarOf(resource) : name);
  return toRuby(vm, catalog.asSeen(value ?? null));
}

function resourceData(vm: VM, { target: { resource } }: Resource): RValue {
  const json = new JsonBuffer();
  writeResources(json, [resource]);
  return vm.send(parsed(vm, json.written.toString()), 'first');
}

const resourceMethods: Methods<Resource> = {
  ...serializing,
  type: [0, 0, (_vm, { target }) => str(target.resource.type)],
  title: [0, 0, (_vm, { target }) => str(target.resource.title)],
  kind: [0, 0, (_vm, { target }) => str(target.resource.kind)],
  name: [0, 0, (_vm, { target }) => str(`${target.resource.type}/${target.resource.title}`)],
  'ref to_ref to_s': [0, 0, (_vm, { target }) => str(referenceOf(target.resource))],
  inspect: [0, 0, (vm, self) => str(referenceOf(self.target.resource) + inspect(vm, parameterHash(vm, self)))],
  file: [0, 0, (_vm, { target }) => strOrNil(target.resource.file)],
  line: [0, 0, (_vm, { target }) => target.resource.line ?? null],
  catalog: [0, 0, (vm, { target }) => catalogObject(vm, target.catalog)],
  'exported exported?': [0, 0, (_vm, { target }) => target.resource.exported],
  'builtin? builtin_type?': [0, 0, (_vm, { target }) => target.resource.kind === 'compilable_type'],
  'class?': [0, 0, (_vm, { target }) => target.resource.type === 'Class'],
  'stage?': [0, 0, (_vm, { target }) => target.resource.type === 'Stage'],
  tags: [0, 0, (vm, { target }) => tagSet(vm, target.resource.tags)],
  'tagged?': [0, MANY, (vm, { target }, tags) => hasTag(vm, target.resource.tags, tags)],
  sensitive_parameters: [0, 0, (_vm, { target }) => new RArray(target.resource.sensitiveParameters.map(symbol))],
  '[]': [1, 1, (vm, self, [name]) => parameter(vm, self, name)],
  'include? has_key?': [1, 1, (vm, self, [name]) => parameter(vm, self, name) !== null],
  'parameters to_hash': [0, 0, parameterHash],
  keys: [0, 0, (vm, self) => new RArray(parameterHash(vm, self).keys())],
  length: [0, 0, (vm, self) => parameterHash(vm, self).size],
  'empty?': [0, 0, (vm, self) => parameterHash(vm, self).size === 0],
  each: [0, 0, (vm, self, _args, block) => vm.send(parameterHash(vm, self), 'each', [], needBlock(vm, block))],
  '==': [1, 1, (vm, self, [other]) => isSameResource(vm, self, other)],
  to_data_hash: [0, 0, resourceData],
  to_ral: [0, 0, (vm, self) => instanceFor(vm, self.target.resource, self, catalogObject(vm, self.target.catalog))],
};

export const CATALOG_OBJECT_CLASSES: Definitions = {
  [CATALOG]: standingFor('Puppet::Resource::Catalog', catalogMethods),
  [RESOURCE]: standingFor('Puppet::Resource', resourceMethods),
};
