import {
  asHash,
  asInt,
  eql,
  equal,
  guardRecursion,
  type HashEntry,
  hashCode,
  inspect,
  MANY,
  type Methods,
  NativeProc,
  RArray,
  RHash,
  type RProc,
  type RValue,
  str,
  truthy,
  type VM,
} from '../../api.js';
import { flattenItems } from '../array/nesting.js';
import { asPair } from '../enumerable/traversal.js';
import { enumeratorFor, sizeOfReceiver, yielding } from '../enumerator/enumerator.js';
import { defaultFor, digInto, eachEntry, keyError, lookUp } from './access.js';

export function pairOf(entry: HashEntry | undefined): RArray | null {
  return entry ? new RArray([entry.key, entry.value]) : null;
}

/** An empty hash that compares keys as this one does. */
function emptyLike(hash: RHash): RHash {
  const empty = new RHash();
  empty.byIdentity = hash.byIdentity;
  return empty;
}

export function selectEntries(hash: RHash, test: (entry: HashEntry) => boolean): RHash {
  const selected = emptyLike(hash);
  eachEntry(hash, (entry) => test(entry) && selected.set(entry.key, entry.value));
  return selected;
}

function mapEntries(hash: RHash, map: (entry: HashEntry) => RValue[], into = new RHash()): RHash {
  eachEntry(hash, (entry) => {
    const [key, value] = map(entry);
    into.set(key, value);
  });
  return into;
}

export function transformKeys(vm: VM, hash: RHash, mapping: RValue | undefined, block: RProc | undefined): RHash {
  const renames = mapping === undefined ? undefined : asHash(vm, mapping);
  return mapEntries(hash, ({ key, value }) => {
    const renamed = renames?.get(key);
    return [renamed !== undefined ? renamed : block ? block.call1(key) : key, value];
  });
}

function isSubset(vm: VM, small: RHash, large: RHash): boolean {
  if (small.size > large.size) return false;
  for (const { key, value } of small.entries()) {
    const other = large.get(key);
    if (other === undefined || !equal(vm, value, other)) return false;
  }
  return true;
}

function findByValue(vm: VM, hash: RHash, value: RValue): HashEntry | undefined {
  for (const entry of hash.entries()) if (equal(vm, entry.value, value)) return entry;
  return undefined;
}

function fetch(vm: VM, self: RHash, [key, fallback]: RValue[], block: RProc | undefined): RValue {
  const value = self.get(key);
  if (value !== undefined) return value;
  if (block) return block.call1(key);
  if (fallback === undefined) throw keyError(vm, self, key);
  return fallback;
}

function inspectHash(vm: VM, hash: RHash): string {
  const pairs = Array.from(hash.entries(), ({ key, value }) => `${inspect(vm, key)}=>${inspect(vm, value)}`);
  return `{${pairs.join(', ')}}`;
}

function visiting(name: string, visit: (block: RProc, entry: HashEntry) => RValue): Methods<RHash>[string] {
  return yielding(name, (_vm, self: RHash, block) => {
    eachEntry(self, (entry) => void visit(block, entry));
    return self;
  });
}

