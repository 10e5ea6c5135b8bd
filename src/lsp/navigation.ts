// Definitions and references.
import type { Location } from 'vscode-languageserver';
import {
  definitionsOf,
  type Frame,
  type Occurrence,
  occurrencesAt,
  occurrencesOf,
  parameterOfKey,
  type SymbolName,
  type Variable,
} from '../analysis/index.js';
import { homesOf } from '../analysis/occurrences.js';
import { quietly } from '../base/errors.js';
import { type Cursor, holds } from './documents.js';

/** What the narrowest name at the cursor stands for. In a template, that is a variable of each caller. */
export function narrowestAt({ index, path, offset }: Cursor): Occurrence[] {
  const all = occurrencesAt(index, path, offset);
  return all.filter(({ span }) => span.start === all[0].span.start && span.end === all[0].span.end);
}

/** The same, but all of a Hiera key stands for its parameter. */
export function symbolsAt(cursor: Cursor): Occurrence[] {
  const { summary, offset } = cursor;
  const entry = [...summary.entries.values()].find(({ span }) => holds(span, offset));
  return narrowestAt(entry ? { ...cursor, offset: entry.span.end } : cursor);
}

/** With the frame that has it. Undefined for one that no code sets, such as a fact or `$title`. */
export function variableOf({ index }: Cursor, { name }: SymbolName): [Frame, Variable] | undefined {
  for (const path of homesOf(index, name)) {
    for (const frame of index.analysisAt(path)?.frames ?? []) {
      const variable = [...frame.variables.values()].find(({ symbol }) => symbol === name);
      if (variable && (variable.definitions.length > 0 || frame.node.kind === 'epp')) return [frame, variable];
    }
  }
  return undefined;
}

/** A class's parameter and its Hiera key are one thing to a reader. */
function withCounterparts({ index }: Cursor, symbols: readonly SymbolName[]): SymbolName[] {
  return symbols.flatMap((symbol): SymbolName[] => {
    const { kind, name } = symbol;
    const isParameter = (kind === 'key' || kind === 'variable') && parameterOfKey(index, name);
    return isParameter ? [isParameter, { kind: 'key', name }] : [symbol];
  });
}

export function definitionsAt(cursor: Cursor): Location[] {
  const { index } = cursor;
  const found = symbolsAt(cursor).flatMap((symbol): readonly Occurrence[] => {
    const { kind, name, role } = symbol;
    const values = (): Occurrence[] => definitionsOf(index, { kind: 'key', name });
    if (kind === 'variable' && role === 'definition' && parameterOfKey(index, name) && values().length > 0)
      return values();
    if (kind === 'key' && role === 'definition') return index.joins.corpus.mentions('key', name, ['code', 'templates']);
    // A path that leaves the sandbox has no definition.
    return quietly(() => definitionsOf(index, symbol)) ?? [];
  });
  return locationsOf(cursor, found);
}

export function referencesAt(cursor: Cursor, withDefinitions: boolean): Location[] {
  const found = withCounterparts(cursor, symbolsAt(cursor)).flatMap((symbol) => occurrencesOf(cursor.index, symbol));
  return locationsOf(cursor, withDefinitions ? found : found.filter(({ role }) => role !== 'definition'));
}

/** A key and the parameter in it end at the same place, and are listed once. */
function locationsOf({ places }: Cursor, found: readonly Occurrence[]): Location[] {
  const spans = new Map(found.toReversed().map(({ span }) => [`${span.source.path}:${span.end}`, span]));
  return [...spans.values()].reverse().flatMap((span) => (span.source.path ? places.locationOf(span) : []));
}
