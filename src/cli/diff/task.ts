import type { Task } from '../../compiler/fleet/task.js';
import type { Stores } from '../../diff/run/compile-cache.js';
import { type DifferSetup, NodeDiffer, type NodeJob, type NodeJobResult } from '../../diff/run/node-differ.js';
import { CacheFiles } from '../../system/cache.js';

export interface DiffSetup extends DifferSetup {
  /** Undefined for --no-cache. */
  readonly cacheFolder: string | undefined;
}

const CACHE_DAYS = 30;
const MOST_CATALOG_BYTES = 250 * 2 ** 20;
/** A run with fewer compiles leaves the size of the cache to the daily pruning. */
const MANY_COMPILES = 100;

export class DiffCache implements Stores {
  readonly records: CacheFiles;
  readonly catalogs: CacheFiles;

  constructor(folder: string) {
    this.records = new CacheFiles('diff', folder);
    this.catalogs = new CacheFiles('diff/catalogs', folder);
  }

  prune(compiles: number): void {
    const wasDue = this.records.prune(CACHE_DAYS);
    if (wasDue || compiles >= MANY_COMPILES) this.catalogs.trim(CACHE_DAYS, MOST_CATALOG_BYTES);
  }
}

export const DIFF: Task<DiffSetup, NodeJob, NodeJobResult> = {
  name: 'diff',
  start(setup) {
    const differ = new NodeDiffer(
      setup,
      setup.cacheFolder === undefined ? undefined : new DiffCache(setup.cacheFolder),
    );
    return (job) => differ.perform(job);
  },
};
