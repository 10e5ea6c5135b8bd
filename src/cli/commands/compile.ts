import { type Command, Option } from 'commander';
import { withEntropy } from '../../compiler/chance.js';
import { addFleetOptions, choosesMany, type FleetFlags } from '../fleet-options.js';
import {
  addNodeOptions,
  addProjectOptions,
  type NodeFlags,
  nodeOptionsOf,
  type ProjectFlags,
  projectOptionsOf,
} from '../options.js';
import { inWorkspace, type WatchFlags, watchOption } from '../workspace.js';

interface Flags extends ProjectFlags, NodeFlags, FleetFlags, WatchFlags {
  batch?: boolean;
  all?: boolean;
  out?: string;
  profile?: boolean;
  validate?: boolean;
}

const EXAMPLES = `
Examples:
  pupc compile --node web1.example.com --facts web1.json
  pupc compile --os debian-12 --class ntp
  pupc compile -e 'notify { "hello": }'
  pupc compile --all --inventory facts --out catalogs
  pupc compile --nodes 'web*' --shard 2/4 --inventory facts --out catalogs`;

export function addCompile(program: Command): void {
  const command = program.command('compile').description("Print a node's catalog as Puppet's JSON, or write a fleet's");
  addFleetOptions(addProjectOptions(addNodeOptions(command)))
    .argument('[dir]', 'a control repository, an environment or a module (default: .)')
    .option('--all', 'compile every node of the inventory')
    .option('--out <dir>', 'the folder for each <certname>.json; without it, many nodes are only checked')
    .addOption(
      new Option('--validate', "also make an agent's checks: the types' own rules, and cycles").conflicts('batch'),
    )
    .addOption(
      new Option('--profile', "show where one node's compile spends its time").conflicts([
        'all',
        'nodes',
        'shard',
        'batch',
      ]),
    )
    .addOption(
      new Option('--batch', 'answer JSON requests from stdin, one a line').conflicts(['all', 'out', 'nodes', 'shard']),
    )
    .addOption(watchOption().conflicts('batch'))
    .addHelpText('after', EXAMPLES)
    .action(async (directory: string | undefined, flags: Flags) => {
      const options = withEntropy(projectOptionsOf(flags.batch ? directory : (directory ?? '.'), flags));
      if (flags.batch) return (await import('../compile/batch.js')).serveBatch(options);
      const isMany = choosesMany(flags);
      const { compileMany, compileOne } = await import('../compile/task.js');
      const compile = isMany ? compileMany : compileOne;
      await inWorkspace(flags, async (workspace) => compile(workspace.open(options), nodeOptionsOf(flags), flags));
    });
}
