// Where a command gets its projects: afresh for a single run, or kept from the last run under `--watch`.
import { Option } from 'commander';
import type { ProjectOptions } from '../compiler/options.js';
import type { Project } from '../compiler/project.js';
import { openProject } from '../system/machine.js';
import type { WatchedDisk } from '../system/watched-disk.js';
import { cachingMachine } from './machine.js';

export interface Workspace {
  open(options: ProjectOptions): Project;
  /** Only under `--watch`. A command that reads the disk in another way tells it what it reads. */
  readonly disk?: WatchedDisk;
}

export interface WatchFlags {
  watch?: boolean;
}

export function watchOption(): Option {
  return new Option('-w, --watch', 'run again whenever a file that it read changes');
}

export async function inWorkspace(flags: WatchFlags, work: (workspace: Workspace) => Promise<void>): Promise<void> {
  if (flags.watch) return (await import('./watch.js')).watch(work);
  return work({ open: (options) => openProject(options, cachingMachine()) });
}
