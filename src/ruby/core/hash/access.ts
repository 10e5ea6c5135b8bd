import { type HashEntry, inspect, type RHash, type RObject, type RValue, type VM } from '../../api.js';

/** Visits each entry until the visitor returns true. */
export function eachEntry(hash: RHash, visit: (entry: HashEntry) => unknown): void {
  iterating(hash, () => hash.visit(visit));
}

/** No key can be added meanwhile. */
export function iterating(hash: RHash, loop: () => void): void {
  hash.iterations++;
  try {
    loop();
  } finally {
    hash.iterations--;
  }
}

export function defaultFor(hash: RHash, key: RValue): RValue {
  return hash.defaultProc ? hash.defaultProc.call([hash, key]) : hash.defaultValue;
}

/** `hash[key]`. */
export function lookUp(vm: VM, hash: RHash, key: RValue): RValue {
  const value = hash.get(key);
  if (value !== undefined) return value;
  return hash.klass ? vm.send(hash, 'default', [key]) : defaultFor(hash, key);
}

export function keyError(vm: VM, hash: RHash, key: RValue): RObject {
  const shown = inspect(vm, key);
  const message = `key not found: ${shown.length > 65 ? `${shown.slice(0, 62)}...` : shown}`;
  return vm.error('KeyError', message).with('key', key).with('receiver', hash);
}

/** The rest of a `dig`, once the first key has given a value. */
export function digInto(vm: VM, value: RValue, keys: RValue[]): RValue {
  if (value === null || keys.length === 0) return value;
  if (!vm.respondsTo(value, 'dig')) throw vm.error('TypeError', `${vm.className(value)} does not have #dig method`);
  return vm.send(value, 'dig', keys);
}
