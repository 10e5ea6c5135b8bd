// Turns an attribute's real values into what a report may show.

import { isValidText } from '../../base/bytes.js';
import { REDACTED, type Redactor } from '../../text/secrets.js';
import { splitLines } from '../../text/trimming.js';
import { Binary, Sensitive } from '../../values/rich.js';
import { Float, Hash, type Value } from '../../values/value.js';
import type { AttributeChange, Json, Note } from '../report.js';
import { isSame } from './comparable.js';
import type { AttributeDifference } from './differences.js';
import { type Edit, editsBetween, unifiedDiff } from './lines.js';

const WIDEST_INLINE = 100;

export function shownValue(value: Value, redactor: Redactor): Json {
  if (value === null || typeof value === 'boolean') return value;
  if (value instanceof Sensitive) return REDACTED;
  if (isBinary(value)) return '(binary)';
  if (Array.isArray(value)) return value.map((item) => shownValue(item, redactor));
  if (value instanceof Hash)
    return Object.fromEntries(
      Array.from(value, ([key, entry]) => [redactor.hide(String(key)), shownValue(entry, redactor)]),
    );
  const hidden = redactor.hide(String(value));
  if (hidden !== String(value)) return hidden;
  return value instanceof Float ? value.value : typeof value === 'number' ? value : hidden;
}

/** With `old` and `new` in full, beside any diff or note. */
export function describeAttribute(difference: AttributeDifference, redactor: Redactor): AttributeChange {
  const { old, new: current } = difference;
  const path = difference.path.map((step, depth) => (depth === 0 ? step : redactor.hide(step)));
  const both = (show: (value: Value) => Json): Pick<AttributeChange, 'old' | 'new'> => ({
    old: old === undefined ? undefined : show(old),
    new: current === undefined ? undefined : show(current),
  });
  const isPair = old !== undefined && current !== undefined;
  const noting = (note: Note): Note | undefined => (isPair ? note : undefined);
  if (difference.isSensitive || old instanceof Sensitive || current instanceof Sensitive)
    return { path, ...both(() => REDACTED), note: noting(isSame(old, current) ? 'sensitivity' : 'secret') };
  if (isBinary(old) || isBinary(current)) return { path, ...both(() => '(binary)'), note: noting('binary') };
  if ([old, current].every((value) => value === undefined || typeof value === 'string'))
    return { path, ...describeText(old as string | undefined, current as string | undefined, redactor) };

  const shown = both((value) => shownValue(value, redactor));
  const [was, is] = [shown.old, shown.new].map((value) =>
    value === undefined ? '' : `${JSON.stringify(value, null, 2)}\n`,
  );
  const holdsSecret = was.includes(REDACTED) || is.includes(REDACTED);
  if (was === is)
    return { path, ...shown, note: holdsSecret ? 'secret' : was.includes('(binary)') ? 'binary' : 'type' };
  const [olds, news] = [splitLines(was), splitLines(is)];
  const edits = editsBetween(olds, news);
  const hidMore = hideCounterparts(olds, news, edits);
  const isLong = isPair && JSON.stringify(shown).length > WIDEST_INLINE;
  const diff = isLong || hidMore ? unifiedDiff(olds, news, edits) : undefined;
  return { path, ...(hidMore ? both(() => REDACTED) : shown), diff };
}

function isBinary(value: Value | undefined): boolean {
  return value instanceof Binary || (typeof value === 'string' && (value.includes('\0') || !isValidText(value)));
}

function describeText(
  old: string | undefined,
  current: string | undefined,
  redactor: Redactor,
): Omit<AttributeChange, 'path'> {
  const edits = editsBetween(splitLines(old ?? ''), splitLines(current ?? ''));
  const [olds, news] = [old, current].map((text) => splitLines(redactor.hide(text ?? '')));
  hideCounterparts(olds, news, edits);
  const shown = { old: old && olds.join(''), new: current && news.join('') };
  const note = old === undefined || current === undefined ? undefined : noteOn(old, current, shown.old === shown.new);
  const isLines = [old, current].some((text) => text?.includes('\n'));
  return { ...shown, diff: isLines && note !== 'line-ends' ? unifiedDiff(olds, news, edits) : undefined, note };
}

function noteOn(old: string, current: string, lookAlike: boolean): Note | undefined {
  if (lookAlike) return 'secret';
  const agreeAfter = (strip: (text: string) => string): boolean => strip(old) === strip(current);
  if (agreeAfter((text) => text.replace(/\r\n?/g, '\n').replace(/\n$/, ''))) return 'line-ends';
  return agreeAfter((text) => text.replace(/\s+/g, '')) ? 'white-space' : undefined;
}

/**
 * What a secret replaces, or is replaced by, may be one too: a saved catalog does not say, and a password may have
 * been in the clear until this change. So the rest of a line that starts like one with a secret is hidden as well.
 */
function hideCounterparts(olds: string[], news: string[], edits: readonly Edit[]): boolean {
  let hidAny = false;
  const startsIn = (lines: string[], from: number, to: number): string[] => [
    ...new Set(lines.slice(from, to).flatMap((line) => (line.includes(REDACTED) ? line.split(REDACTED, 1) : []))),
  ];
  const hideAfter = (starts: string[], lines: string[], from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      if (lines[at].includes(REDACTED)) continue;
      const start = starts.find((one) => lines[at].startsWith(one));
      if (start === undefined) continue;
      lines[at] = start + REDACTED + (lines[at].endsWith('\n') ? '\n' : '');
      hidAny = true;
    }
  };
  for (const { oldFrom, oldTo, newFrom, newTo } of edits) {
    const [oldStarts, newStarts] = [startsIn(olds, oldFrom, oldTo), startsIn(news, newFrom, newTo)];
    hideAfter(newStarts, olds, oldFrom, oldTo);
    hideAfter(oldStarts, news, newFrom, newTo);
  }
  return hidAny;
}
