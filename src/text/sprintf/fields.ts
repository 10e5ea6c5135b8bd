import { characterCount } from '../compare.js';
import { roundFraction } from '../rounding.js';
import { floatDigits, withPoint } from './floats.js';

/** What stands between a `%` and its letter. */
export interface FieldOptions {
  flags: string;
  width: number | undefined;
  precision: number | undefined;
}

export type Fraction = readonly [numerator: bigint, denominator: bigint];

export function textField(text: string, { flags, width = 0, precision }: FieldOptions): string {
  const kept = precision !== undefined && precision < text.length ? [...text].slice(0, precision).join('') : text;
  if (width === 0) return kept;
  const padding = ' '.repeat(Math.max(0, width - characterCount(kept)));
  return flags.includes('-') ? kept + padding : padding + kept;
}

const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, x: 16 };

export function integerField(value: bigint, letter: string, options: FieldOptions): string {
  const { flags, precision } = options;
  const kind = letter.toLowerCase();
  const radix = RADIXES[kind] ?? 10;
  // Without a sign flag, a negative number shows its two's complement after two dots.
  const complement = value < 0n && radix !== 10 && !/[+ ]/.test(flags);
  const filler = complement ? (radix - 1).toString(radix) : '0';
  let digits = complement ? complementDigits(value, radix, filler) : (value < 0n ? -value : value).toString(radix);
  if (precision !== undefined) {
    const keepsZero = kind === 'o' && flags.includes('#');
    digits =
      precision === 0 && value === 0n && !keepsZero ? '' : digits.padStart(precision - (complement ? 2 : 0), filler);
  }
  let prefix = complement ? '' : signOf(value < 0n, flags);
  if (flags.includes('#') && value !== 0n && radix !== 10) {
    prefix += kind !== 'o' ? `0${kind}` : complement || digits.startsWith('0') ? '' : '0';
  }
  const field = numberField(
    complement ? `${prefix}..` : prefix,
    digits,
    options,
    precision === undefined ? filler : '',
  );
  return letter === kind ? field : field.toUpperCase();
}

function complementDigits(value: bigint, radix: number, filler: string): string {
  const length = BigInt(value.toString(radix).length);
  const digits = (BigInt(radix) ** length + value).toString(radix);
  return digits.replace(new RegExp(`^${filler}*`), filler);
}

export function floatField(value: number, letter: string, options: FieldOptions): string {
  const { flags, precision } = options;
  const sign = signOf(value < 0 || Object.is(value, -0), flags);
  if (!Number.isFinite(value)) return numberField(sign, Number.isNaN(value) ? 'NaN' : 'Inf', options, '');
  const kind = letter.toLowerCase();
  const digits = floatDigits(Math.abs(value), kind, precision, flags.includes('#'));
  const field = numberField(kind === 'a' ? `${sign}0x` : sign, digits, options, '0');
  return letter === kind ? field : field.toUpperCase();
}

/** `%f` of an Integer or a Rational, which Ruby does not pass through a double. */
export function fractionField([numerator, denominator]: Fraction, options: FieldOptions): string {
  const places = options.precision ?? 6;
  const digits = roundFraction((numerator < 0n ? -numerator : numerator) * 10n ** BigInt(places), denominator, 'up');
  return numberField(signOf(numerator < 0n, options.flags), withPoint(digits.toString(), places, false), options, '0');
}

function signOf(negative: boolean, flags: string): string {
  if (negative) return '-';
  return flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

/** An empty filler turns the `0` flag off. */
function numberField(prefix: string, digits: string, { flags, width = 0 }: FieldOptions, filler: string): string {
  if (flags.includes('-')) return (prefix + digits).padEnd(width);
  if (filler && flags.includes('0')) return prefix + digits.padStart(width - prefix.length, filler);
  return (prefix + digits).padStart(width);
}
