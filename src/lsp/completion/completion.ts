import { type CompletionList, MarkupKind } from 'vscode-languageserver';
import type { ProjectFile } from '../../analysis/index.js';
import type { Cursor } from '../documents.js';
import { prose } from '../markdown.js';
import { holdsInOrder } from '../outline.js';
import { offerInCode } from './in-code.js';
import { offerInData } from './in-data.js';

/** A longer list is cut, and the editor asks again as more is typed. */
const MOST_ITEMS = 300;
const LONGEST_LINE = 300;

const OFFERS: Partial<Record<ProjectFile['language'], typeof offerInCode>> = {
  puppet: offerInCode,
  epp: offerInCode,
  erb: offerInCode,
  data: offerInData,
  hiera: offerInData,
};

/** A list that came up unasked after any other brace, colon or quote would take the Enter that ends the line. */
const STARTS_A_NAME = /([$@]|[$%]\{|::|[\w\]][[.]|(?<![\w'"}])['"])$/;

/** `isTriggered` is true where a typed character, and not the user, asks. */
export function completionsAt(cursor: Cursor, { isTriggered }: { isTriggered: boolean }): CompletionList {
  const { summary, offset, places } = cursor;
  const { source, file } = summary;
  const line =
    source.text
      .slice(Math.max(offset - LONGEST_LINE, 0), offset)
      .split(/[\r\n]/)
      .at(-1) ?? '';
  if (isTriggered && !STARTS_A_NAME.test(line)) return { isIncomplete: false, items: [] };
  const [typed, all] = OFFERS[file.language]?.(cursor, line) ?? ['', []];
  const wanted = typed.toLowerCase();
  const seen = new Set<string>();
  const fitting = all.filter(
    ({ label }) => holdsInOrder(label.toLowerCase(), wanted) && !seen.has(label) && seen.add(label),
  );
  const rankOf = (label: string): number => (label.startsWith(wanted) ? 0 : label.includes(wanted) ? 1 : 2);
  const ranked = fitting.map((one) => [rankOf(one.label.toLowerCase()), one] as const).sort(([a], [b]) => a - b);
  const replaced = { source, start: offset - typed.length, end: offset };
  const items = ranked.slice(0, MOST_ITEMS).map(([, { label, kind, text = label, describe }], at) => {
    const { detail, doc } = describe?.() ?? {};
    const documentation = doc ? { kind: MarkupKind.Markdown, value: prose(doc) } : undefined;
    const sortText = String(at).padStart(3, '0');
    return { label, kind, detail, documentation, sortText, textEdit: places.editOf(replaced, text) };
  });
  return { isIncomplete: fitting.length > MOST_ITEMS || typed !== '', items };
}
