import { leadingFloat, leadingInteger, parseFloatText } from './numbers.js';
import { compileRegex, escapeRegex } from './regex.js';

/** A float is wrapped, so that it differs from an integer. */
export type Scanned = string | number | bigint | { readonly float: number };

const DIRECTIVE = /(\s*)%(?:%|(\*?)(\d*)(\[\[:\w+:\]\]|\[[^\]]*\]|[a-gisuxo]))|[^%\s]+/gi;
const FLOAT = '[-+]?(?:0[xX](?:\\.\\h+|\\h+(?:\\.\\h*)?)[pP][-+]?\\d+|\\d+(?![\\d.])|\\d*\\.\\d*(?:[eE][-+]?\\d+)?)';
const INTEGERS: Readonly<Record<string, readonly [pattern: string, radix: number]>> = {
  d: ['[-+]?\\d+', 10],
  u: ['[-+]?\\d+', 10],
  i: ['[-+]?(?:0[0-7]+|0[Xx]\\h+|[1-9]\\d*)', 0],
  o: ['[-+]?[0-7]+', 8],
  x: ['[-+]?(?:0[Xx])?\\h+', 16],
  X: ['[-+]?(?:0[Xx])?\\h+', 16],
};

/** `String#scanf` of Ruby's scanf gem: the values up to the first directive that fails. */
export function scanf(text: string, format: string): Scanned[] {
  const values: Scanned[] = [];
  let rest = text;
  for (const [directive, space, star, width, kind] of format.matchAll(DIRECTIVE)) {
    // A set takes white space as it comes, even after a space in the format, unless it is starred.
    if (kind === 'c' ? space : !kind?.startsWith('[') || star) rest = rest.replace(/^[\t-\r ]+/, '');
    const pattern = kind ? patternOf(kind, width) : space === undefined ? escapeRegex(directive) : '%';
    const taken = compileRegex(pattern, 'm').matchAt(width ? [...rest].slice(0, Number(width)).join('') : rest, 0)
      ?.groups[0];
    if (taken === undefined) break;
    if (kind && !star) values.push(convert(kind, taken));
    rest = rest.slice(taken.length);
    if (rest === '') break;
  }
  return values;
}

function patternOf(kind: string, width: string): string {
  if (kind.startsWith('[')) return `${kind}+`;
  if (kind === 's') return '\\S+';
  if (kind === 'c') return width ? '.+' : '.';
  if (/[aefg]/i.test(kind)) return width ? `(?=${FLOAT})\\S+` : FLOAT;
  // Only with a width does %i take a lone zero, and then a sign needs two digits after it.
  if (kind === 'i' && width) return '[-+]?(?:0[0-7]+|0[Xx]\\h+|[1-9]\\d+)|\\d';
  return INTEGERS[kind]?.[0] ?? '(?!)';
}

function convert(kind: string, text: string): Scanned {
  if (INTEGERS[kind]) return leadingInteger(text, INTEGERS[kind][1]);
  if (!/^[aefg]/i.test(kind)) return text;
  const hex = /x.*p/i.test(text) ? parseFloatText(text.replace(/x\./i, 'x0.').replace(/\.p/i, 'p')) : undefined;
  return { float: hex ?? leadingFloat(text.replace(/\.(?=e[-+])/i, '')) };
}
