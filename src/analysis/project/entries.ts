// What each table takes from a file's summary.
import type { ComputedName, Mention, Order, Summary } from '../summary/summary.js';
import type { SymbolKind } from '../symbols.js';
import type { Entries } from './table.js';

const KINDS: readonly SymbolKind[] = [
  'class',
  'type',
  'function',
  'template',
  'file',
  'key',
  'variable',
  'attribute',
  'resource',
  'fact',
];
export const MENTIONS = new Map(
  KINDS.map((kind): [SymbolKind, Entries<Mention>] => [
    kind,
    ({ mentions }, add) => {
      for (const mention of mentions) if (mention.kind === kind) add(mention.name, mention);
    },
  ]),
);

/** A computed name is filed under this many characters of its start or its end, so that few need be tried. */
const EDGE = 4;
export const COMPUTED: Entries<ComputedName> = ({ computed }, add) => {
  for (const name of computed) {
    const [start, end] = [name.parts[0], name.parts[name.parts.length - 1]];
    const edge = start.length >= EDGE ? `^${start.slice(0, EDGE)}` : end.length >= EDGE ? `$${end.slice(-EDGE)}` : '';
    add(name.kind + edge, name);
  }
};

export const OVERRIDES: Entries<Mention> = ({ mentions }, add) => {
  for (const mention of mentions) if (mention.role === 'override') add(mention.name, mention);
};

export const ORDERS: Entries<Order> = ({ orders }, add) => {
  for (const order of orders) add(order.from, order);
};

export const TEXTS: Entries<Summary> = (summary, add) => {
  for (const text of summary.texts) add(text, summary);
};

export const WORDS: Entries<Summary> = (summary, add) => {
  const all = [...summary.texts, ...summary.computed.flatMap(({ parts }) => parts), summary.file.name].join(' ');
  for (const word of new Set(wordsOf(all))) add(word, summary);
};

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z]+/g) ?? [];
}

/** The keys under which a computed name that could be this one is filed. */
export function keysFor(kind: ComputedName['kind'], name: string): string[] {
  return [kind, `${kind}^${name.slice(0, EDGE)}`, `${kind}$${name.slice(-EDGE)}`];
}

export function likenessOf({ role, parts }: ComputedName): string {
  return [role, ...parts].join('\0');
}
