import { type Command, Option } from 'commander';
import { addFleetOptions } from '../fleet-options.js';
import type { LookupFlags } from '../lookup/run.js';
import { addNodeOptions, addProjectOptions } from '../options.js';

const EXAMPLES = `
Examples:
  pupc lookup ntp::servers --node web1.example.com --facts web1.json
  pupc lookup profile::users --os debian-12 --merge deep --explain
  pupc lookup ntp::servers --all --inventory facts`;

const MANY = ['all', 'nodes', 'shard'];

export function addLookup(program: Command): void {
  const command = program.command('lookup').description("Print Hiera's answer for a key");
  addFleetOptions(addProjectOptions(addNodeOptions(command)))
    .argument('<key>', 'the key, which may be dotted')
    .argument('[dir]', 'a control repository, an environment or a module', '.')
    .addOption(new Option('--explain', 'show every level tried, and the file and line that won').conflicts(MANY))
    .addOption(
      new Option('--merge <strategy>', 'in place of lookup_options')
        .choices(['first', 'unique', 'hash', 'deep'])
        .conflicts(MANY),
    )
    .option('--compile', "compile the node first, for a hierarchy that uses the manifests' variables")
    .option('--all', "group the inventory's nodes by the value that they really get, and by its source")
    .option('--show-secrets', 'print Sensitive and decrypted values')
    .addOption(new Option('--format <name>', 'of the value').choices(['yaml', 'json']).default('yaml'))
    .addHelpText('after', EXAMPLES)
    .action(async (key: string, directory: string, flags: LookupFlags) => {
      const { runLookup } = await import('../lookup/run.js');
      await runLookup(key, directory, flags);
    });
}
