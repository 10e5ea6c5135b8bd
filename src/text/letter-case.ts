import { unsupported } from '../base/errors.js';

// Ruby's case mapping: full Unicode, but with no regard for context.

const NOT_ASCII = /[^\x00-\x7f]/;

export function upcase(text: string): string {
  return text.toUpperCase();
}

export function downcase(text: string): string {
  // JavaScript would write a final sigma at the end of a word.
  return (text.includes('Σ') ? text.replaceAll('Σ', 'σ') : text).toLowerCase();
}

export function capitalize(text: string): string {
  if (text === '') return text;
  const first = String.fromCodePoint(text.codePointAt(0) as number);
  return titleCase(first) + downcase(text.slice(first.length));
}

export function swapcase(text: string): string {
  if (/\p{Lt}/u.test(text)) throw unsupported('pupc cannot swap the case of a letter in title case');
  let result = '';
  for (const character of text) {
    const lower = downcase(character);
    result += lower === character ? upcase(character) : lower;
  }
  return result;
}

/** What `casecmp?` compares. */
export function foldCase(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return Array.from(text, (character) => (character === 'ı' ? character : downcase(upcase(downcase(character))))).join(
    '',
  );
}

function titleCase(character: string): string {
  const point = character.codePointAt(0) as number;
  if (point < 0x80) return upcase(character);
  // The Latin digraphs come in threes: upper, title and lower.
  if (point >= 0x1c4 && point <= 0x1cc) return String.fromCodePoint(point - ((point - 0x1c4) % 3) + 1);
  if (point >= 0x1f1 && point <= 0x1f3) return '\u01f2';
  const isGeorgian = point >= 0x10d0 && point <= 0x10ff;
  if (isGeorgian) return character;
  const [first, ...rest] = upcase(character);
  return character === 'ŉ' ? upcase(character) : first + downcase(rest.join(''));
}
