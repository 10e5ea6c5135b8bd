// Array#pack. Bytes travel as Latin-1 strings, one character for each.
import { unsupported } from '../../base/errors.js';
import { type Directive, FLOAT_LETTERS, packError, parseTemplate } from './template.js';

export interface PackItems<Item> {
  readonly items: readonly Item[];
  integer(item: Item): bigint;
  double(item: Item): number;
  /** `M` takes any object's text, and the other directives only a string's or nil. */
  bytes(item: Item, letter: string): string;
  /** Throws where a result of this size is too large. */
  checkSize(size: number): void;
}

export interface Packed {
  readonly bytes: string;
  readonly encoding: 'US-ASCII' | 'UTF-8' | 'ASCII-8BIT';
}

export function pack<Item>(template: string, source: PackItems<Item>): Packed {
  let bytes = '';
  let encoding: Packed['encoding'] = 'US-ASCII';
  let used = 0;
  const next = (): Item => {
    if (used >= source.items.length) throw packError('too few arguments');
    return source.items[used++];
  };
  for (const directive of parseTemplate(template)) {
    const { letter, count } = directive;
    if (typeof count === 'number' && 'aAZbBhHx@'.includes(letter)) source.checkSize(bytes.length + count);
    if (letter === 'U') encoding = encoding === 'US-ASCII' ? 'UTF-8' : encoding;
    else if (!'mMu'.includes(letter) && encoding !== 'UTF-8') encoding = 'ASCII-8BIT';
    if (directive.width > 0 || letter === 'U' || letter === 'w') {
      for (let left = count === '*' ? source.items.length - used : (count ?? 1); left > 0; left--) {
        bytes += packNumber(directive, next(), source);
      }
    } else if ('aAZbBhHmMu'.includes(letter)) bytes += packText(directive, source.bytes(next(), letter));
    else if ('xX@'.includes(letter)) bytes = move(letter, count === '*' ? 0 : (count ?? 1), bytes);
    else if (letter === '%') throw packError('% is not supported');
    else if ('pP'.includes(letter)) throw unsupported('Packing a pointer is not supported');
  }
  return { bytes, encoding };
}

function move(letter: string, count: number, bytes: string): string {
  if (letter === 'X' && count > bytes.length) throw packError('X outside of string');
  const size = letter === '@' ? count : bytes.length + (letter === 'x' ? count : -count);
  return bytes.slice(0, size).padEnd(size, '\0');
}

function packNumber<Item>({ letter, width, isBigEndian }: Directive, item: Item, source: PackItems<Item>): string {
  if (letter === 'U') return packCodePoint(Number(source.integer(item)));
  if (letter === 'w') return packCompressed(source.integer(item));
  const buffer = Buffer.alloc(8);
  if (!FLOAT_LETTERS.includes(letter)) buffer.writeBigUInt64LE(BigInt.asUintN(64, source.integer(item)));
  else if (width === 4) buffer.writeFloatLE(source.double(item));
  else buffer.writeDoubleLE(source.double(item));
  const used = buffer.subarray(0, width);
  return (isBigEndian ? used.reverse() : used).toString('latin1');
}

function packCodePoint(point: number): string {
  if (point < 0 || point > 0x7fffffff) throw packError('pack(U): value out of range', 'RangeError');
  if (point < 0x80) return String.fromCharCode(point);
  let tail = '';
  let rest = point;
  do {
    tail = String.fromCharCode(0x80 | (rest & 0x3f)) + tail;
    rest >>= 6;
  } while (rest >= 0x40 >> tail.length);
  return String.fromCharCode(((0xff80 >> tail.length) & 0xff) | rest) + tail;
}

function packCompressed(value: bigint): string {
  if (value < 0n) throw packError("can't compress negative numbers");
  let bytes = String.fromCharCode(Number(value & 0x7fn));
  for (let rest = value >> 7n; rest > 0n; rest >>= 7n) bytes = String.fromCharCode(Number(rest & 0x7fn) | 0x80) + bytes;
  return bytes;
}

function packText({ letter, count }: Directive, text: string): string {
  if (letter === 'M') return quotedPrintable(text, typeof count === 'number' && count > 1 ? count : 72);
  if (letter === 'm' && count === 0) return Buffer.from(text, 'latin1').toString('base64');
  if (letter === 'm' || letter === 'u') {
    const asked = typeof count === 'number' && count > 2 ? count - (count % 3) : 45;
    return encodeLines(text, letter === 'u' ? Math.min(asked, 63) : asked, letter === 'u');
  }
  const size = count === '*' ? text.length : (count ?? 1);
  if ('bBhH'.includes(letter)) return packDigits(letter, text, size);
  if (letter === 'Z' && count === '*') return `${text}\0`;
  return text.slice(0, size).padEnd(size, letter === 'A' ? ' ' : '\0');
}

function packDigits(letter: string, text: string, size: number): string {
  const isBinary = letter === 'b' || letter === 'B';
  const bits = isBinary ? 1 : 4;
  const used = Math.min(size, text.length);
  const bytes = Buffer.alloc(Math.ceil((used * bits) / 8));
  for (let at = 0; at < used; at++) {
    const code = text.charCodeAt(at);
    const digit = isBinary ? code & 1 : (/[a-z]/i.test(text[at]) ? code + 9 : code) & 15;
    const shift = (at * bits) % 8;
    bytes[(at * bits) >> 3] |= digit << (letter === 'b' || letter === 'h' ? shift : 8 - bits - shift);
  }
  const padding = isBinary ? (size - used + 1) >> 1 : ((size + 1) >> 1) - ((used + 1) >> 1);
  return bytes.toString('latin1') + '\0'.repeat(padding);
}

function encodeLines(text: string, lineSize: number, isUuencode: boolean): string {
  let encoded = '';
  for (let at = 0; at < text.length; at += lineSize) {
    const line = Buffer.from(text.slice(at, at + lineSize), 'latin1');
    encoded += `${isUuencode ? uuencode(line) : line.toString('base64')}\n`;
  }
  return encoded;
}

function uuencode(line: Buffer): string {
  let encoded = String.fromCharCode(32 + line.length);
  for (let at = 0; at < line.length; at += 3) {
    const group = (line[at] << 16) | (line[at + 1] << 8) | line[at + 2];
    for (let shift = 18; shift >= 0; shift -= 6) encoded += String.fromCharCode(32 + ((group >> shift) & 63 || 64));
  }
  return encoded;
}

function quotedPrintable(text: string, lineSize: number): string {
  let encoded = '';
  let column = 0;
  for (const character of text) {
    if (character === '\n') {
      encoded += encoded.endsWith(' ') || encoded.endsWith('\t') ? '=\n\n' : '\n';
      column = 0;
      continue;
    }
    const isPlain = /[\t -<>-~]/.test(character);
    encoded += isPlain ? character : `=${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
    column += isPlain ? 1 : 3;
    if (column > lineSize) {
      encoded += '=\n';
      column = 0;
    }
  }
  return column > 0 ? `${encoded}=\n` : encoded;
}
