import type { Cursor } from './cursor.js';
import { scanInterpolated, unescapeText } from './strings.js';
import * as T from './tokens.js';

interface Header {
  readonly tag: string;
  readonly interpolates: boolean;
  readonly syntax: string;
  readonly escapes: string;
}

interface Ending {
  /** Where the line with the end tag starts, and where the line after it does. */
  readonly start: number;
  readonly next: number;
  readonly margin: string;
  readonly trims: boolean;
}

const BLANK = /[\t\p{Zs}]/u;
const HEADER = /^@\(([^:/\r\n)]+)(?::[\t\p{Zs}]*([a-z][\w+]+)[\t\p{Zs}]*)?(?:\/([\w$]*)[\t\p{Zs}]*)?\)$/u;

/** Gives the tag's token and then the text's, and leaves the cursor just after the tag. */
export function scanHeredoc(cursor: Cursor): void {
  const { text, at: start } = cursor;
  const headerEnd = text.indexOf(')', start) + 1;
  if (headerEnd === 0) cursor.fail(`Unclosed parenthesis after '@(' followed by '${cursor.preview(start)}'`, start);
  const { tag, interpolates, syntax, escapes } = readHeader(cursor, text.slice(start, headerEnd), headerEnd);
  const textStart = cursor.resumeAt || text.indexOf('\n', headerEnd) + 1;
  if (textStart === 0) cursor.fail('Heredoc without any following lines of text', headerEnd);
  const ending = findEnding(text, textStart, tag);
  if (!ending) cursor.fail('Heredoc without end-tagged line', textStart, `End the text with a line '| ${tag}'.`);

  cursor.push(T.HeredocTag, syntax, start, headerEnd);
  const body = bodyCursor(cursor, textStart, ending);
  const quoting = { quoted: false, escapes };
  if (interpolates) scanInterpolated(body, 0, quoting);
  else body.push(T.PlainString, unescapeText(body, 0, body.text.length, quoting), 0, body.text.length);
  cursor.resumeAt = ending.next;
}

function readHeader(cursor: Cursor, header: string, end: number): Header {
  const match = HEADER.exec(header);
  if (!match) cursor.fail('Invalid syntax in heredoc expected @(endtag[:syntax][/escapes])', end);
  const written = match[1].trim();
  const interpolates = /^".*"$/.test(written);
  const tag = interpolates ? written.slice(1, -1).trim() : written;
  if (tag === '') cursor.fail('Heredoc with an empty endtag', end);
  const syntax = match[2] ?? '';
  if (match[3] === undefined) return { tag, interpolates, syntax, escapes: '' };

  const letters = [...(match[3] || 'trnsuL$')];
  if (new Set(letters).size < letters.length) {
    cursor.fail(`An escape char for @() may only appear once. Got '${letters.join(', ')}'`, end);
  }
  const wrong = letters.find((letter) => !'trnsuL$'.includes(letter));
  if (wrong) cursor.fail(`Invalid heredoc escape char. Only t, r, n, s,  u, L, $ allowed. Got '${wrong}'`, end);
  return { tag, interpolates, syntax, escapes: `\\${letters.join('').replace('L', '\n')}` };
}

/** Any line that ends with the tag ends the text, whatever stands before the tag. */
function findEnding(text: string, from: number, tag: string): Ending | undefined {
  for (let found = text.indexOf(tag, from); found >= 0; found = text.indexOf(tag, found + 1)) {
    let after = found + tag.length;
    while (BLANK.test(text.charAt(after))) after++;
    if (text[after] === '\r') after++;
    if (after < text.length && text[after] !== '\n') continue;

    let before = skipBlanksBack(text, found);
    const trims = text[before - 1] === '-';
    if (trims) before = skipBlanksBack(text, before - 1);
    const margin = text[before - 1] === '|' ? text.slice(skipBlanksBack(text, before - 1), before - 1) : '';
    return { start: text.lastIndexOf('\n', found) + 1, next: Math.min(after + 1, text.length), margin, trims };
  }
  return undefined;
}

function skipBlanksBack(text: string, from: number): number {
  let at = from;
  while (BLANK.test(text.charAt(at - 1))) at--;
  return at;
}

/** A cursor over the text without its margin, which knows where each line came from. */
function bodyCursor(cursor: Cursor, start: number, { start: end, margin, trims }: Ending): Cursor {
  const { text } = cursor;
  const lineStarts: number[] = [];
  const origins: number[] = [];
  let body = '';
  for (let at = start; at < end; ) {
    const next = text.indexOf('\n', at) + 1;
    const from = text.startsWith(margin, at) ? at + margin.length : at;
    lineStarts.push(body.length);
    origins.push(from);
    body += text.slice(from, next);
    at = next;
  }
  if (trims && body.endsWith('\n')) body = body.slice(0, body.endsWith('\r\n') ? -2 : -1);

  // Tokens come in order, so the search goes on from the line of the last one.
  let line = 0;
  return cursor.over(body, (offset) => {
    while (line > 0 && lineStarts[line] > offset) line--;
    while (lineStarts[line + 1] <= offset) line++;
    const outer = offset === 0 ? start : origins[line] + offset - lineStarts[line];
    return cursor.toSource?.(outer) ?? outer;
  });
}
