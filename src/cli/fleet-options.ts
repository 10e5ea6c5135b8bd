// The options of commands that work on many nodes.

import { type Command, Option } from 'commander';
import { PupcError } from '../base/errors.js';
import type { Shard } from '../compiler/fleet/selection.js';
import { positiveInteger, repeated, shardOf } from './arguments.js';
import type { NodeFlags } from './options.js';

export interface JobFlags {
  jobs?: number;
  workerMemory?: number;
}

export interface FleetFlags extends JobFlags {
  nodes?: string[];
  shard?: Shard;
}

export function addJobOptions(command: Command): Command {
  return command
    .option('-j, --jobs <n>', 'worker threads (default: one for each core, up to 8)', positiveInteger)
    .addOption(workerMemoryOption());
}

export function workerMemoryOption(): Option {
  return new Option('--worker-memory <mb>', "each worker's heap (default: 2048)").argParser(positiveInteger);
}

export function addFleetOptions(command: Command): Command {
  command
    .optionsGroup('Many nodes:')
    .option('--nodes <selector>', 'only the nodes that match a glob, a /regex/ or a query', repeated)
    .option('--shard <i/n>', 'only part I of N, for a CI matrix', shardOf);
  return addJobOptions(command).optionsGroup('Options:');
}

/** Whether the flags choose many nodes, in which case none of them may describe a single one. */
export function choosesMany(flags: FleetFlags & NodeFlags & { all?: boolean }): boolean {
  if (!(flags.all || flags.nodes || flags.shard)) return false;
  if (!(flags.node || flags.facts || flags.os)) return true;
  const hint = 'Choose among the nodes of the inventory with --nodes.';
  throw new PupcError('--node, --facts and --os describe one node, not many', { kind: 'input', hint });
}
