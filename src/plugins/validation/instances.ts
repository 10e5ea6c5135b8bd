// Instances of Puppet::Type.
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import { TagSet } from '../../resources/tags.js';
import {
  asName,
  type Definitions,
  inspect,
  keywords,
  MANY,
  type Methods,
  needBlock,
  RArray,
  type RClass,
  type RException,
  RHash,
  type RObject,
  type RValue,
  splat,
  str,
  strings,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { accessors } from '../api/accessors.js';
import { constantName } from '../resource-types/attribute.js';
import { keyAttributes, modelOf, type TypeModel } from '../resource-types/type.js';
import { isCompiling, ivar, rescuing } from './attributes.js';
import { providerExists } from './providers.js';

/** The attribute that each refusal is about. */
export const newFaultyAttributes = (): Map<RException, string> => new Map();

export const typeOf = (vm: VM, self: RObject): TypeModel => modelOf(vm, vm.classOf(self));
export const table = (self: RObject): RHash => ivar(self, '@parameters') as RHash;
export const attribute = (self: RObject, name: string): RObject | undefined =>
  table(self).get(symbol(name)) as RObject | undefined;
const isProperty = (vm: VM, one: RValue | undefined): boolean => one !== undefined && vm.isA(one, 'Puppet::Property');

export function attributeClass(vm: VM, model: TypeModel, name: string): RClass | undefined {
  const own = model.properties.get(name) ?? model.parameters.get(name);
  return own || !METAPARAMETERS.has(name) ? own : vm.classNamed(`Puppet::Type::MetaParam${constantName(name)}`);
}

export function namevarOf(model: TypeModel): string | undefined {
  const keys = keyAttributes(model);
  return keys.length === 1 ? keys[0] : undefined;
}

export function realName(vm: VM, self: RObject, given: RValue): string {
  const name = asName(vm, given);
  return name === 'name' ? (namevarOf(typeOf(vm, self)) ?? name) : name;
}

/** A compile loads providers only when a type asks about one. */
function providerOf(vm: VM, self: RObject): RValue {
  const model = typeOf(vm, self);
  if (isCompiling(vm) && self.getIvar('@provider') === undefined && model.parameters.has('provider')) {
    const named = attribute(self, 'provider');
    const klass = named
      ? vm.send(model.klass, 'provider', [ivar(named, '@value')])
      : vm.send(model.klass, 'defaultprovider');
    self.setIvar('@provider', klass && vm.send(klass, 'new', [self]));
  }
  return ivar(self, '@provider');
}

/** Null where the provider lacks a feature that the attribute needs. The attribute is then passed over in silence. */
function ensureAttribute(vm: VM, self: RObject, name: string): RObject | null {
  const model = typeOf(vm, self);
  const klass = attributeClass(vm, model, name);
  if (!klass) throw vm.error('Puppet::Error', `Resource type ${model.name} does not support parameter ${name}`);
  const provider = isCompiling(vm) && !ivar(klass, '@required_features') ? null : vm.send(self, 'provider');
  if (provider && !truthy(vm.send(vm.send(provider, 'class'), 'supports_parameter?', [klass]))) return null;
  const made = attribute(self, name) ?? (vm.send(klass, 'new', [keywords({ resource: self })]) as RObject);
  table(self).set(symbol(name), made);
  return made;
}

/** Stores a value as it is, with none of the type's checks. */
export function store(vm: VM, self: RObject, name: string, value: RValue): void {
  const klass = attributeClass(vm, typeOf(vm, self), name);
  if (!klass) return;
  const made = vm.allocate(klass);
  made.setIvar('@resource', self);
  made.setIvar('@value', value);
  for (const list of ['@should', '@shouldorig']) made.setIvar(list, new RArray([value]));
  table(self).set(symbol(name), made);
}

function refusal(vm: VM, self: RObject, name: string | undefined, detail: string): RException {
  const reference = toS(vm, vm.send(self, 'ref'));
  const subject = name ? `Parameter ${name} failed on ${reference}` : `Validation of ${reference} failed`;
  const error = vm.error('Puppet::ResourceError', `${subject}: ${detail}`);
  if (name) vm.state(newFaultyAttributes).set(error, name);
  return error;
}

export function refusing(vm: VM, self: RObject, name: string | undefined, body: () => RValue): RValue {
  return rescuing(vm, body, (raised, message) =>
    vm.isA(raised, 'Puppet::Error') || vm.isA(raised, 'ArgumentError') ? refusal(vm, self, name, message) : undefined,
  );
}

function setProvider(vm: VM, self: RObject, given: RValue): RValue {
  const model = typeOf(vm, self);
  const name = toS(vm, splat(vm, given)[0] ?? null);
  if (!providerExists(vm, model, name)) throw refusal(vm, self, 'provider', `Invalid ${model.name} provider '${name}'`);
  store(vm, self, 'provider', symbol(name));
  self.ivars?.delete('@provider');
  return given;
}

function assignProvider(vm: VM, self: RObject, given: RValue): RValue {
  const { klass, name } = typeOf(vm, self);
  if (vm.isA(given, 'Puppet::Provider')) {
    self.setIvar('@provider', given);
    return vm.send(given, 'resource=', [self]);
  }
  const provider = vm.send(klass, 'provider', [given]);
  if (!provider) throw vm.error('ArgumentError', `Could not find ${toS(vm, given)} provider of ${name}`);
  self.setIvar('@provider', vm.send(provider, 'new', [self]));
  return given;
}

function set(vm: VM, self: RObject, given: RValue, value: RValue): RValue {
  if (!truthy(vm.send(vm.classOf(self), 'validattr?', [given])))
    throw vm.error('Puppet::Error', `no parameter named '${toS(vm, given)}'`);
  const name = realName(vm, self, given);
  if (value === null) throw vm.error('Puppet::Error', `Got nil value for ${name}`);
  if (name === 'provider' && isCompiling(vm)) return setProvider(vm, self, value);
  const target = ensureAttribute(vm, self, name);
  return target && refusing(vm, self, name, () => vm.send(target, 'value=', [value]));
}

function get(vm: VM, self: RObject, given: RValue): RValue {
  const name = realName(vm, self, given);
  const found = attribute(self, name);
  if (found) return vm.send(found, 'value');
  if (!truthy(vm.send(vm.classOf(self), 'validattr?', [given])))
    throw vm.error('Puppet::Error', `Invalid parameter ${name}(${inspect(vm, symbol(name))})`);
  const provider = name === 'provider' && isCompiling(vm) ? providerOf(vm, self) : null;
  return provider && vm.send(vm.classOf(provider), 'name');
}

/** A default of false or nil leaves the attribute unset. */
export function setDefault(vm: VM, self: RObject, name: string): null {
  if (name === 'provider' && isCompiling(vm)) return null;
  if (attribute(self, name) || !attributeClass(vm, typeOf(vm, self), name)?.findMethod('default')) return null;
  const made = ensureAttribute(vm, self, name);
  const value = made && vm.send(made, 'default');
  if (made && truthy(value)) vm.send(made, 'value=', [value]);
  else table(self).delete(symbol(name));
  return null;
}

function properties(vm: VM, self: RObject): RObject[] {
  return [...typeOf(vm, self).properties.keys()].flatMap((name) => attribute(self, name) ?? []);
}

function should(vm: VM, self: RObject, name: string): RValue {
  const found = attribute(self, name);
  return found && isProperty(vm, found) ? vm.send(found, 'should') : null;
}

function toHash(vm: VM, self: RObject): RHash {
  return new RHash(Array.from(table(self).entries(), ({ key, value }) => [key, vm.send(value, 'value')]));
}

function reference(vm: VM, self: RObject): RValue {
  return str(`${constantName(typeOf(vm, self).name)}[${toS(vm, vm.send(self, 'title'))}]`);
}

const instanceMethods: Methods<RObject> = {
  '[]': [1, 1, (vm, self, [name]) => get(vm, self, name)],
  '[]=': [2, 2, (vm, self, [name, value]) => set(vm, self, name, value)],
  value: [1, 1, (vm, self, [name]) => (attribute(self, asName(vm, name)) ? get(vm, self, name) : null)],
  should: [1, 1, (vm, self, [name]) => should(vm, self, asName(vm, name))],
  delete: [
    1,
    1,
    (vm, self, [name]) => {
      const removed = table(self).delete(symbol(asName(vm, name)));
      if (removed) return removed;
      throw vm.error('Puppet::DevError', `Undefined attribute '${toS(vm, name)}' in ${toS(vm, self)}`);
    },
  ],
  newattr: [
    1,
    1,
    (vm, self, [name]) => ensureAttribute(vm, self, asName(vm, vm.isA(name, 'Class') ? vm.send(name, 'name') : name)),
  ],
  set_default: [1, 1, (vm, self, [name]) => setDefault(vm, self, asName(vm, name))],
  parameter: [1, 1, (vm, self, [name]) => attribute(self, asName(vm, name)) ?? null],
  parameters: [0, 0, (_vm, self) => table(self).copy()],
  property: [
    1,
    1,
    (vm, self, [name]) => properties(vm, self).find((one) => one === attribute(self, asName(vm, name))) ?? null,
  ],
  properties: [0, 0, (vm, self) => new RArray(properties(vm, self))],
  eachproperty: [
    0,
    0,
    (vm, self, _args, body) => vm.send(new RArray(properties(vm, self)), 'each', [], needBlock(vm, body)),
  ],
  'propertydefined?': [1, 1, (vm, self, [name]) => attribute(self, asName(vm, name)) !== undefined],
  to_hash: [0, 0, toHash],
  name: [0, 0, (vm, self) => vm.send(self, '[]', [symbol('name')])],
  type: [0, 0, (vm, self) => symbol(typeOf(vm, self).name)],
  'ref to_s inspect': [0, 0, reference],
  name_var: [0, 0, (vm, self) => (namevarOf(typeOf(vm, self)) ? symbol(realName(vm, self, symbol('name'))) : false)],
  uniqueness_key: [
    0,
    0,
    (vm, self) =>
      new RArray(
        keyAttributes(typeOf(vm, self))
          .sort()
          .map((name) => vm.send(self, '[]', [symbol(name)])),
      ),
  ],
  provider: [0, 0, providerOf],
  'provider=': [1, 1, (vm, self, [given]) => assignProvider(vm, self, given)],
  'managed?': [
    0,
    0,
    (vm, self) =>
      properties(vm, self).some(
        (one) => truthy(vm.send(one, 'should')) && !truthy(ivar(vm.classOf(one), '@unmanaged')),
      ),
  ],
  'deleting?': [0, 0, (vm, self) => should(vm, self, 'ensure') === symbol('absent')],
  'noop noop?': [0, 0, (vm, self) => self.getIvar('@noop') ?? toS(vm, get(vm, self, symbol('noop'))) === 'true'],
  'virtual?': [0, 0, (_vm, self) => truthy(self.getIvar('@virtual'))],
  'exported?': [0, 0, (_vm, self) => truthy(self.getIvar('@exported'))],
  'purging?': [0, 0, (_vm, self) => truthy(self.getIvar('@purging'))],
  'tagged?': [
    0,
    MANY,
    (vm, self, tags) =>
      tags.some((tag) => truthy(vm.send(ivar(self, '@tags'), 'include?', [str(toS(vm, tag).toLowerCase())]))),
  ],
  tag: [
    0,
    MANY,
    (vm, self, given) => {
      const tags = new TagSet();
      for (const tag of splat(vm, vm.send(new RArray([ivar(self, '@tags'), ...given]), 'flatten')))
        if (tag !== null) tags.add(toS(vm, tag));
      self.setIvar('@tags', strings(tags.list));
      return null;
    },
  ],
};

export const TYPE_INSTANCES: Definitions = {
  'Puppet::Type': { methods: [instanceMethods, accessors('title catalog file line tags original_parameters')] },
};
