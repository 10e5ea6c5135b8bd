import { argumentError } from '../../base/errors.js';
import { rubyClassName } from '../../values/printing.js';
import { Binary } from '../../values/rich.js';
import { noConversion } from '../../values/ruby-errors.js';
import { unboxed } from '../../values/strings.js';
import { deepCopy, Hash, type Value } from '../../values/value.js';
import { iterableOf } from '../iteration.js';
import { type Constructor, cannotConvert, conversionError, form } from './constructor.js';

type Pair = [Value, Value];

function toArray(from: Value): Value[] {
  if (Array.isArray(from)) return from;
  return from instanceof Binary ? [...from.bytes] : (iterableOf(from)?.toArray() ?? []);
}

export const NEW_ARRAY: Constructor = {
  name: 'new_array',
  keepsStrings: true,
  forms: [
    form<[Value]>('Variant[Array,Hash,Binary,Iterable] $from, Boolean[false] $wrap?', ([from]) => toArray(from)),
    form<[Value]>('Any $from, Boolean[true] $wrap', ([from]) => (Array.isArray(from) ? from : [from])),
  ],
  refusals: [{ signature: 'Any $from, Boolean $wrap?', explain: ([from]) => cannotConvert(from, 'Array', false) }],
};

function fromFlatList(from: Value): Hash {
  if (from instanceof Hash) return from;
  const items = iterableOf(from)?.toArray();
  if (!items) throw conversionError(cannotConvert(from, 'Hash', false));
  if (items.length % 2 === 1) throw conversionError('odd number of arguments for Hash');
  const hash = new Hash();
  for (let index = 0; index < items.length; index += 2) hash.set(items[index], items[index + 1]);
  return hash;
}

function arraysAsHashes(value: Value): Value {
  if (!Array.isArray(value)) return value;
  return new Hash(value.map((element, index) => [index, arraysAsHashes(element)]));
}

function store(container: Value, key: Value, value: Value): void {
  if (container instanceof Hash) container.set(key, value);
  else if (Array.isArray(container) && typeof key === 'number' && key >= -container.length) {
    while (container.length < key) container.push(null);
    container[key < 0 ? container.length + key : key] = value;
  } else throw argumentError(`A ${rubyClassName(key)} is not a key of a ${rubyClassName(container)}`);
}

/** Builds a hash from the paths and values that `tree_each` gives. */
function fromTree(entries: [Value[], Value][], onlyHashes: boolean): Hash {
  const root = new Hash();
  for (const [path, given] of entries) {
    const value = deepCopy(given);
    if (path.length === 0) {
      if (!Array.isArray(value) && !(value instanceof Hash)) throw noConversion(value, 'Hash');
      for (const [key, entry] of value.entries()) root.set(key, entry);
      continue;
    }
    let parent: Value = root;
    for (const key of path.slice(0, -1).map(unboxed)) {
      if (!Array.isArray(parent) && !(parent instanceof Hash && parent.has(key))) store(parent, key, new Hash());
      parent = (Array.isArray(parent) ? parent.at(key as number) : (parent as Hash).get(key)) ?? null;
    }
    store(parent, path[path.length - 1], onlyHashes ? arraysAsHashes(value) : value);
  }
  return root;
}

export const NEW_HASH: Constructor = {
  name: 'new_hash',
  keepsStrings: true,
  localTypes: {
    KeyValueArray: 'Array[Tuple[Any,Any],1]',
    TreeArray: 'Array[Tuple[Array,Any],1]',
    NewHashOption: 'Enum[tree, hash_tree]',
  },
  forms: [
    form<[[Value[], Value][], string?]>('TreeArray $from, NewHashOption $build_option?', ([entries, option]) =>
      option ? fromTree(entries, String(option) === 'hash_tree') : new Hash(entries),
    ),
    form<[Pair[]]>('KeyValueArray $from', ([pairs]) => new Hash(pairs)),
    form<[Value]>('Any $from', ([from]) => fromFlatList(from)),
  ],
};
