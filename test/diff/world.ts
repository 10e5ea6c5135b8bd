import { MemoryFiles } from '../../src/base/files.js';
import { ParseCache } from '../../src/base/parse-cache.js';
import { Vault } from '../../src/base/vault.js';
import { withConfigFile } from '../../src/compiler/config-file.js';
import { buildReport } from '../../src/diff/grouping.js';
import { FleetDiffer } from '../../src/diff/run/fleet-differ.js';
import { Inventories } from '../../src/diff/run/inventories.js';
import { NodeDiffer } from '../../src/diff/run/node-differ.js';
import { CodeSide } from '../../src/diff/sides/side.js';
import { realMachine } from '../../src/system/machine.js';

export const NODES = ['db1.example.com', 'web1.example.com', 'web2.example.com'];

const parseCache = new ParseCache();

export function memoryStore() {
  const files = new Map();
  const opened = [];
  const section = (prefix) => ({
    read(name) {
      opened.push(prefix + name);
      return files.get(prefix + name);
    },
    write: (name, bytes) => files.set(prefix + name, bytes),
  });
  return { files, opened, records: section(''), catalogs: section('catalogs/') };
}

/** A string stands for a site manifest alone. A null takes away one of the facts files that each node starts with. */
function sideOf(label, tree, members, inventories, adjustments) {
  const facts = members.map((name) => [`inventory/${name}.json`, JSON.stringify({ role: name.replace(/\d.*/, '') })]);
  const all = new Map([...facts, ...Object.entries(typeof tree === 'string' ? { 'manifests/site.pp': tree } : tree)]);
  const present = [...all].filter(([, content]) => content !== null);
  const files = new MemoryFiles(Object.fromEntries(present.map(([path, content]) => [`/code/${path}`, content])));
  const options = withConfigFile({ directory: '/code', inventory: '/code/inventory' }, files);
  const inventory = inventories.read(files, options.inventory, { legacyFacts: options.legacyFacts });
  const machine = realMachine(files, parseCache);
  return new CodeSide(label, options, machine, inventory, { node: {}, facts: [], parameters: [], ...adjustments });
}

/** Compares two trees in memory, on this thread. `names` get facts files, and `isChosen` picks from all nodes. */
export async function diff(from, to, given = {}) {
  const { store, names: members = NODES.slice(0, 1), isChosen = () => true, adjustments = [], ...options } = given;
  const inventories = new Inventories(store && new Vault(store.records), 'build');
  const sides = [from, to].map((tree, at) => sideOf(at ? 'new' : 'old', tree, members, inventories, adjustments[at]));
  const names = [...new Set(sides.flatMap((side) => side.fleet.certnames()))].sort().filter(isChosen);
  for (const side of sides) side.choose(names.filter((name) => side.knows(name)));
  const compilesOf = new Map();
  for (const side of sides) {
    const compile = side.compileUnsettled.bind(side);
    side.compileUnsettled = (request) => {
      const key = `${side.label} ${request.node.name}`;
      compilesOf.set(key, (compilesOf.get(key) ?? 0) + 1);
      return compile(request);
    };
  }
  const differ = new NodeDiffer({ projects: sides, now: 0, compare: { root: '/code', ...options } }, store);
  const fleet = new FleetDiffer(
    sides,
    differ,
    async (jobs) => jobs.map((job) => ({ value: differ.perform(job) })),
    'build',
  );
  const nodes = await fleet.diff(names);
  const report = buildReport({ from: 'old', to: 'new', warnings: fleet.warnings }, nodes);
  return {
    report,
    nodes,
    sides,
    compiles: fleet.compiles,
    compilesOf,
    changes: report.groups.flatMap(({ changes }) => changes),
  };
}

/** Each change as `action Type[title] attribute,attribute`. `isDirect` leaves out what the agent does nothing for. */
export function outline({ changes }, isDirect = false) {
  const shown = (parts) => parts.filter(({ indirect }) => !(isDirect && indirect));
  return shown(changes).map(({ action, exported, type, title, attributes: all }) => {
    const attributes = shown(all);
    const names =
      action === 'changed' ? ` ${attributes.map(({ path, note }) => path.join('.') + (note ? `:${note}` : ''))}` : '';
    return `${action} ${exported ? '@@' : ''}${type}[${title}]${names}`;
  });
}
