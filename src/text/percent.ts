import { bytesFromText, isValidText, textFromBytes } from '../base/bytes.js';

/** Writes every byte as `%XX`. */
export function percentEscapes(text: string): string {
  return bytesFromText(text).toString('hex').toUpperCase().replace(/../g, '%$&');
}

/** `unsafe` is a global pattern. */
export function percentEncode(text: string, unsafe: RegExp): string {
  return text.replace(unsafe, percentEscapes);
}

/** A `%` without two hexadecimal digits stays. */
export function percentDecode(text: string): string {
  const decoded = text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    textFromBytes(Buffer.from(run.replaceAll('%', ''), 'hex')),
  );
  return isValidText(decoded) ? decoded : textFromBytes(bytesFromText(decoded));
}

/** In a form, `+` is a space. */
export function formDecode(text: string): string {
  return percentDecode(text.replaceAll('+', ' '));
}
