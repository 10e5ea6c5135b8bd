// Properties that hold a list or a table, which either replaces what the machine has or is added to it.
import {
  type Definitions,
  equal,
  type Methods,
  RArray,
  RHash,
  type RObject,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { asks, ivar, outsideCompiles } from '../natives.js';

const ABSENT = symbol('absent');

function fromProvider(vm: VM, self: RObject): RValue {
  const provider = vm.send(self, 'provider');
  const value = provider && vm.send(provider, toS(vm, vm.send(self, 'name')));
  return truthy(value) ? value : ABSENT;
}

const membership = (parameter: string): Methods<RObject> => ({
  membership: [0, 0, () => symbol(parameter)],
  'inclusive?': [
    0,
    0,
    (vm, self) => vm.send(ivar(self, '@resource'), '[]', [vm.send(self, 'membership')]) === symbol('inclusive'),
  ],
});

const listMethods: Methods<RObject> = {
  ...membership('membership'),
  retrieve: [
    0,
    0,
    (vm, self) => {
      const value = fromProvider(vm, self);
      return value === ABSENT || value instanceof RArray
        ? value
        : vm.send(value, 'split', [vm.send(self, 'delimiter')]);
    },
  ],
  add_should_with_current: [
    2,
    2,
    (vm, _self, [wanted, current]) => vm.send(wanted, '|', [current instanceof RArray ? current : new RArray()]),
  ],
  prepare_is_for_comparison: [
    1,
    1,
    (vm, self, [current]) => vm.send(self, 'dearrayify', [current === ABSENT ? new RArray() : current]),
  ],
  'insync?': [
    1,
    1,
    (vm, self, [current]) =>
      !current || equal(vm, vm.send(self, 'prepare_is_for_comparison', [current]), vm.send(self, 'should')),
  ],
  is_to_s: [
    1,
    1,
    (vm, self, [current]) =>
      current === ABSENT ? str("'absent'") : vm.send(current, 'join', [vm.send(self, 'delimiter')]),
  ],
};

function wantedList(vm: VM, self: RObject): RValue {
  const wanted = ivar(self, '@should');
  if (!wanted) return null;
  const members = asks(vm, self, 'inclusive?')
    ? wanted
    : vm.send(self, 'add_should_with_current', [wanted, vm.send(self, 'retrieve')]);
  return vm.send(self, 'dearrayify', [members]);
}

function givenPairs(vm: VM, self: RObject): RHash {
  const given = splat(vm, ivar(self, '@should'));
  if (given[0] instanceof RHash) return given[0];
  const pairs = given.map((text) => splat(vm, vm.send(text, 'split', [vm.send(self, 'separator')])));
  return new RHash(pairs.map(([key, value = null]) => [symbol(toS(vm, key).trim()), value]));
}

/** An inclusive table gives nil for each key that is to go. */
function wantedTable(vm: VM, self: RObject): RValue {
  if (!ivar(self, '@should')) return null;
  const current = vm.send(self, 'retrieve');
  const kept = current instanceof RHash ? [...current.entries()] : [];
  const isInclusive = kept.length > 0 && asks(vm, self, 'inclusive?');
  return vm.send(new RHash(kept.map(({ key, value }) => [key, isInclusive ? null : value])), 'merge', [
    vm.send(self, 'hashify_should'),
  ]);
}

function tableText(vm: VM, self: RObject, table: RValue): RValue {
  if (truthy(ivar(vm.classOf(self), '@log_only_changed_or_new_keys')))
    throw vm.unsupported('log_only_changed_or_new_keys');
  const pairs = splat(vm, table).map((pair) => vm.send(pair, 'join', [vm.send(self, 'separator')]));
  return vm.send(new RArray(pairs), 'join', [vm.send(self, 'delimiter')]);
}

const tableMethods: Methods<RObject> = {
  ...membership('key_value_membership'),
  delimiter: [0, 0, () => str(';')],
  retrieve: [0, 0, fromProvider],
  hashify_should: [0, 0, givenPairs],
  'insync?': [1, 1, (vm, self, [current]) => !current || equal(vm, current, vm.send(self, 'should'))],
  'is_to_s should_to_s hash_to_key_value_s': [1, 1, (vm, self, [table]) => tableText(vm, self, table)],
};

export const LIST_PROPERTY_CLASSES: Definitions = {
  'Puppet::Property::List': {
    methods: listMethods,
    setup: (_vm, klass) => outsideCompiles(klass, { should: [0, 0, wantedList] }),
  },
  'Puppet::Property::KeyValue': {
    methods: tableMethods,
    setup: (_vm, klass) => outsideCompiles(klass, { should: [0, 0, wantedTable] }),
  },
};
