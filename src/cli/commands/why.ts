import { type Command, Option } from 'commander';
import { pair, positiveInteger } from '../arguments.js';
import { addJobOptions } from '../fleet-options.js';
import { addNodeOptions, addProjectOptions } from '../options.js';
import type { WhyFlags } from '../why/run.js';
import { inWorkspace, watchOption } from '../workspace.js';

const EXAMPLES = `
Examples:
  pupc why 'File[/etc/motd]' --node web1.example.com
  pupc why 'File[/etc/motd].mode' --node web1.example.com
  pupc why '$ntp::servers' --os debian-12 --class ntp
  pupc why /etc/ssh/sshd_config:12 --node web1.example.com --depth 2`;

export function addWhy(program: Command): void {
  const command = program
    .command('why')
    .description('Trace a resource, a value or a line of a file back to the code and data that set it')
    .argument('<target>', 'Type[title], Type[title].parameter, $variable or /path:line')
    .argument('[dir]', 'a control repository, an environment or a module', '.')
    .option('--depth <n>', 'follow more forks, and the reasons for conditions (default: 1)', positiveInteger)
    .option('--mount <name=dir>', 'the folder behind puppet:///NAME/', pair)
    .option('--show-secrets', 'print Sensitive and decrypted values')
    .addOption(new Option('--format <name>', 'of the answer').choices(['text', 'json']).default('text'));
  addJobOptions(addProjectOptions(addNodeOptions(command)))
    .addOption(watchOption())
    .addHelpText('after', EXAMPLES)
    .action(async (target: string, directory: string, flags: WhyFlags) => {
      const { runWhy } = await import('../why/run.js');
      await inWorkspace(flags, (workspace) => runWhy(workspace, target, directory, flags));
    });
}
