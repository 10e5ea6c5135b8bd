// The text of plain, quoted and block scalars, with libyaml's leniencies.
import { BREAKS, type Cursor, isBlank, isBreak } from './cursor.js';

const ENDS = `[ \\t${BREAKS}]|$`;
const BLOCK_WORDS = new RegExp(`(?:[^: \\t${BREAKS}]+|:(?!${ENDS})|[ \\t]+(?!#|:?(?:${ENDS})))*`, 'y');
const FLOW_WORDS = new RegExp(
  `(?:[^:,[\\]{} \\t${BREAKS}]+|:(?![,?[\\]{}]|${ENDS})|[ \\t]+(?![#,[\\]{}]|:?(?:${ENDS})))*`,
  'y',
);
const SINGLE_QUOTED_WORDS = new RegExp(`(?:[^' \\t${BREAKS}]+|[ \\t]+(?!${ENDS}))*`, 'y');
const DOUBLE_QUOTED_WORDS = new RegExp(`(?:[^"\\\\ \\t${BREAKS}]+|[ \\t]+(?!${ENDS}))*`, 'y');
const PLAIN = 'scanning a plain scalar';
const BLOCK = 'scanning a block scalar';

export const ESCAPED_CHARACTERS = '\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029';
export const ESCAPE_LETTERS = '0abtnvfre"\\N_LP';
const HEX_ESCAPE_LENGTHS: Readonly<Record<string, number>> = { x: 2, u: 4, U: 8 };

/** Also moves past the white space after it. `indent` is that of the enclosing block. */
export function readPlain(cursor: Cursor, indent: number, inFlow: boolean): string {
  const start = cursor.at;
  let text = '';
  for (let joint = ''; ; ) {
    const words = cursor.take(inFlow ? FLOW_WORDS : BLOCK_WORDS);
    if (inFlow && cursor.code() === 0x3a && /[,?[\]{}]/.test(cursor.text.charAt(cursor.at + 1))) {
      cursor.fail("found unexpected ':'", PLAIN, start);
    }
    if (words === '') return text;
    text += joint + words;
    cursor.skipBlanks();
    if (!isBreak(cursor.code())) return text;
    joint = foldBreaks(cursor, indent, start);
    if ((!inFlow && cursor.column <= indent) || cursor.code() === 0x23 || cursor.atDocumentMarker()) return text;
  }
}

/** One line break folds to a space; of several, the first is dropped. */
function foldBreaks(cursor: Cursor, indent: number, start: number): string {
  const first = cursor.takeBreak();
  const rest = skipEmptyLines(cursor, indent, start);
  return first === '\n' ? rest || ' ' : first + rest;
}

function skipEmptyLines(cursor: Cursor, indent: number, start: number): string {
  let breaks = '';
  for (;;) {
    cursor.skipSpaces();
    const code = cursor.code();
    if (code === 9 && cursor.column <= indent)
      cursor.fail('found a tab character that violates indentation', PLAIN, start);
    if (code === 9) cursor.at++;
    else if (isBreak(code)) breaks += cursor.takeBreak();
    else return breaks;
  }
}

/** Continuation lines need no indentation. */
export function readQuoted(cursor: Cursor): string {
  const start = cursor.at;
  const quote = cursor.code();
  let text = '';
  for (cursor.at++; ; ) {
    if (cursor.atDocumentMarker())
      cursor.fail('found unexpected document indicator', 'scanning a quoted scalar', start);
    text += cursor.take(quote === 0x22 ? DOUBLE_QUOTED_WORDS : SINGLE_QUOTED_WORDS);
    cursor.skipBlanks();
    const code = cursor.code();
    if (code === quote) {
      cursor.at++;
      if (quote === 0x22 || cursor.code() !== quote) return text;
      cursor.at++;
      text += "'";
    } else if (code === 0) cursor.fail('found unexpected end of stream', 'scanning a quoted scalar', start, start);
    else text += code === 0x5c ? readEscape(cursor, start) : foldBreaks(cursor, -1, start);
  }
}

function readEscape(cursor: Cursor, start: number): string {
  const fail = (problem: string): never => cursor.fail(problem, 'parsing a quoted scalar', start);
  cursor.at++;
  if (isBreak(cursor.code())) {
    cursor.takeBreak();
    return skipEmptyLines(cursor, -1, start);
  }
  const letter = cursor.text[cursor.at++] ?? '?';
  const known = ESCAPED_CHARACTERS[ESCAPE_LETTERS.indexOf(letter)];
  if (known || ' \t/'.includes(letter)) return known ?? letter;
  const length = HEX_ESCAPE_LENGTHS[letter] ?? fail('found unknown escape character');
  const digits = cursor.text.slice(cursor.at, cursor.at + length);
  if (digits.length < length || /[^\da-f]/i.test(digits)) fail('did not find expected hexdecimal number');
  const code = Number.parseInt(digits, 16);
  if ((code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff) fail('found invalid Unicode character escape code');
  cursor.at += length;
  return String.fromCodePoint(code);
}

/** A `|` or `>` scalar. */
export function readBlock(cursor: Cursor, outerIndent: number): string {
  const start = cursor.at;
  const header = cursor.take(/.(?:[-+]\d?|\d[-+]?)?/y);
  if (header.includes('0')) cursor.fail('found an indentation indicator equal to 0', BLOCK, start);
  cursor.finishLine(BLOCK, start);
  const stated = Number(header.replace(/\D/g, ''));
  let indent = stated ? Math.max(outerIndent, 0) + stated : Number.POSITIVE_INFINITY;
  let deepest = 0;
  const skipIndentation = (): string => {
    for (let breaks = ''; ; breaks += cursor.takeBreak()) {
      while (cursor.column < indent && cursor.code() === 32) cursor.at++;
      deepest = Math.max(deepest, cursor.column);
      if (cursor.column < indent && cursor.code() === 9) {
        cursor.fail('found a tab character where an indentation space is expected', BLOCK, start);
      }
      if (!isBreak(cursor.code())) return breaks;
    }
  };
  let emptyLines = skipIndentation();
  if (!stated) indent = Math.max(deepest, outerIndent + 1, 1);
  let text = '';
  let lineEnd = '';
  let wasIndented = false;
  while (cursor.column === indent && cursor.code() !== 0) {
    const isIndented = isBlank(cursor.code());
    const folds = header[0] === '>' && lineEnd === '\n' && !wasIndented && !isIndented;
    text += (folds ? emptyLines || ' ' : lineEnd + emptyLines) + cursor.takeRestOfLine();
    lineEnd = cursor.code() === 0 ? '' : cursor.takeBreak();
    emptyLines = skipIndentation();
    wasIndented = isIndented;
  }
  return header.includes('-') ? text : text + lineEnd + (header.includes('+') ? emptyLines : '');
}
