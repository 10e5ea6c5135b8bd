// Which of the things that git does not track are given to both sides.
import { basename, dirname, isWithin, shortenPath } from '../../../base/paths.js';
import { listOfNames } from '../../../base/wording.js';
import { type Mount, MountedFiles, type Tree } from '../../../diff/sides/mounted-files.js';
import { isNamedModule, moduleFolderOf } from '../../../diff/sides/puppetfile.js';
import { RECEIPT } from '../../../install/contents.js';
import { DISK } from '../../../system/disk.js';
import type { View } from './views.js';
import type { Workplace } from './workplace.js';

/** What stands at the top of an environment or module, and is its own code. */
const OWN_CODE = new Set(
  `manifests data hieradata site site-modules lib facts.d files templates functions types
  environment.conf hiera.yaml Puppetfile metadata.json`.split(/\s+/),
);
const SIGNS_OF_AN_INSTALL = ['.git', RECEIPT];

/** Each view's mount, or undefined for the working tree. `facts` are the files of facts that options name. */
export function mountsOf(views: readonly View[], facts: readonly unknown[], place: Workplace): (Mount | undefined)[] {
  if (!views.some(({ code }) => code)) return views.map(() => undefined);
  const { directory, disk } = place;
  const { modulepath = [], allowRead = [], pathMap = {}, hieraConfig, inventory, enc, catalogs } = place.options;
  const named = [
    ...modulepath,
    ...allowRead,
    ...Object.values(pathMap),
    hieraConfig,
    inventory,
    enc,
    catalogs,
    ...facts,
  ];
  const given = named.flatMap((one) => (typeof one === 'string' && DISK.realPath(one)) || []);
  const [ignored, others] = [place.untracked.ignored, place.untracked.others].map((paths) =>
    paths.filter((path) => !isWithin(path, directory)),
  );
  const hasWorkingTree = views.some(({ code }) => !code);
  const newest = hasWorkingTree ? undefined : views.at(-1)?.code;
  const files = new MountedFiles(disk, newest && { ...newest, shared: [...ignored, ...others] });
  const surroundings = others.length === 0 ? [] : others.filter(isSurrounding(files, given, hasWorkingTree, place));
  const shared = new Set([...ignored, ...surroundings]);

  const strays = others.filter(
    (path) => !shared.has(path) && (dirname(path) !== directory || OWN_CODE.has(basename(path))),
  );
  if (strays.length > 0 && hasWorkingTree) {
    const names = strays.map((path) => shortenPath(directory, path));
    place.notes.push(`Neither tracked nor ignored by git, so new on the working tree's side: ${listOfNames(names, 3)}`);
  }
  const commits = views.flatMap(({ code, commit }) => (code && commit ? code.tree : []));
  return views.map(({ code, commit }) => {
    if (!code) return undefined;
    if (!commit) return { ...code, shared: [...shared, ...given] };
    const own = new MountedFiles(disk, { ...code, shared: [] });
    const isInstalled = (path: string): boolean => isNamedModule(own, directory, path);
    return { ...code, shared: [...shared].flatMap((path) => untrackedParts(path, commits, disk, isInstalled)) };
  });
}

/**
 * Tells what was put beside the code from a part of the change that has not been added yet. To share the latter
 * would hide it.
 */
function isSurrounding(
  files: MountedFiles,
  given: readonly string[],
  hasWorkingTree: boolean,
  place: Workplace,
): (path: string) => boolean {
  const { directory, untracked } = place;
  const options = place.optionsIn(files);
  const named = [...given, ...(options.inventory === undefined ? [] : [options.inventory])];
  const { modulepath } = place.environmentIn(files, options);
  const installed = moduleFolderOf(files, directory);
  const isTracked = (path: string): boolean =>
    files.kind(path) !== undefined && ![...untracked.ignored, ...untracked.others].some((one) => isWithin(one, path));
  return (path) => {
    const [folder, name] = [dirname(path), basename(path)];
    if (!isWithin(directory, path) || named.some((one) => isWithin(path, one))) return true;
    if (files.kind(path) !== 'directory') return !hasWorkingTree && folder === directory && !OWN_CODE.has(name);
    const isModule = modulepath.includes(folder);
    if (isModule && modulepath.some((other) => isTracked(`${other}/${name}`))) return false;
    if (SIGNS_OF_AN_INSTALL.some((sign) => files.kind(`${path}/${sign}`))) return true;
    if (folder === directory) return !OWN_CODE.has(name);
    return isModule ? folder === installed || named.includes(folder) : modulepath.some((one) => isWithin(path, one));
  };
}

/** A file that either commit tracks never comes from the disk, unless it is in a module that the side installs. */
function untrackedParts(
  path: string,
  commits: readonly Tree[],
  disk: Tree,
  isInstalled: (path: string) => boolean,
): string[] {
  const tracking = commits.filter((tree) => tree.entry(path));
  if (tracking.length === 0 || isInstalled(path)) return [path];
  // What is left of a module on the disk belongs to another release than the committed one.
  const isWhole = [...SIGNS_OF_AN_INSTALL, 'metadata.json'].some((sign) => disk.entry(`${path}/${sign}`));
  if (isWhole || disk.entry(path)?.kind !== 'directory') return [];
  return disk.names(path).flatMap((name) => untrackedParts(`${path}/${name}`, tracking, disk, isInstalled));
}
