import type { Command } from 'commander';
import { positiveInteger, repeated, wholeNumber } from '../arguments.js';
import { addJobOptions } from '../fleet-options.js';
import type { ClassifyFlags, PullFlags } from '../inventory/run.js';

const PULL_EXAMPLES = `
The token can also be in PUPC_PUPPETDB_TOKEN.

Examples:
  pupc inventory pull http://localhost:8080 --out facts
  pupc inventory pull https://puppetdb.example.com:8081 --out facts --catalogs \\
    --cacert ca.pem --cert ci.pem --key ci.key`;

export function addInventory(program: Command): void {
  const inventory = program.command('inventory').description("Save a fleet's facts, catalogs and classification");
  inventory
    .command('pull')
    .description('Save facts, and on request catalogs, from a PuppetDB')
    .argument('<url>', 'such as https://puppetdb.example.com:8081')
    .option('--out, --inventory <dir>', 'the folder to write (default: the inventory in pupc.yaml, or inventory)')
    .option('--catalogs', "also save each node's catalog")
    .option('--nodes <query>', 'only the nodes that a query gives, or whose names match a /regex/')
    .option('--replace', 'replace a folder that no pull wrote')
    .option('--cacert <file>', "the certificate of Puppet's CA")
    .option('--cert <file>', 'a client certificate')
    .option('--key <file>', 'its private key')
    .option('--token-file <file>', 'a file that holds an RBAC token')
    .option('--page-size <n>', 'nodes in one request; a tenth of that for catalogs', positiveInteger, 100)
    .option('--retries <n>', 'further tries of a request that fails', wholeNumber, 4)
    .option('--timeout <seconds>', 'how long the server may stay silent', positiveInteger, 120)
    .addHelpText('after', PULL_EXAMPLES)
    .action(async (url: string, flags: PullFlags) => (await import('../inventory/run.js')).pull(url, flags));

  const classify = inventory
    .command('classify')
    .description("Save a node classifier's output for each node, as enc/<certname>.yaml in the inventory")
    .argument('[dir]', 'the folder whose pupc.yaml names the inventory', '.')
    .requiredOption('--enc <command>', 'the classifier, which is given the certname')
    .option('--inventory <dir>', "a folder of the fleet's facts")
    .option('--nodes <selector>', 'only the nodes that match a glob, a /regex/ or a query', repeated);
  addJobOptions(classify)
    .addHelpText(
      'after',
      '\nExample:\n  pupc inventory classify --enc /etc/puppetlabs/puppet/node.rb --inventory facts',
    )
    .action(async (directory: string, flags: ClassifyFlags) =>
      (await import('../inventory/run.js')).classify(directory, flags),
    );
}
