// Where to look for the files that differ between two sides, so that few are read.
import { isWithin } from '../../../base/paths.js';
import { rootsOf } from '../../../compiler/project.js';
import { ChangedFiles } from '../../../diff/sides/changed-files.js';
import { MountedFiles, type Overlays } from '../../../diff/sides/mounted-files.js';
import type { CodeSide } from '../../../diff/sides/side.js';
import { destinationOf } from '../../../system/disk.js';
import { CommitTree } from '../../../system/git/commit-tree.js';
import type { MountedView } from './overlays.js';
import type { Workplace } from './workplace.js';

export interface OpenedView extends MountedView {
  readonly overlays: Overlays;
  readonly files: MountedFiles;
  readonly side: CodeSide;
}

export function changedFilesOf(from: OpenedView, to: OpenedView, { disk }: Workplace): string[] {
  // Views of their own keep this walk out of the record of what the compiles asked for.
  const [old, current] = [from, to].map(({ mount, overlays }) => new MountedFiles(disk, mount, overlays));
  const changed = new ChangedFiles(old, current);
  const ownModules = [from, to].flatMap(({ side, modulepath = [] }) =>
    side.environment.modules.filter(({ directory }) => modulepath.some((folder) => isWithin(folder, directory))),
  );
  for (const { name } of ownModules) {
    const [oldFolder, newFolder] = [from, to].map(({ side, files }) => {
      const module = side.environment.module(name);
      return module && files.realPath(module.directory);
    });
    changed.compare(oldFolder, newFolder);
  }
  const roots = [...new Set([from, to].flatMap(({ side }) => rootsOf(side.options)))].map((root) =>
    destinationOf(root),
  );
  for (const suspect of [from, to].flatMap(suspectsOf)) {
    const isRead = roots.some((root) => isWithin(root, suspect));
    for (const path of isRead ? [suspect] : roots.filter((root) => isWithin(suspect, root)))
      changed.compare(path, path);
  }
  return changed.paths;
}

/** Outside these files and folders, the side is the working tree. */
function suspectsOf({ mount, overlays }: OpenedView): string[] {
  const own = mount?.tree instanceof CommitTree ? mount.tree.departures() : mount ? [mount.root] : [];
  return [...own, ...overlays.keys()];
}
