// The chosen node, and the read-only views that follow the text.
import { basename } from 'node:path';
import {
  commands,
  EventEmitter,
  type ExtensionContext,
  StatusBarAlignment,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';

interface Choice {
  readonly node?: string;
  readonly os?: string;
}

type Execute = <Result>(command: string, ...args: unknown[]) => Promise<Result>;

const SCHEME = 'pupc';
const PAUSE_MS = 600;

export function addPreviews(context: ExtensionContext, execute: Execute): { readonly choice: Choice } {
  const configured = (): Choice => workspace.getConfiguration('pupc').get('preview', {});
  const state = { choice: configured() };
  const status = window.createStatusBarItem(StatusBarAlignment.Right);
  const changes = new EventEmitter<Uri>();
  let timer: NodeJS.Timeout | undefined;
  let compiling = 0;

  const refreshSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (compiling > 0) return refreshSoon();
      for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME) changes.fire(uri);
    }, PAUSE_MS);
  };
  const showChoice = (): void => {
    status.text = `$(eye) pupc: ${state.choice.node ?? state.choice.os ?? 'no preview'}`;
  };
  const choose = async (choice: Choice): Promise<void> => {
    await execute('pupc.choose', choice);
    state.choice = choice;
    showChoice();
    refreshSoon();
  };
  const pick = async (): Promise<void> => {
    const file = window.visibleTextEditors
      .concat(window.activeTextEditor ?? [])
      .filter(({ document }) => document.uri.scheme === 'file')
      .at(-1);
    const { nodes, systems } = await execute<Record<string, string[]>>('pupc.choices', file?.document.uri.toString());
    const picked = await window.showQuickPick<{ label: string; description?: string; choice: Choice }>(
      [
        ...nodes.map((node) => ({ label: node, description: 'node', choice: { node } })),
        ...systems.map((os) => ({ label: os, description: 'system', choice: { os } })),
        { label: 'No preview', choice: {} },
      ],
      { title: 'The node or system to preview' },
    );
    if (picked) await choose(picked.choice);
  };
  const show = async (command: string, nameFor: (file: string) => string): Promise<void> => {
    const editor = window.activeTextEditor;
    if (!editor) return;
    if (!state.choice.node && !state.choice.os) await pick();
    const { line, character } = editor.selection.active;
    const query = JSON.stringify([command, editor.document.uri.toString(), { line, character }]);
    const uri = Uri.from({ scheme: SCHEME, path: nameFor(basename(editor.document.fileName)), query });
    await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  };

  status.command = 'pupc.chooseNode';
  showChoice();
  status.show();
  context.subscriptions.push(
    status,
    commands.registerCommand('pupc.chooseNode', pick),
    commands.registerCommand('pupc.showTemplate', () =>
      show('pupc.render', (file) => `Rendered ${file.replace(/\.(erb|epp|pp)$/, '')}`),
    ),
    commands.registerCommand('pupc.showDiff', () => show('pupc.diff', () => 'Unsaved edits')),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent({ query }) {
        compiling++;
        return execute<string>(...(JSON.parse(query) as [string, string]))
          .catch(({ message }: Error) => message)
          .finally(() => compiling--);
      },
    }),
    workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === 'file' && refreshSoon()),
    workspace.onDidSaveTextDocument(refreshSoon),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('pupc.preview') && choose(configured())),
  );
  return state;
}
