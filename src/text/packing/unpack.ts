// String#unpack. Bytes travel as Latin-1 strings, one character for each.

import { unsupported } from '../../base/errors.js';
import { decodeBase64, decodeStrictBase64 } from '../base64.js';
import { type Directive, FLOAT_LETTERS, packError, parseTemplate, SIGNED_LETTERS } from './template.js';

/** A bigint is an Integer, and a number a Float. */
export type Unpacked = null | bigint | number | { readonly bytes: string; readonly isAscii: boolean };

export function unpack(template: string, bytes: string, checkSize: (size: number) => void): Unpacked[] {
  const reader = new Unpacker(bytes);
  for (const directive of parseTemplate(template)) {
    if (directive.width > 0 && typeof directive.count === 'number') checkSize(directive.count);
    reader.read(directive);
  }
  return reader.values;
}

class Unpacker {
  readonly values: Unpacked[] = [];
  private at = 0;

  constructor(private readonly bytes: string) {}

  private get left(): number {
    return this.bytes.length - this.at;
  }

  read(directive: Directive): void {
    const { letter, count } = directive;
    const size = count === '*' ? this.left : (count ?? 1);
    if (directive.width > 0) this.readNumbers(directive);
    else if ('aAZ'.includes(letter)) this.readText(letter, size, count === '*');
    else if ('bBhH'.includes(letter)) this.readDigits(letter, count === '*' ? this.left * 8 : size);
    else if (letter === 'U') for (let n = size; n > 0 && this.left > 0; n--) this.readCodePoint();
    else if (letter === 'w') for (let n = size; n > 0 && this.left > 0; n--) this.readCompressed();
    else if (letter === 'm')
      this.add((count === 0 ? decodeStrictBase64 : decodeBase64)(this.take(this.left)).toString('latin1'));
    else if (letter === 'u') this.add(uudecode(this.take(this.left)));
    else if (letter === 'M') this.readQuotedPrintable();
    else if ('xX@'.includes(letter)) {
      this.at = letter === '@' ? size : this.at + (letter === 'x' ? size : -size);
      if (this.at < 0 || this.left < 0) throw packError(`${letter} outside of string`);
    } else if (letter === '%') throw packError('% is not supported');
    else if ('pP'.includes(letter)) throw unsupported('Unpacking a pointer is not supported');
  }

  private take(size: number): string {
    const taken = this.bytes.slice(this.at, this.at + size);
    this.at += taken.length;
    return taken;
  }

  private add(bytes: string, isAscii = false): void {
    this.values.push({ bytes, isAscii });
  }

  private readNumbers({ letter, count, width, isBigEndian }: Directive): void {
    for (let n = count === '*' ? Math.floor(this.left / width) : (count ?? 1); n > 0; n--) {
      if (this.left < width) {
        this.values.push(null);
        continue;
      }
      const field = Buffer.from(this.take(width), 'latin1');
      if (isBigEndian) field.reverse();
      if (FLOAT_LETTERS.includes(letter)) this.values.push(width === 4 ? field.readFloatLE() : field.readDoubleLE());
      else {
        const value = width === 8 ? field.readBigUInt64LE() : BigInt(field.readUIntLE(0, width));
        this.values.push(SIGNED_LETTERS.includes(letter) ? BigInt.asIntN(width * 8, value) : value);
      }
    }
  }

  private readText(letter: string, size: number, isOpen: boolean): void {
    const text = this.take(size);
    let end = text.length;
    if (letter === 'A') while (text[end - 1] === ' ' || text[end - 1] === '\0') end--;
    else if (letter === 'Z' && text.includes('\0')) {
      end = text.indexOf('\0');
      if (isOpen) this.at -= text.length - end - 1;
    }
    this.add(text.slice(0, end));
  }

  private readDigits(letter: string, size: number): void {
    const [radix, perByte] = letter === 'b' || letter === 'B' ? [2, 8] : [16, 2];
    let digits = '';
    for (const byte of this.take(Math.ceil(size / perByte))) {
      const written = byte.charCodeAt(0).toString(radix).padStart(perByte, '0');
      digits += letter === 'b' || letter === 'h' ? [...written].reverse().join('') : written;
    }
    this.add(digits.slice(0, size), true);
  }

  private readCodePoint(): void {
    const lead = this.bytes.charCodeAt(this.at);
    const size = lead < 0x80 ? 1 : Math.clz32(~(lead << 24));
    if (lead >= 0x80 && (size === 1 || size > 6)) throw packError('malformed UTF-8 character');
    if (size > this.left) {
      throw packError(`malformed UTF-8 character (expected ${size} bytes, given ${this.left} bytes)`);
    }
    let point = size === 1 ? lead : lead & (0x7f >> size);
    for (const byte of this.take(size).slice(1)) {
      if ((byte.charCodeAt(0) & 0xc0) !== 0x80) throw packError('malformed UTF-8 character');
      point = (point << 6) | (byte.charCodeAt(0) & 0x3f);
    }
    if (size > 1 && point < (size === 2 ? 0x80 : 1 << (5 * size - 4))) throw packError('redundant UTF-8 sequence');
    this.values.push(BigInt(point));
  }

  private readCompressed(): void {
    for (let value = 0n; this.left > 0; ) {
      const byte = this.take(1).charCodeAt(0);
      value = (value << 7n) | BigInt(byte & 0x7f);
      if (byte >= 0x80) continue;
      this.values.push(value);
      return;
    }
  }

  private readQuotedPrintable(): void {
    const text = this.take(this.left);
    // Decoding stops at the first malformed escape, and the rest is kept as it is.
    const malformed = text.search(/=(?!\r?\n|[0-9a-f]{2})/i);
    const end = malformed < 0 ? text.length : malformed;
    const decoded = text
      .slice(0, end)
      .replace(/=(?:\r?\n|(..))/g, (_, hex?: string) => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : ''));
    this.add(decoded + text.slice(end), !/[\x80-\xff]/.test(decoded + text));
  }
}

function uudecode(text: string): string {
  let decoded = '';
  for (const line of text.split('\n')) {
    if (!/^[!-`]/.test(line)) break;
    const digit = (at: number): number => (at < line.length ? (line.charCodeAt(at) - 32) & 63 : 0);
    let bytes = '';
    for (let at = 1; bytes.length < digit(0); at += 4) {
      const group = (digit(at) << 18) | (digit(at + 1) << 12) | (digit(at + 2) << 6) | digit(at + 3);
      bytes += String.fromCharCode(group >> 16, (group >> 8) & 255, group & 255);
    }
    decoded += bytes.slice(0, digit(0));
  }
  return decoded;
}
