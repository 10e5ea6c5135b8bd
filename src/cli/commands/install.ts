import type { Command } from 'commander';
import { positiveInteger, repeated, wholeNumber } from '../arguments.js';
import type { InstallFlags } from '../install/run.js';

const EXAMPLES = `
Examples:
  pupc install
  pupc install --offline
  pupc install --forge https://forge.example.com/puppet
  pupc install --file .fixtures.yml`;

export function addInstall(program: Command): void {
  program
    .command('install')
    .description('Fetch the modules that the Puppetfile, .fixtures.yml or metadata.json names')
    .argument('[dir]', 'a control repository or a module', '.')
    .option('--file <file>', 'the list of modules, where DIR has several')
    .option('--offline', 'use only the cache')
    .option('--force', 'replace folders that have local changes, or that pupc did not install')
    .option('--forge <url>', 'a mirror of the Forge (default: $PUPC_FORGE, or the one that the file names)')
    .option('--control-branch <name>', 'what :control_branch stands for (default: the branch that is checked out)')
    .option('--env <name[=value]>', "a variable for Ruby's ENV", repeated)
    .option('-j, --jobs <n>', 'downloads at once (default: 8)', positiveInteger)
    .option('--retries <n>', 'further tries after a passing fault (default: 3)', wholeNumber)
    .addHelpText('after', EXAMPLES)
    .action(async (directory: string, flags: InstallFlags) =>
      (await import('../install/run.js')).runInstall(directory, flags),
    );
}
