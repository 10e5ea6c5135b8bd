// From a stretch of a string to the line of the source on which it is written.
import type { Span } from '../base/source.js';
import type { Range } from './lead.js';

/** The whole lines that a stretch touches, without the last line end. */
export function linesAround(text: string, [from, to]: Range): Range {
  const end = text.indexOf('\n', Math.max(from, to - 1));
  return [from === 0 ? 0 : text.lastIndexOf('\n', from - 1) + 1, end < 0 ? text.length : end];
}

export function offsetsOf(text: string, part: string, from = 0, to = text.length): number[] {
  const offsets: number[] = [];
  for (let at = part ? text.indexOf(part, from) : -1; at >= 0 && at < to; at = text.indexOf(part, at + part.length))
    offsets.push(at);
  return offsets;
}

/** What a stretch has in common with a piece that starts at `start`, counted from there. */
export function overlap([from, to]: Range, start: number, length: number): Range | undefined {
  const shared: Range = [Math.max(from - start, 0), Math.min(to - start, length)];
  return shared[0] < shared[1] ? shared : undefined;
}

/** `written` is where `text` stands in a source, perhaps with quotes, escapes or a margin. */
export function placeInText(written: Span, text: string, range: Range | undefined): Span {
  if (!range) return written;
  const { source, start, end } = written;
  const [from, to] = linesAround(text, [range[0], range[0]]);
  const line = text.slice(from, to).trim();
  const earlier = offsetsOf(text, line, 0, from).length;
  const found = offsetsOf(source.text, line, start, end)[earlier];
  if (found !== undefined) return { source, start: found, end: found + line.length };
  const counted = source.lineSpan(source.lineAt(start) + offsetsOf(text, '\n', 0, from).length);
  return counted.start > start && counted.start < end ? counted : { source, start, end: start };
}
