import { type Command, Option } from 'commander';
import { workerMemoryOption } from '../fleet-options.js';
import type { LspFlags } from '../lsp/run.js';
import { addProjectOptions } from '../options.js';
import { ignoreOption } from './check.js';

const EXAMPLES = `
An editor starts this command. The options apply to each project that it opens.

Examples:
  pupc lsp
  pupc lsp --ignore legacy-fact --eyaml-placeholders`;

export function addLsp(program: Command): void {
  const command = program.command('lsp').description('Serve an editor, in the Language Server Protocol on stdio');
  addProjectOptions(command)
    .addOption(ignoreOption())
    .addOption(workerMemoryOption())
    // Many clients add these of their own accord.
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <pid>').hideHelp())
    .addHelpText('after', EXAMPLES)
    .action(async (flags: LspFlags) => (await import('../lsp/run.js')).runLsp(flags));
}
