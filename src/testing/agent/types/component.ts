// The type that stands for a class or a define in an agent's catalog. It takes any parameter.
import {
  asName,
  type RClass,
  RHash,
  type RObject,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { ResourceReference } from '../../../values/reference.js';
import { asks, ivar, outsideCompiles } from '../natives.js';

function referenceOf(vm: VM, self: RObject): RValue {
  const name = toS(vm, self.getIvar('@title') ?? vm.send(self, 'name'));
  return str(String(ResourceReference.parse(name) ?? new ResourceReference('Class', name)));
}

function extraParameters(self: RObject): RHash {
  if (!self.getIvar('@extra_parameters')) self.setIvar('@extra_parameters', new RHash());
  return ivar(self, '@extra_parameters') as RHash;
}

export function dressComponent(vm: VM, klass: RClass): void {
  const access = (method: string, self: RObject, [name, ...value]: RValue[]): RValue =>
    asks(vm, klass, 'validattr?', name)
      ? (vm
          .classNamed('Puppet::Type')
          .findMethod(method)
          ?.call(vm, self, [name, ...value]) ?? null)
      : vm.send(extraParameters(self), method, [symbol(asName(vm, name)), ...value]);
  outsideCompiles(klass, {
    ...Object.fromEntries(['ref', 'title', 'to_s'].map((name) => [name, [0, 0, referenceOf]])),
    '[]': [1, 1, (_vm, self: RObject, args) => access('[]', self, args)],
    '[]=': [2, 2, (_vm, self: RObject, args) => access('[]=', self, args)],
  });
}
