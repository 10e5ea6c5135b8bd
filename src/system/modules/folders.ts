// Looks at installed modules, and replaces them all or not at all.

import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname } from '../../base/paths.js';
import { type Item, isInSpec, RECEIPT } from '../../install/contents.js';
import { type Listed, listed } from '../../install/receipt.js';
import { isOwnPlace, mistake, type Placed } from '../../install/wanted.js';
import { DISK, reasonOf } from '../disk.js';
import { SIGNALS } from '../interruption.js';
import { isRunning } from '../processes.js';

// The dot keeps it from being taken for a module.
const STAGING = '.pupc-staging-';

export interface Replacement {
  readonly folder: string;
  /** The new files, or the target of a link. Without either, the folder is removed. */
  readonly items?: readonly Item[];
  readonly link?: string;
}

export function isPresent(path: string): boolean {
  return DISK.kind(path) !== undefined || DISK.linkTarget(path) !== undefined;
}

/** A link in the repository must not send a module elsewhere. */
export function checkRealPlace(directory: string, { name, folder, span }: Placed): void {
  let parent = dirname(folder);
  while (!isPresent(parent)) parent = dirname(parent);
  const real = DISK.realPath(parent);
  if (real === undefined || !isOwnPlace(DISK.realPath(directory) ?? directory, real))
    throw mistake(`'${name}' would be installed through ${parent}, a link that leads out of ${directory}`, span);
}

export interface Comparison {
  /** Takes a file for unchanged where its size is right and it is no newer than the receipt. */
  readonly isQuick?: boolean;
  /** For a folder that another tool filled, where nothing will be overwritten. */
  readonly ignoresExtras?: boolean;
}

/** The paths in which a folder differs from a list of its files. */
export function changesIn(folder: string, files: readonly Listed[], how: Comparison = {}): string[] {
  const isExtra = (path: string): boolean =>
    path === RECEIPT || (!!how.ignoresExtras && (path === '.git' || isInSpec(path)));
  const expected = new Map(
    files.filter(([path, kind]) => kind !== 'folder' && !isExtra(path)).map((file) => [file[0], file]),
  );
  const installedAt = how.isQuick ? lstatSync(`${folder}/${RECEIPT}`).mtimeMs : -1;
  const isAsListed = ([path, kind, size, digest]: Listed): boolean => {
    const whole = `${folder}/${path}`;
    const stats = lstatSync(whole);
    if (kind === 'link' ? !stats.isSymbolicLink() : !stats.isFile() || stats.size !== size) return false;
    if (stats.mtimeMs <= installedAt) return true;
    return (
      listed({ path, kind, bytes: kind === 'link' ? readlinkSync(whole, 'buffer') : readFileSync(whole) })[3] === digest
    );
  };
  const changes: string[] = [];
  const visit = (prefix: string): void => {
    for (const entry of readdirSync(`${folder}/${prefix}`, { withFileTypes: true })) {
      const path = prefix + entry.name;
      const file = expected.get(path);
      expected.delete(path);
      if (isExtra(path)) continue;
      if (entry.isDirectory() && !file && entry.name !== '.git') visit(`${path}/`);
      else if (!file || !isAsListed(file)) changes.push(path);
    }
  };
  visit('');
  return [...changes, ...expected.keys()].sort();
}

/** Folders come first and links last, so nothing is written through a link, even where case does not count. */
function writeItems(folder: string, items: readonly Item[]): void {
  const folders = new Set(items.map(({ path, kind }) => (kind === 'folder' ? path : dirname(path))));
  for (const path of folders) mkdirSync(`${folder}/${path}`, { recursive: true });
  for (const { path, kind, bytes } of items) {
    if (kind === 'file' || kind === 'program')
      writeFileSync(`${folder}/${path}`, bytes, { flag: 'wx', mode: kind === 'program' ? 0o777 : 0o666 });
  }
  for (const { path, kind, bytes } of items) if (kind === 'link') symlinkSync(bytes, `${folder}/${path}`);
}

/** Puts back whatever an install that was killed had moved aside and not yet replaced. */
export function recover(parent: string): void {
  for (const name of DISK.list(parent)?.filter((one) => one.startsWith(STAGING)) ?? []) {
    const staging = `${parent}/${name}`;
    const pid = Number(name.slice(STAGING.length));
    if (isRunning(pid))
      throw mistake(
        `Another pupc install (process ${pid}) is at work in ${parent}`,
        undefined,
        `If there is none, remove ${staging}.`,
      );
    const isOwn = DISK.linkTarget(staging) === undefined && DISK.linkTarget(`${staging}/old`) === undefined;
    for (const module of (isOwn && DISK.list(`${staging}/old`)) || [])
      if (!isPresent(`${parent}/${module}`)) renameSync(`${staging}/old/${module}`, `${parent}/${module}`);
    rmSync(staging, { recursive: true, force: true });
  }
}

/** Writes everything beside its place first. Then each module changes by two renames, which a failure undoes. */
export async function replaceFolders(replacements: readonly Replacement[]): Promise<void> {
  const stagingOf = (folder: string): string => `${dirname(folder)}/${STAGING}${process.pid}`;
  const pathIn = (part: 'new' | 'old', folder: string): string => `${stagingOf(folder)}/${part}/${basename(folder)}`;
  const stagings = new Set(replacements.map(({ folder }) => stagingOf(folder)));
  const moves: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    moves.unshift([from, to]);
  };
  // With a listener, a signal waits for the next turn of the event loop, and so cannot come between two renames.
  let signalled: string | undefined;
  const note = (signal: string): void => {
    signalled = signal;
  };
  for (const signal of SIGNALS) process.on(signal, note);
  try {
    for (const staging of stagings)
      for (const part of ['new', 'old']) mkdirSync(`${staging}/${part}`, { recursive: true });
    for (const { folder, items, link } of replacements) {
      if (items) writeItems(pathIn('new', folder), items);
      if (link !== undefined) symlinkSync(link, pathIn('new', folder), 'dir');
      await new Promise(setImmediate);
      if (signalled) throw new Error(`it was stopped by ${signalled}`);
    }
    for (const { folder, items, link } of replacements) {
      if (isPresent(folder)) move(folder, pathIn('old', folder));
      if (items || link !== undefined) move(pathIn('new', folder), folder);
    }
    moves.length = 0;
  } catch (thrown) {
    while (moves.length > 0) {
      renameSync(moves[0][1], moves[0][0]);
      moves.shift();
    }
    throw mistake(`The modules are as they were, since the install could not finish: ${reasonOf(thrown)}`);
  } finally {
    // Where even the undoing failed, the old modules stay in the staging folder for the next run to recover.
    if (moves.length === 0)
      for (const staging of stagings) if (existsSync(staging)) rmSync(staging, { recursive: true, force: true });
    for (const signal of SIGNALS) process.off(signal, note);
  }
}
