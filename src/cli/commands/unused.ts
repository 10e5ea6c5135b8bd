import { type Command, InvalidArgumentError, Option } from 'commander';
import { UNUSED_RULES } from '../../unused/rules.js';
import { addJobOptions } from '../fleet-options.js';
import { addProjectOptions } from '../options.js';
import type { UnusedFlags } from '../unused/run.js';

const EXAMPLES = `
Examples:
  pupc unused
  pupc unused --inventory facts
  pupc unused --code-only --ignore unreachable-file --fail-on-warnings`;

export function addUnused(program: Command): void {
  const command = program
    .command('unused')
    .description('List the code, data and modules that nothing uses')
    .argument('[dir]', 'a control repository, an environment or a module', '.')
    .addOption(new Option('--format <name>', 'of the findings').choices(['text', 'json', 'sarif']).default('text'))
    .option('--code-only', "compile no node, and so leave out what only the inventory's nodes do not use")
    .option('--ignore <rule>', 'leave out the findings of a rule', addRule)
    .option('--fail-on-warnings', 'exit with 1 where anything is listed');
  addJobOptions(addProjectOptions(command))
    .addHelpText('after', EXAMPLES)
    .action(async (directory: string, flags: UnusedFlags) => {
      const { runUnused } = await import('../unused/run.js');
      await runUnused(directory, flags);
    });
}

function addRule(rule: string, earlier: string[] = []): string[] {
  if (Object.hasOwn(UNUSED_RULES, rule)) return [...earlier, rule];
  throw new InvalidArgumentError(`The rules are ${Object.keys(UNUSED_RULES).join(', ')}.`);
}
