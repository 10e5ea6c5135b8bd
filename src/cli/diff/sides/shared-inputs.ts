// What both sides took from one place, so that the diff cannot see it change.
import { dirname, isWithin } from '../../../base/paths.js';
import { appendTo } from '../../../base/tables.js';
import { rootsOf } from '../../../compiler/project.js';
import type { Unproved } from '../../../diff/report.js';
import { shownPath } from '../../../diff/shown-path.js';
import { isNamedModule } from '../../../diff/sides/puppetfile.js';
import { readReceipt } from '../../../install/receipt.js';
import { destinationOf } from '../../../system/disk.js';
import type { StraySubmodule } from '../../../system/git/checkout.js';
import { CommitTree } from '../../../system/git/commit-tree.js';
import type { OpenedView } from './differences.js';
import type { Workplace } from './workplace.js';

const MODULES_NAMED = 5;
const DATA_FILE = /\.(e?ya?ml|json)$/;
const KEY_FILE = /\.(pem|key|gpg|asc)$/;

/** Call it after the compiles, since it names only what they asked for. */
export function sharedInputsOf(from: OpenedView, to: OpenedView, place: Workplace): Unproved[] {
  // One tree with two sets of facts is no change of code.
  if ([from, to].every(({ mount, overlays, modulepath }) => !mount && !modulepath && overlays.size === 0)) return [];
  const { encCommand, allowExec } = place.options;
  const entries: Unproved[] = [];
  const say = (message: string, paths?: readonly string[]): void => {
    const files = paths && [...new Set(paths.map((path) => shownPath(place.directory, path)))].sort();
    if (files?.length !== 0) entries.push({ kind: 'shared', message, files });
  };

  const { modules, others } = readFromOnePlace(from, to, place);
  say('Both sides use the same copy of these untracked modules, so a change to them does not show.', modules);
  say(
    'Both sides read the same copy of these, which the repository does not track, so a change there does not show. --from-path-map gives the old side its own.',
    others,
  );
  if (encCommand)
    say(
      'Both sides ran the same --enc command from the disk, so a change to the classifier or its data does not show.',
    );
  if (allowExec === true)
    say(
      'Commands that the code runs, as with generate(), run from the disk for both sides, so a change to one does not show.',
    );
  else if (allowExec)
    say('These programs run from the disk for both sides, so a change to one does not show.', allowExec);

  const roots = rootsOf(to.side.options).map((root) => destinationOf(root));
  const isRead = (path: string): boolean => roots.some((root) => isWithin(root, path));
  const hasCommit = [from, to].some(({ commit }) => commit);
  const strays = hasCommit && !(from.mount && to.mount) ? (place.checkout?.straySubmodules() ?? []) : [];
  for (const stray of strays) if (stray.actual && isRead(stray.folder)) say(strayMessage(stray), [stray.folder]);
  const empty = [
    ...strays.flatMap(({ folder, actual }) => (actual ? [] : folder)),
    ...[from, to].flatMap(emptySubmodulesOf),
  ];
  say(
    'These submodules are not checked out, so they count as empty. Run git submodule update --init.',
    empty.filter(isRead),
  );
  say(
    'git tracks these on the old side and now ignores them. The working tree still has them, so their removal does not show.',
    to.mount ? [] : place.untracked.ignored.filter((path) => isRead(path) && wasTracked(path, from, to, place)),
  );
  return entries;
}

export function emptySubmodulesOf({ mount }: OpenedView): string[] {
  return mount?.tree instanceof CommitTree ? mount.tree.emptySubmodules() : [];
}

function strayMessage({ actual = '', recorded }: StraySubmodule): string {
  const commits = `at ${actual.slice(0, 10)} and not at the recorded ${recorded.slice(0, 10)}`;
  return `A submodule is checked out ${commits}, and was compared as it is checked out. Run git submodule update.`;
}

function wasTracked(
  path: string,
  { commit, mount }: OpenedView,
  { files }: OpenedView,
  { directory, disk }: Workplace,
): boolean {
  const isLeft = (one: string): boolean =>
    !!disk.entry(one) &&
    !isNamedModule(files, directory, one) &&
    (mount?.tree.entry(one)?.kind === 'directory'
      ? mount.tree.names(one).some((name) => isLeft(`${one}/${name}`))
      : !!mount?.tree.entry(one));
  return !!commit && isLeft(path);
}

/** The modules, and the outermost other files and folders, that the compiles asked for and both sides have from the disk. */
function readFromOnePlace(from: OpenedView, to: OpenedView, place: Workplace): { modules: string[]; others: string[] } {
  const { directory } = place;
  const views = [from, to];
  const realPaths = (paths: readonly unknown[]): string[] =>
    paths.flatMap((one) => (typeof one === 'string' ? destinationOf(one) : []));
  const moduleFolders = new Set(to.side.environment.modules.map((module) => to.files.realPath(module.directory)));
  moduleFolders.delete(directory);
  // Facts and saved catalogs describe the machines, and are meant to be the same.
  const expected = realPaths(
    views.flatMap(({ side: { options, adjustments } }) => [
      options.inventory,
      options.catalogs,
      adjustments.node.facts,
    ]),
  );
  const ownFolders = realPaths(views.flatMap(({ modulepath = [] }) => modulepath));
  const { ignored, others: unignored } = place.untracked;
  const mounted = views.find(({ mount }) => mount)?.mount?.root;
  const root = mounted ?? place.checkout?.repository.root ?? directory;
  // Where both sides are the working tree, its own code is from the disk too, and is meant to be.
  const named = realPaths(rootsOf(to.side.options)).filter((folder) => mounted || !isWithin(root, folder));
  const outermost = new Set([...ignored, ...unignored, ...named].filter((path) => !isWithin(path, directory)));

  const [modules, others] = [new Set<string>(), new Set<string>()];
  for (const path of new Set(views.flatMap(({ files }) => files.asked()))) {
    const steps = stepsTo(path);
    const module = steps.findLast((step) => moduleFolders.has(step));
    const holder = steps.findLast((step) => outermost.has(step));
    const kind = to.files.kind(path);
    // A data file that is not there may have been removed.
    const isInput = kind ? kind === 'file' && !KEY_FILE.test(path) : holder !== undefined && DATA_FILE.test(path);
    if (module ? modules.has(module) : !isInput) continue;
    if (!views.every(({ files }) => files.isFromDisk(path))) continue;
    if ([...expected, ...ownFolders].some((one) => isWithin(one, path))) continue;
    if (holder === undefined && isWithin(root, path)) continue;
    if (module) modules.add(module);
    else others.add(holder ?? path);
  }
  // A receipt shows that the folder holds what the Puppetfile names.
  const isVouchedFor = (folder: string): boolean =>
    isNamedModule(to.files, directory, folder) && !!readReceipt(to.files, folder);
  return { modules: briefly([...modules].filter((folder) => !isVouchedFor(folder))), others: [...others] };
}

/** A folder stands for its modules where they are many. */
function briefly(modules: readonly string[]): string[] {
  const byFolder = new Map<string, string[]>();
  for (const module of modules) appendTo(byFolder, dirname(module), module);
  return [...byFolder].flatMap(([folder, inside]) => (inside.length > MODULES_NAMED ? folder : inside));
}

function stepsTo(path: string): string[] {
  return dirname(path) === path ? [] : [...stepsTo(dirname(path)), path];
}
