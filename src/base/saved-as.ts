// Mistakes that an editor makes, and that nobody can see in the text.

import { isValidText } from './bytes.js';
import { argumentError } from './errors.js';
import type { Source, Span } from './source.js';

export function isUtf16Or32(text: string): boolean {
  return /^(\udcff\udcfe|(\0\0)?\udcfe\udcff)/.test(text);
}

/** As Ruby reads a file in the mode `bom|utf-8`, which Puppet uses for `file` and ERB. */
export function withoutByteOrderMark(text: string, span?: Span): string {
  if (isUtf16Or32(text)) {
    const hint = 'The file is UTF-16 or UTF-32. Save it as UTF-8.';
    throw argumentError('ASCII incompatible encoding needs binmode', { span, hint });
  }
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}

/** The first byte that is not UTF-8. */
export function invalidByteIn(source: Source): Span | undefined {
  if (isValidText(source.text)) return undefined;
  const start = source.text.search(/[\udc80-\udcff]/u);
  return { source, start, end: start + 1 };
}

/** Why a file may not parse, where the cause is the way that it was saved. */
export function savedAsHint(source: Source): string | undefined {
  const { text } = source;
  const lineOf = (offset: number): number => source.lineAt(offset);
  if (isUtf16Or32(text)) return 'The file is UTF-16, as PowerShell writes it. Save it as UTF-8 without a BOM.';
  if (text.startsWith('\ufeff')) return 'The file starts with a byte order mark. Save it as UTF-8 without a BOM.';
  const invalid = invalidByteIn(source);
  if (invalid) return `Line ${lineOf(invalid.start)} is not UTF-8, and may be Latin-1. Save the file as UTF-8.`;
  if (text.includes('\r') && !text.includes('\n')) return "The file's lines end in CR alone. Save it with LF or CRLF.";
  if (text.trim() === '') return 'The file is empty.';
  const space = text.search(/(?<=^[ \t]*(?:[\w:'"-]+ ?[:=]?>?)?)\u00a0/m);
  return space < 0 ? undefined : `Line ${lineOf(space)} has a no-break space (U+00A0) in place of a space.`;
}
