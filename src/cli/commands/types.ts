import type { Command } from 'commander';
import { DEFAULT_NODE } from '../../compiler/nodes.js';
import { STDOUT } from '../../system/streams.js';
import { Hash } from '../../values/value.js';
import { cachingMachine } from '../machine.js';
import { addProjectOptions, type ProjectFlags, projectOptionsOf } from '../options.js';

interface Flags extends ProjectFlags {
  out?: string;
}

const EXAMPLES = `
Examples:
  pupc types --out test/puppet.d.ts`;

export function addTypes(program: Command): void {
  const command = program
    .command('types')
    .description('Write TypeScript declarations for classes, defines and type aliases');
  addProjectOptions(command)
    .argument('[dir]', 'a control repository, an environment or a module', '.')
    .option('--out <file>', 'write them to this file, which should end in .d.ts')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(directory: string, flags: Flags): Promise<void> {
  const { openProject } = await import('../../system/machine.js');
  const { absolutePath } = await import('../../system/disk.js');
  const { writeOutput } = await import('../../system/output.js');
  const { declarationsOf } = await import('../../testing/kit/declarations.js');
  const { assertNoInput } = await import('../own-inputs.js');
  const { reportOutcome } = await import('../outcome.js');
  // Signatures depend on no node, so neither the inventory nor a classifier is asked.
  const project = openProject(projectOptionsOf(directory, flags), cachingMachine());
  if (flags.out !== undefined) assertNoInput(absolutePath(flags.out), project.options);
  const node = { name: DEFAULT_NODE, facts: new Hash() };
  const written = reportOutcome(project.run({ node }, (compile, site) => ({ text: declarationsOf(compile, site) })));
  if (!written) return;
  if (flags.out === undefined) STDOUT.write(written.text);
  else writeOutput(absolutePath(flags.out), written.text);
}
