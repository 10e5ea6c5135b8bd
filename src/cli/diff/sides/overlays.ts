// What is laid over a side's code: the modules of its Puppetfile, its own module path and its own path map.
import { PupcError } from '../../../base/errors.js';
import { dirname, isWithin } from '../../../base/paths.js';
import { type Mount, MountedFiles, movedTree, type Overlays } from '../../../diff/sides/mounted-files.js';
import { moduleFolderOf, puppetfileOf } from '../../../diff/sides/puppetfile.js';
import { DISK, destinationOf } from '../../../system/disk.js';
import type { View } from './views.js';
import type { Workplace } from './workplace.js';

export interface MountedView extends View {
  readonly mount: Mount | undefined;
  /** Takes the place of the modules that git does not track. */
  readonly modulepath: readonly string[] | undefined;
}

/** What each side's Puppetfile names. Undefined where the modules are taken as they are installed. */
export async function puppetfileOverlays(
  views: readonly MountedView[],
  place: Workplace,
): Promise<Map<View, Overlays> | undefined> {
  const { directory, disk, notes } = place;
  const code = views.map((view) => ({ view, files: new MountedFiles(disk, view.mount) }));
  const texts = code.map(({ files }) => puppetfileOf(files, directory));
  if (texts.every((text) => text === '')) return undefined;
  const [oldPath, newPath] = views.map(({ modulepath }) => modulepath?.join());
  if (oldPath !== undefined && oldPath === newPath && texts[0] !== texts[1]) {
    const hint = 'Give each side a folder with the modules of its own Puppetfile, or leave both out.';
    const message = 'The Puppetfile differs between the sides, but both would use the same modules';
    throw new PupcError(message, { kind: 'input', hint });
  }
  const { namedModules, overlaysOfModules } = await import('../../../system/modules/sides.js');
  const { branchOf } = await import('../../../system/modules/git.js');
  const { branchInCi } = await import('../../../system/modules/caller.js');
  const checkedOut = (): string | undefined => branchOf(directory) ?? branchInCi();
  const namedBranch = ({ ref, code }: View): string | undefined =>
    code ? ref && branchOf(directory, ref) : checkedOut();
  const isTracked = (folder: string): boolean =>
    ![...place.untracked.ignored, ...place.untracked.others].some((path) => isWithin(path, folder));
  const own = code.filter(({ view }) => !view.modulepath);
  const sides = own.map(({ view, files }) => ({
    label: view.label,
    files,
    // A commit, a tag or a folder is on no branch. It is taken to be deployed where the other side is.
    controlBranch: () => [view, ...views].map(namedBranch).find(Boolean) ?? checkedOut(),
    isOwn: (folder: string) => (view.mount ? !files.isFromDisk(folder) : isTracked(folder)),
  }));
  const options = { ...place.options, directory, note: (message: string) => notes.push(message) };
  let named: ReturnType<typeof namedModules>[];
  try {
    named = sides.map((side) => namedModules(side, options));
  } catch (thrown) {
    if (own.length > 1 && texts[0] !== texts[1]) throw thrown;
    notes.push(`The modules are taken as they are installed. ${(thrown as Error).message}`);
    return undefined;
  }
  const overlays = await overlaysOfModules(sides, named, options);
  return new Map(own.map(({ view }, index) => [view, overlays[index]]));
}

/** Takes away the installed modules, which would be found before those of a side's own module path. */
export function modulepathOverlays(modulepath: readonly string[], files: MountedFiles, place: Workplace): Overlays {
  const folders = place.environmentIn(files).modulepath;
  const { ignored, others } = place.untracked;
  const installed = moduleFolderOf(files, place.directory);
  const isOwn = (path: string): boolean => modulepath.some((own) => isWithin(path, own) || isWithin(own, path));
  const untracked = [...ignored, ...others].filter(
    (path) =>
      files.isFromDisk(path) && isWithin(installed, path) && [path, dirname(path)].some((one) => folders.includes(one)),
  );
  const namesakes = modulepath
    .flatMap((own) => place.workingTree.list(own) ?? [])
    .map((name) => `${installed}/${name}`);
  return new Map([...untracked, ...namesakes].filter((path) => !isOwn(path)).map((path) => [path, undefined]));
}

/** Shows each folder of a side's own map at the path that it stands for, so that both sides read the same paths. */
export function pathMapOverlays(pathMap: Readonly<Record<string, string>>, place: Workplace): Overlays {
  return new Map(
    Object.entries(pathMap).map(([from, to]) => {
      const folder = DISK.realPath(to);
      if (!folder) throw new PupcError(`There is no folder ${to} to stand for ${from}`, { kind: 'input' });
      const root = destinationOf(from);
      return [root, movedTree(place.disk, folder, root)];
    }),
  );
}
