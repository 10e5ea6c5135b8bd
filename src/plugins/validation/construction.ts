// `new` for a resource type: from a title and attributes to an instance that has its defaults and has been validated.
import {
  asHash,
  asName,
  type Definitions,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RHash,
  RObject,
  RProc,
  type RValue,
  splat,
  str,
  strOrNil,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { accessors } from '../api/accessors.js';
import { constantName } from '../resource-types/attribute.js';
import { ownAttributes, type TypeModel } from '../resource-types/type.js';
import { isCompiling, ivar, rescuing } from './attributes.js';
import { attribute, namevarOf, refusing, setDefault, table, typeOf } from './instances.js';
import { canonicalized, checkMandatory } from './resource-api.js';

/** What a type's `initialize` is given. */
export const SOURCE_CLASS = 'Puppet::Resource::Compiled';

export function titleAttributes(vm: VM, { klass, schema }: TypeModel, title: string): RHash {
  if (schema) {
    const parsed = schema.titlePatterns?.map((pattern) => pattern.parse(title)).find(Boolean);
    const pairs = [...(parsed ?? [[schema.keyAttributes[0], title]])];
    return new RHash(pairs.map(([name, value]) => [symbol(name), strOrNil(value as string | null)]));
  }
  const patterns = vm.send(klass, 'title_patterns');
  if (patterns === null) return RHash.of({ name: str(title) });
  for (const [regexp, groups] of splat(vm, patterns).map((entry) => splat(vm, entry))) {
    const match = vm.send(regexp, 'match', [str(title)]);
    if (match === null) continue;
    return new RHash(
      splat(vm, groups).map((group, at) => {
        const [name, convert] = splat(vm, group);
        const text = vm.send(match, '[]', [at + 1]);
        return [name, convert instanceof RProc ? convert.call1(text) : text];
      }),
    );
  }
  throw vm.error('Puppet::Error', `No set of title patterns matched the title "${title}".`);
}

export function newSource(vm: VM, model: TypeModel, title: RValue, parameters: RHash): RObject {
  const source = new RObject(vm.classNamed(SOURCE_CLASS));
  source.setIvar('@type', str(constantName(model.name)));
  source.setIvar('@title', title);
  source.setIvar('@parameters', parameters);
  return source;
}

function sourceFrom(vm: VM, model: TypeModel, hash: RHash): RObject {
  const given = new RHash(
    Array.from(hash.entries(), ({ key, value }) => [symbol(asName(vm, key).toLowerCase()), value]),
  );
  const namevar = namevarOf(model) ?? 'name';
  const take = (name: string): RValue => given.delete(symbol(name)) ?? null;
  // The Resource API takes `name` for the title, where it is not an attribute.
  const isNameTitle = model.definition && !model.parameters.has('name') && !given.option('title');
  const title = (isNameTitle ? take('name') : take('title')) ?? given.option('name') ?? given.option(namevar);
  if (!title && title !== 0) throw vm.error('Puppet::Error', 'Title or name must be provided');
  const source = newSource(vm, model, title, titleAttributes(vm, model, toS(vm, title)));
  for (const name of ['catalog', 'sensitive_parameters']) source.setIvar(`@${name}`, take(name));
  for (const { key, value } of given.entries())
    table(source).set(key === symbol('name') ? symbol(namevar) : key, value);
  return source;
}

function setGiven(vm: VM, self: RObject, model: TypeModel, given: RHash): null {
  const names = new Set([...ownAttributes(model), ...given.keys().map((key) => asName(vm, key)), 'loglevel']);
  for (const name of names) {
    const value = given.option(name);
    if (value === undefined) continue;
    rescuing(
      vm,
      () => vm.send(self, '[]=', [symbol(name), value]),
      (raised, message) =>
        ['Puppet::Error', 'ArgumentError', 'TypeError'].some((kind) => vm.isA(raised, kind))
          ? undefined
          : vm.error('Puppet::DevError', `Could not set ${name} on ${model.name}: ${message}`),
    );
  }
  for (const name of names) if (given.option(name) === undefined) setDefault(vm, self, name);
  return null;
}

/** `argument` is a Puppet::Resource, or a hash of attributes. */
function initialize(vm: VM, self: RObject, argument: RValue): null {
  const model = typeOf(vm, self);
  const isResource = vm.isA(argument, 'Puppet::Resource');
  const source = isResource ? argument : sourceFrom(vm, model, canonicalized(vm, model, asHash(vm, argument)));
  const read = (name: string): RValue => (vm.dispatchClass(source).findMethod(name) ? vm.send(source, name) : null);
  for (const name of ['title', 'catalog', 'file', 'line']) self.setIvar(`@${name}`, read(name));
  self.setIvar('@tags', new RArray([...splat(vm, read('tags'))]));
  self.setIvar('@parameters', new RHash());
  const written = asHash(vm, vm.send(source, 'to_hash'));
  const given = isResource ? canonicalized(vm, model, written) : written;
  const original = given.copy();
  self.setIvar('@original_parameters', original);
  const namevar = namevarOf(model);
  if (namevar) vm.send(self, '[]=', [symbol(namevar), original.delete(symbol(namevar)) ?? null]);
  // The provider decides which of the other attributes can be set.
  setDefault(vm, self, 'provider');
  vm.send(self, 'set_parameters', [original]);
  if (isResource && model.definition) refusing(vm, self, undefined, () => checkMandatory(vm, model, self));
  vm.send(self, 'validate_resource');
  if (!isCompiling(vm)) vm.send(self, 'set_sensitive_parameters', [read('sensitive_parameters') ?? new RArray()]);
  return null;
}

const instanceMethods: Methods<RObject> = {
  initialize: [1, 1, (vm, self, [source]) => initialize(vm, self, source)],
  set_parameters: [1, 1, (vm, self, [given]) => setGiven(vm, self, typeOf(vm, self), asHash(vm, given))],
  validate_resource: [
    0,
    0,
    (vm, self) =>
      vm.classOf(self).findMethod('validate') ? refusing(vm, self, undefined, () => vm.send(self, 'validate')) : null,
  ],
  set_sensitive_parameters: [
    1,
    1,
    (vm, self, [names]) => {
      for (const one of splat(vm, names).flatMap((name) => attribute(self, asName(vm, name)) ?? []))
        if (vm.isA(one, 'Puppet::Property')) one.setIvar('@sensitive', true);
      for (const { value } of table(self).entries()) {
        if (truthy(ivar(value as RObject, '@sensitive')) || !vm.classOf(value).findMethod('is_sensitive')) continue;
        (value as RObject).setIvar('@sensitive', vm.send(value, 'is_sensitive'));
      }
      return null;
    },
  ],
};

const statics: Methods<RClass> = {
  new: [
    0,
    MANY,
    (vm, klass, args) => {
      const made = vm.allocate(klass);
      vm.send(made, 'initialize', args);
      return made;
    },
  ],
};

const keyOf = (vm: VM, name: RValue): RValue => symbol(toS(vm, name));

const sourceMethods: Methods<RObject> = {
  'to_hash parameters': [0, 0, (_vm, self) => table(self)],
  '[]': [1, 1, (vm, self, [name]) => table(self).get(keyOf(vm, name)) ?? null],
  '[]=': [2, 2, (vm, self, [name, value]) => table(self).set(keyOf(vm, name), value)],
  'include? has_key?': [1, 1, (vm, self, [name]) => table(self).get(keyOf(vm, name)) !== undefined],
  'ref to_s': [0, 0, (vm, self) => str(`${toS(vm, ivar(self, '@type'))}[${toS(vm, ivar(self, '@title'))}]`)],
};

export const TYPE_CONSTRUCTION: Definitions = {
  'Puppet::Type': { methods: instanceMethods, statics },
  [SOURCE_CLASS]: {
    superclass: 'Puppet::Resource',
    allocate: (_vm, klass) => new RObject(klass),
    methods: [sourceMethods, accessors('type title catalog file line tags sensitive_parameters')],
  },
};
