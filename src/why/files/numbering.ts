import { Source } from '../../base/source.js';
import { REDACTED } from '../../text/secrets.js';
import type { Range } from '../lead.js';

/**
 * Where a line of an emitted file lies in its real text. One placeholder may stand for many lines, so those without
 * any are paired off in order, and a placeholder starts where the last pair ended.
 */
export function emittedRange(emitted: readonly string[], text: string, line: number): Range {
  const real = text.split('\n');
  let at = -1;
  for (let i = 0; i < line; i++) {
    const found = emitted[i - 1]?.includes(REDACTED) ? real.indexOf(emitted[i], at + 1) : -1;
    at = Math.min(found < 0 ? at + 1 : found, real.length - 1);
  }
  return rangeOfLine(text, at + 1);
}

/** An empty line is its line end. */
export function rangeOfLine(text: string, line: number): Range {
  const { start, end } = new Source('', text).lineSpan(line);
  return [start, Math.max(end, start + 1)];
}
