// Ruby's readings of numbers in text. An integer is a number while that is safe, and a bigint beyond.
import { bytesFromText } from '../base/bytes.js';
import { argumentError } from '../base/errors.js';
import { asBinaryText } from './binary.js';
import { inspectString } from './inspect.js';

const PREFIX_RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, x: 16 };
const BIGINT_PREFIXES: Readonly<Record<number, string>> = { 2: '0b', 8: '0o', 10: '', 16: '0x' };

/** `String#to_i`: reads what it can. With radix 0 a prefix chooses; a negative radix is a default that a prefix overrides. */
export function leadingInteger(text: string, radix = 10): number | bigint {
  return readInteger(text, radix, false) ?? 0;
}

/** `Integer(text)`, or undefined where Ruby raises. */
export function parseInteger(text: string, radix = 0): number | bigint | undefined {
  return readInteger(text, radix, true);
}

/** `Integer(text)`. */
export function requireInteger(text: string, radix = 0): number | bigint {
  return parseInteger(text, radix) ?? refuse('Integer', text);
}

/** `String#to_f`. */
export function leadingFloat(text: string): number {
  // Ruby means to refuse hexadecimal here, and overlooks a sign in front of it.
  const hex = /^[\t-\r ]*[-+]0x(?:[\da-f]+(?:\.[\da-f]+)?(?:p[-+]?\d+)?)?/i.exec(text);
  if (hex) return parseHexFloat(hex[0]) ?? 0;
  const found = /^[\t-\r ]*([-+]?(?:\d(?:_?\d)*(?:\.\d(?:_?\d)*)?|\.\d(?:_?\d)*)(?:e[-+]?\d(?:_?\d)*)?)/i.exec(text);
  return found ? Number(found[1].replaceAll('_', '')) : 0;
}

/** `Float(text)`, or undefined where Ruby raises. */
export function parseFloatText(text: string): number | undefined {
  if (/^[\t-\r ]*[-+]?(?:\d(?:_?\d)*(?:\.\d(?:_?\d)*)?|\.\d(?:_?\d)*)(?:e[-+]?\d(?:_?\d)*)?[\t-\r ]*$/i.test(text)) {
    return Number(text.replaceAll('_', ''));
  }
  // A hexadecimal fraction needs an exponent.
  if (/\.[^p]*$/i.test(text)) return undefined;
  return parseHexFloat(text.replace(/(?<=[\da-f])_(?=[\da-f])/gi, ''));
}

function parseHexFloat(text: string): number | undefined {
  const hex = /^[\t-\r ]*([-+]?)0x([\da-f]+)(?:\.([\da-f]+))?(?:p([-+]?\d+))?[\t-\r ]*$/i.exec(text);
  if (!hex) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = hex;
  return (
    (sign === '-' ? -1 : 1) * Number.parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length)
  );
}

/** `Float(text)`. */
export function requireFloat(text: string): number {
  return parseFloatText(text) ?? refuse('Float', text);
}

function refuse(kind: string, text: string): never {
  const nullByte = kind === 'Float' ? 'string for Float contains null byte' : 'string contains null byte';
  const message = text.includes('\0')
    ? nullByte
    : `invalid value for ${kind}(): ${inspectString(kind === 'Float' ? asBinaryText(bytesFromText(text)) : text)}`;
  throw argumentError(message);
}

function readInteger(text: string, wanted: number, strict: boolean): number | bigint | undefined {
  if ((wanted === 10 || wanted === 0) && /^[1-9]\d{0,14}$/.test(text)) return Number(text);
  if (wanted === 1 || Math.abs(wanted) > 36) {
    throw argumentError(`invalid radix ${Math.abs(wanted)}`);
  }
  const [lead, sign, letter] = /^[\t-\r ]*([-+]?)(?=0([bodx])|)/i.exec(text) as RegExpExecArray;
  const prefixed = letter ? PREFIX_RADIXES[letter.toLowerCase()] : undefined;
  const isOctal = text[lead.length] === '0' && text.length > lead.length + 1;
  const radix = wanted > 0 ? wanted : (prefixed ?? (isOctal ? 8 : wanted < -1 ? -wanted : 10));
  const isDigit = (at: number): boolean => Number.parseInt(text[at] ?? '', 36) < radix;
  const start = lead.length + (prefixed === radix ? 2 : 0);
  if (!isDigit(start)) return undefined;
  let end = start;
  while (isDigit(end) || (text[end] === '_' && isDigit(end + 1))) end++;
  if (strict && !/^[\t-\r ]*$/.test(text.slice(end))) return undefined;
  const size = digitsToInteger(text.slice(start, end).replaceAll('_', ''), radix);
  return sign === '-' && size !== 0 ? -size : size;
}

function digitsToInteger(digits: string, radix: number): number | bigint {
  const small = Number.parseInt(digits, radix);
  if (Number.isSafeInteger(small)) return small;
  if (radix in BIGINT_PREFIXES) return BigInt(BIGINT_PREFIXES[radix] + digits);
  return [...digits].reduce((sum, digit) => sum * BigInt(radix) + BigInt(Number.parseInt(digit, radix)), 0n);
}
