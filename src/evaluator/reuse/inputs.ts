// The values that went into a call, as text, and the call's result in a form that outlives the compile.
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, RubySymbol } from '../../values/rich.js';
import { Float, Hash, Rich, type Value } from '../../values/value.js';

/** Equal for two values only where no code could tell them apart. A primitive stands for itself. */
export type Answer = null | undefined | boolean | number | bigint | string;

/** What Ruby knows of an array or hash beside its value. One that is unusual cannot be compared. */
export type Traits = ReadonlyMap<object, 'frozen' | 'unusual'>;

/** In place of an answer or a result that cannot be held. */
export const UNKNOWN: unique symbol = Symbol('unknown');

/** No text holds a lone high surrogate, so the answer for an object is never that for a string. */
const OBJECT = '\udbff';
const MOST_CHARACTERS = 300_000;
const DEEPEST = 100;

/** In a stored result, one of the objects that went in. */
class InputReference extends Rich {
  constructor(readonly position: number) {
    super();
  }

  get typeName(): string {
    return 'Input';
  }

  toString(): string {
    return `input ${this.position}`;
  }
}

const isConstant = (value: Value): boolean =>
  value instanceof Float || value instanceof RubySymbol || value === DEFAULT;

/**
 * Ruby can tell one array from two equal ones, and `to_yaml` shows it. So each object gets a position when it is first
 * met, and stands by that position from then on, in the result too.
 */
export class Inputs {
  /** The characters of all the texts so far, and of the stored result. */
  size = 0;
  private readonly objects: Value[] = [];
  private positions: Map<Value, number> | undefined = undefined;
  private isUnknown = false;

  constructor(private readonly traits: Traits) {}

  answerFor(value: Value | undefined): Answer | typeof UNKNOWN {
    if (typeof value === 'string') this.size += value.length;
    if (typeof value !== 'object' || value === null) return value;
    const text = this.textOf([value]);
    return text === UNKNOWN ? text : OBJECT + text;
  }

  textOf(values: readonly Value[]): string | typeof UNKNOWN {
    let text = '';
    for (let i = 0; i < values.length; i++) text += this.write(values[i], 0);
    return this.isUnknown || this.size > MOST_CHARACTERS ? UNKNOWN : text;
  }

  /** The text of a result, which leaves these inputs as they are. */
  describe(result: Value): string | typeof UNKNOWN {
    const copy = new Inputs(this.traits);
    for (const object of this.objects) copy.meet(object);
    const text = copy.write(result, 0);
    return copy.isUnknown ? UNKNOWN : text;
  }

  /** A copy of a result that nothing in this compile can reach. */
  store(result: Value): Value | typeof UNKNOWN {
    const stored = copyOf(result, new Map(), (object) => {
      const position = this.positions?.get(object);
      if (position !== undefined) return new InputReference(position);
      if (!isConstant(object) && !this.isPlain(object)) this.isUnknown = true;
      return this.isUnknown ? null : undefined;
    });
    this.size += sizeOf(stored, new Set());
    return this.isUnknown ? UNKNOWN : stored;
  }

  /** A result of its own for a call with these inputs. */
  restore(stored: Value): Value {
    if (typeof stored !== 'object' || stored === null) return stored;
    return copyOf(stored, new Map(), (object) =>
      object instanceof InputReference ? this.objects[object.position] : undefined,
    );
  }

  private isPlain(value: Value): value is Value[] | Hash {
    return (Array.isArray(value) || value instanceof Hash) && this.traits.get(value) !== 'unusual';
  }

  private meet(object: Value): void {
    this.positions ??= new Map();
    this.positions.set(object, this.objects.push(object) - 1);
  }

  private write(value: Value, depth: number): string {
    this.size += typeof value === 'string' ? value.length + 4 : 4;
    if (typeof value === 'string') return `${value.length}"${value}`;
    if (typeof value !== 'object' || value === null) return `${value},`;
    if (value instanceof Float) return Object.is(value.value, -0) ? 'f-0,' : `f${value.value},`;
    if (isConstant(value)) return value === DEFAULT ? 'default,' : `:${this.write(String(value), depth)}`;
    const position = this.positions?.get(value);
    if (position !== undefined) return `@${position},`;
    this.meet(value);
    if (value instanceof Regexp) return `/${value.regex.flags}/${this.write(value.regex.source, depth)}`;
    if (this.isUnknown || depth > DEEPEST || this.size > MOST_CHARACTERS || !this.isPlain(value)) {
      this.isUnknown = true;
      return '';
    }
    let text = this.traits.has(value) ? 'frozen' : '';
    if (Array.isArray(value)) {
      for (let i = 0; i < value.length; i++) text += this.write(value[i], depth + 1);
      return `[${text}]`;
    }
    value.forEach((entry, key) => {
      text += this.write(key, depth + 1) + this.write(entry, depth + 1);
    });
    return `{${text}}`;
  }
}

/** An object that occurs twice is copied once. `replace` gives undefined for an object that is to be copied. */
function copyOf(value: Value, copies: Map<Value, Value>, replace: (object: Value) => Value | undefined): Value {
  if (typeof value !== 'object' || value === null) return value;
  const known = copies.get(value) ?? replace(value);
  if (known !== undefined) return known;
  if (Array.isArray(value)) {
    const items: Value[] = [];
    copies.set(value, items);
    for (let i = 0; i < value.length; i++) items.push(copyOf(value[i], copies, replace));
    return items;
  }
  if (!(value instanceof Hash)) return value;
  const hash = new Hash();
  copies.set(value, hash);
  value.forEach((entry, key) => {
    hash.set(copyOf(key, copies, replace), copyOf(entry, copies, replace));
  });
  return hash;
}

/** Roughly in bytes. */
function sizeOf(value: Value, seen: Set<Value>): number {
  if (typeof value === 'string') return value.length + 16;
  if ((!Array.isArray(value) && !(value instanceof Hash)) || seen.has(value)) return 8;
  seen.add(value);
  let size = value instanceof Hash ? 160 + 40 * value.size : 48;
  for (const member of value.values()) size += sizeOf(member, seen);
  return size;
}
