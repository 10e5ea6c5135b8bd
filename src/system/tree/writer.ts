import { realpathSync, rmdirSync, statSync } from 'node:fs';
import { parse } from 'node:path';
import { PupcError } from '../../base/errors.js';
import { listOfNames } from '../../base/wording.js';
import type { Entry } from '../../emit/entries.js';
import { hasPrivateDigests, MANIFEST_PATH, manifestText, ownedPaths } from '../../emit/manifest.js';
import type { Manifest, TreeChanges, WriteOptions } from '../../emit/manifest-format.js';
import { SET_ID_BITS } from '../../emit/modes.js';
import { ownStats } from '../disk.js';
import { uninterrupted } from '../interruption.js';
import { cannotWrite, createFile } from '../output.js';
import { changeMode, changeOwner, look, makeFile, makeFolder, makeLink } from './calls.js';
import { idsOnDisk, modeOnDisk, OWNER_ACCESS, TreeSurvey } from './survey.js';
import { ownFolderOf, readOwnFile, TreeTransaction, tryLink } from './transaction.js';

/** Makes a folder hold the entries. It changes only what its manifest lists, and changes all of that or none. */
export function writeTree(
  folder: string,
  entries: ReadonlyMap<string, Entry>,
  manifest: Manifest,
  { dryRun = false, force = false }: WriteOptions = {},
): TreeChanges {
  return onDisk(folder, (root) =>
    dryRun ? previewTree(root, entries, force) : uninterrupted(() => updateTree(root, entries, manifest, force)),
  );
}

/** Removes what pupc wrote in a folder, and the folder too where nothing else is in it. */
export function clearTree(folder: string, { dryRun = false, force = false }: WriteOptions): void {
  onDisk(folder, (root) => {
    if (dryRun) return void previewTree(root, new Map(), force);
    uninterrupted(() => updateTree(root, new Map(), undefined, force));
    removeIfEmpty(root);
  });
}

/** Runs work on the real path of a folder, and turns the system's errors into ours. */
export function onDisk<T>(folder: string, work: (root: string) => T): T {
  try {
    const stats = statSync(folder, { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) throw new PupcError(`${folder} is not a folder`, { kind: 'input' });
    const root = stats ? realpathSync(folder) : folder;
    if (root === parse(root).root)
      throw new PupcError('pupc does not write into the root of the machine that it runs on', { kind: 'input' });
    return work(root);
  } catch (thrown) {
    const { syscall, path } = thrown as NodeJS.ErrnoException;
    if (!syscall) throw thrown;
    throw cannotWrite(path ?? folder, thrown);
  }
}

function surveyOf(root: string, entries: ReadonlyMap<string, Entry>, mayUnlock: boolean): TreeSurvey {
  ownFolderOf(root);
  const earlier = readOwnFile(root + MANIFEST_PATH);
  return new TreeSurvey(
    root,
    entries,
    earlier === undefined ? new Map() : ownedPaths(earlier, root + MANIFEST_PATH),
    mayUnlock,
  );
}

function assertNoConflicts(root: string, { conflicts, edited }: TreeSurvey, force: boolean): void {
  const refuse = (what: string, paths: readonly string[], advice: string): void => {
    if (paths.length === 0) return;
    const names = listOfNames(paths.map((path) => root + path));
    throw new PupcError(`Refusing to ${what}: ${names}`, { kind: 'input', hint: `Nothing was changed. ${advice}` });
  };
  refuse(
    'overwrite what pupc did not write',
    conflicts,
    'Move it away, leave it out with --exclude, or write to an empty folder.',
  );
  if (!force)
    refuse('overwrite or remove what was edited by hand', edited, 'Move it away, or pass --force to lose the edits.');
}

function previewTree(root: string, entries: ReadonlyMap<string, Entry>, force: boolean): TreeChanges {
  const survey = surveyOf(root, entries, false);
  survey.run();
  assertNoConflicts(root, survey, force);
  return survey.changes;
}

function updateTree(
  root: string,
  entries: ReadonlyMap<string, Entry>,
  manifest: Manifest | undefined,
  force: boolean,
): TreeChanges {
  const transaction = new TreeTransaction(root);
  // Folders get their last mode at the very end, since it may forbid the work.
  const folderModes = new Map<string, number>();
  let survey: TreeSurvey | undefined;
  try {
    survey = surveyOf(root, entries, true);
    const swaps = survey.run();
    assertNoConflicts(root, survey, force);
    for (const path of swaps) {
      const entry = entries.get(path);
      if (entry) build(root, entry, transaction.replace(path), entries, survey);
      else transaction.remove(path);
    }
    if (manifest) {
      const { borrowed } = survey;
      const text = manifestText(borrowed.length > 0 ? { ...manifest, borrowed } : manifest);
      const holdsSecrets = hasPrivateDigests(entries);
      const replaces = ownStats(root + MANIFEST_PATH);
      if (text !== readOwnFile(root + MANIFEST_PATH) || (holdsSecrets && replaces && replaces.mode & 0o077))
        createFile(transaction.replace(MANIFEST_PATH), text, { holdsSecrets, replaces });
    } else transaction.remove(MANIFEST_PATH);
    transaction.commit();
    const borrowed = new Set(survey.borrowed);
    for (const entry of entries.values()) {
      if (entry.kind !== 'directory' || borrowed.has(entry.path)) continue;
      const isStale = survey.staleFolders.has(entry.path);
      if (isStale) setOwner(root + entry.path, entry);
      if (isStale || (entry.mode & OWNER_ACCESS) !== OWNER_ACCESS) folderModes.set(entry.path, entry.mode);
    }
    return survey.changes;
  } finally {
    transaction.close();
    removeIfEmpty(ownFolderOf(root));
    const modes = new Map([...(survey?.unlocked ?? []), ...folderModes]);
    for (const [path, mode] of [...modes].sort(([a], [b]) => b.length - a.length)) {
      if (isFolderInside(root, path)) changeMode(root + path, mode);
    }
  }
}

/** Nothing here opens what exists, so not even two names that differ only in case can lead through a link. */
function build(
  root: string,
  entry: Entry,
  place: string,
  entries: ReadonlyMap<string, Entry>,
  survey: TreeSurvey,
): void {
  const { path, kind, target = '' } = entry;
  if (survey.unchangedFiles.has(path) && tryLink(root + path, place)) return;
  if (kind === 'link') makeLink(place, target);
  else if (kind === 'file') makeFile(place, entry.content);
  else makeFolder(place);
  setOwner(place, entry);
  if (kind !== 'link') changeMode(place, modeOnDisk(entry) | (kind === 'directory' ? OWNER_ACCESS : 0));
  for (const child of survey.plannedIn(path)) {
    build(root, entries.get(child) as Entry, place + child.slice(path.length), entries, survey);
  }
}

function setOwner(place: string, entry: Entry): void {
  const ids = idsOnDisk(entry);
  if (!ids) return;
  try {
    changeOwner(place, ...ids);
  } catch (thrown) {
    // Root in a container may not have every number. The tmpfiles.d entry still stands.
    if (!['EPERM', 'EINVAL'].includes((thrown as NodeJS.ErrnoException).code ?? '')) throw thrown;
    if (entry.kind === 'file' && entry.mode & SET_ID_BITS) throw thrown;
  }
}

function isFolderInside(root: string, path: string): boolean {
  let place = root;
  return path
    .split('/')
    .slice(1)
    .every((name) => {
      place += `/${name}`;
      return look(place)?.isDirectory();
    });
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, which stays.
  }
}
