// Where a pattern ignores case, Onigmo lets one character match several, as `ß` does `ss`. Here one matches only one.
import { unsupported } from '../../base/errors.js';
import { isAscii } from '../encodings.js';

const IGNORES_CASE = /\(\?[mxadu]*i/;
const NEGATED_CASE = /\\(?:P\{|p\{\^)(?:L[lu]|Lower|Upper)|\[:\^(?:lower|upper):\]/i;

export function ignoresCase(source: string, flags: string): boolean {
  return flags.includes('i') || IGNORES_CASE.test(source);
}

/** Stops where the pattern and the text could match in Onigmo's way alone. */
export function assertSimpleFolding(source: string, text: string): void {
  if (isAscii(text) && isAscii(source)) return;
  if (spellsOut(source, text) || spellsOut(text, source) || (NEGATED_CASE.test(source) && !isAscii(text))) {
    throw unsupported(`pupc cannot ignore case as Ruby would in matching /${source}/ against this text`);
  }
}

/** True where `long` holds what a single character of `short` is in capitals. */
function spellsOut(long: string, short: string): boolean {
  const letters = long.replace(/[^\0-\x7f]/gu, (one) => (expands(one) ? '\0' : one)).toUpperCase();
  return [...new Set(short)].some((one) => expands(one) && letters.includes(one.toLowerCase().toUpperCase()));
}

function expands(character: string): boolean {
  return character.toLowerCase().toUpperCase().length > character.length;
}
