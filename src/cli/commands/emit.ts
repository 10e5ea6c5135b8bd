import { type Command, InvalidArgumentError, Option } from 'commander';
import { PupcError } from '../../base/errors.js';
import { SKIP_KINDS, type SkipKind } from '../../emit/emitter.js';
import { pair, repeated } from '../arguments.js';
import { addFleetOptions, choosesMany, type FleetFlags } from '../fleet-options.js';
import { addNodeOptions, addProjectOptions, type NodeFlags, type ProjectFlags } from '../options.js';
import { inWorkspace, type WatchFlags, watchOption } from '../workspace.js';

export interface EmitFlags extends ProjectFlags, NodeFlags, FleetFlags, WatchFlags {
  out?: string;
  tar?: string;
  print?: string;
  dryRun?: boolean;
  all?: boolean;
  catalog?: string;
  base?: string;
  packages?: boolean;
  force?: boolean;
  only?: string[];
  exclude?: string[];
  mount?: [name: string, folder: string][];
  showSecrets?: boolean;
  failOn?: SkipKind[];
}

const EXAMPLES = `
Examples:
  pupc emit --node web1.example.com --out root
  pupc emit --node web1.example.com --print /etc/nginx/nginx.conf
  pupc emit --all --inventory facts --only '/etc/systemd/**' --out trees
  pupc emit --node web1.example.com --base rootfs --tar layer.tar
  pupc emit --catalog web1.json --tar web1.tar`;

const NOT_WITH_STDOUT = ['out', 'tar', 'dryRun', 'all', 'nodes', 'shard', 'only', 'exclude'];

function kindsOf(text: string, earlier: SkipKind[] = []): SkipKind[] {
  const kinds = text.split(',') as SkipKind[];
  if (kinds.every((kind) => SKIP_KINDS.includes(kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`The kinds are ${SKIP_KINDS.join(', ')}.`);
}

export function addEmit(program: Command): void {
  const command = program
    .command('emit')
    .description("Write the files and systemd units that a node's catalog describes")
    .argument('[dir]', 'a control repository, an environment or a module (default: .)')
    .option('--out <root>', 'the folder that stands for /')
    .option('--tar <file>', 'write a reproducible archive, compressed if it is named .gz or .tgz')
    .option('--base <dir>', 'an existing root, which is only read: the result is a layer to lay over it')
    .addOption(new Option('--print <path>', 'write one file to stdout').conflicts(NOT_WITH_STDOUT))
    .addOption(
      new Option('--packages', 'list the packages to install, one a line').conflicts([...NOT_WITH_STDOUT, 'print']),
    )
    .option('--force', 'overwrite or remove files of an earlier run that were edited by hand')
    .option('--dry-run', 'list what would change, and write nothing')
    .option('--all', 'every node of the inventory, a folder each')
    .addOption(
      new Option('--catalog <file>', 'use a saved catalog; DIR then only serves sources').conflicts([
        'all',
        'nodes',
        'shard',
        'execute',
        'class',
      ]),
    )
    .option('--only <glob>', 'keep only the paths that match', repeated)
    .option('--exclude <glob>', 'leave out the paths that match', repeated)
    .option('--mount <name=dir>', 'the folder behind puppet:///NAME/', pair)
    .option('--show-secrets', 'write Sensitive content, not a placeholder')
    .option('--fail-on <kinds>', `exit 1 if a resource is skipped as: ${SKIP_KINDS.join(', ')}`, kindsOf);
  addFleetOptions(addProjectOptions(addNodeOptions(command)))
    .addOption(watchOption())
    .addHelpText('after', EXAMPLES)
    .action(async (directory: string | undefined, flags: EmitFlags) => {
      if (!(flags.out || flags.tar || flags.print || flags.packages || flags.dryRun))
        throw new PupcError('Say where the files go: --out ROOT, --tar FILE, --print PATH, --packages or --dry-run', {
          kind: 'input',
        });
      const isMany = choosesMany(flags);
      const { emitMany, emitOne } = await import('../emit/run.js');
      await inWorkspace(flags, (workspace) => (isMany ? emitMany : emitOne)(workspace, directory ?? '.', flags));
    });
}
