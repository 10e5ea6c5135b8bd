import { argumentError } from '../base/errors.js';

/** Ruby's `Base64.encode64`: lines of 60 characters. */
export function encodeBase64Lines(bytes: Buffer): string {
  return bytes.toString('base64').replace(/.{1,60}/g, '$&\n');
}

/** With its padding, which Node's `base64url` drops. */
export function encodeUrlSafeBase64(bytes: Buffer): string {
  return bytes.toString('base64').replaceAll('+', '-').replaceAll('/', '_');
}

/** Passes over foreign characters. Padding ends the data only after two or three characters of a group. */
export function decodeBase64(text: string): Buffer {
  let digits = '';
  for (const run of text.replace(/[^A-Za-z0-9+/=]/g, '').split('=')) {
    digits += run;
    if (digits.length % 4 >= 2) break;
  }
  return Buffer.from(digits, 'base64');
}

export function decodeStrictBase64(text: string): Buffer {
  const bytes = Buffer.from(text, 'base64');
  if (bytes.toString('base64') !== text) throw argumentError('invalid base64');
  return bytes;
}

/** The padding may be left out. */
export function decodeUrlSafeBase64(text: string): Buffer {
  const padded = text.endsWith('=') ? text : text.padEnd(Math.ceil(text.length / 4) * 4, '=');
  return decodeStrictBase64(padded.replaceAll('-', '+').replaceAll('_', '/'));
}
