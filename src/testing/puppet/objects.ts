// Values, and those that rspec-puppet's helpers make, as Ruby objects.
import { parameterToRuby } from '../../plugins/bridge/copies.js';
import { SensitiveHandle } from '../../plugins/bridge/wrappers.js';
import { runtimeOf } from '../../plugins/runtime.js';
import {
  type Definitions,
  equal,
  inspect,
  type Methods,
  RArray,
  RHash,
  type RObject,
  RRegexp,
  RString,
  type RValue,
  str,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { Sensitive } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';

export const SENSITIVE = 'RSpec::Puppet::Sensitive';

export function toRuby(vm: VM, value: Value | undefined): RValue {
  return parameterToRuby(runtimeOf(vm), value ?? null);
}

/** As rspec-puppet passes on facts: with text for keys at every level. */
export function withTextKeys(vm: VM, value: RValue): Value {
  if (value instanceof RString) return value.text;
  if (value instanceof RArray) return value.items.map((item) => withTextKeys(vm, item));
  if (!(value instanceof RHash)) return runtimeOf(vm).bridge.toPuppet(value);
  const hash = new Hash();
  for (const entry of value.entries()) hash.set(toS(vm, entry.key), withTextKeys(vm, entry.value));
  return hash;
}

export function sensitiveObject(vm: VM, value: RValue): RObject {
  const runtime = runtimeOf(vm);
  const object = new SensitiveHandle(runtime, new Sensitive(runtime.bridge.toPuppet(value)));
  object.klass = vm.classNamed(SENSITIVE);
  object.setIvar('@value', value);
  return object;
}

const unwrapped = (self: RObject): RValue => self.getIvar('@value') ?? null;

const sensitiveMethods: Methods<RObject> = {
  unwrap: [0, 0, (_vm, self) => unwrapped(self)],
  'sensitive?': [0, 0, () => true],
  'inspect to_s': [0, 0, (vm, self) => str(`Sensitive(${inspect(vm, unwrapped(self))})`)],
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
