// A string holds each byte that is not valid UTF-8 as a lone surrogate, U+DC80 to U+DCFF.
// Any file then survives the trip to a string and back, and clean text costs nothing.
import { isUtf8 } from 'node:buffer';

const RAW_BYTE = /[\udc80-\udcff]/u;
const RAW_BYTE_BASE = 0xdc00;

export function textFromBytes(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(buffer)) return buffer.toString('utf8');
  let text = '';
  let cleanFrom = 0;
  for (let at = 0; at < buffer.length; ) {
    const length = sequenceLength(buffer, at);
    if (length > 0) at += length;
    else {
      text += buffer.toString('utf8', cleanFrom, at) + String.fromCharCode(RAW_BYTE_BASE + buffer[at]);
      cleanFrom = ++at;
    }
  }
  return text + buffer.toString('utf8', cleanFrom);
}

export function bytesFromText(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text, 'utf8');
  // Binary text has a byte for each character.
  const bytes = Buffer.allocUnsafe(text.length);
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (!isByte(code)) return bytesFromMixedText(text);
    bytes[at] = code;
  }
  return bytes;
}

function isByte(code: number): boolean {
  return code < 0x80 || (code >= RAW_BYTE_BASE + 0x80 && code <= RAW_BYTE_BASE + 0xff);
}

function bytesFromMixedText(text: string): Buffer {
  const bytes = Buffer.allocUnsafe(3 * text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (isByte(code)) bytes[length++] = code;
    else {
      const character = String.fromCodePoint(text.codePointAt(at) as number);
      length += bytes.write(character, length);
      at += character.length - 1;
    }
  }
  return bytes.subarray(0, length);
}

/** With each run of raw bytes read as UTF-8, as far as it is that. */
export function asUtf8(text: string): string {
  return text.isWellFormed() ? text : textFromBytes(bytesFromText(text));
}

/** False where the text holds bytes that are not UTF-8. */
export function isValidText(text: string): boolean {
  return text.isWellFormed() || !RAW_BYTE.test(text);
}

/** The length of the valid UTF-8 sequence at an offset, or 0. */
function sequenceLength(buffer: Buffer, at: number): number {
  const lead = buffer[at];
  if (lead < 0x80) return 1;
  const length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  return lead >= 0xc2 && isUtf8(buffer.subarray(at, at + length)) ? length : 0;
}
