import { type Command, Option } from 'commander';
import { PupcError } from '../../base/errors.js';
import { RULES } from '../../check/rule-list.js';
import type { CheckFlags } from '../check/run.js';
import { addProjectOptions } from '../options.js';
import { inWorkspace, watchOption } from '../workspace.js';

const EXAMPLES = `
Examples:
  pupc check
  pupc check site/profile/manifests/web.pp data/common.yaml
  pupc check --fix
  pupc check --baseline check-baseline.json --update-baseline
  pupc check - --stdin-filename site/profile/manifests/web.pp < web.pp
  pupc check --format sarif > pupc.sarif`;

export function addCheck(program: Command): void {
  const command = program.command('check').description('Find mistakes without compiling a node');
  addProjectOptions(command)
    .argument(
      '[paths...]',
      'a control repository, an environment or a module, files and folders in one, or - for stdin',
    )
    .addOption(new Option('--format <name>', 'of the findings').choices(['text', 'json', 'sarif']).default('text'))
    .option('--dependencies', 'also check the modules from the Puppetfile, the fixtures and --modulepath')
    .addOption(ignoreOption())
    .option('--fail-on-warnings', 'exit with 1 for a warning too')
    .option('--fix', 'rewrite legacy facts and old functions where there is an exact equivalent')
    .option('--baseline <file>', 'leave out the findings that this file lists')
    .option('--update-baseline', 'write the findings to the baseline file')
    .option('--stdin-filename <path>', 'check stdin as the text of this file')
    .addOption(watchOption().conflicts(['fix', 'updateBaseline', 'stdinFilename']))
    .addHelpText('after', EXAMPLES)
    .action(async (paths: string[], flags: CheckFlags) => {
      if (flags.watch && paths.includes('-'))
        throw new PupcError('--watch cannot be used with stdin', { kind: 'input' });
      const { runCheck } = await import('../check/run.js');
      await inWorkspace(flags, (workspace) => runCheck(workspace, paths, flags));
    });
}

export function ignoreOption(): Option {
  return new Option('--ignore <rule>', 'leave out the findings of a rule').argParser(addRule);
}

function addRule(rule: string, earlier: string[] = []): string[] {
  if (Object.hasOwn(RULES, rule)) return [...earlier, rule];
  const hint = `The rules are ${Object.keys(RULES).join(', ')}.`;
  throw new PupcError(`There is no rule '${rule}'`, { kind: 'input', hint });
}
