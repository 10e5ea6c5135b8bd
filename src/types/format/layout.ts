// Puts a container's finished elements on one line, or with the `#` flag on several.
import { characterCount } from '../../text/compare.js';
import { rstrip } from '../../text/trimming.js';
import type { Rule } from './rules.js';

export interface Cell {
  readonly text: string;
  /** An array or a hash, which starts its own line where it needs one. */
  readonly isNested: boolean;
}

const BRACKETS = ['[]', '{}', '()', '<>', '||'];

export function newLine(depth: number): string {
  return `\n${'  '.repeat(depth)}`;
}

/** The space flag drops the brackets. */
export function bracketed(body: string, { format: { flags } }: Rule, usual: '[]' | '{}'): string {
  const pair = BRACKETS.find(([open]) => flags.includes(open)) ?? (flags.includes(' ') ? '' : usual);
  return pair.charAt(0) + body + pair.charAt(1);
}

export function layOutEntries(entries: readonly string[], { format, separator = ', ' }: Rule, depth: number): string {
  if (!format.alternate) return entries.join(separator);
  const lines = entries.join(atLineEnd(separator) + newLine(depth + 1));
  return (entries.length > 0 ? newLine(depth + 1) : '\n') + lines + newLine(depth);
}

/** Plain elements share a line with their like, unless one such line would pass the format's width. */
export function layOutCells(cells: readonly Cell[], { format, separator = ', ' }: Rule, depth: number): string {
  const isCrowded = format.alternate && format.width !== '' && exceeds(cells, Number(format.width));
  const gapBefore = ({ isNested }: Cell, previous: Cell | undefined): string => {
    if (!previous) return isCrowded && !isNested ? ' ' : '';
    const startsLine = !isNested && (isCrowded || (format.alternate && previous.isNested));
    return startsLine ? atLineEnd(separator) + newLine(depth + 1) : separator;
  };
  return cells.map((cell, index) => joined(gapBefore(cell, cells[index - 1]), cell.text)).join('');
}

function exceeds(cells: readonly Cell[], width: number): boolean {
  let used = 0;
  return cells.some(({ text, isNested }) => {
    used = isNested ? 0 : used + characterCount(text);
    return used > width;
  });
}

function atLineEnd(separator: string): string {
  return separator.endsWith('\n') ? separator : rstrip(separator);
}

function joined(gap: string, text: string): string {
  return (gap.endsWith(' ') && text.startsWith('\n') ? rstrip(gap) : gap) + text;
}
