import { argumentError, type PupcError } from '../../base/errors.js';
import { asciiLowerCase, characterCount, compareStrings } from '../../text/compare.js';
import { formatFloat } from '../../text/float.js';
import { Regexp } from '../../values/regexp.js';
import { Float, type Integer, StringObject, type Value } from '../../values/value.js';
import { DataType } from './data-type.js';

export function reversedRange(from: string, to: string): PupcError {
  // The parenthesis is unclosed in Puppet too.
  return argumentError(`'from' must be less or equal to 'to'. Got (${from}, ${to}`);
}

export class BooleanType extends DataType {
  readonly kind = 'Boolean';

  constructor(readonly value?: boolean) {
    super();
  }

  isInstance(value: Value): boolean {
    return this.value === undefined ? typeof value === 'boolean' : value === this.value;
  }
}

/** Also the size of a string or collection. An open end is an infinity. */
export class IntegerType extends DataType {
  readonly kind = 'Integer';

  constructor(
    readonly min: Integer = -Infinity,
    readonly max: Integer = Infinity,
  ) {
    super();
    if (min > max) throw reversedRange(String(min), String(max));
  }

  get isFinite(): boolean {
    return this.min !== -Infinity && this.max !== Infinity;
  }

  isInstance(value: Value): boolean {
    return (typeof value === 'number' || typeof value === 'bigint') && value >= this.min && value <= this.max;
  }

  includes(size: number): boolean {
    return size >= this.min && size <= this.max;
  }

  covers(other: IntegerType): boolean {
    return this.min <= other.min && this.max >= other.max;
  }

  /** Without its negative part. */
  asSize(): IntegerType {
    if (this.min >= 0) return this;
    return this.max < 0 ? exactly(0) : new IntegerType(0, this.max);
  }

  /** The smallest range that holds both. */
  spanning(other: IntegerType): IntegerType {
    const lower = this.min <= other.min ? this : other;
    const upper = this.max >= other.max ? this : other;
    return new IntegerType(lower.min, upper.max);
  }
}

export class FloatType extends DataType {
  readonly kind = 'Float';

  constructor(
    readonly min: number = -Infinity,
    readonly max: number = Infinity,
  ) {
    super();
    if (min > max) throw reversedRange(formatFloat(min), formatFloat(max));
  }

  isInstance(value: Value): boolean {
    return value instanceof Float && value.value >= this.min && value.value <= this.max;
  }
}

export class StringType extends DataType {
  readonly kind = 'String';
  readonly size: IntegerType | undefined;
  /** The one string that it holds: an inferred type, or a key as in `Optional['name']`. */
  readonly value: string | undefined;

  constructor(sizeOrValue?: IntegerType | string) {
    super();
    this.size = typeof sizeOrValue === 'object' ? sizeOrValue.asSize() : undefined;
    this.value = typeof sizeOrValue === 'string' ? sizeOrValue : undefined;
  }

  isInstance(value: Value): boolean {
    if (typeof value !== 'string') return value instanceof StringObject && this.isInstance(value.text);
    const size = this.size;
    if (size === undefined) return this.value === undefined || value === this.value;
    // A character is one or two units, which settles most checks without counting.
    if (value.length <= size.max && (value.length + 1) >> 1 >= size.min) return true;
    return size.includes(characterCount(value));
  }
}

export class EnumType extends DataType {
  readonly kind = 'Enum';
  /** Sorted, each once. */
  readonly values: readonly string[];
  private readonly members: ReadonlySet<string>;

  constructor(
    values: Iterable<string>,
    readonly caseInsensitive: boolean = false,
  ) {
    super();
    const unique = new Set(values);
    this.values = [...unique].sort(compareStrings);
    this.members = caseInsensitive ? new Set(this.values.map(asciiLowerCase)) : unique;
  }

  isInstance(value: Value): boolean {
    if (typeof value !== 'string') return value instanceof StringObject && this.isInstance(value.text);
    return this.members.has(this.caseInsensitive ? asciiLowerCase(value) : value);
  }
}

export class PatternType extends DataType {
  readonly kind = 'Pattern';

  constructor(readonly patterns: readonly Regexp[]) {
    super();
  }

  /** Without repeats. */
  static of(patterns: readonly Regexp[]): PatternType {
    return new PatternType([...new Map(patterns.map((regexp) => [regexp.pattern, regexp])).values()]);
  }

  isInstance(value: Value): boolean {
    if (typeof value !== 'string') return value instanceof StringObject && this.isInstance(value.text);
    const { patterns } = this;
    for (let i = 0; i < patterns.length; i++) if (patterns[i].regex.test(value)) return true;
    return patterns.length === 0;
  }
}

export class RegexpType extends DataType {
  readonly kind = 'Regexp';

  constructor(readonly pattern?: Regexp) {
    super();
  }

  isInstance(value: Value): boolean {
    return value instanceof Regexp && (this.pattern === undefined || this.pattern.equals(value));
  }
}

export const BOOLEAN = new BooleanType();
export const INTEGER = new IntegerType();
export const FLOAT = new FloatType();
export const STRING = new StringType();
export const REGEXP = new RegexpType();
export const ANY_SIZE = new IntegerType(0);
export const NON_EMPTY_STRING = new StringType(new IntegerType(1));

export function exactly(size: Integer): IntegerType {
  return new IntegerType(size, size);
}
