// The symbols of a file and of the workspace.
import { type DocumentSymbol, type SymbolInformation, SymbolKind } from 'vscode-languageserver';
import type { CodeIndex, Summary } from '../analysis/index.js';
import { definitionsIn } from '../analysis/project/definitions.js';
import { itemsOf } from '../analysis/summary/literals.js';
import { type Span, textOf } from '../base/source.js';
import { extentOf, forEachChild, type Node } from '../syntax/index.js';
import { capitalizeName } from '../values/reference.js';
import { shortened } from '../why/showing.js';
import type { Places } from './documents.js';

const KINDS = {
  classDefinition: SymbolKind.Class,
  defineDefinition: SymbolKind.Struct,
  functionDefinition: SymbolKind.Function,
  typeAlias: SymbolKind.TypeParameter,
  nodeDefinition: SymbolKind.Namespace,
} as const;
const WIDEST_NAME = 100;
const MOST_SYMBOLS = 500;

const writtenAs = (node: Node): string => textOf(extentOf(node)).replace(/\s+/g, ' ');

export function outlineOf(summary: Summary, places: Places): DocumentSymbol[] {
  const symbol = (
    name: string,
    kind: SymbolKind,
    at: Span,
    whole = at,
    children?: DocumentSymbol[],
  ): DocumentSymbol => {
    // A heredoc's text may lie beyond the end of its statement.
    const around = { ...at, start: Math.min(at.start, whole.start), end: Math.max(at.end, whole.end) };
    const shown = shortened(name.trim() || "''", WIDEST_NAME);
    return { name: shown, kind, range: places.rangeOf(around), selectionRange: places.rangeOf(at), children };
  };
  const inside = (node: Node): DocumentSymbol[] => {
    const found: DocumentSymbol[][] = [];
    forEachChild(node, (child) => void found.push(symbolsOf(child)));
    return found.flat();
  };
  const symbolsOf = (node: Node): DocumentSymbol[] => {
    switch (node.kind) {
      case 'classDefinition':
      case 'defineDefinition':
      case 'functionDefinition':
        return [symbol(node.name, KINDS[node.kind], node.nameSpan, node, inside(node))];
      case 'typeAlias':
        return [symbol(node.name, KINDS[node.kind], { ...node, end: node.start + node.name.length }, extentOf(node))];
      case 'nodeDefinition':
        return [
          symbol(
            `node ${node.matches.map(writtenAs).join(', ')}`,
            KINDS[node.kind],
            node.matches[0] ?? node,
            node,
            inside(node),
          ),
        ];
      case 'parameter':
        return [
          symbol(
            `$${node.name}`,
            SymbolKind.Property,
            { ...node, end: node.start + node.name.length + 1 },
            extentOf(node),
          ),
        ];
      case 'assignment':
        return itemsOf(node.left).map((one) => symbol(writtenAs(one), SymbolKind.Variable, one, extentOf(node)));
      case 'lambda':
        return node.body.flatMap(symbolsOf);
      case 'resource':
        return node.bodies.map(({ title, operations }) => {
          const whole = node.bodies.length === 1 ? extentOf(node) : (operations.at(-1) ?? title);
          return symbol(
            `${capitalizeName(writtenAs(node.type))}[${writtenAs(title)}]`,
            SymbolKind.Object,
            extentOf(title),
            whole,
          );
        });
      default:
        return inside(node);
    }
  };
  if (summary.tree) return inside(summary.tree);
  const firstReads = new Map(summary.reads.toReversed().map((read) => [read.name, read]));
  return summary.file.language === 'erb'
    ? [...firstReads.values()].map(({ whole }) => symbol(textOf(whole), SymbolKind.Variable, whole)).reverse()
    : Array.from(summary.entries.values(), ({ key, span }) => symbol(key, SymbolKind.Key, span));
}

/** Those whose names hold the query's characters in order, with the closest first. */
export function symbolsMatching(query: string, indexes: readonly CodeIndex[], places: Places): SymbolInformation[] {
  const wanted = query.toLowerCase();
  const all = indexes.flatMap(({ joins: { corpus } }) => [
    ...[...corpus.all('code')].flatMap(definitionsIn).map(({ node }) => ({
      name: node.name,
      kind: KINDS[node.kind] as SymbolKind,
      span: node.kind === 'typeAlias' ? node : node.nameSpan,
    })),
    ...[...corpus.all('plugins'), ...corpus.all('data')]
      .flatMap(({ mentions }) => mentions)
      .filter(({ role, kind }) => role === 'definition' && kind !== 'attribute')
      .map(({ name, kind, span }) => ({ name, kind: OTHER_KINDS.get(kind) ?? SymbolKind.Constant, span })),
  ]);
  const distanceOf = ({ name, kind }: (typeof all)[number]): number =>
    name.length + (name.toLowerCase().includes(wanted) ? 0 : 2000) + (kind === SymbolKind.Key ? 1000 : 0);
  return all
    .filter(({ name }) => holdsInOrder(name.toLowerCase(), wanted))
    .sort((a, b) => distanceOf(a) - distanceOf(b))
    .slice(0, MOST_SYMBOLS)
    .map(({ name, kind, span }) => ({ name, kind, location: places.locationOf(span) }));
}

const OTHER_KINDS: ReadonlyMap<string, SymbolKind> = new Map([
  ['function', SymbolKind.Function],
  ['type', SymbolKind.Struct],
  ['key', SymbolKind.Key],
]);

export function holdsInOrder(text: string, characters: string): boolean {
  let at = 0;
  for (let next = 0; next < characters.length && at >= 0; next++) at = text.indexOf(characters[next], at) + 1 || -1;
  return at >= 0;
}
