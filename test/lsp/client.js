// A client of the language server, for the tests and the benchmark.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

export const BIN = fileURLToPath(new URL('../../bin/pupc.js', import.meta.url));

export class Client {
  /** By path from the root. */
  diagnostics = {};
  messages = [];
  #documents = new Map();
  #onChecked = [];

  /** `folders` are paths from the root. */
  static async start(root, { args = [], folders = ['.'], options, nodeArgs = [] } = {}) {
    const client = new Client(root, spawn(process.execPath, [...nodeArgs, BIN, 'lsp', ...args], { stdio: 'pipe' }));
    await client.request('initialize', {
      processId: null,
      rootUri: null,
      workspaceFolders: folders.map((name) => ({ name, uri: client.uri(name) })),
      capabilities: { workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['rename'] } } },
      initializationOptions: options,
    });
    await client.checkedAfter(() => client.notify('initialized', {}));
    return client;
  }

  constructor(root, child) {
    this.root = root;
    this.child = child;
    this.connection = createMessageConnection(child.stdout, child.stdin);
    this.connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => {
      if (diagnostics.length > 0) this.diagnostics[this.path(uri)] = diagnostics;
      else delete this.diagnostics[this.path(uri)];
    });
    this.connection.onNotification('window/showMessage', ({ message }) => this.messages.push(message));
    this.connection.onNotification('pupc/checked', () => this.#onChecked.shift()?.());
    child.on('exit', () => this.connection.dispose());
    this.connection.listen();
  }

  uri(path) {
    return pathToFileURL(`${this.root}/${path}`).href;
  }

  path(uri) {
    return fileURLToPath(uri).slice(this.root.length + 1);
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  /** Does something, and waits until the server has checked all that it has to. */
  checkedAfter(action) {
    return Promise.all([new Promise((resolve) => this.#onChecked.push(resolve)), action()]);
  }

  /** As an editor would show it. */
  document(path) {
    const file = `${this.root}/${path}`;
    const saved = () => (existsSync(file) ? readFileSync(file, 'utf8').replace(/^\ufeff/, '') : '');
    return this.#documents.get(path) ?? TextDocument.create(this.uri(path), '', 0, saved());
  }

  /** Opens the file if it is not open. */
  type(path, text = this.document(path).getText()) {
    const isOpen = this.#documents.has(path);
    const textDocument = { uri: this.uri(path), version: this.document(path).version + 1 };
    this.#documents.set(path, TextDocument.create(textDocument.uri, '', textDocument.version, text));
    return this.checkedAfter(() =>
      isOpen
        ? this.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
        : this.notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId: 'puppet', text } }),
    );
  }

  close(path) {
    this.#documents.delete(path);
    return this.checkedAfter(() => this.notify('textDocument/didClose', { textDocument: { uri: this.uri(path) } }));
  }

  /** `marked` is a stretch of the file, with ‸ at the cursor. */
  position(path, marked) {
    const document = this.document(path);
    const start = document.getText().indexOf(marked.replace('‸', ''));
    if (start < 0) throw new Error(`${path} has no ${marked}`);
    return document.positionAt(start + marked.indexOf('‸'));
  }

  at(method, path, marked = '‸', rest = {}) {
    const textDocument = { uri: this.uri(path) };
    return this.request(`textDocument/${method}`, { textDocument, position: this.position(path, marked), ...rest });
  }

  command(command, ...args) {
    return this.request('workspace/executeCommand', { command, arguments: args });
  }

  async stop() {
    const exited = new Promise((resolve) => this.child.once('exit', resolve));
    await this.request('shutdown');
    await this.notify('exit');
    return exited;
  }
}
