// Resources of types that were declared as data.

import type { RelationshipKind } from '../../catalog/graph.js';
import {
  asHash,
  type Definitions,
  equal,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  type RClass,
  type RHash,
  type RObject,
  RString,
  type RValue,
  requireFeature,
  splat,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { describeMismatch, known, parseType } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { findOnLoadPath } from '../api/load-path.js';
import { behaviourOf, providerModuleName } from '../resource-types/resource-api.js';
import { modelOf, optionPairs, type TypeModel } from '../resource-types/type.js';
import { runtimeOf } from '../runtime.js';
import { ivar } from './attributes.js';

export function attributesOf(vm: VM, definition: RValue): Map<string, RHash> {
  const attributes = asHash(vm, definition).option('attributes');
  return new Map(optionPairs(vm, attributes).map(([name, one]) => [name, asHash(vm, one)]));
}

export const dataTypeOf = (vm: VM, options: RHash): Type =>
  parseType(toS(vm, options.option('type') ?? null), runtimeOf(vm).types);

export function hasApiFeature(vm: VM, definition: RValue | undefined, feature: string): boolean {
  const features = definition ? asHash(vm, definition).option('features') : null;
  return splat(vm, features ?? null).some((one) => one instanceof RString && one.text === feature);
}

export function mismatchOf(vm: VM, subject: string, options: RHash, value: RValue): string | undefined {
  const [type, plain] = [dataTypeOf(vm, options), runtimeOf(vm).bridge.toPuppet(value)];
  return type.isInstance(plain) ? undefined : describeMismatch(subject, type, plain);
}

/** Lets the provider rewrite the given values first, where the type asks for that. */
export function canonicalized(vm: VM, { klass, definition }: TypeModel, given: RHash): RHash {
  if (!hasApiFeature(vm, definition, 'canonicalize')) return given;
  const args = [vm.send(klass, 'context'), new RArray([given])];
  return asHash(vm, vm.send(vm.send(vm.send(klass, 'my_provider'), 'canonicalize', args), 'first'));
}

export function checkMandatory(vm: VM, { definition }: TypeModel, resource: RObject): null {
  const isMissing = ([name, options]: [string, RHash]): boolean =>
    behaviourOf(vm, options) === 'parameter' &&
    name !== 'ensure' &&
    vm.send(resource, 'value', [symbol(name)]) === null &&
    known(dataTypeOf(vm, options)).kind !== 'Optional';
  const missing = [...attributesOf(vm, definition ?? null)].filter(isMissing).map(([name]) => name);
  if (missing.length === 0) return null;
  const listed = missing.join(', \n    *  ');
  throw vm.error('Puppet::ResourceError', `The following mandatory parameters were not provided:\n    *  ${listed}`);
}

/** The symbols `:true` and `:false` stand for booleans, which Puppet would take for no value. */
function accepted(vm: VM, self: RObject, given: RValue): RValue {
  const [name, options] = [toS(vm, vm.send(self, 'name')), asHash(vm, ivar(vm.classOf(self), '@options'))];
  const is = (word: string): boolean => equal(vm, given, symbol(word));
  const value = !is('false') && (is('true') || given);
  const subject = `${toS(vm, vm.send(ivar(self, '@resource'), 'type'))}.${name}`;
  const complaint =
    behaviourOf(vm, options) === 'read_only'
      ? `Attempting to set \`${name}\` read_only attribute value to \`${toS(vm, value)}\``
      : mismatchOf(vm, subject, options, value);
  if (complaint) throw vm.error('Puppet::ResourceError', complaint);
  return value;
}

const parameterMethods: Methods<RObject> = {
  'value rs_value': [0, 0, (_vm, self) => ivar(self, '@value')],
  'value=': [
    1,
    1,
    (vm, self, [given]) => {
      self.setIvar('@value', accepted(vm, self, given));
      return given;
    },
  ],
};

const isEnsure = (vm: VM, self: RObject): boolean => vm.send(self, 'name') === symbol('ensure');

const propertyMethods: Methods<RObject> = {
  rs_value: [0, 0, (vm, self) => splat(vm, ivar(self, '@should'))[0] ?? null],
  should: [
    0,
    0,
    (vm, self) => {
      const value = vm.send(self, 'rs_value');
      return typeof value === 'boolean' || (value instanceof RString && isEnsure(vm, self))
        ? symbol(toS(vm, value))
        : value;
    },
  ],
  'should=': [
    1,
    1,
    (vm, self, [given]) => {
      self.setIvar('@shouldorig', given);
      self.setIvar('@should', new RArray([accepted(vm, self, isEnsure(vm, self) ? str(toS(vm, given)) : given)]));
      return given;
    },
  ],
};

function loadApiProvider(vm: VM, type: string): RValue {
  const path = `Puppet::Provider::${providerModuleName(type)}::${providerModuleName(type)}`;
  const file = findOnLoadPath(vm, `puppet/provider/${type}/${type}.rb`);
  if (file) requireFeature(vm, file);
  const provider = vm.findConstant(path);
  if (provider) return provider;
  throw vm.error('Puppet::DevError', `provider class ${path} not found in puppet/provider/${type}/${type}`);
}

function remembered(name: string, make: (vm: VM, model: TypeModel) => RValue): NativeMethod<RClass> {
  return [
    0,
    0,
    (vm, klass) => {
      if (!klass.getIvar(name)) klass.setIvar(name, make(vm, modelOf(vm, klass)));
      return ivar(klass, name);
    },
  ];
}

const typeStatics: Methods<RClass> = {
  my_provider: remembered('@my_provider', (vm, { name }) => vm.send(loadApiProvider(vm, name), 'new')),
  context: remembered('@context', (vm, { definition }) =>
    vm.instantiate('Puppet::ResourceApi::PuppetContext', [definition ?? null]),
  ),
};

/** A title that starts with `$` names the attribute that holds it. */
export function declaredRelationships(
  vm: VM,
  definition: RHash,
  resource: RObject,
): { kind: RelationshipKind; type: string; titles: RValue }[] {
  const resolve = (title: RValue): RValue =>
    toS(vm, title).startsWith('$') ? vm.send(resource, '[]', [symbol(toS(vm, title).slice(1))]) : title;
  return (['require', 'subscribe', 'before', 'notify'] as const).flatMap((kind) =>
    optionPairs(vm, definition.option(`auto${kind}`)).map(([type, given]) => {
      const titles = (given instanceof RArray ? given.items : [given]).map(resolve);
      return { kind, type, titles: vm.send(new RArray(titles), 'flatten') };
    }),
  );
}

export const RESOURCE_API_INSTANCES: Definitions = {
  'Puppet::Type': { statics: typeStatics },
  'Puppet::ResourceApi::Parameter': { methods: parameterMethods },
  'Puppet::ResourceApi::Property': { methods: propertyMethods },
  'Puppet::ResourceApi::PuppetContext': { superclass: 'Puppet::ResourceApi::BaseContext' },
  'Puppet::ResourceApi::SimpleProvider': { superclass: 'Object', lacks: { methods: 'set' } },
  'Puppet::ResourceApi::BaseContext': {
    superclass: 'Object',
    methods: { 'initialize debug info notice warning err': [0, MANY, () => null] },
    lacks: { methods: '*' },
  },
};
