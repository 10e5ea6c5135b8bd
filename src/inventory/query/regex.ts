import { isRescuable } from '../../base/errors.js';
import { compileRegex } from '../../text/regex.js';
import type { Value } from '../../values/value.js';
import { queryError } from './errors.js';

/** Where PostgreSQL's regexes mean something else than Ruby's. Its anchors never match at a line break. */
const IN_RUBY: ReadonlyMap<string, string> = new Map([
  ['^', '\\A'],
  ['$', '\\z'],
  ['\\Z', '\\z'],
  ['\\y', '\\b'],
  ['\\Y', '\\B'],
  ['\\m', '\\b(?=\\w)'],
  ['\\M', '\\b(?<=\\w)'],
  ['\\b', '\\x08'],
  ['\\B', '\\\\'],
]);
const PARTS = /\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|[\^$]/gs;
const UNKNOWN_ESCAPE = /^\\[ghijklopqzCEFGHIJKLNOPQRTVX]/;

/** A test by one of PostgreSQL's regexes. */
export function regexTest(pattern: Value, clause: Value[]): (text: string) => boolean {
  if (typeof pattern !== 'string') throw queryError(clause, 'A regular expression must be a string');
  if (pattern.startsWith('***=')) return (text) => text.includes(pattern.slice(4));
  const converted = pattern.replace(PARTS, (part) => {
    if (!UNKNOWN_ESCAPE.test(part)) return IN_RUBY.get(part) ?? part;
    const hint = "Queries use PostgreSQL's regular expressions: write ^ and $ for the two ends.";
    throw queryError(clause, `invalid regular expression: invalid escape ${part} in ${pattern}`, hint);
  });
  try {
    const regex = compileRegex(`(?m)${converted}`);
    regex.test('');
    return (text) => regex.test(text);
  } catch (error) {
    if (!isRescuable(error)) throw error;
    throw queryError(clause, `invalid regular expression: ${error.message.split(': /')[0]} in ${pattern}`);
  }
}
