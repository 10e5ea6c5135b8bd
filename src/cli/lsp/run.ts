// The protocol's end of the server. This thread reads no code, so nothing in a workspace can stop it.
import {
  CodeActionKind,
  CompletionTriggerKind,
  createConnection,
  MarkupKind,
  type Position,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { VERSION } from '../../base/version.js';
import type { Question, Reply, RequestName } from '../../lsp/requests.js';
import { type ProjectFlags, projectOptionsOf } from '../options.js';
import { COMMANDS, Previews } from './previews.js';
import { failed, pathOf, Session } from './session.js';

export interface LspFlags extends ProjectFlags {
  ignore?: string[];
  workerMemory?: number;
}

interface InFile {
  readonly textDocument: TextDocumentIdentifier;
  readonly position?: Position;
}

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  definitionProvider: true,
  referencesProvider: true,
  hoverProvider: true,
  signatureHelpProvider: { triggerCharacters: ['(', ','] },
  completionProvider: { triggerCharacters: ['$', '@', ':', '.', '[', '{', "'", '"'] },
  renameProvider: { prepareProvider: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.SourceFixAll] },
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  foldingRangeProvider: true,
  executeCommandProvider: { commands: COMMANDS },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function runLsp(flags: LspFlags): void {
  const setup = {
    options: projectOptionsOf(undefined, flags),
    ignoredRules: flags.ignore ?? [],
    heapMb: flags.workerMemory,
  };
  const connection = createConnection(process.stdin, process.stdout);
  const session = new Session(connection, setup);
  const previews = new Previews(session, setup);
  let canMoveFiles = false;
  process.on('uncaughtException', (error) => connection.console.error(String(error)));

  const inFile = async <Name extends RequestName>(
    name: Name,
    { textDocument, position }: InFile,
    rest?: Omit<Question<Name>, 'path'>,
  ): Promise<NonNullable<Reply<Name>> | null> => {
    const path = pathOf(textDocument.uri);
    return (path && (await session.ask(name, { ...rest, path, position } as Question<Name>))) || null;
  };
  const setFolders = (action: 'add' | 'delete', folders: readonly { uri: unknown }[]): void => {
    for (const path of folders.flatMap(({ uri }) => pathOf(uri) ?? [])) session.folders[action](path);
  };
  const configure = (settings: unknown): void => {
    try {
      if ('preview' in Object(settings)) previews.choose(Object(settings).preview);
    } catch (thrown) {
      session.warn((thrown as Error).message);
    }
  };

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri, initializationOptions }) => {
    canMoveFiles = capabilities?.workspace?.workspaceEdit?.resourceOperations?.includes('rename') ?? false;
    setFolders('add', workspaceFolders ?? [{ uri: rootUri }]);
    configure(initializationOptions);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'pupc', version: VERSION } };
  });
  connection.onInitialized(() => {
    // Registered here, since the library's own handler is only for a client that has announced folders.
    connection.onNotification('workspace/didChangeWorkspaceFolders', ({ event }) => {
      setFolders('delete', event.removed);
      setFolders('add', event.added);
      session.checkSoon();
    });
    session.checkSoon();
  });
  connection.onDidChangeConfiguration(({ settings }) => configure(settings?.pupc));
  connection.onDefinition((params) => inFile('definitions', params));
  connection.onReferences((params) =>
    inFile('references', params, { withDefinitions: params.context?.includeDeclaration }),
  );
  connection.onSignatureHelp((params) => inFile('signature', params));
  connection.onCompletion((params) =>
    inFile('completions', params, {
      isTriggered: params.context?.triggerKind === CompletionTriggerKind.TriggerCharacter,
    }),
  );
  connection.onPrepareRename((params) => inFile('renamable', params));
  connection.onRenameRequest((params) => inFile('rename', params, { name: params.newName, canMoveFiles }));
  connection.onCodeAction((params) => inFile('actions', params, params));
  connection.onDocumentSymbol((params) => inFile('outline', params));
  connection.onFoldingRanges((params) => inFile('folds', params));
  connection.onWorkspaceSymbol(({ query }) => session.ask('symbols', { query }));
  connection.onExecuteCommand((params) => previews.execute(params).catch(failed));
  connection.onHover(async (params) => {
    const [found, path] = [await inFile('hover', params), pathOf(params.textDocument.uri)];
    if (!found || !path) return null;
    const preview = found.valued && (await previews.valueAt(path, params.position, found.valued));
    const value = preview ? `${found.markdown}\n\n---\n\n${preview}` : found.markdown;
    return { contents: { kind: MarkupKind.Markdown, value }, range: found.range };
  });
  connection.listen();
}
