// Instances of Puppet::Parameter and Puppet::Property: what happens when a value is set.

import { isFileMode } from '../../resources/validation/file.js';
import {
  type Definitions,
  inspect,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  type RException,
  RHash,
  type RObject,
  RString,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { accessors } from '../api/accessors.js';
import { matchValue } from '../resource-types/attribute.js';
import { runtimeOf } from '../runtime.js';

/** Turns what a body raises into another exception. Where `convert` gives none, the first goes on. */
export function rescuing<T>(
  vm: VM,
  body: () => T,
  convert: (raised: RException, message: string) => RException | undefined,
): T {
  try {
    return body();
  } catch (thrown) {
    const raised = vm.rescuable(thrown);
    const converted = raised && vm.isA(raised, 'StandardError') && convert(raised, toS(vm, raised));
    if (!raised || !converted) throw thrown;
    converted.trace = raised.trace;
    throw converted;
  }
}

/** A compile asks a type only what it refuses. A spec may ask it anything, and then nothing is put off or left out. */
export const isCompiling = (vm: VM): boolean => runtimeOf(vm).caller !== undefined;

export const ivar = (self: RObject, name: string): RValue => self.getIvar(name) ?? null;
const nameOf = (vm: VM, self: RObject): string => toS(vm, vm.send(self, 'name'));
const asList = (value: RValue): RValue[] => (value instanceof RArray ? value.items : [value]);

function forwarding(target: (vm: VM, self: RObject) => RValue, names: string): Methods<RObject> {
  const forward = (name: string): NativeMethod<RObject> => [0, 0, (vm, self) => vm.send(target(vm, self), name)];
  return Object.fromEntries(names.split(' ').map((name) => [name, forward(name)]));
}

function validate(vm: VM, self: RObject, value: RValue): RValue {
  return rescuing(
    vm,
    () => vm.send(self, 'unsafe_validate', [value]),
    (raised, message) => {
      if (vm.isA(raised, 'ArgumentError')) return vm.error('Puppet::Error', message);
      if (vm.isA(raised, 'Puppet::Error') || vm.isA(raised, 'TypeError')) return undefined;
      return vm.error('Puppet::DevError', `Validate method failed for class ${nameOf(vm, self)}: ${message}`);
    },
  );
}

function munge(vm: VM, self: RObject, value: RValue): RValue {
  return rescuing(
    vm,
    () => vm.send(self, 'unsafe_munge', [value]),
    (raised, message) => {
      if (vm.isA(raised, 'Puppet::Error')) return undefined;
      const subject = `value ${inspect(vm, value)} in class ${nameOf(vm, self)}`;
      return vm.error('Puppet::DevError', `Munging failed for ${subject}: ${message}`);
    },
  );
}

const parameterMethods: Methods<RObject> = {
  initialize: [
    0,
    MANY,
    (vm, self, [options]) => {
      const resource = options instanceof RHash && options.option('resource');
      if (!(options instanceof RHash) || !resource)
        throw vm.error('Puppet::DevError', `No resource set for ${nameOf(vm, self)}`);
      self.setIvar('@resource', resource);
      for (const name of ['value', 'should']) {
        const given = options.option(name) ?? null;
        if (truthy(given)) vm.send(self, `${name}=`, [given]);
      }
      return null;
    },
  ],
  validate: [1, 1, (vm, self, [value]) => validate(vm, self, value)],
  munge: [1, 1, (vm, self, [value]) => munge(vm, self, value)],
  unmunge: [1, 1, (vm, self, args) => vm.send(self, 'unsafe_unmunge', args)],
  value: [
    0,
    0,
    (vm, self) => (ivar(self, '@value') === null ? null : vm.send(self, 'unmunge', [ivar(self, '@value')])),
  ],
  'value=': [
    1,
    1,
    (vm, self, [value]) => {
      vm.send(self, 'validate', [value]);
      self.setIvar('@value', vm.send(self, 'munge', [value]));
      return value;
    },
  ],
  to_s: [0, 0, (vm, self) => str(nameOf(vm, self))],
  'metaparam?': [0, 0, (vm, self) => ivar(vm.classOf(self), '@metaparam')],
};

function should(vm: VM, self: RObject): RValue {
  const values = ivar(self, '@should');
  if (!(values instanceof RArray)) return null;
  const unmunged = (value: RValue): RValue => vm.send(self, 'unmunge', [value]);
  return truthy(vm.send(self, 'match_all?'))
    ? new RArray(values.items.map(unmunged))
    : unmunged(values.items[0] ?? null);
}

function checkValueFeatures(vm: VM, self: RObject, value: RValue): null {
  const features = matchValue(vm, vm.classOf(self), value)?.options?.option('required_features');
  if (!features) return null;
  const provider = vm.send(self, 'provider');
  if (truthy(vm.send(provider, 'satisfies?', [new RArray(splat(vm, features))]))) return null;
  const needed = splat(vm, features).map((feature) => toS(vm, feature));
  throw vm.error(
    'ArgumentError',
    `Provider ${toS(vm, vm.send(vm.classOf(provider), 'name'))} must have features '${needed.join(', ')}' to set '${nameOf(vm, self)}' to '${toS(vm, value)}'`,
  );
}

const propertyMethods: Methods<RObject> = {
  should: [0, 0, should],
  shouldorig: [0, 0, (_vm, self) => ivar(self, '@shouldorig')],
  'should=': [
    1,
    1,
    (vm, self, [given]) => {
      const values = asList(given);
      self.setIvar('@shouldorig', new RArray(values));
      for (const value of values) vm.send(self, 'validate', [value]);
      self.setIvar('@should', new RArray(values.map((value) => vm.send(self, 'munge', [value]))));
      return ivar(self, '@should');
    },
  ],
  value: [0, 0, (vm, self) => vm.send(self, 'should')],
  'value=': [1, 1, (vm, self, args) => vm.send(self, 'should=', args)],
  'match_all?': [0, 0, (vm, self) => vm.send(vm.classOf(self), 'array_matching') === symbol('all')],
  unsafe_validate: [
    1,
    1,
    (vm, self, [value]) => {
      vm.classNamed('Puppet::Parameter').findMethod('unsafe_validate')?.call(vm, self, [value]);
      return checkValueFeatures(vm, self, value);
    },
  ],
};

const pathMethods: Methods<RObject> = {
  'validate_path unsafe_validate': [
    1,
    1,
    (vm, self, [paths]) => {
      const refuse = (why: string): RException => vm.error('Puppet::Error', `${nameOf(vm, self)} ${why}`);
      if (paths instanceof RArray && !truthy(vm.send(vm.classOf(self), 'arrays?')))
        throw refuse('only accepts a single path, not an array of paths');
      if (asList(paths).every((path) => truthy(vm.send(self, 'absolute_path?', [path])))) return paths;
      throw refuse('must be a fully qualified path');
    },
  ],
};

/** What is on the machine is not known, so a list holds just what the manifest gave. */
const listMethods: Methods<RObject> = {
  delimiter: [0, 0, () => str(',')],
  dearrayify: [1, 1, (vm, self, [list]) => vm.send(vm.send(list, 'sort'), 'join', [vm.send(self, 'delimiter')])],
  should: [0, 0, (vm, self) => ivar(self, '@should') && vm.send(self, 'dearrayify', [ivar(self, '@should')])],
};

const keyValueMethods: Methods<RObject> = {
  unsafe_munge: [
    1,
    1,
    (vm, _self, [value]) =>
      value instanceof RHash
        ? new RHash(Array.from(value.entries(), (pair) => [symbol(toS(vm, pair.key).trim()), str(toS(vm, pair.value))]))
        : value,
  ],
  separator: [0, 0, () => str('=')],
  unsafe_validate: [
    1,
    1,
    (vm, self, [value]) => {
      const separator = toS(vm, vm.send(self, 'separator'));
      if (value instanceof RHash || (value instanceof RString && value.text.includes(separator))) return null;
      throw vm.error(
        'ArgumentError',
        value instanceof RString
          ? `Key/value pairs must be separated by '${separator}'`
          : `The ${nameOf(vm, self)} property must be specified as a hash or an array of key/value pairs (strings)!`,
      );
    },
  ],
};

const optionsMethods: Methods<RObject> = {
  unsafe_munge: [
    1,
    1,
    (vm, _self, [given]) => {
      const options = asList(given);
      if (options.every((option) => option instanceof RString || option instanceof RHash)) return new RArray(options);
      throw vm.error('Puppet::Error', 'Expected either a string or hash of options');
    },
  ],
};

const OCTAL_MODE = /^0?[0-7]{1,4}$/m;

function normalizeMode(vm: VM, mode: RValue): RValue {
  if (typeof mode === 'number') return str(mode.toString(8));
  return OCTAL_MODE.test(toS(vm, mode)) ? str(Number.parseInt(toS(vm, mode), 8).toString(8)) : mode;
}

const modeMethods: Methods = {
  normalize_symbolic_mode: [1, 1, (vm, _self, [mode]) => normalizeMode(vm, mode)],
  'valid_symbolic_mode?': [1, 1, (vm, _self, [mode]) => isFileMode(toS(vm, normalizeMode(vm, mode)))],
  display_mode: [
    1,
    1,
    (vm, _self, [mode]) => (OCTAL_MODE.test(toS(vm, mode)) ? str(toS(vm, mode).padStart(4, '0')) : mode),
  ],
};

export const ATTRIBUTE_INSTANCES: Definitions = {
  'Puppet::Parameter': {
    methods: [
      parameterMethods,
      accessors('sensitive parent'),
      forwarding((_vm, self) => ivar(self, '@resource'), 'provider file line'),
      forwarding((vm, self) => vm.classOf(self), 'required? isnamevar?'),
    ],
  },
  'Puppet::Parameter::Path': { methods: pathMethods },
  'Puppet::Parameter::PackageOptions': { methods: optionsMethods },
  'Puppet::Property': { methods: propertyMethods },
  'Puppet::Property::List': { methods: listMethods },
  'Puppet::Property::OrderedList': {
    methods: { dearrayify: [1, 1, (vm, self, [list]) => vm.send(list, 'join', [vm.send(self, 'delimiter')])] },
  },
  'Puppet::Property::KeyValue': { methods: keyValueMethods },
  'Puppet::Util::SymbolicFileMode': { methods: modeMethods },
};
