import { PupcError, unsupported } from '../base/errors.js';
import { addIntegers, divideIntegers, moduloIntegers, multiplyIntegers, subtractIntegers } from '../values/numbers.js';
import { rubyClassName } from '../values/printing.js';
import { Type } from '../values/rich.js';
import { isText, textLike, unboxed } from '../values/strings.js';
import { Hash, type Integer, isInteger, Rich, type Value } from '../values/value.js';
import { generalize } from './algebra/generalize.js';
import { inferType } from './algebra/inference.js';
import { TupleType } from './model/collections.js';
import { unaliased } from './model/known.js';
import { exactly, IntegerType, StringType } from './model/scalars.js';
import { UNIT } from './model/simple.js';
import { variantOf } from './model/wrappers.js';

/** What `reverse_each`, `step` and `tree_each` give. As in Puppet, looping over one uses it up. */
export abstract class PuppetIterator extends Rich {
  get typeName(): string {
    return 'Iterator';
  }

  abstract get elementType(): Type;

  /** True where it yields the `[key, value]` pairs of a hash. */
  get hashStyle(): boolean {
    return false;
  }

  /** Undefined at the end. */
  abstract next(): Value | undefined;

  *[Symbol.iterator](): Generator<Value, void> {
    for (let value = this.next(); value !== undefined; value = this.next()) yield value;
  }

  toArray(): Value[] {
    return [...this];
  }

  reverse(): PuppetIterator {
    return new ListIterator(this.toArray().reverse(), () => this.elementType);
  }

  /** `size` is at least 1. */
  step(size: Integer): PuppetIterator {
    return size === 1 ? this : new StepIterator(this, size);
  }

  toString(): string {
    return `Iterator[${generalize(this.elementType)}]-Value`;
  }
}

export class ListIterator extends PuppetIterator {
  private position = 0;

  constructor(
    private readonly items: readonly Value[],
    private readonly findElementType: () => Type,
    private readonly ofPairs: boolean = false,
  ) {
    super();
  }

  get elementType(): Type {
    return this.findElementType();
  }

  override get hashStyle(): boolean {
    return this.ofPairs;
  }

  next(): Value | undefined {
    return this.items[this.position++];
  }

  /** Starts afresh, however far `next` has gone. */
  override toArray(): Value[] {
    return [...this.items];
  }
}

class StepIterator extends PuppetIterator {
  constructor(
    private readonly source: PuppetIterator,
    private readonly size: Integer,
  ) {
    super();
  }

  get elementType(): Type {
    return this.source.elementType;
  }

  next(): Value | undefined {
    const value = this.source.next();
    for (let taken = 1; taken < this.size; taken++) if (this.source.next() === undefined) break;
    return value;
  }
}

/** The most integers that a range is turned into an array of. */
const LONGEST_RANGE = 50_000_000;

class RangeIterator extends PuppetIterator {
  private upcoming: Integer;

  constructor(
    readonly elementType: IntegerType,
    private readonly stride: Integer = 1,
  ) {
    super();
    this.upcoming = stride < 0 ? elementType.max : elementType.min;
  }

  next(): Value | undefined {
    const value = this.upcoming;
    if (!this.elementType.isInstance(value)) return undefined;
    this.upcoming = addIntegers(value, this.stride);
    return value;
  }

  override toArray(): Value[] {
    if (this.strides() > LONGEST_RANGE) {
      throw new PupcError(`${this.elementType} has too many values to make an array of`, { kind: 'limit' });
    }
    return super.toArray();
  }

  override reverse(): PuppetIterator {
    return new RangeIterator(this.elementType, subtractIntegers(0, this.stride));
  }

  /** The range shrinks to end on a step. Going backwards Puppet trims the wrong amount, and can lose a value. */
  override step(size: Integer): PuppetIterator {
    if (size === 1) return this;
    const { min, max } = this.elementType;
    const stride = multiplyIntegers(this.stride, size);
    const excess = moduloIntegers(subtractIntegers(max, min), stride);
    if (excess < 0) return new RangeIterator(new IntegerType(subtractIntegers(min, excess), max), stride);
    return new RangeIterator(new IntegerType(min, subtractIntegers(max, excess)), stride);
  }

  private strides(): Integer {
    const length = this.stride < 0 ? subtractIntegers(0, this.stride) : this.stride;
    return divideIntegers(subtractIntegers(this.elementType.max, this.elementType.min), length);
  }
}

export function isIterable(value: Value): boolean {
  if (isText(value) || Array.isArray(value) || value instanceof Hash) return true;
  if (isInteger(value)) return value >= 0;
  if (value instanceof Rich && rubyClassName(value) === 'Range') {
    throw unsupported("pupc cannot iterate over Ruby's Range", { hint: 'Give an array from Ruby, with to_a.' });
  }
  if (!(value instanceof Type)) return value instanceof PuppetIterator;
  const type = unaliased(value);
  return type.kind === 'Enum' || (type.kind === 'Integer' && type.isFinite);
}

function typeOfAll(values: Iterable<Value>): Type {
  const types = Array.from(values, (value) => inferType(value, 'detailed'));
  return types.length === 0 ? UNIT : variantOf(types);
}

/** Undefined for a value that cannot be iterated. */
export function iterableOf(value: Value): PuppetIterator | undefined {
  if (value instanceof PuppetIterator) return value;
  if (Array.isArray(value)) return new ListIterator(value, () => typeOfAll(value));
  if (isText(value)) {
    const characters = Array.from(unboxed(value), (character) => textLike(value, character));
    return new ListIterator(characters, () => new StringType(exactly(1)));
  }
  if (value instanceof Hash) {
    const pairType = (): Type => new TupleType([typeOfAll(value.keys()), typeOfAll(value.values())], exactly(2));
    return new ListIterator([...value], pairType, true);
  }
  if (value === 0) return new ListIterator([], () => UNIT);
  if (isInteger(value))
    return value > 0 ? new RangeIterator(new IntegerType(0, subtractIntegers(value, 1))) : undefined;
  if (!(value instanceof Type)) return undefined;
  const type = unaliased(value);
  if (type.kind === 'Enum') return new ListIterator(type.values, () => type);
  return type.kind === 'Integer' && type.isFinite ? new RangeIterator(type) : undefined;
}
