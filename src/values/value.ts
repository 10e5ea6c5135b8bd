// The values of the Puppet language.
//
//   undef     null (JavaScript's undefined means absent, and is never a value)
//   Boolean   boolean
//   Integer   number while it is a safe integer, bigint beyond; never -0
//   Float     Float, so that 1.0 differs from 1
//   String    string, with base/bytes.ts for bytes that are not UTF-8; or, rarely, a StringObject
//   Array     Value[]
//   Hash      Hash: insertion order, any key
//   the rest  a subclass of Rich
//
// Puppet code never changes a value. Ruby code can: see identities.ts.

import { type EncodedText, US_ASCII, UTF_8 } from '../text/encodings.js';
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

/** A String that needs more than its text: an encoding other than UTF-8, or an identity. See strings.ts. */
export class StringObject extends Rich implements EncodedText {
  constructor(
    /** Of one with an identity, this becomes Ruby's own string once Ruby has seen it. */
    public content: EncodedText,
    readonly hasIdentity = false,
  ) {
    super();
  }

  get typeName(): string {
    return 'String';
  }

  get text(): string {
    return this.content.text;
  }

  get encoding(): string {
    return this.content.encoding;
  }

  override equals(other: Value): boolean {
    return this.text === (other instanceof StringObject ? other.text : other);
  }

  /** A copy that no later change reaches, as Ruby makes of a hash's key. */
  snapshot(): string | StringObject {
    const { text, encoding } = this;
    if (!this.hasIdentity) return this;
    return textIn(encoding, text);
  }

  toString(): string {
    return this.text;
  }
}

/** ASCII is a part of UTF-8, and nothing in Puppet's language tells the two apart. */
export function textIn(encoding: string, text: string): string | StringObject {
  return encoding === UTF_8 || encoding === US_ASCII ? text : new StringObject({ text, encoding });
}

export interface Twin {
  /** A hash that Ruby made can have a default, which `dig` heeds and `[]` does not. */
  defaultFor?(key: Value): Value;
}

/** A map that compares keys as Ruby's `eql?` does. To look for a key that may be a StringObject, pass it `unboxed`. */
export class Hash extends Map<Value, Value> {
  /** What stands for it in Ruby, once Ruby code has seen it. */
  twin: Twin | undefined = undefined;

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
    if (key instanceof StringObject && key.hasIdentity) return this.set(key.snapshot(), value);
    // Until now the native `get`, `has` and `delete` were right, and nearly every hash keeps them.
    Object.setPrototypeOf(this, HashWithObjectKeys.prototype);
    return this.set(key, value);
  }
}

function setIn(this: Hash, value: Value, key: Value): void {
  this.set(key, value);
}

class HashWithObjectKeys extends Hash {
  /** The instance under which each key that is an object is stored. */
  private storedKeys: Map<string, Value> | undefined;

  override get(key: Value): Value | undefined {
    return super.get(this.stored(key));
  }

  override has(key: Value): boolean {
    return super.has(this.stored(key));
  }

  override set(key: Value, value: Value): this {
    let stored = this.stored(key);
    if (!super.has(stored)) {
      stored = key instanceof StringObject ? key.snapshot() : key;
      this.storedKeys ??= new Map();
      if (typeof stored === 'object' && stored !== null) this.storedKeys.set(keyOf(stored), stored);
    }
    return Map.prototype.set.call(this, stored, value) as this;
  }

  override delete(key: Value): boolean {
    const stored = this.stored(key);
    this.storedKeys?.delete(keyOf(key));
    return super.delete(stored);
  }

  private stored(key: Value): Value {
    return this.storedKeys?.get(keyOf(key)) ?? (key instanceof StringObject ? key.text : key);
  }
}

/** Text that is equal for two values exactly when Ruby's `eql?` holds. */
export function keyOf(value: Value): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(keyOf).join()}]`;
  if (value instanceof Float) return `f${value.value}`;
  if (value instanceof StringObject) return keyOf(value.text);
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
