// The deep_merge gem, which comes with Puppet. Hiera's merge does the work on a likeness of the operands.

import { entryOf } from '../../base/tables.js';
import { DeepMerge } from '../../hiera/index.js';
import {
  asHash,
  type Definitions,
  keyText,
  type Libraries,
  type Library,
  type NativeMethod,
  RArray,
  RHash,
  RObject,
  RString,
  RSymbol,
  type RValue,
  str,
  toS,
  truthy,
  UTF_8,
  type VM,
} from '../../ruby/index.js';
import { Hash, Rich, type Value } from '../../values/value.js';

/** Only later versions of the gem than Puppet's oldest have these. */
const NEWER_OPTIONS = ['keep_array_duplicates', 'merge_nil_values'];

/** A Ruby value that the merge may only compare. */
class Leaf extends Rich {
  readonly typeName = 'Runtime';

  constructor(readonly value: RValue) {
    super();
  }

  override key(): string {
    return keyText(this.value);
  }

  override compare(other: Value): number | undefined {
    if (!(this.value instanceof RSymbol && other instanceof Leaf && other.value instanceof RSymbol)) return undefined;
    return Buffer.compare(Buffer.from(this.value.name), Buffer.from(other.value.name));
  }

  toString(): string {
    return this.value instanceof RSymbol ? this.value.name : this.key();
  }
}

type Container = Hash | Value[];

const contentsOf = (container: Container): Value[] =>
  container instanceof Hash ? [...container].flat() : [...container];

/** Ruby's hashes and arrays as Puppet's, and the way back, on which each one that changed is changed in place. */
class Likeness {
  private readonly copies = new Map<RObject, Container>();
  private readonly originals = new Map<Container, RHash | RArray>();
  private readonly before = new Map<Container, Value[]>();

  constructor(private readonly vm: VM) {}

  of(value: RValue): Value {
    if (value instanceof RString && value.encoding === UTF_8) return value.text;
    if (!(value instanceof RHash || value instanceof RArray)) {
      return value instanceof RObject || value instanceof RSymbol ? new Leaf(value) : value;
    }
    const known = this.copies.get(value);
    if (known && !this.before.has(known)) throw this.vm.unsupported('deep_merge of a value that holds itself');
    if (known) return known;
    const copy: Container = value instanceof RHash ? new Hash() : [];
    this.copies.set(value, copy);
    this.originals.set(copy, value);
    if (value instanceof RArray) for (const item of value.items) (copy as Value[]).push(this.of(item));
    else for (const entry of value.entries()) (copy as Hash).set(this.of(entry.key), this.of(entry.value));
    this.before.set(copy, contentsOf(copy));
    return copy;
  }

  writeBack(): void {
    for (const [copy, before] of this.before) {
      const after = contentsOf(copy);
      if (after.length === before.length && after.every((item, at) => item === before[at])) continue;
      const original = this.originals.get(copy) as RHash | RArray;
      original.modify(this.vm);
      this.fill(original, after, before);
    }
  }

  toRuby(value: Value): RValue {
    if (value instanceof Leaf) return value.value;
    if (typeof value === 'string') return str(value);
    if (!(value instanceof Hash || Array.isArray(value))) return value as RValue;
    return entryOf(this.originals, value, () =>
      this.fill(value instanceof Hash ? new RHash() : new RArray(), contentsOf(value), []),
    );
  }

  /** A merge never removes a key, so the entries of a hash keep their places. */
  private fill(target: RHash | RArray, contents: Value[], before: Value[]): RHash | RArray {
    if (target instanceof RArray) {
      target.items.length = 0;
      for (const item of contents) target.items.push(this.toRuby(item));
      return target;
    }
    for (let at = 1; at < contents.length; at += 2) {
      if (contents[at] !== before[at]) target.set(this.toRuby(contents[at - 1]), this.toRuby(contents[at]));
    }
    return target;
  }
}

/** Merges `source` into `target`, which it changes. Only symbols name options. */
export function deepMerge(vm: VM, source: RValue, target: RValue, given = new RHash()): RValue {
  const options = new Hash();
  for (const { key, value } of given.entries()) {
    if (!(key instanceof RSymbol) || !truthy(value)) continue;
    if (NEWER_OPTIONS.includes(key.name)) throw vm.unsupported(`deep_merge option ${key.name}`);
    options.set(key.name, value === true || toS(vm, value));
  }
  const likeness = new Likeness(vm);
  const merged = new DeepMerge(options).merge(likeness.of(source), likeness.of(target));
  likeness.writeBack();
  return likeness.toRuby(merged);
}

function merger(defaults: () => Record<string, RValue>): NativeMethod {
  return [
    1,
    2,
    (vm, self, [source, given = new RHash()]) => {
      const options = RHash.of(defaults());
      for (const { key, value } of asHash(vm, given).entries()) options.set(key, value);
      return deepMerge(vm, source, self, options);
    },
  ];
}

/** All three change the receiver. The one without `!` keeps its values. */
function hashMethods(name: string): Library {
  const methods = {
    [`${name}!`]: merger(() => ({})),
    [`ko_${name}!`]: merger(() => ({ knockout_prefix: str('--') })),
    [name]: merger(() => ({ preserve_unmergeables: true })),
  };
  return { definitions: { Hash: { methods } } };
}

export const DEEP_MERGE_CLASSES: Definitions = {
  DeepMerge: {
    statics: {
      'deep_merge!': [
        2,
        3,
        (vm, _self, [source, target, given = new RHash()]) => deepMerge(vm, source, target, asHash(vm, given)),
      ],
    },
    lacks: { statics: '*', constants: '*' },
  },
};

export function deepMergeLibraries(): Libraries {
  const library = hashMethods('deep_merge');
  return {
    deep_merge: library,
    'deep_merge/deep_merge_hash': library,
    'deep_merge/rails_compat': hashMethods('deeper_merge'),
  };
}
