import { Command } from 'commander';
import { VERSION } from '../base/version.js';
import { addCheck } from './commands/check.js';
import { addCompile } from './commands/compile.js';
import { addDiff } from './commands/diff.js';
import { addEmit } from './commands/emit.js';
import { addInstall } from './commands/install.js';
import { addInventory } from './commands/inventory.js';
import { addLookup } from './commands/lookup.js';
import { addQuery } from './commands/query.js';
import { addTest } from './commands/test.js';
import { addTypes } from './commands/types.js';
import { addVerify } from './commands/verify.js';

const COMMANDS: readonly ((program: Command) => void)[] = [
  addCompile,
  addEmit,
  addDiff,
  addTest,
  addCheck,
  addLookup,
  addQuery,
  addInventory,
  addInstall,
  addVerify,
  addTypes,
];

const EXAMPLES = `
Examples, in a control repository or a module:
  pupc install
  pupc check
  pupc compile --os debian-12 --class ntp
  pupc diff --from main --inventory facts

Each command has its own --help.`;

export function createProgram(): Command {
  const program = new Command('pupc')
    .description('Compiles Puppet code to the catalog that Puppet 8 would give, with no Puppet, Ruby or server.')
    .version(VERSION)
    .addHelpText('after', EXAMPLES)
    .showSuggestionAfterError();
  for (const add of COMMANDS) add(program);
  return program;
}
