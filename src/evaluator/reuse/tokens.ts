// Values as flat runs of tokens, which outlive a compile. Two runs are equal only where no code could tell the values apart.
import { serialOf } from '../../base/serials.js';
import { ClassType, ResourceType } from '../../types/index.js';
import { ResourceReference } from '../../values/reference.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, RubySymbol, Type } from '../../values/rich.js';
import { Float, Hash, StringObject, type Value } from '../../values/value.js';

/** A primitive stands for itself, and a symbol starts any other value. */
export type Token = null | undefined | boolean | number | bigint | string | symbol | object;

export interface Sink {
  /** False where there is no use in going on. */
  take(token: Token): boolean;
}

/** What Ruby knows of an array or hash beside its value. One that is unusual cannot be compared. */
export type Traits = ReadonlyMap<object, 'frozen' | 'unusual'>;

/** In place of an answer that cannot be given. */
export const UNKNOWN: unique symbol = Symbol('unknown');

const ARRAY = Symbol('array');
const HASH = Symbol('hash');
const FROZEN = Symbol('frozen');
const MET = Symbol('met before');
const NAMED = Symbol('named');

const MOST_TOKENS = 100_000;
const DEEPEST = 100;

export class Tape implements Sink {
  readonly tokens: Token[] = [];

  take(token: Token): boolean {
    return this.tokens.push(token) <= MOST_TOKENS;
  }
}

/** Roughly in bytes. */
export function weightOf(tokens: readonly Token[]): number {
  let weight = 8 * tokens.length;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    if (typeof token === 'string') weight += token.length + 16;
  }
  return weight;
}

/** No code can tell two equal ones apart. */
function nameOfConstant(value: Value): string | undefined {
  if (value instanceof Float) return Object.is(value.value, -0) ? 'f-0' : `f${value.value}`;
  if (value instanceof RubySymbol) return `:${value.name}`;
  if (value instanceof StringObject) return value.hasIdentity ? undefined : `"${value.encoding} ${value.text}`;
  return value === DEFAULT ? 'default' : undefined;
}

function nameOfObject(value: Value, isOutput: boolean): string | undefined {
  if (value instanceof ResourceReference) return `reference ${value.type.length} ${value}`;
  if (value instanceof ClassType) return value.className === undefined ? 'class' : `class ${value.className}`;
  if (value instanceof ResourceType) {
    const { resourceType, title, reference } = value;
    return `resource ${reference?.type === 'Class'} ${resourceType?.length} ${title?.length} ${resourceType}${title}`;
  }
  // Any other may hold on to the compile that made it.
  if (isOutput) return undefined;
  if (value instanceof Regexp) return `/${value.regex.flags}/${value.regex.source}`;
  return value instanceof Type ? serialOf(value) : undefined;
}

/**
 * Ruby can tell one array from two equal ones, and `to_yaml` shows it. So each object gets a position when it is first
 * met, and stands by that position from then on. Those that go in count up from 0, and those that come out down from -1.
 */
export class Positions {
  private readonly inputs: Value[] = [];
  private readonly outputs: Value[] = [];
  private positions: Map<Value, number> | undefined = undefined;
  private at = 0;

  constructor(private readonly traits: Traits) {}

  /** False where the value cannot be written, or the sink wants no more. */
  write(value: Value | undefined, sink: Sink, isOutput: boolean, depth = 0): boolean {
    if (typeof value !== 'object' || value === null) return sink.take(value);
    const position = this.positions?.get(value);
    if (position !== undefined) return sink.take(MET) && sink.take(position);
    const isArray = Array.isArray(value);
    if (!isArray && !(value instanceof Hash)) return this.writeNamed(value, sink, isOutput);
    const trait = this.traits.get(value);
    if (depth > DEEPEST || (trait && (trait === 'unusual' || isOutput || !sink.take(FROZEN)))) return false;
    this.meet(value, isOutput);
    if (isArray) {
      if (!sink.take(ARRAY) || !sink.take(value.length)) return false;
      for (let i = 0; i < value.length; i++) if (!this.write(value[i], sink, isOutput, depth + 1)) return false;
      return true;
    }
    let isWhole = sink.take(HASH) && sink.take(value.size);
    if (!isWhole) return false;
    value.forEach((entry, key) => {
      isWhole &&= this.write(key, sink, isOutput, depth + 1) && this.write(entry, sink, isOutput, depth + 1);
    });
    return isWhole;
  }

  /** Makes the next output anew, from the inputs that have been written here. */
  read(tokens: readonly Token[]): Value {
    const token = tokens[this.at++];
    if (typeof token !== 'symbol') return token as Value;
    const count = tokens[this.at++] as number;
    if (token === MET) return count < 0 ? this.outputs[~count] : this.inputs[count];
    if (token === ARRAY) {
      const items: Value[] = [];
      this.outputs.push(items);
      for (let i = 0; i < count; i++) items.push(this.read(tokens));
      return items;
    }
    if (token === HASH) {
      const hash = new Hash();
      this.outputs.push(hash);
      for (let i = 0; i < count; i++) hash.set(this.read(tokens), this.read(tokens));
      return hash;
    }
    const named = tokens[this.at++] as Value;
    const value = named instanceof ResourceReference ? named.copy() : named;
    if (value instanceof ResourceReference || value instanceof Type) this.outputs.push(value);
    return value;
  }

  /** These never change, so an output has the object itself after its name. */
  private writeNamed(value: Value, sink: Sink, isOutput: boolean): boolean {
    const constant = nameOfConstant(value);
    const name = constant ?? nameOfObject(value, isOutput);
    if (constant === undefined) this.meet(value, isOutput);
    return name !== undefined && sink.take(NAMED) && sink.take(name) && (!isOutput || sink.take(value));
  }

  private meet(object: Value, isOutput: boolean): void {
    this.positions ??= new Map();
    this.positions.set(object, isOutput ? -this.outputs.push(object) : this.inputs.push(object) - 1);
  }
}

/** For two runs of outputs. */
export function areAlike(some: readonly Token[], others: readonly Token[]): boolean {
  return some.length === others.length && some.every((token, i) => token === others[i] || some[i - 2] === NAMED);
}
