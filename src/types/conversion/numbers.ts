import { subtractIntegers, toInteger } from '../../values/numbers.js';
import { Float, type Integer, type Numeric } from '../../values/value.js';
import { wholePart } from '../scalars/time-value.js';

/** Drops the fraction. An infinity or NaN is Ruby's error. */
export function wholeNumber(value: number): Integer {
  return toInteger(wholePart(value));
}

export function absolute(value: Numeric): Numeric {
  if (typeof value !== 'object') return value < 0 ? subtractIntegers(0, value) : value;
  return new Float(Math.abs(value.value));
}
