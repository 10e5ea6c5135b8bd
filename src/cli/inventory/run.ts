import { bytesFromText, textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { counted, listOfNames } from '../../base/wording.js';
import { withConfigFile } from '../../compiler/config-file.js';
import type { Task } from '../../compiler/fleet/task.js';
import { runClassifier } from '../../compiler/nodes.js';
import { parseAnyQuery, parseClassification } from '../../inventory/index.js';
import { absolutePath, DISK } from '../../system/disk.js';
import { openProject, realMachine } from '../../system/machine.js';
import { writeOutput } from '../../system/output.js';
import { PuppetDbClient } from '../../system/puppetdb/client.js';
import { pullInventory } from '../../system/puppetdb/pull.js';
import { STDERR } from '../../system/streams.js';
import type { Value } from '../../values/value.js';
import { reportLogs, showPath } from '../diagnostics.js';
import { runWithProgress, selectNodes } from '../fleet.js';
import type { FleetFlags } from '../fleet-options.js';
import { ProgressBar } from '../progress.js';
import { type NodeReport, reportSummary, reportsOf } from '../summary.js';

export interface PullFlags {
  inventory?: string;
  catalogs?: boolean;
  nodes?: string;
  replace?: boolean;
  cacert?: string;
  cert?: string;
  key?: string;
  tokenFile?: string;
  pageSize: number;
  retries: number;
  timeout: number;
}

export interface ClassifyFlags extends FleetFlags {
  enc: string;
  inventory?: string;
}

function readNamed(path: string | undefined): Uint8Array | undefined {
  if (path === undefined) return undefined;
  const bytes = DISK.read(absolutePath(path));
  if (!bytes) throw new PupcError(`There is no file ${path}`, { kind: 'input' });
  return bytes;
}

/** As a subquery, which gives certnames and nothing else. */
function nodeQueryOf(text: string): Value {
  if (/^\/.*\/$/s.test(text)) return ['from', 'nodes', ['extract', ['certname'], ['~', 'certname', text.slice(1, -1)]]];
  const [from, entity, clause, ...paging] = parseAnyQuery(text, Date.now());
  const condition = Array.isArray(clause) && clause[0] === 'extract' ? clause[2] : clause;
  return [from, entity, ['extract', ['certname'], ...(condition ? [condition] : [])], ...paging];
}

export async function pull(url: string, flags: PullFlags): Promise<void> {
  const bar = new ProgressBar('Pulling');
  const warn = (message: string): void => {
    bar.clear();
    reportLogs([{ level: 'warning', message }]);
  };
  const tokenBytes = readNamed(flags.tokenFile);
  const client = new PuppetDbClient({
    url,
    ca: readNamed(flags.cacert),
    cert: readNamed(flags.cert),
    key: readNamed(flags.key),
    token: tokenBytes ? textFromBytes(tokenBytes).trim() : process.env.PUPC_PUPPETDB_TOKEN?.trim() || undefined,
    retries: flags.retries,
    timeoutSeconds: flags.timeout,
    onRetry: (reason) => warn(`${reason}; trying again`),
  });
  const named = flags.inventory ?? withConfigFile({ directory: absolutePath('.') }, DISK).inventory ?? 'inventory';
  const folder = absolutePath(named);
  const { nodes, catalogs, skipped } = await pullInventory(client, {
    folder,
    withCatalogs: flags.catalogs === true,
    nodes: flags.nodes === undefined ? undefined : nodeQueryOf(flags.nodes),
    pageSize: flags.pageSize,
    replace: flags.replace === true,
    onSaved: ({ nodes, catalogs }) => bar.show(`Pulling: ${counted(nodes, 'node')}, ${counted(catalogs, 'catalog')}`),
  }).finally(() => bar.clear());
  if (skipped.length > 0)
    warn(`Left out, as no file can have the name: ${listOfNames(skipped.map((name) => JSON.stringify(name)))}`);
  const also = flags.catalogs ? ` and ${counted(catalogs, 'catalog')}` : '';
  STDERR.write(`Saved the facts of ${counted(nodes, 'node')}${also} in ${showPath(folder)}.\n`);
}

interface ClassifySetup {
  readonly command: string;
  readonly inventory: string;
  /** The one that the code is taken for. */
  readonly environment: string;
}

export const CLASSIFY: Task<ClassifySetup, string, NodeReport> = {
  name: 'classify',
  start:
    ({ command, inventory, environment }) =>
    (certname) => {
      const bytes = bytesFromText(runClassifier(realMachine(), command, certname));
      const named = parseClassification(`the output of ${command}`, bytes).environment ?? environment;
      const stem = `${inventory}/enc/${certname}`;
      const saved = ['.yml', '.json'].find((ending) => DISK.kind(stem + ending) === 'file');
      if (saved) throw new PupcError(`${stem}${saved} is in the way`, { kind: 'input', hint: 'Remove it.' });
      writeOutput(`${stem}.yaml`, bytes);
      const message = `The classifier names the environment '${named}', not '${environment}'`;
      return { certname, logs: named === environment ? [] : [{ level: 'warning', message }] };
    },
};

export async function classify(directory: string, flags: ClassifyFlags): Promise<void> {
  const given = flags.inventory && absolutePath(flags.inventory);
  const project = openProject({ directory: absolutePath(directory), inventory: given });
  const certnames = await selectNodes(project, flags);
  const { inventory = '', environment = 'production' } = project.options;
  if (DISK.kind(inventory) !== 'directory')
    throw new PupcError(`${inventory} is no folder, so it cannot take classifier output`, { kind: 'input' });
  const setup = { command: flags.enc, inventory, environment };
  const results = await runWithProgress('Classifying', CLASSIFY, setup, certnames, flags);
  reportSummary('Classified', reportsOf(certnames, results));
}
