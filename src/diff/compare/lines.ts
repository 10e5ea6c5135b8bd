// Line-by-line differences between two texts.

import { diffArrays } from 'diff';
import { splitLines } from '../../text/trimming.js';

/** Lines `oldFrom` up to `oldTo` became lines `newFrom` up to `newTo`. They count from 0. */
export interface Edit {
  readonly oldFrom: number;
  readonly oldTo: number;
  readonly newFrom: number;
  readonly newTo: number;
}

const CONTEXT = 3;
// The search costs the square of this. Past it, all between the first and the last difference counts as replaced.
const MOST_EDITS = 2000;

export function editsBetween(olds: readonly string[], news: readonly string[]): Edit[] {
  let [start, oldEnd, newEnd] = [0, olds.length, news.length];
  while (start < oldEnd && start < newEnd && olds[start] === news[start]) start++;
  while (start < oldEnd && start < newEnd && olds[oldEnd - 1] === news[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  if (start === oldEnd && start === newEnd) return [];
  const parts =
    start < oldEnd &&
    start < newEnd &&
    diffArrays(olds.slice(start, oldEnd), news.slice(start, newEnd), { maxEditLength: MOST_EDITS });
  if (!parts) return [{ oldFrom: start, oldTo: oldEnd, newFrom: start, newTo: newEnd }];
  const edits: Edit[] = [];
  let [oldAt, newAt] = [start, start];
  for (const { added, removed, value } of parts) {
    const [oldFrom, newFrom] = [oldAt, newAt];
    if (!added) oldAt += value.length;
    if (!removed) newAt += value.length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    const begun = last?.oldTo === oldFrom && last.newTo === newFrom ? edits.pop() : undefined;
    edits.push({ oldFrom, newFrom, ...begun, oldTo: oldAt, newTo: newAt });
  }
  return edits;
}

/** The lines need not be those that the edits came from, so long as they are as many. */
export function unifiedDiff(olds: readonly string[], news: readonly string[], edits: readonly Edit[]): string {
  const marked = (sign: string, lines: readonly string[]): string =>
    lines
      .map((line) => (line.endsWith('\n') ? sign + line : `${sign}${line}\n\\ No newline at end of file\n`))
      .join('');
  const range = (from: number, count: number): string => `${count === 0 ? from : from + 1},${count}`;
  let text = '';
  for (let next = 0; next < edits.length; ) {
    const before = Math.min(CONTEXT, edits[next].oldFrom);
    const [oldStart, newStart] = [edits[next].oldFrom - before, edits[next].newFrom - before];
    let [body, oldAt, newAt] = ['', oldStart, newStart];
    do {
      const { oldFrom, oldTo, newFrom, newTo } = edits[next++];
      body += marked(' ', olds.slice(oldAt, oldFrom));
      body += marked('-', olds.slice(oldFrom, oldTo)) + marked('+', news.slice(newFrom, newTo));
      [oldAt, newAt] = [oldTo, newTo];
    } while (next < edits.length && edits[next].oldFrom - oldAt <= 2 * CONTEXT);
    const after = olds.slice(oldAt, oldAt + CONTEXT);
    const [oldCount, newCount] = [oldAt + after.length - oldStart, newAt + after.length - newStart];
    text += `@@ -${range(oldStart, oldCount)} +${range(newStart, newCount)} @@\n${body}${marked(' ', after)}`;
  }
  return text;
}

/** The removed and added lines, each behind its sign and without its line end. */
export function changedLines(old: string, current: string): string[] {
  const [olds, news] = [splitLines(old), splitLines(current)];
  return editsBetween(olds, news).flatMap(({ oldFrom, oldTo, newFrom, newTo }) => [
    ...olds.slice(oldFrom, oldTo).map((line) => `-${line}`.trimEnd()),
    ...news.slice(newFrom, newTo).map((line) => `+${line}`.trimEnd()),
  ]);
}