export const readingMethods: Methods<RHash> = {
  '[]': [1, 1, (vm, self, args) => lookUp(vm, self, args[0])],
  fetch: [1, 2, fetch],
  fetch_values: [0, MANY, (vm, self, keys, block) => new RArray(keys.map((key) => fetch(vm, self, [key], block)))],
  values_at: [0, MANY, (vm, self, keys) => new RArray(keys.map((key) => lookUp(vm, self, key)))],
  dig: [1, MANY, (vm, self, [key, ...rest]) => digInto(vm, lookUp(vm, self, key), rest)],
  'key? has_key? include? member?': [1, 1, (_vm, self, args) => self.has(args[0])],
  'value? has_value?': [1, 1, (vm, self, [value]) => findByValue(vm, self, value) !== undefined],
  key: [1, 1, (vm, self, [value]) => findByValue(vm, self, value)?.key ?? null],
  assoc: [
    1,
    1,
    (vm, self, [key]) => pairOf(self.entry(key) ?? [...self.entries()].find((entry) => equal(vm, key, entry.key))),
  ],
  rassoc: [1, 1, (vm, self, [value]) => pairOf(findByValue(vm, self, value))],
  keys: [0, 0, (_vm, self) => new RArray(self.keys())],
  values: [0, 0, (_vm, self) => new RArray(self.values())],
  'size length': [0, 0, (_vm, self) => self.size],
  'empty?': [0, 0, (_vm, self) => self.size === 0],
  default: [0, 1, (_vm, self, [key]) => (key === undefined ? self.defaultValue : defaultFor(self, key))],
  default_proc: [0, 0, (_vm, self) => self.defaultProc ?? null],
  'compare_by_identity?': [0, 0, (_vm, self) => self.byIdentity],

  'each each_pair': yielding('each', (_vm, self, block) => {
    const spreads = block.arity > 1 && !block.isLambda;
    eachEntry(self, (entry) => void (spreads ? block.call2(entry.key, entry.value) : block.call1(pairOf(entry))));
    return self;
  }),
  each_key: visiting('each_key', (block, entry) => block.call1(entry.key)),
  each_value: visiting('each_value', (block, entry) => block.call1(entry.value)),
  'select filter': yielding('select', (_vm, self, block) =>
    selectEntries(self, ({ key, value }) => truthy(block.call2(key, value))),
  ),
  reject: yielding('reject', (_vm, self, block) =>
    selectEntries(self, ({ key, value }) => !truthy(block.call2(key, value))),
  ),
  compact: [0, 0, (_vm, self) => selectEntries(self, ({ value }) => value !== null)],
  slice: [
    0,
    MANY,
    (_vm, self, keys) => {
      const slice = emptyLike(self);
      for (const key of keys) if (self.has(key)) slice.set(key, self.get(key) as RValue);
      return slice;
    },
  ],
  except: [
    0,
    MANY,
    (_vm, self, keys) => {
      const rest = selectEntries(self, () => true);
      for (const key of keys) rest.delete(key);
      return rest;
    },
  ],
  invert: [0, 0, (_vm, self) => mapEntries(self, ({ key, value }) => [value, key])],
  transform_values: yielding('transform_values', (_vm, self, block) =>
    mapEntries(self, ({ key, value }) => [key, block.call1(value)], emptyLike(self)),
  ),
  transform_keys: [
    0,
    1,
    (vm, self, [mapping], block) =>
      mapping === undefined && !block
        ? enumeratorFor(vm, self, 'transform_keys', [], sizeOfReceiver)
        : transformKeys(vm, self, mapping, block),
  ],

  to_a: [0, 0, (_vm, self) => new RArray(Array.from(self.entries(), pairOf))],
  flatten: [
    0,
    1,
    (vm, self, [depth = 1]) =>
      new RArray(flattenItems(vm, new RArray(Array.from(self.entries(), pairOf)), asInt(vm, depth))),
  ],
  to_h: [
    0,
    0,
    (vm, self, _args, block) => {
      if (block) return mapEntries(self, ({ key, value }) => asPair(vm, block.call2(key, value)));
      if (vm.classOf(self) === vm.classes.hash) return self;
      return Object.assign(self.copy(), { klass: undefined, ivars: undefined });
    },
  ],
  to_hash: [0, 0, (_vm, self) => self],
  deconstruct_keys: [1, 1, (_vm, self) => self],
  to_proc: [0, 0, (vm, self) => Object.assign(new NativeProc(([key]) => lookUp(vm, self, key), 1), { isLambda: true })],
  'inspect to_s': [0, 0, (vm, self) => str(guardRecursion(vm, 'inspect', self, '{...}', () => inspectHash(vm, self)))],

  '==': [
    1,
    1,
    (vm, self, [other]) => {
      if (self === other) return true;
      if (!(other instanceof RHash)) return vm.respondsTo(other, 'to_hash') && equal(vm, other, self);
      return self.size === other.size && guardRecursion(vm, '==', self, true, () => isSubset(vm, self, other));
    },
  ],
  'eql?': [1, 1, (_vm, self, [other]) => eql(self, other)],
  hash: [0, 0, (_vm, self) => hashCode(self)],
  '<=': [1, 1, (vm, self, [other]) => isSubset(vm, self, asHash(vm, other))],
  '>=': [1, 1, (vm, self, [other]) => isSubset(vm, asHash(vm, other), self)],
  '<': [1, 1, (vm, self, [other]) => self.size < asHash(vm, other).size && isSubset(vm, self, asHash(vm, other))],
  '>': [1, 1, (vm, self, [other]) => self.size > asHash(vm, other).size && isSubset(vm, asHash(vm, other), self)],
};
