// Where a nested key is written in a YAML or JSON file.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument, visit } from 'yaml';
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

function isKey(node: unknown, key: Value): node is Node {
  return isScalar(node) && [String(node.value), node.source, node.source?.replace(/^:/, '')].includes(String(key));
}

function entryIn(document: Document, written: unknown, key: Value): Entry | undefined {
  const node = resolved(document, written);
  if (isSeq(node)) {
    const item = typeof key === 'number' ? node.items.at(key) : undefined;
    return isNode(item) ? { key: item, value: item } : undefined;
  }
  if (!isMap(node)) return undefined;
  // Psych lets a later key replace an earlier one, whether or not either came by `<<`.
  for (const pair of node.items.toReversed()) {
    if (isKey(pair.key, key)) return { key: pair.key, value: isNode(pair.value) ? pair.value : pair.key };
    if (!isKey(pair.key, '<<')) continue;
    for (const merged of isSeq(pair.value) ? pair.value.items : [pair.value]) {
      const entry = entryIn(document, merged, key);
      if (entry) return entry;
    }
  }
  return undefined;
}

/** A backend of the user's own may keep its keys in sections. The one with the right value is taken. */
function nestedEntry(document: Document, key: Value, accepts: (data: unknown) => boolean): Entry | undefined {
  const entries: Entry[] = [];
  visit(document, {
    Pair(_, pair) {
      if (isKey(pair.key, key) && isNode(pair.value)) entries.push({ key: pair.key, value: pair.value });
    },
  });
  return entries.find(({ value }) => accepts(value.toJS(document, { maxAliasCount: -1 }))) ?? entries[0];
}
