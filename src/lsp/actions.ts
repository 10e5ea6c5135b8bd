// What `check --fix` would do, as code actions.
import { type CodeAction, CodeActionKind, type CodeActionParams } from 'vscode-languageserver';
import { textOf } from '../base/source.js';
import type { Finding } from '../check/finding.js';
import { fixAll } from '../check/fixes.js';
import { shortened } from '../why/showing.js';
import { diagnosticOf } from './diagnostics.js';
import { linesOf } from './documents.js';
import type { Workspace } from './workspace.js';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.pupc`;
const WIDEST_TITLE = 80;

export function actionsIn(workspace: Workspace, path: string, { range, context }: CodeActionParams): CodeAction[] {
  const { places } = workspace;
  const project = workspace.projectOf(path);
  const source = project?.index.summaryAt(path)?.source;
  if (!project || !source) return [];
  const fixable = (): Finding[] =>
    project.checker.findingsOf([path]).filter((one) => one.fix && one.place.file === path && workspace.isWanted(one));
  const isAsked = (kind: string): boolean => context.only?.some((one) => `${kind}.`.startsWith(`${one}.`)) ?? true;
  const [from, to] = [range.start, range.end].map((position) => linesOf(source).offsetAt(position));
  const all = fixable();
  const uri = places.uriOf(path);
  const actions = all.flatMap((finding): CodeAction[] => {
    const { extent, fix = [] } = finding;
    if (!extent || extent.start > to || extent.end < from || !isAsked(CodeActionKind.QuickFix)) return [];
    const old = textOf({ source, ...extent });
    const title = fix.length === 1 ? `Replace with ${fix[0].text}` : `Rewrite ${old}`;
    const edit = { changes: { [uri]: fix.map(({ text, ...stretch }) => places.editOf({ source, ...stretch }, text)) } };
    const diagnostics = [diagnosticOf(finding, project.index, places)];
    return [
      { title: shortened(title, WIDEST_TITLE), kind: CodeActionKind.QuickFix, isPreferred: true, diagnostics, edit },
    ];
  });
  if (!isAsked(FIX_ALL) || (context.only ? all : actions).length === 0) return actions;
  const [fixed] = fixAll(project.index, fixable);
  // The index now has the mended text, which the editor may never take.
  project.overlay(path, source.text);
  if (!fixed) return actions;
  const changes = { [uri]: [places.editOf({ source, start: 0, end: source.text.length }, fixed.text)] };
  return [...actions, { title: 'Fix all that pupc can in this file', kind: FIX_ALL, edit: { changes } }];
}
