import { homedir } from 'node:os';
import { commands, type ExtensionContext, window, workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { addPreviews } from './previews';

/** The server says which of these are Puppet's. */
const FILES = ['**/*.{pp,epp,erb,rb,yaml,yml,eyaml,json}', '**/templates/**', '**/data/**/*.conf'];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const previews = addPreviews(context, (command, ...args) =>
    client
      ? client.sendRequest('workspace/executeCommand', { command, arguments: args })
      : Promise.reject(new Error('The server is not running')),
  );
  const start = async (): Promise<void> => {
    await deactivate();
    const settings = workspace.getConfiguration('pupc');
    const command = settings.get('path', 'pupc');
    const args = ['lsp', ...settings.get<string[]>('arguments', [])];
    // Windows looks for a command in the current folder first, so that must not be the workspace.
    const options = { cwd: homedir(), shell: process.platform === 'win32' };
    const word = (text: string): string => (options.shell && text.includes(' ') ? `"${text}"` : text);
    const starting = new LanguageClient(
      'pupc',
      { command: word(command), args: args.map(word), options },
      {
        documentSelector: FILES.map((pattern) => ({ scheme: 'file', pattern })),
        initializationOptions: () => ({ preview: previews.choice }),
      },
    );
    try {
      await starting.start();
      client = starting;
    } catch {
      void window.showErrorMessage(
        `Could not run "${command} lsp". Install pupc, or give its path in the setting pupc.path.`,
      );
    }
  };
  context.subscriptions.push(
    commands.registerCommand('pupc.restart', start),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('pupc.path') || event.affectsConfiguration('pupc.arguments')) void start();
    }),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose();
}
