import { type Command, InvalidArgumentError, Option } from 'commander';
import { addProjectOptions, type ProjectFlags, positiveInteger, repeated } from '../options.js';

export type TestFormat = 'progress' | 'documentation' | 'json' | 'junit';

export interface TestFlags extends ProjectFlags {
  format: TestFormat;
  out?: string;
  example?: string[];
  tag?: string[];
  failFast?: boolean;
  shard?: { index: number; count: number };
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

function shard(text: string): TestFlags['shard'] {
  const [index, count] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [0, 0];
  if (index < 1 || index > count) throw new InvalidArgumentError('It must look like 2/4, and count from 1.');
  return { index, count };
}

export function addTest(program: Command): void {
  const command = program
    .command('test')
    .description('Run rspec-puppet specs and onceover.yaml')
    .argument('[dir]', 'a module or a control repository (default: .)')
    .argument('[files...]', 'files and folders inside it, each perhaps with :LINE or [ID]')
    .addOption(new Option('-f, --format <name>', FORMATS.join(', ')).argParser(format).default('progress'))
    .option('-o, --out <file>', 'write the report to a file, and show progress')
    .option('-e, --example <text>', 'run the examples whose description holds the text', repeated)
    .option('-t, --tag <name[:value]>', 'run the examples with the tag; ~name leaves them out', repeated)
    .option('--fail-fast', 'stop at the first failure')
    .option('--shard <i/n>', 'run one share of the files', shard)
    .option('--facterdb <dir>', "a facterdb for on_supported_os, or `builtin` for pupc's own facts")
    .option('--coverage', 'report the resources that no example names, and write line coverage')
    .addOption(
      new Option('--lcov <file>', 'where line coverage goes (default: DIR/coverage/lcov.info)').implies({
        coverage: true,
      }),
    )
    .option('-w, --watch', 'run again the files that a change affects')
    .option('-j, --jobs <n>', 'the most threads to use (default: one for each core)', positiveInteger);
  addProjectOptions(command).action(async (directory: string | undefined, files: string[], flags: TestFlags) => {
    const { runTests } = await import('../test-run.js');
    await runTests(directory, files, flags);
  });
}
