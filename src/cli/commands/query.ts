import { type Command, Option } from 'commander';
import { addJobOptions, type JobFlags } from '../fleet-options.js';
import { addProjectOptions, type ProjectFlags, projectOptionsOf } from '../options.js';

interface Flags extends ProjectFlags, JobFlags {
  format: 'table' | 'json';
  showSecrets?: boolean;
}

const EXAMPLES = `
Examples:
  pupc query 'inventory[certname, facts.os.name] { facts.role = "web" }' --inventory facts
  pupc query 'resources[certname, title] { type = "Host" and exported = true }' --format json
  pupc query 'Class[Nginx] and os.family=Debian'`;

export function addQuery(program: Command): void {
  const command = program.command('query').description('Query the inventory, as PuppetDB would answer');
  addJobOptions(addProjectOptions(command))
    .argument('<query>', "PQL, the AST form as JSON, or puppetdbquery's language")
    .argument('[dir]', 'the code, which is compiled only for a query about resources', '.')
    .addOption(new Option('--format <name>', 'of the rows').choices(['table', 'json']).default('table'))
    .option('--show-secrets', 'print decrypted values, and what was made from them')
    .addHelpText('after', EXAMPLES)
    .action(async (text: string, directory: string, flags: Flags) => {
      const { printQuery } = await import('../query/run.js');
      await printQuery(text, projectOptionsOf(directory, flags), flags);
    });
}
