// The values of the Puppet language.
//
//   undef     null (JavaScript's undefined means absent, and is never a value)
//   Boolean   boolean
//   Integer   number while it is a safe integer, bigint beyond; never -0
//   Float     Float, so that 1.0 differs from 1
//   String    string; see base/bytes.ts for bytes that are not UTF-8
//   Array     Value[]
//   Hash      Hash: insertion order, any key
//   the rest  a subclass of Rich
//
// Puppet code never changes a value. Ruby code can, so an array or hash that is cached
// between compiles must be copied before a compile sees it.
import { formatFloat } from '../text/float.js';

export type Integer = number | bigint;
export type Numeric = Integer | Float;
export type Value = null | boolean | number | bigint | string | Float | Value[] | Hash | Rich;

export class Float {
  constructor(readonly value: number) {}

  toString(): string {
    return formatFloat(this.value);
  }
}

/** Every value that JSON has no form for. */
export abstract class Rich {
  /** The name of its type without parameters, such as `Timestamp`. */
  abstract get typeName(): string;

  /** Equal for two values of one type that are the same hash key. By default a value equals only itself. */
  key(): string {
    let serial = serials.get(this);
    if (serial === undefined) {
      serial = nextSerial++;
      serials.set(this, serial);
    }
    return `#${serial}`;
  }

  /** Ruby's `==`. */
  equals(other: Value): boolean {
    return other === this || (other instanceof Rich && other.typeName === this.typeName && other.key() === this.key());
  }

  /** Ruby's `<=>`: undefined where the two have no order. */
  compare(_other: Value): number | undefined {
    return undefined;
  }

  /** Ruby's `to_s`, which is also what interpolation gives. */
  abstract toString(): string;

  /** Ruby's `inspect`. */
  inspect(): string {
    return this.toString();
  }
}

const serials = new WeakMap<Rich, number>();
let nextSerial = 0;

/** A map that compares keys as Ruby's `eql?` does. */
export class Hash extends Map<Value, Value> {
  /** What stands for it in Ruby, once Ruby code has seen it. */
  twin: object | undefined = undefined;

  constructor(entries?: Iterable<readonly [Value, Value]>) {
    super();
    if (entries instanceof Hash) entries.forEach(setIn, this);
    else if (entries) for (const entry of entries) this.set(entry[0], entry[1]);
  }

  /** For fixed, non-numeric names. A field that is undefined is left out. */
  static of(fields: Readonly<Record<string, Value | undefined>>): Hash {
    const hash = new Hash();
    for (const [name, value] of Object.entries(fields)) if (value !== undefined) hash.set(name, value);
    return hash;
  }

  override set(key: Value, value: Value): this {
    if (typeof key !== 'object' || key === null) return super.set(key, value);
    // Until now the native `get`, `has` and `delete` were right, and nearly every hash keeps them.
    Object.setPrototypeOf(this, HashWithObjectKeys.prototype);
    return this.set(key, value);
  }
}

function setIn(this: Hash, value: Value, key: Value): void {
  this.set(key, value);
}

class HashWithObjectKeys extends Hash {
  /** The instance under which each array, hash, float or rich key is stored. */
  private storedKeys: Map<string, Value> | undefined;

  override get(key: Value): Value | undefined {
    return super.get(this.stored(key));
  }

  override has(key: Value): boolean {
    return super.has(this.stored(key));
  }

  override set(key: Value, value: Value): this {
    if (typeof key !== 'object' || key === null) return super.set(key, value);
    const text = keyOf(key);
    this.storedKeys ??= new Map();
    const stored = this.storedKeys.get(text) ?? key;
    this.storedKeys.set(text, stored);
    return Map.prototype.set.call(this, stored, value) as this;
  }

  override delete(key: Value): boolean {
    const stored = this.stored(key);
    if (typeof key === 'object' && key !== null) this.storedKeys?.delete(keyOf(key));
    return super.delete(stored);
  }

  private stored(key: Value): Value {
    return typeof key !== 'object' || key === null ? key : (this.storedKeys?.get(keyOf(key)) ?? key);
  }
}

/** Text that is equal for two values exactly when Ruby's `eql?` holds. */
export function keyOf(value: Value): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(keyOf).join()}]`;
  if (value instanceof Float) return `f${value}`;
  if (value instanceof Hash) return `{${Array.from(value, keyOf).sort().join()}}`;
  return `${value.typeName}(${keyOf(value.key())})`;
}

export function isInteger(value: unknown): value is Integer {
  return typeof value === 'number' || typeof value === 'bigint';
}

export function isNumeric(value: unknown): value is Numeric {
  return isInteger(value) || value instanceof Float;
}

/** Only undef and false are not true. */
export function isTruthy(value: Value | undefined): boolean {
  return value !== false && value !== null && value !== undefined;
}

/** Copies arrays and hashes at every depth. */
export function deepCopy(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(deepCopy);
  if (!(value instanceof Hash)) return value;
  const copy = new Hash();
  value.forEach((entry, key) => {
    copy.set(key, deepCopy(entry));
  });
  return copy;
}

export function flatten(values: readonly Value[], into: Value[] = []): Value[] {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Array.isArray(value)) flatten(value, into);
    else into.push(value);
  }
  return into;
}
