import { fractionOf, roundFraction } from '../rounding.js';

/** The digits of `%f`, `%e`, `%g` or `%a` for a finite value that is not negative, in lower case. */
export function floatDigits(value: number, kind: string, precision: number | undefined, alternate: boolean): string {
  if (kind === 'a') return hexadecimal(value, precision, alternate);
  const places = precision ?? 6;
  if (kind === 'f') return withPoint(scaled(value, places).toString(), places, alternate);
  const count = kind === 'e' ? places + 1 : Math.max(places, 1);
  let exponent = exponentOf(value);
  let digits = scaled(value, count - 1 - exponent).toString();
  if (digits.length > count) [digits, exponent] = [digits.slice(0, count), exponent + 1];
  const tidy = (text: string): string => (kind === 'g' && !alternate ? text.replace(/\.0*$|(\.\d*?)0+$/, '$1') : text);
  if (kind === 'g' && exponent >= -4 && exponent < count)
    return tidy(withPoint(digits, count - 1 - exponent, alternate));
  const power = `${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
  return `${tidy(withPoint(digits, count - 1, alternate))}e${power}`;
}

export function withPoint(digits: string, places: number, alternate: boolean): string {
  if (places === 0) return alternate ? `${digits}.` : digits;
  const padded = digits.padStart(places + 1, '0');
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

function exponentOf(value: number): number {
  return Number(value.toExponential(60).split('e')[1]);
}

/** The value times a power of ten, rounded to a whole number. */
function scaled(value: number, places: number): bigint {
  let [numerator, denominator] = fractionOf(value);
  if (places >= 0) numerator *= 10n ** BigInt(places);
  else denominator *= 10n ** BigInt(-places);
  if (!isNearlyHalfway(value, places)) return roundFraction(numerator, denominator, 'even');
  const below = numerator / denominator;
  return below + (below & 1n);
}

/** Up to 14 digits, Ruby rounds to even whatever double arithmetic cannot tell from a half: 5.015 gives 5.02. */
function isNearlyHalfway(value: number, places: number): boolean {
  const exponent = exponentOf(value);
  const count = exponent + 1 + places;
  if (count < 1 || count > 14 || Math.abs(exponent) > 300) return false;
  const power = Number(`1e${Math.abs(exponent)}`);
  let rest = exponent > 0 ? value / power : value * power;
  const tolerance = ((Math.abs(exponent) < 16 ? 2 : 3) * rest + 7) * 2 ** -52 * 10 ** (count - 1);
  rest %= 1;
  for (let digit = 1; digit < count; digit++) rest = (rest * 10) % 1;
  return rest <= 0.5 + tolerance && rest >= 0.5 - tolerance;
}

function hexadecimal(value: number, precision: number | undefined, alternate: boolean): string {
  const [numerator, denominator] = fractionOf(value);
  let exponent = value === 0 ? 0 : numerator.toString(2).length - denominator.toString(2).length;
  const places = precision ?? 13;
  const shift = BigInt(places * 4 - exponent);
  let mantissa = roundFraction(
    shift > 0 ? numerator << shift : numerator,
    shift > 0 ? denominator : denominator << -shift,
    'even',
  );
  if (mantissa >> BigInt(places * 4) > 1n) [mantissa, exponent] = [mantissa >> 1n, exponent + 1];
  const digits = mantissa.toString(16).padStart(places + 1, '0');
  const fraction = precision === undefined ? digits.slice(1).replace(/0+$/, '') : digits.slice(1);
  return `${digits[0]}${fraction || alternate ? '.' : ''}${fraction}p${exponent < 0 ? '' : '+'}${exponent}`;
}
