// One record of a ParsedFile provider: the provider instance that reads and changes it.
import { accessors } from '../../../plugins/api/accessors.js';
import {
  type Methods,
  type RClass,
  RHash,
  type RObject,
  type RValue,
  splat,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { asks, doing, ivar } from '../natives.js';
import { attributeNames, stateOf } from './provider.js';

export const ABSENT = symbol('absent');

export const field = (vm: VM, record: RValue, name: string): RValue => vm.send(record, '[]', [symbol(name)]);
export const wanted = (vm: VM, resource: RValue, name: string): RValue => vm.send(resource, 'should', [symbol(name)]);

function markModified(vm: VM, self: RObject): void {
  const [resource, own] = [ivar(self, '@resource'), stateOf(self).option('target') ?? null];
  for (const target of [resource && wanted(vm, resource, 'target'), own])
    if (target && target !== ABSENT) vm.send(vm.classOf(self), 'modified', [target]);
}

/** An attribute that is no field of the file gives what the resource wants. */
export function defineAccessors(vm: VM, provider: RClass): void {
  for (const name of attributeNames(vm, provider)) {
    const read = (self: RObject): RValue => {
      const [value, klass, resource] = [stateOf(self).option(name), vm.classOf(self), ivar(self, '@resource')];
      if (value || asks(vm, klass, 'valid_attr?', ivar(klass, '@name'), symbol(name))) return value || ABSENT;
      return resource && wanted(vm, resource, name);
    };
    provider.defineNative<RObject>(name, [0, 0, (_vm, self) => read(self)]);
    provider.defineNative<RObject>(
      `${name}=`,
      doing(1, 1, (_vm, self, [value]) => {
        markModified(vm, self);
        stateOf(self).set(symbol(name), value);
      }),
    );
  }
}

const event = (vm: VM, self: RObject, what: string): RValue =>
  symbol(`${toS(vm, vm.send(ivar(self, '@resource'), 'type'))}_${what}`);

export const RECORD_METHODS: Methods<RObject> = {
  ...accessors('property_hash'),
  initialize: doing(1, 1, (vm, self, args) => {
    const klass = vm.classOf(self);
    vm.classNamed('Puppet::Provider').findMethod('initialize')?.call(vm, self, args);
    if (stateOf(self).size > 0) return;
    const known = vm.send(klass, 'record?', [field(vm, ivar(self, '@resource'), 'name')]);
    self.setIvar('@property_hash', known ?? RHash.of({ record_type: ivar(klass, '@name'), ensure: ABSENT }));
  }),
  'exists?': [0, 0, (_vm, self) => (stateOf(self).option('ensure') ?? ABSENT) !== ABSENT],
  record_type: [0, 0, (_vm, self) => stateOf(self).option('record_type') ?? null],
  create: [
    0,
    0,
    (vm, self) => {
      const resource = ivar(self, '@resource');
      for (const name of splat(vm, vm.send(vm.classOf(resource), 'validproperties'))) {
        const value = wanted(vm, resource, toS(vm, name));
        if (truthy(value)) stateOf(self).set(name, value);
      }
      markModified(vm, self);
      return event(vm, self, 'created');
    },
  ],
  destroy: [
    0,
    0,
    (vm, self) => {
      vm.send(self, 'ensure=', [ABSENT]);
      return event(vm, self, 'deleted');
    },
  ],
  flush: doing(0, 0, (vm, self) => {
    const [klass, resource, record] = [vm.classOf(self), ivar(self, '@resource'), stateOf(self)];
    if (!record.option('target')) {
      record.set(symbol('target'), wanted(vm, resource, 'target') ?? vm.send(klass, 'default_target'));
      vm.send(klass, 'modified', [field(vm, record, 'target')]);
    }
    for (const key of splat(vm, vm.send(vm.classOf(resource), 'key_attributes')))
      if (!record.get(key)) record.set(key, vm.send(resource, '[]', [key]));
    vm.send(klass, 'flush', [record]);
  }),
  prefetch: doing(0, 0, (vm, self) => {
    const resource = ivar(self, '@resource');
    vm.send(vm.classOf(self), 'prefetch', [new RHash([[field(vm, resource, 'name'), resource]])]);
  }),
};
