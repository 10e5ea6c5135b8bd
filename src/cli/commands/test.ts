import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Shard } from '../../compiler/fleet/selection.js';
import { positiveInteger, repeated, shardOf } from '../arguments.js';
import { addProjectOptions, type ProjectFlags } from '../options.js';

export type TestFormat = 'progress' | 'documentation' | 'json' | 'junit';

export interface TestFlags extends ProjectFlags {
  format: TestFormat;
  out?: string;
  example?: string[];
  tag?: string[];
  exclude?: string[];
  failFast?: boolean;
  shard?: Shard;
  facterdb?: string;
  coverage?: boolean;
  lcov?: string;
  watch?: boolean;
  jobs?: number;
}

const FORMATS: readonly TestFormat[] = ['progress', 'documentation', 'json', 'junit'];

/** RSpec takes the start of a name, as in `-fd`. */
function format(text: string): TestFormat {
  const found = FORMATS.find((name) => text !== '' && name.startsWith(text));
  if (!found) throw new InvalidArgumentError(`It must be one of ${FORMATS.join(', ')}.`);
  return found;
}

export function addTest(program: Command): void {
  const command = program
    .command('test')
    .description('Run the specs that `rake spec` runs, and onceover.yaml')
    .argument('[dir]', 'a module or a control repository (default: .)')
    .argument('[files...]', 'files and folders inside it, each perhaps with :LINE or [ID]')
    .addOption(new Option('-f, --format <name>', FORMATS.join(', ')).argParser(format).default('progress'))
    .option('-o, --out <file>', 'write the report to a file, and show progress')
    .option('-e, --example <text>', 'run the examples whose description holds the text', repeated)
    .option('-t, --tag <name[:value]>', 'run the examples with the tag; ~name leaves them out', repeated)
    .option('--exclude <glob>', 'leave out the spec files that match, and count them as skipped', repeated)
    .option('--fail-fast', 'stop at the first failure')
    .option('--shard <i/n>', 'run one share of the files', shardOf)
    .option(
      '--facterdb <dir>',
      "a facterdb for on_supported_os; `builtin` for pupc's copy, or `all` to add the systems that it lacks",
    )
    .option('--coverage', 'report the resources that no example names, and write line coverage')
    .addOption(
      new Option('--lcov <file>', 'where line coverage goes (default: DIR/coverage/lcov.info)').implies({
        coverage: true,
      }),
    )
    .option('-w, --watch', 'run again the files that a change affects')
    .option('-j, --jobs <n>', 'the most threads to use (default: one for each core)', positiveInteger);
  addProjectOptions(command).action(async (directory: string | undefined, files: string[], flags: TestFlags) => {
    const { runTests } = await import('../test/run.js');
    await runTests(directory, files, flags);
  });
}
