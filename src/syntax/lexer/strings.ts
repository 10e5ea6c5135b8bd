// Quoted strings, escapes and interpolation.
import type { Cursor } from './cursor.js';
import * as T from './tokens.js';

/** How a stretch of text with interpolation is read. */
export interface Quoting {
  /** Whether it ends at a double quote, or with the text. */
  readonly quoted: boolean;
  /** The characters that a backslash escapes. A line feed stands for either kind of line end. */
  readonly escapes: string;
}

export const VARIABLE_NAME = /(?:::)?(?:\w+::)*\w+/y;

const DOUBLE_QUOTED: Quoting = { quoted: true, escapes: '\\$\'"rntsu\n' };
const BACKSLASH = 92;
const DOLLAR = 36;
const DOUBLE_QUOTE = 34;
const BAD_UNICODE = "Unicode escape '\\u' was not followed by 4 hex digits or 1-6 hex digits in {} or was > 10ffff";
const ESCAPED: Readonly<Record<string, string>> = { r: '\r', n: '\n', t: '\t', s: ' ', '\n': '', u: '\\u' };

export function scanSingleQuoted(cursor: Cursor): void {
  const { text, at: start } = cursor;
  // Puppet reads the middle one of three quotes in a row as text.
  let end = text.indexOf("'", text.startsWith("''", start + 1) ? start + 2 : start + 1);
  while (end >= 0 && isEscaped(text, end)) end = text.indexOf("'", end + 1);
  if (end < 0) failUnclosed(cursor, '"\'"', start + 1);
  const raw = text.slice(start + 1, end);
  cursor.push(T.PlainString, raw.includes('\\') ? raw.replace(/\\([\\'])/g, '$1') : raw, start, end + 1);
}

export function scanDoubleQuoted(cursor: Cursor): void {
  scanInterpolated(cursor, cursor.at++, DOUBLE_QUOTED);
}

/** Gives one string token, or the pieces of a string with the tokens of its expressions between them. */
export function scanInterpolated(cursor: Cursor, opening: number, quoting: Quoting): void {
  const { text } = cursor;
  let start = opening;
  let value = '';
  let first = true;
  let lastRead = '"';
  for (;;) {
    const from = cursor.at;
    const stop = findStop(text, from, quoting);
    if (stop >= text.length && quoting.quoted) failUnclosed(cursor, `'${lastRead}'`, from);
    value += unescapeText(cursor, from, stop, quoting);
    if (text.charCodeAt(stop) !== DOLLAR) {
      cursor.push(first ? T.PlainString : T.StringEnd, value, start, quoting.quoted ? stop + 1 : stop);
      return;
    }
    const braced = text[stop + 1] === '{';
    const end = braced ? stop + 2 : cursor.matchEnd(VARIABLE_NAME, stop + 1);
    if (end < 0) {
      value += '$';
      lastRead = '';
      cursor.at = stop + 1;
      continue;
    }
    const { previous } = cursor;
    cursor.push(first ? T.StringStart : T.StringMiddle, value, start, braced ? end : stop);
    cursor.previous = previous;
    if (braced) lastRead = scanEmbedded(cursor);
    else {
      lastRead = text.slice(stop + 1, end);
      cursor.push(T.Variable, lastRead, stop, end);
    }
    start = cursor.at;
    value = '';
    first = false;
  }
}

/** Reads up to the `}` that closes a `${`. Returns the word before it, which Puppet quotes if the string never ends. */
function scanEmbedded(cursor: Cursor): string {
  const { tokens } = cursor.scan;
  const base = tokens.length;
  const outer = cursor.braces++;
  cursor.descend();
  while (cursor.braces > outer && cursor.at < cursor.text.length) cursor.step();
  cursor.scan.depth--;
  if (cursor.braces > outer) return /[\w$]+$|[ \t]+$|$/.exec(cursor.text.slice(-80))?.[0] ?? '';
  tokens.pop();
  const [head, next] = [tokens[base], tokens[base + 1]];
  const last = tokens[tokens.length - 1];
  // A word that is alone, or that is followed by `.` or `[`, names a variable.
  if (head && isWord(head) && (!next || next.tokenType === T.Dot || next.tokenType === T.LeftBracket)) {
    tokens[base] = T.makeToken(T.Variable, head.image, head.startOffset, head.end);
  }
  return isWord(last) ? last.image : last.tokenType === T.Variable ? `$${last.image}` : '';
}

function isWord({ tokenType, image }: T.Token): boolean {
  return tokenType === T.Name || tokenType === T.Word || tokenType === T.Numeral || T.KEYWORDS.get(image) === tokenType;
}

/** The offset of the next `$` or closing quote that is not escaped, or the end of the text. */
function findStop(text: string, from: number, { quoted, escapes }: Quoting): number {
  if (!escapes.includes('$')) {
    const dollar = text.indexOf('$', from);
    return dollar < 0 ? text.length : dollar;
  }
  let at = from;
  // Puppet takes a closing quote for text when it comes first in its stretch and another stop follows at once.
  if (quoted && text[at] === '"' && (text[at + 1] === '"' || text[at + 1] === '$')) at++;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === DOLLAR || (quoted && code === DOUBLE_QUOTE)) return at;
  }
  return text.length;
}

export function unescapeText(cursor: Cursor, from: number, to: number, { quoted, escapes }: Quoting): string {
  let raw = cursor.text.slice(from, to);
  if (!raw.includes('\\')) return raw;
  // Code points go first, as in Puppet, so that \u005C can start another escape.
  if (escapes.includes('u') && raw.includes('\\u')) {
    raw = raw.replace(/\\\\|\\u(?:([\da-fA-F]{4})|\{([\da-fA-F]{1,6})\})/g, (whole, short?: string, long?: string) => {
      if (whole === '\\\\') return whole;
      const code = Number.parseInt(short ?? long ?? '', 16);
      if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) cursor.fail(BAD_UNICODE, to + 1);
      return String.fromCodePoint(code);
    });
  }
  return raw.replace(/\\(?:\r?\n|[^\r\n])/gu, (whole) => {
    const character = whole.endsWith('\n') ? '\n' : whole.slice(1);
    if (!escapes.includes(character)) {
      if (quoted) cursor.warn(`Unrecognized escape sequence '${whole}'`, to + 1);
      return whole;
    }
    if (character === 'u') cursor.warn(BAD_UNICODE, to + 1);
    return ESCAPED[character] ?? character;
  });
}

export function isEscaped(text: string, at: number): boolean {
  let first = at;
  while (text.charCodeAt(first - 1) === BACKSLASH) first--;
  return (at - first) % 2 === 1;
}

function failUnclosed(cursor: Cursor, after: string, at: number): never {
  const message = `Unclosed quote after ${after} followed by '${cursor.preview(at)}'`;
  return cursor.fail(message, at, 'A closing quote is missing, here or in an earlier string.');
}
