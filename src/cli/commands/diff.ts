import { type Command, Option } from 'commander';
import type { Format } from '../../diff/reports/formats.js';
import { type Pairs, pair, repeated } from '../arguments.js';
import { addFleetOptions, type FleetFlags } from '../fleet-options.js';
import { addNodeOptions, addProjectOptions, type NodeFlags, type ProjectFlags } from '../options.js';
import { inWorkspace, type WatchFlags, watchOption } from '../workspace.js';

type PerSide<Name extends string, T> = { [Key in `${'from' | 'to'}${Name}`]?: T };

export interface DiffFlags
  extends ProjectFlags,
    NodeFlags,
    FleetFlags,
    WatchFlags,
    PerSide<'' | 'Catalog' | 'Facts' | 'FactFile', string>,
    PerSide<'Modulepath' | 'FactOverride' | 'EncOverride', string[]>,
    PerSide<'PathMap', Pairs> {
  factOverride?: string[];
  encOverride?: string[];
  ignore?: string[];
  ignoreAttr?: string[];
  ignoreTags?: string[] | false;
  filters?: string[];
  includeTags?: boolean;
  mount?: Pairs;
  verbose?: boolean;
  causes?: boolean;
  suppressAbsentFileDetails?: boolean;
  format: Format;
  out?: string;
  output?: string;
  color?: boolean;
  merge?: string[];
  cache: boolean;
  stats?: boolean;
  quiet?: boolean;
  basedir?: string;
  hostname?: string;
  factFile?: string;
}

const FORMATS: readonly Format[] = ['text', 'markdown', 'json', 'html', 'octocatalog', 'catalog-diff'];

/** octocatalog-diff's names for options that have another here, and its switches for what is always so. */
const OTHER_NAMES = [
  '--basedir <dir>',
  '--output <file>',
  '--hostname <names>',
  '--fact-file <file>',
  '--from-fact-file <file>',
  '--to-fact-file <file>',
  '--from-catalog <file>',
  '--to-catalog <file>',
  '--suppress-absent-file-details',
  '--no-include-tags',
  '--no-ignore-tags',
  '--compare-file-text',
  '--display-source',
  '--display-detail-add',
  '--display-datatype-changes',
];

const EXAMPLES = `
Exit status: 0 for no change, 2 for changes, 1 where a node breaks, a changed file does not parse, or nothing could be compared.

Examples:
  pupc diff --from main
  pupc diff --from origin/production... --nodes 'web*' --format markdown
  pupc diff --from . -n web1.example.com --to-fact-override 'os.release.major=(string)13'
  pupc diff --merge shard-*.json --format html -o diff.html`;

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('Show what a change will do to each node')
    .argument('[dir]', 'a control repository, an environment or a module (default: .)')
    .optionsGroup('The sides:')
    .option('-f, --from <side>', 'a git ref, A...B for a merge base, a folder of code, or saved catalogs')
    .option('-t, --to <side>', 'the same for the new side (default: the working tree)')
    .option('--fact-override <name=value>', 'change a fact on both sides, as in cores=(fixnum)8', repeated)
    .option('--enc-override <name=value>', "change a classifier's variable on both sides", repeated);
  for (const [side, which] of Object.entries({ from: 'old', to: 'new' })) {
    command
      .option(`--${side}-modulepath <a:b>`, `the ${which} side's modules, in place of the installed ones`, repeated)
      .option(`--${side}-path-map <from=to>`, `the folder that stands for a path on the ${which} side`, pair)
      .option(`--${side}-facts <file>`, `the node's facts on the ${which} side`)
      .option(`--${side}-fact-override <name=value>`, `change a fact on the ${which} side`, repeated)
      .option(`--${side}-enc-override <name=value>`, `change a classifier's variable on the ${which} side`, repeated);
  }
  command
    .optionsGroup('What counts:')
    .option('--ignore <rule>', 'such as File[/tmp/*] or Exec[*]::parameters::path', repeated)
    .option('--ignore-attr <a,b>', 'attributes to ignore on every resource', repeated)
    .option('--ignore-tags <a,b>', 'ignore resources with these tags', repeated)
    .option('--filters <a,b>', 'JSON, YAML or EquivalentArrayNoDatatypes', repeated)
    .option('--mount <name=dir>', 'the folder behind puppet:///NAME/', pair)
    .option('--include-tags', 'count a change of tags')
    .option('--no-suppress-absent-file-details', 'count the owner, mode and content of absent files')
    .optionsGroup('The report:')
    .addOption(new Option('--format <name>', 'of the report').choices(FORMATS).default('text'))
    .option('-o, --out <file>', 'in place of standard output')
    .option('--verbose', 'also show the defines, classes and fragments that a change passes through')
    .option('--no-causes', 'do not trace changes to the lines that were edited')
    .option('--color', 'colour the text even where it is not for a terminal')
    .option('--no-color', 'never colour it')
    .option('--merge <reports...>', 'join the JSON reports of --shard runs, and compile nothing')
    .option('--no-cache', 'compile every node on both sides')
    .addOption(watchOption().conflicts('merge'))
    .option('--stats', 'say how many compiles it took')
    .option('-q, --quiet', 'print no notices');
  for (const flags of OTHER_NAMES) command.addOption(new Option(flags).hideHelp());
  addProjectOptions(addFleetOptions(addNodeOptions(command)))
    .addHelpText('after', EXAMPLES)
    .action(async (directory: string | undefined, flags: DiffFlags) => {
      const { runDiff } = await import('../diff/run.js');
      await inWorkspace(flags, ({ disk }) => runDiff(directory, flags, disk));
    });
}
