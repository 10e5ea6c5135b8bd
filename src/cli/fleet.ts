// What commands on many nodes share: choosing the nodes, and running a task on them.
import { PupcError } from '../base/errors.js';
import { failureWarnings } from '../compiler/fleet/client.js';
import type { Fleet } from '../compiler/fleet/fleet.js';
import { isInShard, parseSelector, pickedBy } from '../compiler/fleet/selection.js';
import type { Task, TaskResult } from '../compiler/fleet/task.js';
import type { Project } from '../compiler/project.js';
import { runTask, settleOnPool } from '../system/pool.js';
import type { Value } from '../values/value.js';
import { reportLogs } from './diagnostics.js';
import type { FleetFlags, JobFlags } from './fleet-options.js';
import { withProgress } from './progress.js';

export function fleetOf({ fleet }: Project): Fleet {
  if (fleet) return fleet;
  const hint = 'Pass --inventory DIR, a folder of facts files, or set `inventory` in pupc.yaml.';
  throw new PupcError('This needs the facts of the nodes, and there is no inventory', { kind: 'input', hint });
}

/** Answers a query from the command line. Only one about resources or catalogs compiles the fleet. */
export async function askFleet(project: Project, query: Value[], { jobs, workerMemory }: JobFlags): Promise<Value[]> {
  const fleet = fleetOf(project);
  const first = project.withinLimit('The query', () => fleet.answer(query));
  if (first.doubt) reportLogs([{ level: 'warning', message: first.doubt }]);
  if (!first.asked.usesCatalogs) return first.rows;
  await withProgress('Settling', (onProgress) => settleOnPool(project, { jobs, workerMemory, onProgress }));
  const settlement = fleet.settle();
  if (settlement.error) throw settlement.error;
  reportLogs(failureWarnings(settlement));
  return project.withinLimit('The query', () => fleet.answer(query)).rows;
}

/** The certnames that any `--nodes` picks, and that are in the `--shard`, in order. */
export async function selectNodes(project: Project, flags: FleetFlags): Promise<string[]> {
  const { nodes = [], shard } = flags;
  const all = fleetOf(project).certnames();
  const picked = new Set(nodes.length === 0 ? all : []);
  for (const text of nodes) {
    const selector = parseSelector(text, project.machine.now());
    const rows = selector.query ? await askFleet(project, selector.query, flags) : [];
    for (const certname of pickedBy(selector, all, rows)) picked.add(certname);
  }
  return all.filter((certname) => picked.has(certname) && (!shard || isInShard(certname, shard)));
}

/** `runTask` with a progress bar. */
export function runWithProgress<Setup, Input, Output>(
  label: string,
  task: Task<Setup, Input, Output>,
  setup: Setup,
  inputs: readonly Input[],
  { jobs, workerMemory }: JobFlags,
): Promise<TaskResult<Output>[]> {
  return withProgress(label, (onProgress) => runTask(task, setup, inputs, { jobs, workerMemory, onProgress }));
}
