import type { Cursor } from './cursor.js';
import * as T from './tokens.js';

const NUMBER = /(?:0[xX][\da-fA-F]+|\d+(?:\.\d+)?(?:[eE]-?\d+)?)(?![\p{L}\p{M}\p{Nd}_])/uy;
const PLAIN_INTEGER = /(?:0|[1-9]\d*)(?![\w.\u0080-\uffff])/y;
const WORD = /\w+/y;

export function scanNumber(cursor: Cursor): void {
  const { text, at: start } = cursor;
  let end = cursor.matchEnd(PLAIN_INTEGER, start);
  if (end < 0) {
    end = cursor.matchEnd(NUMBER, start);
    if (end < 0) failMalformed(cursor);
    checkDigits(cursor, text.slice(start, end), start);
  }
  cursor.push(T.Numeral, text.slice(start, end), start, end);
}

function checkDigits(cursor: Cursor, value: string, at: number): void {
  if (/^0[xX]/.test(value)) {
    if (!/^..[\da-fA-F]+$/.test(value)) cursor.fail(`Not a valid hex number ${value}`, at);
  } else if (/^0[^.]/.test(value)) {
    const hint = 'A number that starts with 0 is octal. Quote it if it is a string.';
    if (!/^[0-7]+$/.test(value)) cursor.fail(`Not a valid octal number ${value}`, at, hint);
  } else if (/^\d+[eE.]/.test(value)) {
    if (!/^\d+(?:\.\d+)?(?:[eE]-?\d+)?$/.test(value)) cursor.fail(`Not a valid decimal number ${value}`, at);
  } else if (!/^\d+$/.test(value)) cursor.fail(`Illegal number '${value}'`, at, 'Quote it if it is a string.');
}

function failMalformed(cursor: Cursor): never {
  const { text } = cursor;
  const end = cursor.matchEnd(WORD, cursor.at);
  let start = cursor.at;
  // In `1.5x` the `1` and the dot have been read already, and the message names the whole.
  if (text[start - 1] === '.' && /\d/.test(text.charAt(start - 2))) {
    start--;
    while (/\d/.test(text.charAt(start - 1))) start--;
  }
  const value = text.slice(start, end);
  checkDigits(cursor, value, start);
  return cursor.fail(`Illegal number '${value}'`, start + 1);
}
