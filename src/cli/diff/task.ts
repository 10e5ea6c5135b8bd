import type { Task } from '../../compiler/fleet/task.js';
import type { Job } from '../../diff/run/fleet-differ.js';
import { type DifferSetup, type Done, NodeDiffer } from '../../diff/run/node-differ.js';
import { CacheFiles } from '../../system/cache.js';

export interface DiffSetup extends DifferSetup {
  /** Undefined for --no-cache. */
  readonly cacheFolder: string | undefined;
}

export function cacheOf({ cacheFolder }: DiffSetup): CacheFiles | undefined {
  return cacheFolder === undefined ? undefined : new CacheFiles('diff', cacheFolder);
}

export const DIFF: Task<DiffSetup, Job, Done> = {
  name: 'diff',
  start(setup) {
    const differ = new NodeDiffer(setup, cacheOf(setup));
    return (job) => differ.perform(job);
  },
};
