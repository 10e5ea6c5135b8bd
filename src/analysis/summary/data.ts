// Where the keys and strings of a data file or hiera.yaml stand, and what their `%{...}` reads.
import { isRescuable } from '../../base/errors.js';
import type { Source, Span } from '../../base/source.js';
import { Cursor } from '../../formats/yaml/cursor.js';
import { Scanner, type Token } from '../../formats/yaml/scanner.js';
import { Hash } from '../../values/value.js';
import { spanOfName } from '../symbols.js';
import { rootOfKey } from './calls.js';
import { noteOuterRead } from './erb.js';
import type { DataEntry, Summary } from './summary.js';

interface Written {
  readonly span: Span;
  readonly texts: DataEntry['texts'][number][];
  hasAnchor: boolean;
}

const INTERPOLATION = /%\{\s*([^}\n]*?)\s*\}/dg;
const METHOD = /^(\w+)\(\\?(["'])\2?(.+?)\\?\2?\2\)$/;

export function readData(summary: Summary): void {
  const { source, data, file } = summary;
  const written = new Map<string, Written>();
  try {
    if (file.format !== 'hocon') readTokens(summary, written);
  } catch (thrown) {
    // Not all JSON is YAML, and a fault in the file is reported by its own parser.
    if (!isRescuable(thrown)) throw thrown;
  }
  if (file.language !== 'data' || !(data instanceof Hash)) return;
  for (const [key, value] of data) {
    if (typeof key !== 'string') continue;
    const known = written.get(key);
    const at = known ? 0 : Math.max(source.text.indexOf(key), 0);
    const span = known?.span ?? { source, start: at, end: at + key.length };
    summary.entries.set(key, { key, value, span, texts: known?.texts ?? [], hasAnchor: known?.hasAnchor ?? false });
    if (key === 'lookup_options') summary.noteText(key);
    else summary.mention('key', key, 'definition', span);
  }
}

function readTokens(summary: Summary, written: Map<string, Written>): void {
  const { source } = summary;
  const scanner = new Scanner(new Cursor(source, 'data'));
  // The keys so far of each collection that is open.
  const open: Map<string, Span>[] = [];
  let entry: Written | undefined;
  let isKey = false;
  for (let token = scanner.next(); token.kind !== 'end'; token = scanner.next()) {
    const { kind, text } = token;
    if (kind === 'mapping' || kind === 'sequence' || kind === '[' || kind === '{') open.push(new Map());
    else if (kind === 'dedent' || kind === ']' || kind === '}') open.pop();
    else if (kind === 'anchor' && entry) entry.hasAnchor = true;
    else if (kind === '---' && written.size > 0) return;
    else if (kind === 'plain' || kind === 'text') {
      const span = spanOfScalar(source, token);
      if (text.includes('%{')) readInterpolations(summary, token, scanner.peek().start);
      if (isKey && text !== '<<') {
        const earlier = open.at(-1)?.get(text);
        if (earlier) summary.repeatedKeys.push({ key: text, span, earlier });
        open.at(-1)?.set(text, span);
      }
      if (isKey && open.length === 1) {
        entry = { span, texts: [], hasAnchor: false };
        written.set(text, entry);
      } else {
        if (!isKey) entry?.texts.push({ text, span });
        summary.noteText(text);
      }
    }
    isKey = kind === '?' || (isKey && (kind === 'anchor' || kind === 'tag'));
  }
}

function spanOfScalar(source: Source, { kind, start, text }: Token): Span {
  const from = kind === 'text' ? start + 1 : start;
  return { source, start: from, end: Math.min(from + text.length, source.text.length) };
}

/** The text is searched as it is written, so that each place is exact whatever the scalar's style. */
function readInterpolations(summary: Summary, { start, text }: Token, end: number): void {
  const { source } = summary;
  const parts = text.split(/%\{[^}]*\}/);
  if (!text.includes('\n')) summary.computed.push({ kind: 'text', role: 'use', parts, span: { source, start, end } });
  // A comment may follow the scalar.
  const matches = [...source.text.slice(start, end).matchAll(INTERPOLATION)].slice(0, parts.length - 1);
  for (const match of matches) {
    const [from, to] = match.indices?.[1] ?? [0, 0];
    const whole = { source, start: start + from, end: start + to };
    const [, method = 'scope', , argument = match[1]] = METHOD.exec(match[1]) ?? [];
    if (method === 'scope') readVariable(summary, argument, spanOfName(whole, argument));
    else if (method === 'lookup' || method === 'hiera' || method === 'alias') {
      const key = rootOfKey(argument);
      if (!key.includes('%{')) summary.mention('key', key, 'use', spanOfName(whole, key));
    }
  }
}

function readVariable(summary: Summary, path: string, whole: Span): void {
  if (!/^(::)?\w+(::\w+)*(\.[\w-]+)*$/.test(path)) return;
  const { source } = whole;
  let end = whole.start - 1;
  const [root, ...keys] = path.split('.').map((text) => {
    const start = end + 1;
    end = start + text.length;
    return { text, span: { source, start, end }, end };
  });
  const span = spanOfName(root.span, root.text.slice(root.text.lastIndexOf(':') + 1));
  noteOuterRead(summary, {
    name: root.text,
    form: 'interpolation',
    span,
    whole: root.span,
    keys,
    isGuarded: false,
    isReplaceable: true,
  });
}
