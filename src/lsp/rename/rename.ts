import type { Range, WorkspaceEdit } from 'vscode-languageserver';
import type { Occurrence } from '../../analysis/index.js';
import { PupcError } from '../../base/errors.js';
import { textOf } from '../../base/source.js';
import { plainName } from '../../syntax/names.js';
import type { Cursor } from '../documents.js';
import { narrowestAt, variableOf } from '../navigation.js';
import { renameDefinition } from './definitions.js';
import { Renaming } from './renaming.js';
import { renameVariable } from './variables.js';

type Rename = (renaming: Renaming, name: string) => void;

function targetAt(cursor: Cursor): [Occurrence, Rename] {
  const { index, summary } = cursor;
  for (const symbol of narrowestAt(cursor)) {
    const { kind, name } = symbol;
    const found = kind === 'variable' && variableOf(cursor, symbol);
    if (found) return [symbol, (renaming, to) => renameVariable(renaming, symbol, ...found, to.replace(/^[$@]/, ''))];
    const defined =
      (kind === 'class' || kind === 'type') &&
      index.joins.definitions.find(kind === 'class' ? 'classDefinition' : 'defineDefinition', name, summary);
    if (defined) return [symbol, (renaming, to) => renameDefinition(renaming, symbol, defined, plainName(to))];
  }
  throw new PupcError('Only a variable, parameter, class or define of this project can be renamed', { kind: 'input' });
}

export function renamableAt(cursor: Cursor): { range: Range; placeholder: string } {
  const [{ span }] = targetAt(cursor);
  return { range: cursor.places.rangeOf(span), placeholder: textOf(span) };
}

/** Throws, with the reason, where it cannot be sure of every use. */
export function renameAt(cursor: Cursor, name: string, canMoveFiles: boolean): WorkspaceEdit {
  const { index, places } = cursor;
  const [{ kind, span }, rename] = targetAt(cursor);
  const renaming = new Renaming(index, `${kind === 'variable' ? '$' : ''}${textOf(span)}`);
  if (name !== textOf(span)) rename(renaming, name.trim());
  const files = Array.from(renaming.edits, ([path, edits]) => ({
    textDocument: { uri: places.uriOf(path), version: places.documents.get(path)?.version ?? null },
    edits: [...edits.values()].sort(([a], [b]) => a.start - b.start).map((edit) => places.editOf(...edit)),
  }));
  if (!renaming.move)
    return { changes: Object.fromEntries(files.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
  if (!canMoveFiles) renaming.refuse('its file must move, and this editor cannot do that');
  const [oldUri, newUri] = renaming.move.map((path) => places.uriOf(path));
  return { documentChanges: [...files, { kind: 'rename', oldUri, newUri }] };
}
