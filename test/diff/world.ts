import { MemoryFiles } from '../../src/base/files.js';
import { ParseCache } from '../../src/base/parse-cache.js';
import { buildReport } from '../../src/diff/grouping.js';
import { FleetDiffer } from '../../src/diff/run/fleet-differ.js';
import { NodeDiffer } from '../../src/diff/run/node-differ.js';
import { CodeSide } from '../../src/diff/sides/side.js';
import { readInventory } from '../../src/inventory/index.js';
import { realMachine } from '../../src/system/machine.js';

export const NODES = ['db1.example.com', 'web1.example.com', 'web2.example.com'];

const parseCache = new ParseCache();

export function memoryStore() {
  const files = new Map();
  return { files, read: (name) => files.get(name), write: (name, bytes) => files.set(name, bytes) };
}

/** A string stands for a site manifest alone. */
function sideOf(label, tree, names) {
  const facts = names.map((name) => [`inventory/${name}.json`, JSON.stringify({ role: name.replace(/\d.*/, '') })]);
  const all = [...facts, ...Object.entries(typeof tree === 'string' ? { 'manifests/site.pp': tree } : tree)];
  const files = new MemoryFiles(Object.fromEntries(all.map(([path, content]) => [`/code/${path}`, content])));
  const options = { directory: '/code', inventory: '/code/inventory' };
  const inventory = readInventory(files, options.inventory);
  const side = new CodeSide(label, options, realMachine(files, parseCache), inventory, {
    node: {},
    facts: [],
    parameters: [],
  });
  side.choose(names);
  return side;
}

/** Compares two trees in memory, on this thread. */
export async function diff(from, to, { store, names = NODES.slice(0, 1), ...options } = {}) {
  const sides = [sideOf('old', from, names), sideOf('new', to, names)];
  const differ = new NodeDiffer({ projects: sides, now: 0, compare: { root: '/code', ...options } }, store);
  const fleet = new FleetDiffer(
    sides,
    { differ, run: async (jobs) => jobs.map((job) => ({ value: differ.perform(job) })) },
    'build',
  );
  const nodes = await fleet.diff(names);
  const report = buildReport({ from: 'old', to: 'new', warnings: fleet.warnings }, nodes);
  return { report, nodes, compiles: fleet.compiles, changes: report.groups.flatMap(({ changes }) => changes) };
}

/** Each change as `action Type[title] attribute,attribute`. */
export function outline({ changes }) {
  return changes.map(({ action, exported, type, title, attributes }) => {
    const names =
      action === 'changed' ? ` ${attributes.map(({ path, note }) => path.join('.') + (note ? `:${note}` : ''))}` : '';
    return `${action} ${exported ? '@@' : ''}${type}[${title}]${names}`;
  });
}
