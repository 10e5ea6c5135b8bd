// All that the index can be asked. Each request and its answer is plain data, since it passes between threads.
import type { CodeActionParams, Position } from 'vscode-languageserver';
import { definitionsIn } from '../analysis/project/definitions.js';
import { actionsIn } from './actions.js';
import { completionsAt } from './completion/completion.js';
import type { Cursor } from './documents.js';
import { foldsOf } from './folding.js';
import { hoverAt } from './hover.js';
import { definitionsAt, referencesAt } from './navigation.js';
import { outlineOf, symbolsMatching } from './outline.js';
import type { Subject } from './preview.js';
import { renamableAt, renameAt } from './rename/rename.js';
import { signatureAt } from './signature-help.js';
import type { Workspace } from './workspace.js';

interface Asked {
  readonly path: string;
  readonly position?: Position;
}

/** Gives undefined for a file that is not Puppet's. A plugin that is loaded on the way is held to the time limit. */
function atCursor<Rest, Result>(answer: (cursor: Cursor, rest: Rest, workspace: Workspace) => Result) {
  return (workspace: Workspace, asked: Asked & Rest): Result | undefined => {
    const project = workspace.projectOf(asked.path);
    return project?.withinLimit(() => {
      const cursor = workspace.cursorAt(asked.path, asked.position ?? { line: 0, character: 0 });
      return cursor && answer(cursor, asked, workspace);
    });
  };
}

export const REQUESTS = {
  check: (workspace: Workspace, _: object) => workspace.checkSome(),
  actions: (workspace: Workspace, asked: Asked & CodeActionParams) => actionsIn(workspace, asked.path, asked),
  definitions: atCursor(definitionsAt),
  references: atCursor((cursor, rest: { withDefinitions: boolean }) => referencesAt(cursor, rest.withDefinitions)),
  hover: atCursor(hoverAt),
  signature: atCursor(signatureAt),
  completions: atCursor(completionsAt),
  renamable: atCursor(renamableAt),
  rename: atCursor((cursor, rest: { name: string; canMoveFiles: boolean }) =>
    renameAt(cursor, rest.name, rest.canMoveFiles),
  ),
  outline: atCursor(({ summary, places }) => outlineOf(summary, places)),
  folds: atCursor(({ summary }) => foldsOf(summary)),
  symbols: ({ projects, places }: Workspace, { query }: { query: string }) =>
    symbolsMatching(
      query,
      projects.flatMap(({ hasCode, index }) => (hasCode ? index : [])),
      places,
    ),
  subject: atCursor(
    (cursor, _: object, workspace): Subject => ({
      folder: workspace.projectOf(cursor.path)?.folder ?? '',
      classes: classesToRun(cursor),
      path: cursor.path,
      offset: cursor.offset,
    }),
  ),
};

export type RequestName = keyof typeof REQUESTS;
export type Question<Name extends RequestName> = Parameters<(typeof REQUESTS)[Name]>[1];
export type Reply<Name extends RequestName> = ReturnType<(typeof REQUESTS)[Name]>;

/** Those that make a file's code run, where no node says which. A module's main class sets up its others. */
function classesToRun({ index, summary }: Cursor): string[] {
  const { corpus, definitions } = index.joins;
  const { module, place, name } = summary.file;
  const callers = place === 'templates' ? corpus.mentions('template', name, ['code']).map(({ owner }) => owner) : [];
  const nodes = [...definitionsIn(summary).map(({ node }) => node), ...callers];
  const own = nodes.flatMap((node) => (node?.kind === 'classDefinition' ? node.name : [])).slice(0, 1);
  const hasMain = module && definitions.find('classDefinition', module.name);
  return hasMain && (corpus.layout.isLibrary || own.length === 0) ? [module.name, ...own] : own;
}
