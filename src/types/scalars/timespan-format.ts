// The formats of a Timespan: %D %H %M %S %L %N. The largest unit in a format takes the total.
import { argumentError } from '../../base/errors.js';
import { SECOND } from './time-value.js';

interface Unit {
  readonly size: bigint;
  /** How many of it make the next unit. */
  readonly wrap: bigint | undefined;
  readonly width: number;
}

const UNITS: Readonly<Record<string, Unit>> = {
  D: { size: 86_400n * SECOND, wrap: undefined, width: 1 },
  H: { size: 3600n * SECOND, wrap: 24n, width: 2 },
  M: { size: 60n * SECOND, wrap: 60n, width: 2 },
  S: { size: SECOND, wrap: 60n, width: 2 },
  L: { size: 1_000_000n, wrap: 1000n, width: 3 },
  N: { size: 1n, wrap: SECOND, width: 9 },
};

interface Field {
  readonly unit: Unit;
  readonly pad: '' | ' ' | '0';
  readonly width: number | undefined;
  isTotal: boolean;
}

function splitFormat(format: string): (string | Field)[] {
  const parts: (string | Field)[] = [];
  let largest: Field | undefined;
  for (const match of format.matchAll(/[^%]+|%([-_0]?)(\d*)([DHMSLN%]?)/g)) {
    const [whole, flag, width, letter] = match;
    if (letter === '') {
      const end = Math.min(match.index + whole.length, format.length - 1);
      const seen = format.slice(match.index, end);
      throw argumentError(`Bad format specifier '${seen}' in '${format}', at position ${end}`);
    }
    if (letter === undefined || letter === '%') {
      parts.push(letter ?? whole);
      continue;
    }
    const pad = flag === '-' ? '' : flag === '_' ? ' ' : '0';
    const field: Field = { unit: UNITS[letter], pad, width: width ? Number(width) : undefined, isTotal: false };
    if (!largest || field.unit.size > largest.unit.size) largest = field;
    parts.push(field);
  }
  if (largest) largest.isTotal = true;
  return parts;
}

export function formatTimespan(nanoseconds: bigint, format: string): string {
  const length = nanoseconds < 0n ? -nanoseconds : nanoseconds;
  const parts = splitFormat(format).map((part) => (typeof part === 'string' ? part : formatField(length, part)));
  return (nanoseconds < 0n ? '-' : '') + parts.join('');
}

function formatField(length: bigint, { unit, pad, width = unit.width, isTotal }: Field): string {
  const coarse = unit === UNITS.N && width < 9;
  const count = length / (coarse ? 10n ** BigInt(9 - width) : unit.size);
  const wrap = coarse ? 10n ** BigInt(width) : unit.wrap;
  const digits = String(isTotal || !wrap ? count : count % wrap);
  if (unit.size >= SECOND) return pad ? digits.padStart(width, pad) : digits;
  // Puppet drops the leading zeros of a fraction, and pads it with spaces on the right.
  const fraction = isTotal || pad === '0' ? digits : digits.replace(/(?<=.)0+$/, '');
  return pad ? fraction.padEnd(width) : fraction;
}

/** Nanoseconds, or undefined where the text does not fit. */
export function parseTimespan(text: string, format: string, isOneOfMany: boolean): bigint | undefined {
  const parts = splitFormat(format);
  const pattern = parts.map((part) =>
    typeof part === 'string' ? part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : fieldPattern(part),
  );
  const match = new RegExp(`^-?${pattern.join('')}$`).exec(text);
  if (!match) return undefined;
  let total = 0n;
  for (const [index, { unit, isTotal }] of parts.filter((part) => typeof part !== 'string').entries()) {
    const digits = match[index + 1].trimStart();
    if (!/^\d+$/.test(digits)) return undefined;
    if (unit.size >= SECOND) total += BigInt(digits) * unit.size;
    else if (!isTotal) total += BigInt(digits.padEnd(9, '0'));
    else if (isOneOfMany) return undefined;
    else {
      throw argumentError(
        'Format specifiers %L and %N denotes fractions and must be used together with a specifier of higher magnitude',
      );
    }
  }
  return text.startsWith('-') ? -total : total;
}

function fieldPattern({ unit, pad, width, isTotal }: Field): string {
  if (width === undefined && isTotal) return pad === ' ' ? '\\s*(\\d+)' : '(\\d+)';
  const count = width === undefined || pad === '' ? `1,${Math.max(1, width ?? unit.width)}` : width;
  return `(${pad === ' ' ? '[\\d\\s]' : '\\d'}{${count}})`;
}
