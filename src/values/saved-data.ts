// Parsed data as a flat list. Text, booleans, undef and integers from zero stand for themselves, and a negative number is a tag.
import type { Flat, SavedForm } from '../base/saved-parses.js';
import { Regexp } from './regexp.js';
import { RubySymbol } from './rich.js';
import { Float, Hash, type Value } from './value.js';

const [HASH, ARRAY, EARLIER, NEGATIVE, BIG_INTEGER, FLOAT, SYMBOL, REGEXP] = [-1, -2, -3, -4, -5, -6, -7, -8];
/** A short file is soon parsed. One that holds little but a password could also be guessed, and so opened in the cache. */
const SHORTEST_SAVED = 1000;

export function savedData(name: string, isWhole?: (value: Value) => boolean): SavedForm<Value> {
  return {
    name,
    flatten(value, source) {
      if (source.text.length < SHORTEST_SAVED || isWhole?.(value) === false) return undefined;
      const writer = new DataWriter();
      return writer.write(value) ? writer.flat : undefined;
    },
    restore: (flat) => new DataReader(flat).read(),
  };
}

class DataWriter {
  readonly flat: Flat = [];
  /** An alias gives the very same object again. */
  private readonly objects = new Map<Value, number>();

  /** False for a time, a tagged object and the like. */
  write(value: Value): boolean {
    const { flat, objects } = this;
    if (typeof value === 'bigint') flat.push(BIG_INTEGER, String(value));
    else if (typeof value === 'number' && value < 0) flat.push(NEGATIVE, value);
    else if (typeof value !== 'object' || value === null) flat.push(value);
    else if (objects.has(value)) flat.push(EARLIER, objects.get(value) as number);
    else if (this.writeObject(value)) objects.set(value, objects.size);
    else return false;
    return true;
  }

  private writeObject(value: Value): boolean {
    const { flat } = this;
    if (value instanceof Hash) {
      flat.push(HASH, value.size);
      return [...value].every(([key, entry]) => this.write(key) && this.write(entry));
    }
    if (Array.isArray(value)) {
      flat.push(ARRAY, value.length);
      return value.every((item) => this.write(item));
    }
    if (value instanceof Float) flat.push(FLOAT, Object.is(value.value, -0) ? '-0' : String(value.value));
    else if (value instanceof RubySymbol) flat.push(SYMBOL, value.name);
    else if (value instanceof Regexp) flat.push(REGEXP, value.regex.source, value.regex.flags);
    else return false;
    return true;
  }
}

class DataReader {
  private at = 0;
  private readonly objects: Value[] = [];

  constructor(private readonly flat: Flat) {}

  read(): Value {
    const item = this.flat[this.at++];
    if (typeof item !== 'number' || item >= 0) return item;
    const argument = this.flat[this.at++];
    if (item === NEGATIVE) return argument;
    if (item === BIG_INTEGER) return BigInt(argument as string);
    if (item === EARLIER) return this.objects[argument as number];
    const object =
      typeof argument === 'number' ? this.readContainer(item, argument) : this.readScalar(item, `${argument}`);
    this.objects.push(object);
    return object;
  }

  private readContainer(tag: number, size: number): Value {
    if (tag === HASH) {
      const hash = new Hash();
      for (let i = 0; i < size; i++) hash.set(this.read(), this.read());
      return hash;
    }
    const items: Value[] = [];
    for (let i = 0; i < size; i++) items.push(this.read());
    return items;
  }

  private readScalar(tag: number, text: string): Value {
    if (tag === FLOAT) return new Float(Number(text));
    return tag === SYMBOL ? new RubySymbol(text) : Regexp.of(text, this.read() as string);
  }
}
