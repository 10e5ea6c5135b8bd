// Where a nested key is written in a YAML or JSON file.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  visit,
  type YAMLMap,
} from 'yaml';
import { oncePer } from '../../base/once-per.js';
import type { Source, Span } from '../../base/source.js';
import type { Value } from '../../values/value.js';

export interface DataPlace {
  /** From the key, or the item of a list, to the end of its value. */
  readonly span: Span;
  /** The value as it is written. */
  readonly value: Span;
  /** The keys that lead further than the file does, as into an alias of another key. */
  readonly rest: readonly Value[];
}

const documentOf = oncePer(({ text }: Source) => parseDocument(text, { version: '1.1', uniqueKeys: false }));

interface Entry {
  readonly key: Node;
  readonly value: Node;
}

/** Undefined where the file lacks the first key. With `accepts`, that key may lie deeper in the file. */
export function placeInData(
  source: Source,
  path: readonly Value[],
  accepts?: (data: unknown) => boolean,
): DataPlace | undefined {
  const document = documentOf(source);
  let entry = entryIn(document, document.contents, path[0]) ?? (accepts && nestedEntry(document, path[0], accepts));
  if (!entry) return undefined;
  let depth = 1;
  for (; depth < path.length; depth++) {
    const inner: Entry | undefined = entryIn(document, entry.value, path[depth]);
    if (!inner) break;
    entry = inner;
  }
  const value = resolved(document, entry.value) ?? entry.value;
  const stretch = (from: Node, to: Node): Span => ({ source, start: from.range?.[0] ?? 0, end: to.range?.[1] ?? 0 });
  return { span: stretch(entry.key, entry.value), value: stretch(value, value), rest: path.slice(depth) };
}

function resolved(document: Document, node: unknown): Node | undefined {
  return isAlias(node) ? node.resolve(document) : isNode(node) ? node : undefined;
}

/** As it is written, which a number's value is not. Hiera takes a symbol for a string. */
function nameOf(key: unknown): string | undefined {
  return isScalar(key) ? (key.source ?? String(key.value)).replace(/^:(?=\w)/, '') : undefined;
}

const entriesByMap = new WeakMap<YAMLMap, Map<string | undefined, Entry>>();

/** Psych lets a later key replace an earlier one, whether or not either came by `<<`. */
function entriesIn(document: Document, written: unknown): ReadonlyMap<string | undefined, Entry> {
  const node = resolved(document, written);
  if (!isMap(node)) return new Map();
  const entries = entriesByMap.get(node) ?? new Map<string | undefined, Entry>();
  if (entriesByMap.has(node)) return entries;
  entriesByMap.set(node, entries);
  for (const { key, value } of node.items) {
    const merged = nameOf(key) === '<<' ? (isSeq(value) ? value.items.toReversed() : [value]) : [];
    for (const [name, entry] of merged.flatMap((one) => [...entriesIn(document, one)])) entries.set(name, entry);
    if (isNode(key)) entries.set(nameOf(key), { key, value: isNode(value) ? value : key });
  }
  return entries;
}

function entryIn(document: Document, written: unknown, key: Value): Entry | undefined {
  const node = resolved(document, written);
  if (!isSeq(node)) return entriesIn(document, node).get(String(key));
  const item = typeof key === 'number' ? node.items.at(key) : undefined;
  return isNode(item) ? { key: item, value: item } : undefined;
}

/** A backend of the user's own may keep its keys in sections. The one with the right value is taken. */
function nestedEntry(document: Document, key: Value, accepts: (data: unknown) => boolean): Entry | undefined {
  const entries: Entry[] = [];
  visit(document, {
    Pair(_, pair) {
      if (nameOf(pair.key) === key && isNode(pair.key) && isNode(pair.value))
        entries.push({ key: pair.key, value: pair.value });
    },
  });
  return entries.find(({ value }) => accepts(value.toJS(document, { maxAliasCount: -1 }))) ?? entries[0];
}
