// Ruby's round, floor, ceil and truncate to a number of decimal digits.

/** The first three say where a half goes. */
export type Rounding = 'up' | 'even' | 'down' | 'floor' | 'ceil' | 'truncate';

/** Rounds a fraction, whose denominator is positive, to a whole number. */
export function roundFraction(numerator: bigint, denominator: bigint, rounding: Rounding): bigint {
  const whole = numerator / denominator;
  const rest = numerator % denominator;
  if (rest === 0n || rounding === 'truncate') return whole;
  const away = rest < 0n ? whole - 1n : whole + 1n;
  if (rounding === 'floor') return rest < 0n ? away : whole;
  if (rounding === 'ceil') return rest < 0n ? whole : away;
  const twice = 2n * (rest < 0n ? -rest : rest);
  if (twice !== denominator) return twice > denominator ? away : whole;
  return rounding === 'up' || (rounding === 'even' && whole % 2n !== 0n) ? away : whole;
}

/** The exact value of a finite double, in lowest terms. */
export function fractionOf(value: number): [numerator: bigint, denominator: bigint] {
  let scaled = value;
  let denominator = 1n;
  for (; !Number.isInteger(scaled); denominator *= 2n) scaled *= 2;
  return [BigInt(scaled), denominator];
}

/** The double nearest to a fraction. */
export function fractionToDouble(numerator: bigint, denominator: bigint): number {
  if (Number.isSafeInteger(Number(numerator)) && Number.isSafeInteger(Number(denominator))) {
    return Number(numerator) / Number(denominator);
  }
  const shift = 80 - (numerator.toString(2).length - denominator.toString(2).length);
  const [top, bottom] =
    shift > 0 ? [numerator << BigInt(shift), denominator] : [numerator, denominator << BigInt(-shift)];
  const sticky = top % bottom === 0n ? 0n : 1n;
  const half = Math.trunc(shift / 2);
  return Number((top / bottom) | sticky) * 2 ** -half * 2 ** (half - shift);
}

/** Negative digits round to tens, hundreds and so on. */
export function roundInteger(value: bigint, digits: number, rounding: Rounding): bigint {
  if (digits >= 0) return value;
  const bytes = Math.max(8, Math.ceil(value.toString(16).length / 2));
  // Ruby gives zero without looking once the unit is wider than the number's storage.
  if (-0.415241 * digits - 0.125 > bytes) return 0n;
  const unit = 10n ** BigInt(-digits);
  return roundFraction(value, unit, rounding) * unit;
}

/** For zero digits or fewer, where Ruby gives an Integer. The value is finite. */
export function roundFloatToInteger(value: number, digits: number, rounding: Rounding): bigint {
  if (digits === 0 && (rounding === 'floor' || rounding === 'ceil')) return BigInt(Math[rounding](value));
  if (digits === 0 && rounding === 'up') return BigInt(Math.sign(value) * Math.round(Math.abs(value)));
  if (digits === 0) return roundFraction(...fractionOf(value), rounding);
  const first = rounding === 'floor' || rounding === 'ceil' ? rounding : 'truncate';
  return roundInteger(roundFraction(...fractionOf(value), first), digits, rounding);
}

/** For one digit or more, where Ruby gives a Float. */
export function roundFloat(value: number, digits: number, rounding: Rounding): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  if (rounding === 'truncate') return roundFloat(value, digits, value < 0 ? 'ceil' : 'floor');
  const exponent = binaryExponent(value);
  if (digits >= 17 - Math.trunc(exponent > 0 ? exponent / 4 : exponent / 3 - 1)) return value;
  const vanishes = digits < -Math.trunc(exponent > 0 ? exponent / 3 + 1 : exponent / 4);
  const scale = Number(`1e${digits}`);
  if (rounding === 'floor') {
    if (vanishes && value > 0) return 0;
    const whole = Math.floor(value * scale);
    return (whole + 1) / scale > value ? whole / scale : (whole + 1) / scale;
  }
  if (rounding === 'ceil') return vanishes && value < 0 ? 0 : Math.ceil(value * scale) / scale;
  if (vanishes) return 0;
  if (digits > 14) {
    const [numerator, denominator] = fractionOf(value);
    const unit = 10n ** BigInt(digits);
    return fractionToDouble(roundFraction(numerator * unit, denominator, rounding), unit);
  }
  return (Math.sign(value) * roundScaled(Math.abs(value), scale, rounding)) / scale;
}

/** Scaling can move a value across the half, so the half is judged again in the value's own terms. */
function roundScaled(size: number, scale: number, rounding: Rounding): number {
  const scaled = size * scale;
  const nearest = Math.round(scaled);
  if (rounding === 'up') return (nearest + 0.5) / scale <= size ? nearest + 1 : nearest;
  if (rounding === 'down') return (nearest - 0.5) / scale >= size ? nearest - 1 : nearest;
  return nearest - scaled === 0.5 ? nearest - (nearest % 2) : nearest;
}

/** The exponent of C's frexp. The value is finite and not zero. */
export function binaryExponent(value: number): number {
  const size = Math.abs(value);
  const guess = Math.floor(Math.log2(size));
  if (2 ** guess > size) return guess;
  return 2 ** (guess + 1) <= size ? guess + 2 : guess + 1;
}
