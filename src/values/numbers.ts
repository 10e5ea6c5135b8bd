// Integer arithmetic without bounds, as in Ruby. The evaluator adds Puppet's 64-bit check.
import { Float, type Integer, type Numeric } from './value.js';

export const MAX_INTEGER = 2n ** 63n - 1n;
export const MIN_INTEGER = -(2n ** 63n);

/** The one representation of an integer: a number where that is safe. */
export function toInteger(value: bigint): Integer {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

/** Drops the fraction of a finite double. */
export function truncate(value: number): Integer {
  const whole = Math.trunc(value);
  return Number.isSafeInteger(whole) ? whole + 0 : BigInt(whole);
}

export function toDouble(value: Numeric): number {
  return value instanceof Float ? value.value : Number(value);
}

export function addIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)) return a + b;
  return toInteger(BigInt(a) + BigInt(b));
}

export function subtractIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a - b)) return a - b;
  return toInteger(BigInt(a) - BigInt(b));
}

export function multiplyIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a * b)) return a * b + 0;
  return toInteger(BigInt(a) * BigInt(b));
}

/** Rounds towards negative infinity. The divisor is not zero. */
export function divideIntegers(a: Integer, b: Integer): Integer {
  const exact = subtractIntegers(a, moduloIntegers(a, b));
  return typeof exact === 'number' && typeof b === 'number' ? exact / b + 0 : toInteger(BigInt(exact) / BigInt(b));
}

/** Takes the sign of the divisor, which is not zero. */
export function moduloIntegers(a: Integer, b: Integer): Integer {
  const rest = typeof a === 'number' && typeof b === 'number' ? (a % b) + 0 : toInteger(BigInt(a) % BigInt(b));
  return rest !== 0 && rest < 0 !== b < 0 ? addIntegers(rest, b) : rest;
}

/** Exact across integers and floats. NaN where either is NaN. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  const left = a instanceof Float ? a.value : a;
  const right = b instanceof Float ? b.value : b;
  if (left < right) return -1;
  if (left > right) return 1;
  return left >= right ? 0 : Number.NaN;
}
