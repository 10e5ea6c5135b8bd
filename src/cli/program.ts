import { Command } from 'commander';
import { VERSION } from '../base/version.js';
import { addCompile } from './commands/compile.js';
import { addLookup } from './commands/lookup.js';

const COMMANDS: readonly ((program: Command) => void)[] = [addCompile, addLookup];

export function createProgram(): Command {
  const program = new Command('pupc')
    .description('Compiles Puppet code to the catalog that Puppet 8 would give, with no Puppet, Ruby or server.')
    .version(VERSION)
    .showSuggestionAfterError();
  for (const add of COMMANDS) add(program);
  return program;
}
