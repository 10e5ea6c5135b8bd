import { Command } from 'commander';
import { VERSION } from '../base/version.js';
import { STDERR, STDOUT } from '../system/streams.js';
import { addCheck } from './commands/check.js';
import { addCompile } from './commands/compile.js';
import { addCompletion } from './commands/completion.js';
import { addDiff } from './commands/diff.js';
import { addEmit } from './commands/emit.js';
import { addInstall } from './commands/install.js';
import { addInventory } from './commands/inventory.js';
import { addLookup } from './commands/lookup.js';
import { addLsp } from './commands/lsp.js';
import { addQuery } from './commands/query.js';
import { addTest } from './commands/test.js';
import { addTypes } from './commands/types.js';
import { addUnused } from './commands/unused.js';
import { addVerify } from './commands/verify.js';
import { addWhy } from './commands/why.js';

const COMMANDS: ReadonlyMap<string | undefined, (program: Command) => void> = new Map([
  ['compile', addCompile],
  ['emit', addEmit],
  ['diff', addDiff],
  ['test', addTest],
  ['check', addCheck],
  ['lookup', addLookup],
  ['why', addWhy],
  ['unused', addUnused],
  ['query', addQuery],
  ['inventory', addInventory],
  ['install', addInstall],
  ['verify', addVerify],
  ['types', addTypes],
  ['lsp', addLsp],
  ['completion', (program) => addCompletion(program, createProgram)],
]);

const EXAMPLES = `
Examples, in a control repository or a module:
  pupc install
  pupc check
  pupc compile --os debian-12 --class ntp
  pupc diff --from main --inventory facts

Each command has its own --help.`;

/** Where the first argument names a command, the others are left out. */
export function createProgram(firstArgument?: string): Command {
  const program = new Command('pupc')
    .description('Compiles Puppet code to the catalog that Puppet 8 would give, with no Puppet, Ruby or server.')
    .version(VERSION)
    .addHelpText('after', EXAMPLES)
    .configureOutput({ writeOut: (text) => STDOUT.write(text), writeErr: (text) => STDERR.write(text) })
    .showSuggestionAfterError();
  const named = COMMANDS.get(firstArgument);
  for (const add of named ? [named] : COMMANDS.values()) add(program);
  return program;
}
