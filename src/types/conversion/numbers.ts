// Reading and changing numbers as Ruby's Integer(), Float() and abs do.
import { subtractIntegers, toInteger } from '../../values/numbers.js';
import { Float, type Integer, type Numeric } from '../../values/value.js';
import { type TimeValue, wholePart } from '../scalars/time-value.js';
import { Timespan } from '../scalars/timespan.js';
import { PupcError } from '../../base/errors.js';

const RADIX_PREFIXES: ReadonlyMap<string | undefined, number> = new Map([
  ['0x', 16],
  ['0b', 2],
  ['0o', 8],
  ['0d', 10],
]);

const DIGITS: Readonly<Record<number, readonly [pattern: RegExp, prefix: string]>> = {
  2: [/^[01]+(?:_[01]+)*$/, '0b'],
  8: [/^[0-7]+(?:_[0-7]+)*$/, '0o'],
  10: [/^\d+(?:_\d+)*$/, ''],
  16: [/^[\da-f]+(?:_[\da-f]+)*$/, '0x'],
};

/** The radix is 2, 8, 10 or 16. Without one, the prefix decides. */
export function parseIntegerText(text: string, radix?: number): Integer | undefined {
  const trimmed = text.trim().toLowerCase();
  const unsigned = trimmed.replace(/^[-+]/, '');
  const prefixed = RADIX_PREFIXES.get(unsigned.slice(0, 2));
  const base = radix ?? prefixed ?? (unsigned.startsWith('0') ? 8 : 10);
  const digits = prefixed === base ? unsigned.slice(2) : unsigned;
  const [pattern, prefix] = DIGITS[base];
  if (!pattern.test(digits)) return undefined;
  const size = BigInt(prefix + digits.replaceAll('_', ''));
  return toInteger(trimmed.startsWith('-') ? -size : size);
}

export function parseFloatText(text: string): number | undefined {
  const plain = text.trim().replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i.test(plain)) return Number(plain);
  const hex = /^([-+]?)0x([\da-f]+)(?:\.([\da-f]+))?(?:p([-+]?\d+))?$/i.exec(plain);
  if (!hex) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = hex;
  return Number(`${sign}1`) * Number.parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
}

/** Drops the fraction. An infinity or NaN is Ruby's error. */
export function wholeNumber(value: number): Integer {
  return toInteger(wholePart(value));
}

export function absolute(value: Numeric | TimeValue): Numeric | TimeValue {
  if (typeof value !== 'object') return value < 0 ? subtractIntegers(0, value) : value;
  if (value instanceof Float) return new Float(Math.abs(value.value));
  if (value instanceof Timespan) return value.nanoseconds < 0n ? new Timespan(-value.nanoseconds) : value;
  throw new PupcError("undefined method `abs' for a Timestamp", { rubyClass: 'NoMethodError' });
}
