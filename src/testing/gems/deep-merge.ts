// The deep_merge gem's methods on Hash. All of them change the receiver.
import {
  asHash,
  type Library,
  type NativeMethod,
  RArray,
  RHash,
  RString,
  type RValue,
  truthy,
  type VM,
} from '../../ruby/index.js';

export function deepMerge(vm: VM, target: RValue | undefined, source: RValue, overwrites: boolean): RValue {
  if (source === null) return target ?? null;
  if (target instanceof RHash && source instanceof RHash) {
    target.modify(vm);
    for (const { key, value } of source.entries()) {
      const own = target.get(key);
      target.set(key, truthy(own) ? deepMerge(vm, own, value, overwrites) : deepCopy(value));
    }
    return target;
  }
  if (target instanceof RArray && source instanceof RArray) return vm.send(target, '|', [source]);
  return overwrites ? source : (target ?? null);
}

export function deepCopy(value: RValue): RValue {
  if (value instanceof RArray) return new RArray(value.items.map(deepCopy));
  if (!(value instanceof RHash)) return value instanceof RString ? new RString(value.text, value.encoding) : value;
  const copy = value.copy();
  for (const entry of copy.entries()) entry.value = deepCopy(entry.value);
  return copy;
}

function merger(overwrites: boolean): NativeMethod {
  return [
    1,
    2,
    (vm, self, [source, options]) => {
      if (options instanceof RHash && options.size > 0) throw vm.unsupported('deep_merge with options in a spec');
      return deepMerge(vm, self, asHash(vm, source), overwrites);
    },
  ];
}

export const DEEP_MERGE: Library = {
  definitions: {
    Hash: { methods: { 'deep_merge! deeper_merge!': merger(true), 'deep_merge deeper_merge': merger(false) } },
  },
};
