import { quickHash } from '../../base/digest.js';
import { PupcError } from '../../base/errors.js';
import { Float } from '../../values/value.js';
import type { VM } from '../runtime/vm.js';
import { Entries, HashEntry } from './entries.js';
import type { RClass } from './module.js';
import {
  RArray,
  RObject,
  type RProc,
  RRange,
  RRegexp,
  RString,
  RSymbol,
  type RValue,
  str,
  symbol,
  UTF_8,
  type Watcher,
} from './objects.js';

export type { HashEntry };

/** These methods are raw: a Ruby method calls `modify` first, and applies the default itself. */
export class RHash extends RObject {
  override frozen = false;
  override watcher: Watcher | undefined = undefined;
  defaultValue: RValue = null;
  defaultProc: RProc | undefined = undefined;
  /** Call `rehash` after changing it. */
  byIdentity = false;
  /** True for the last argument, for the length of a call, where it was written as keywords. */
  isKeywords = false;
  /** How many loops over it are under way. */
  iterations = 0;
  private table = new Entries();

  constructor(pairs?: Iterable<readonly [RValue, RValue]>) {
    super();
    if (pairs) for (const pair of pairs) this.set(pair[0], pair[1]);
  }

  /** With symbols for keys. A field that is undefined is left out. */
  static of(fields: Readonly<Record<string, RValue | undefined>>): RHash {
    const hash = new RHash();
    for (const [name, value] of Object.entries(fields)) if (value !== undefined) hash.set(symbol(name), value);
    return hash;
  }

  get size(): number {
    return this.table.size;
  }

  get(key: RValue): RValue | undefined {
    return this.table.find(this.slotOf(key))?.value;
  }

  /** The value under a string key. */
  getText(key: string): RValue | undefined {
    return this.table.find(key)?.value;
  }

  /** `get`, for a caller that has worked out the `hashKey` of a string or a symbol beforehand. */
  getByHashKey(key: unknown, guess: { position: number }): RValue | undefined {
    return this.table.findNear(key, guess)?.value;
  }

  /** The value under a symbol key. */
  option(name: string): RValue | undefined {
    return this.table.find(symbol(name))?.value;
  }

  entry(key: RValue): HashEntry | undefined {
    return this.table.find(this.slotOf(key));
  }

  has(key: RValue): boolean {
    return this.table.positionOf(this.slotOf(key)) >= 0;
  }

  /** A new string key is copied and frozen, as in Ruby. */
  set(key: RValue, value: RValue): this {
    const slot = this.slotOf(key);
    const position = this.table.positionOf(slot);
    if (position >= 0) this.table.changeAt(position, value);
    else if (this.iterations > 0) {
      throw new PupcError("can't add a new key into hash during iteration", { rubyClass: 'RuntimeError' });
    } else if (key instanceof RString && !key.frozen && !key.klass && !this.byIdentity) {
      const own = key.encoding === UTF_8 ? undefined : new RString(key.text, key.encoding).freeze();
      this.table.add(new HashEntry(slot, own, value));
    } else this.table.add(new HashEntry(slot, key, value));
    return this;
  }

  setText(key: string, value: RValue): this {
    return this.set(str(key).freeze(), value);
  }

  /** `setText`, for a text that is not a key yet. */
  addText(text: string, value: RValue): void {
    this.table.add(new HashEntry(text, undefined, value));
  }

  /** The value that was there. */
  delete(key: RValue): RValue | undefined {
    const position = this.table.positionOf(this.slotOf(key));
    return position < 0 ? undefined : this.table.deleteAt(position).value;
  }

  clear(): void {
    this.table.clear();
  }

  /** In order, and safe against deletion on the way. */
  entries(): IterableIterator<HashEntry> {
    return this.table[Symbol.iterator]();
  }

  /** As `entries`, and quicker. It stops where the visitor returns true. */
  visit(visitor: (entry: HashEntry) => unknown): void {
    this.table.visit(visitor);
  }

  /** For a reader that runs no Ruby code on its way. */
  get list(): readonly HashEntry[] {
    return this.table.live;
  }

  /** Gives each key that is still there, in turn, what `change` makes of its value. */
  changeValues(change: (value: RValue) => RValue): void {
    this.table.visit(({ slot, value }) => {
      const changed = change(value);
      const position = this.table.positionOf(slot);
      if (position >= 0) this.table.changeAt(position, changed);
    });
  }

  keys(): RValue[] {
    return this.table.live.map((entry) => entry.key);
  }

  values(): RValue[] {
    return this.table.live.map((entry) => entry.value);
  }

  rehash(): void {
    const entries = [...this.table];
    this.table.clear();
    for (const { key, value } of entries) this.set(key, value);
  }

  override defaultClass(vm: VM): RClass {
    return vm.classes.hash;
  }

  override copy(): this {
    const copy = this.constructor === RHash && !this.klass && !this.ivars ? (new RHash() as this) : super.copy();
    copy.defaultValue = this.defaultValue;
    copy.defaultProc = this.defaultProc;
    copy.byIdentity = this.byIdentity;
    copy.isKeywords = false;
    copy.iterations = 0;
    copy.table = this.table.copy();
    return copy;
  }

  private slotOf(key: RValue): unknown {
    if (key instanceof RString && !this.byIdentity) return key.text;
    return this.byIdentity && !(key instanceof Float) ? key : hashKey(key);
  }
}

// No text holds a lone high surrogate, so these keys never meet a string's.
const COMPOSITE = '\udbff';

/** A key for a JavaScript Map or Set that is the same for two values exactly when `eql?` holds. */
export function hashKey(value: RValue): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof RString) return value.text;
  return value instanceof RSymbol ? value : COMPOSITE + keyText(value);
}

/** Like `hashKey`, as text. An object is asked for its `hash` and `eql?`. */
export function keyText(value: RValue, within: readonly RValue[] = []): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof RString) return `${value.text.length}"${value.text}`;
  if (value instanceof RSymbol) return `${value.name.length}:${value.name}`;
  if (value instanceof Float) return `f${value.value}`;
  if (within.includes(value)) return '...';
  const inner = (item: RValue): string => keyText(item, typeof item === 'object' ? [...within, value] : within);
  if (value instanceof RArray) return `[${value.items.map(inner).join()}]`;
  if (value instanceof RHash) {
    const pairs = Array.from(value.entries(), (entry) => `${inner(entry.key)}>${inner(entry.value)}`);
    return `{${pairs.sort().join()}}`;
  }
  if (value instanceof RRange) return `(${inner(value.begin)},${inner(value.end)},${value.exclusive})`;
  if (value instanceof RRegexp) return `/${value.regex.flags}/${value.regex.source.length}"${value.regex.source}`;
  return `#${serialOf(value.klass ? value.klass.vm.representative(value) : value)}`;
}

const serials = new WeakMap<RObject, number>();
let nextSerial = 0;

function serialOf(object: RObject): number {
  let serial = serials.get(object);
  if (serial === undefined) {
    serial = nextSerial++;
    serials.set(object, serial);
  }
  return serial;
}

/** What `hash` answers for anything whose `eql?` is by content. */
export function hashCode(value: RValue): number {
  return quickHash(keyText(value), 0x811c9dc5);
}
