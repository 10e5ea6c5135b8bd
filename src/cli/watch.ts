// `--watch`: runs a command again whenever something that it read has changed.
import { isDeepStrictEqual } from 'node:util';
import { asPupcError } from '../base/errors.js';
import { ParseCache } from '../base/parse-cache.js';
import { isWithin } from '../base/paths.js';
import { listOfNames, printable } from '../base/wording.js';
import { withConfigFile } from '../compiler/config-file.js';
import type { ProjectOptions } from '../compiler/options.js';
import { Project } from '../compiler/project.js';
import { realMachine } from '../system/machine.js';
import { STDERR } from '../system/streams.js';
import { WatchedDisk } from '../system/watched-disk.js';
import { reportError, showPath } from './diagnostics.js';
import type { Workspace } from './workspace.js';

/** Keeps its projects from one run to the next, for as long as their options stay the same. */
class WatchedWorkspace implements Workspace {
  readonly disk = new WatchedDisk();
  private readonly parseCache = new ParseCache();
  private kept: Project[] = [];
  private used = new Set<Project>();

  open(given: ProjectOptions): Project {
    const { files } = this.disk;
    const options = withConfigFile(given, files);
    const project =
      this.kept.find((one) => isDeepStrictEqual(withoutEntropy(one.options), withoutEntropy(options))) ??
      new Project(options, realMachine(files, this.parseCache));
    this.used.add(project);
    return project;
  }

  forget(paths: readonly string[]): void {
    this.kept = [...this.used].filter((project) => {
      const { replay } = project.options;
      try {
        project.forget(paths);
        // A recording belongs to the machine, which has to be made again.
        return replay === undefined || !paths.some((path) => isWithin(replay, path));
      } catch {
        // Opening it again gives the same error, where the command reports it.
        return false;
      }
    });
    this.used = new Set();
  }
}

/** A kept project keeps its entropy too, so that random values do not show as changes from one run to the next. */
function withoutEntropy(options: ProjectOptions): ProjectOptions {
  return { ...options, entropy: undefined };
}

export async function watch(work: (workspace: Workspace) => Promise<void>): Promise<never> {
  const workspace = new WatchedWorkspace();
  for (;;) {
    await work(workspace).catch((thrown: unknown) => {
      // No edit can mend a command that failed before it read anything.
      if (!workspace.disk.isWatching) throw thrown;
      reportError(asPupcError(thrown));
    });
    STDERR.write('\nWatching for changes. Press Ctrl-C to stop.\n');
    const paths = await workspace.disk.changes();
    STDERR.write(printable(`\nChanged: ${listOfNames(paths.map(showPath), 3)}\n`));
    workspace.forget(paths);
  }
}
