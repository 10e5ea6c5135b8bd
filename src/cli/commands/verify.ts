import { type Command, InvalidArgumentError, Option } from 'commander';
import { addFleetOptions } from '../fleet-options.js';
import { addProjectOptions } from '../options.js';
import type { VerifyFlags } from '../verify/run.js';

const EXAMPLES = `
The status is 0 where every catalog is equal to Puppet's, and 1 otherwise.

Examples:
  pupc verify --against inventory
  pupc verify --against puppet-catalogs --inventory facts
  pupc verify --against inventory --nodes 'web*' --format markdown`;

function commitId(text: string): string {
  if (!/^[\da-f]{7,64}$/.test(text)) throw new InvalidArgumentError('It must be the id of a commit.');
  return text;
}

export function addVerify(program: Command): void {
  const command = program
    .command('verify')
    .description("Compare each node's catalog with the one that your own Puppet made");
  addFleetOptions(addProjectOptions(command))
    .argument('[dir]', 'a control repository or an environment', '.')
    .requiredOption('--against <path>', "a folder of Puppet's catalogs, or an inventory pulled with --catalogs")
    .addOption(
      new Option('--format <name>', 'the form of the report').choices(['text', 'markdown', 'json']).default('text'),
    )
    .option('--commit <id>', 'the commit that DIR holds (default: its HEAD)', commitId)
    .option('--no-values', 'name the parameters that differ, and show none of their values')
    .addHelpText('after', EXAMPLES)
    .action(async (directory: string, flags: VerifyFlags) =>
      (await import('../verify/run.js')).runVerify(directory, flags),
    );
}
