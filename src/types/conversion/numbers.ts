import { subtractIntegers, toInteger } from '../../values/numbers.js';
import { Float, type Integer, type Numeric } from '../../values/value.js';
import { type TimeValue, wholePart } from '../scalars/time-value.js';
import { Timespan } from '../scalars/timespan.js';
import { PupcError } from '../../base/errors.js';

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
