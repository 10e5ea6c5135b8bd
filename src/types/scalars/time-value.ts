import { argumentError, PupcError } from '../../base/errors.js';
import { compareNumbers, divideIntegers, toInteger } from '../../values/numbers.js';
import { Float, type Integer, isInteger, type Numeric, Rich, type Value } from '../../values/value.js';

export const SECOND = 1_000_000_000n;

/** A count of nanoseconds. Puppet treats these as numbers of seconds. */
export abstract class TimeValue extends Rich {
  constructor(readonly nanoseconds: bigint) {
    super();
  }

  override key(): string {
    return String(this.nanoseconds);
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override compare(other: Value): number | undefined {
    if (isInteger(other)) return compareNumbers(this.toInteger(), other);
    if (other instanceof Float) return compareNumbers(new Float(this.toDouble()), other);
    if (!(other instanceof TimeValue) || other.typeName !== this.typeName) return undefined;
    return compareNumbers(this.nanoseconds, other.nanoseconds);
  }

  /** Whole seconds, rounded down. */
  toInteger(): Integer {
    return divideIntegers(toInteger(this.nanoseconds), Number(SECOND));
  }

  toDouble(): number {
    return Number(this.nanoseconds) / 1e9;
  }
}

export function nanosecondsOf(seconds: Numeric): bigint {
  return seconds instanceof Float ? wholePart(seconds.value * 1e9) : BigInt(seconds) * SECOND;
}

export function wholePart(value: number): bigint {
  if (!Number.isFinite(value)) throw new PupcError(String(value), { rubyClass: 'FloatDomainError' });
  return BigInt(Math.trunc(value));
}

/** The error for text that fits none of the formats tried. */
export function unparsable(text: string, formats: string | readonly string[]): PupcError {
  const tried = typeof formats === 'string' ? `format '${formats}'` : `any of the formats ${formats.join(', ')}`;
  return argumentError(`Unable to parse '${text}' using ${tried}`);
}
