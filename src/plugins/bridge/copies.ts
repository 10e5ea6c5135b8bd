// Puppet's 3.x API works on copies, so these conversions pair nothing.
import { toLegacyArguments } from '../../calls/legacy.js';
import { RArray, RHash, RString, type RValue, symbol } from '../../ruby/index.js';
import { isText, unboxed } from '../../values/strings.js';
import { Float, Hash, type Value } from '../../values/value.js';
import type { Runtime } from '../runtime.js';

type Convert = (value: Value) => RValue;

function copyToRuby(value: Value, convertLeaf: Convert): RValue {
  if (value === null || typeof value === 'boolean' || typeof value === 'number') return value;
  if (value instanceof Hash) return hashToRuby(value, convertLeaf);
  if (!Array.isArray(value)) return value instanceof Float ? value : convertLeaf(value);
  const items: RValue[] = value.slice() as RValue[];
  for (let i = 0; i < value.length; i++) items[i] = copyToRuby(value[i], convertLeaf);
  return new RArray(items);
}

function hashToRuby(values: Hash, convertLeaf: Convert): RHash {
  const hash = new RHash();
  values.forEach((entry, key) => {
    if (typeof key === 'string') hash.addText(key, copyToRuby(entry, convertLeaf));
    else hash.set(copyToRuby(key, convertLeaf), copyToRuby(entry, convertLeaf));
  });
  return hash;
}

/** Undef is an empty string at the top, references are `Puppet::Resource`s, and most rich values are text. */
export function legacyArgumentsToRuby(runtime: Runtime, args: readonly Value[]): RValue[] {
  const convert = (value: Value): RValue => {
    if (isText(value)) return runtime.bridge.strings.unfrozenToRuby(value);
    const [[converted]] = toLegacyArguments([[value]]) as Value[][];
    return isText(converted) ? new RString(unboxed(converted)) : runtime.bridge.toRuby(converted);
  };
  return args.map((arg) => copyToRuby(arg, convert) ?? new RString(''));
}

/** A resource's parameter, as the catalog holds it. */
export function parameterToRuby(runtime: Runtime, value: Value): RValue {
  return copyToRuby(value, (leaf) => runtime.bridge.toRuby(leaf));
}

/** A copy with nil for each `:undef`. */
export function withoutUndef(value: RValue): RValue {
  if (value instanceof RArray) return new RArray(value.items.map(withoutUndef));
  if (!(value instanceof RHash)) return value === symbol('undef') ? null : value;
  const hash = new RHash();
  for (const entry of value.entries()) hash.set(withoutUndef(entry.key), withoutUndef(entry.value));
  return hash;
}

/** The result of a 3.x function. */
export function legacyResultToPuppet(runtime: Runtime, value: RValue): Value {
  if (value instanceof RString) return runtime.bridge.strings.toPuppet(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof RArray || value instanceof RHash) return containerToPuppet(runtime, value);
  return value === symbol('undef') ? null : runtime.bridge.toPuppet(value);
}

function containerToPuppet(runtime: Runtime, value: RArray | RHash): Value {
  if (value instanceof RArray) return value.items.map((item) => legacyResultToPuppet(runtime, item));
  const hash = new Hash();
  value.visit((entry) => {
    hash.set(entry.bareText ?? legacyResultToPuppet(runtime, entry.key), legacyResultToPuppet(runtime, entry.value));
  });
  return hash;
}
