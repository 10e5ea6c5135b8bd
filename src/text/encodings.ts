// Ruby's rules for strings whose encodings differ.

export const UTF_8 = 'UTF-8';
export const BINARY = 'ASCII-8BIT';
export const US_ASCII = 'US-ASCII';

export interface EncodedText {
  /** In any encoding but UTF-8 each byte beyond ASCII is a raw one (base/bytes.ts), so that a character is a byte. */
  readonly text: string;
  /** By Ruby's name. */
  readonly encoding: string;
}

const NOT_ASCII = /[^\0-\x7f]/;

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

/** True for an encoding in which ASCII text is not ASCII bytes. */
export function isWide(encoding: string): boolean {
  return encoding !== UTF_8 && encoding.startsWith('UTF-');
}

/** The encoding that two strings take together, where they have one. */
export function compatibleEncoding(a: EncodedText, b: EncodedText): string | undefined {
  if (a.encoding === b.encoding || b.text === '') return a.encoding;
  if (isWide(a.encoding) || isWide(b.encoding)) return a.text === '' ? b.encoding : undefined;
  if (isAscii(b.text)) return a.encoding;
  return isAscii(a.text) ? b.encoding : undefined;
}

export function incompatibleEncodings(a: EncodedText, b: EncodedText): string {
  return `incompatible character encodings: ${a.encoding} and ${b.encoding}`;
}
