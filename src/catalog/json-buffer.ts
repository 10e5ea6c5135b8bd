// Joining megabytes of small strings, and then encoding them, took four times as long as writing the bytes.
import { generateJson, quoteJson } from '../formats/json/generate.js';
import { hasPlainKeys } from '../types/data/index.js';
import { Float, Hash, type Value } from '../values/value.js';

const FIRST_CAPACITY = 1 << 16;
// Past this length, the native encoder makes up for the cost of calling it.
const LONGEST_COPIED = 20;
// Longer text mostly has a line end to escape.
const LONGEST_SCANNED = 200;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
export const COMMA = 0x2c;
const COLON = 0x3a;
const NEWLINE = 0x0a;
const SPACE = 0x20;
// `[` and `{` differ in this bit alone, as do `]` and `}`.
const BRACE_BIT = 0x20;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;

/** Compact JSON, as UTF-8. */
export class JsonBuffer {
  length = 0;
  private bytes: Buffer;

  constructor(capacity = FIRST_CAPACITY) {
    this.bytes = Buffer.allocUnsafe(capacity);
  }

  get written(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  /** Punctuation, a number or a key of our own: short, and ASCII. */
  ascii(text: string): void {
    const bytes = this.room(text.length);
    let at = this.length;
    for (let i = 0; i < text.length; i++) bytes[at++] = text.charCodeAt(i);
    this.length = at;
  }

  byte(code: number): void {
    this.room(1)[this.length++] = code;
  }

  /** For JSON that was encoded once, to be written many times. */
  encoded(fragment: Uint8Array): void {
    this.room(fragment.length).set(fragment, this.length);
    this.length += fragment.length;
  }

  /** Any text that is already JSON. */
  json(text: string): void {
    this.length += this.room(3 * text.length).write(text, this.length);
  }

  /** Throws, as Ruby does, for text that is not UTF-8. */
  string(text: string): void {
    if (!this.plainString(text)) this.json(quoteJson(text));
  }

  /** Writes again what was written from `start` to `end`. */
  repeat(start: number, end: number): void {
    this.room(end - start).copyWithin(this.length, start, end);
    this.length += end - start;
  }

  /** False, with part of it written, where the value holds anything that JSON has no form for. */
  plain(value: Value): boolean {
    if (typeof value === 'string') {
      if (this.plainString(value)) return true;
      if (!value.isWellFormed()) return false;
      this.json(JSON.stringify(value));
    } else if (typeof value !== 'object' || value === null) this.ascii(String(value));
    else if (Array.isArray(value)) return this.plainArray(value);
    else if (value instanceof Hash) return hasPlainKeys(value) && this.plainHash(value);
    else if (value instanceof Float) this.ascii(generateJson(value));
    else return false;
    return true;
  }

  /** The same JSON with a line for each entry. Its numbers are not read, which would lose the `.0` of a float. */
  indented(laidOut = new JsonBuffer(2 * this.length)): JsonBuffer {
    const { bytes, length } = this;
    let margin = 1;
    for (let at = 0; at < length; ) {
      const byte = bytes[at];
      const bracket = byte | BRACE_BIT;
      const isEmptyPair = bracket === OPEN_BRACE && (bytes[at + 1] | BRACE_BIT) === CLOSE_BRACE;
      const end = byte === QUOTE ? endOfString(bytes, at) : at + (isEmptyPair ? 2 : 1);
      if (bracket === CLOSE_BRACE) {
        margin -= 2;
        laidOut.newLine(margin);
      }
      const into = laidOut.room(end - at + 1);
      let to = laidOut.length;
      while (at < end) into[to++] = bytes[at++];
      if (byte === COLON) into[to++] = SPACE;
      laidOut.length = to;
      if (bracket === OPEN_BRACE && !isEmptyPair) margin += 2;
      else if (byte !== COMMA) continue;
      laidOut.newLine(margin);
    }
    return laidOut;
  }

  private newLine(width: number): void {
    const bytes = this.room(width);
    let at = this.length;
    bytes[at++] = NEWLINE;
    for (let i = 1; i < width; i++) bytes[at++] = SPACE;
    this.length = at;
  }

  /** False, with nothing written, unless the text is short, ASCII and in need of no escape. */
  private plainString(text: string): boolean {
    const { length } = text;
    if (length > LONGEST_SCANNED) return false;
    const bytes = this.room(3 * length + 2);
    const start = this.length + 1;
    const end = start + length;
    if (length > LONGEST_COPIED) {
      if (bytes.write(text, start) !== length) return false;
      for (let at = start; at < end; at++) if (!isPlain(bytes[at])) return false;
    } else {
      for (let i = 0; i < length; i++) {
        const code = text.charCodeAt(i);
        if (!isPlain(code)) return false;
        bytes[start + i] = code;
      }
    }
    bytes[start - 1] = QUOTE;
    bytes[end] = QUOTE;
    this.length = end + 1;
    return true;
  }

  private plainArray(items: readonly Value[]): boolean {
    this.byte(OPEN_BRACKET);
    for (let i = 0; i < items.length; i++) {
      if (i > 0) this.byte(COMMA);
      if (!this.plain(items[i])) return false;
    }
    this.byte(CLOSE_BRACKET);
    return true;
  }

  private plainHash(hash: Hash): boolean {
    let separator = '{';
    for (const key of hash.keys()) {
      this.ascii(separator);
      this.string(String(key));
      this.ascii(':');
      if (!this.plain(hash.get(key) as Value)) return false;
      separator = ',';
    }
    this.ascii(hash.size > 0 ? '}' : '{}');
    return true;
  }

  private room(count: number): Buffer {
    const { bytes, length } = this;
    if (length + count <= bytes.length) return bytes;
    this.bytes = Buffer.allocUnsafe(2 * (length + count));
    bytes.copy(this.bytes, 0, 0, length);
    return this.bytes;
  }
}

function isPlain(code: number): boolean {
  return code >= SPACE && code <= 0x7f && code !== QUOTE && code !== BACKSLASH;
}

function endOfString(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at + 1;
}
