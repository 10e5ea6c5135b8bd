// The editor's open files and folders, and the way to the index that follows them.
import { type Connection, LSPErrorCodes, MessageType, ResponseError, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { asPupcError } from '../../base/errors.js';
import type { OpenDocuments } from '../../lsp/documents.js';
import type { Question, Reply, RequestName } from '../../lsp/requests.js';
import type { ServerSetup } from '../../lsp/workspace.js';
import { absolutePath } from '../../system/disk.js';
import { type IndexJob, NEWS, type News, workerFor } from './jobs.js';

/** Keys that come faster than this are checked together. */
const PAUSE_MS = 50;

/** Undefined for what is no file, such as an unnamed buffer. */
export function pathOf(uri: unknown): string | undefined {
  return typeof uri === 'string' && uri.startsWith('file:/') ? absolutePath(URI.parse(uri).fsPath) : undefined;
}

export function failed(thrown: unknown): never {
  if (thrown instanceof ResponseError) throw thrown;
  const { message, hint } = asPupcError(thrown);
  throw new ResponseError(LSPErrorCodes.RequestFailed, hint ? `${message}. ${hint}` : message);
}

export class Session {
  readonly folders = new Set<string>();
  private readonly open = new TextDocuments(TextDocument);
  private readonly perform: <Result>(job: IndexJob) => Promise<Result>;
  private readonly changed: string[] = [];
  /** The files for which the editor shows something. */
  private readonly marked = new Set<string>();
  private readonly warned = new Set<string>();
  private timer: NodeJS.Timeout | undefined = undefined;
  private isChecking = false;
  private isDue = false;

  constructor(
    private readonly connection: Connection,
    setup: ServerSetup,
  ) {
    this.perform = workerFor('index', setup);
    this.open.listen(connection);
    this.open.onDidChangeContent(() => this.checkSoon());
    this.open.onDidClose(() => this.checkSoon());
    connection.onDidChangeWatchedFiles(({ changes }) => {
      for (const path of changes.flatMap(({ uri }) => pathOf(uri) ?? [])) this.changed.push(path);
      this.checkSoon();
    });
    new BroadcastChannel(NEWS).onmessage = (event) => {
      const { warning } = (event as { data: News }).data;
      if (warning) this.warn(warning);
      else this.checkSoon();
    };
  }

  get documents(): OpenDocuments {
    return new Map(
      this.open.all().flatMap((document) => {
        const { uri, version } = document;
        const [path, text] = [pathOf(uri), document.getText()];
        return path && typeof text === 'string' ? [[path, { uri, version, text }] as const] : [];
      }),
    );
  }

  ask<Name extends RequestName>(name: Name, question: Question<Name>): Promise<Reply<Name>> {
    const state = { documents: this.documents, folders: [...this.folders] };
    return this.perform<Reply<Name>>({ name, question, state, changed: this.changed.splice(0) }).catch(failed);
  }

  checkSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.check(), PAUSE_MS);
  }

  /** In slices, between which requests get their turn. */
  private async check(): Promise<void> {
    this.timer = undefined;
    this.isDue = true;
    if (this.isChecking) return;
    this.isChecking = true;
    const { connection } = this;
    try {
      while (this.isDue) {
        this.isDue = false;
        const { changes, isDone, isFirst } = await this.ask('check', {});
        const withdrawn = isFirst ? Array.from(this.marked, (uri) => ({ uri, diagnostics: [] })) : [];
        for (const change of [...withdrawn, ...changes]) {
          this.marked[change.diagnostics.length > 0 ? 'add' : 'delete'](change.uri);
          await connection.sendDiagnostics(change);
        }
        this.isDue ||= !isDone;
      }
    } catch (thrown) {
      this.warn(`pupc could not finish checking: ${(thrown as Error).message}`);
    }
    this.isChecking = false;
    if (this.isDue) this.checkSoon();
    if (!this.timer) await connection.sendNotification('pupc/checked');
  }

  warn(message: string): void {
    if (!this.warned.has(message))
      void this.connection.sendNotification('window/showMessage', { type: MessageType.Warning, message });
    this.warned.add(message);
  }
}
