import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { PupcError, unsupported } from '../base/errors.js';
import type { Tree, TreeEntry } from '../diff/sides/mounted-files.js';
import { attempt, DISK, isGarbled, ownStats, systemPath } from './disk.js';
import { unlessUnreadable, type WatchedDisk } from './watched-disk.js';

const FILE: TreeEntry = { kind: 'file' };
const FOLDER: TreeEntry = { kind: 'directory' };

function memoized<T>(compute: (path: string) => T, known = new Map<string, T>()): (path: string) => T {
  return (path) => {
    try {
      if (!known.has(path)) known.set(path, compute(path));
    } catch (thrown) {
      // A server may well be able to read the file, so this is no failure of the code's.
      throw thrown instanceof PupcError ? unsupported(thrown.message) : thrown;
    }
    return known.get(path) as T;
  };
}

function entryOf(path: string, found: Stats | Dirent | undefined): TreeEntry | undefined {
  if (found?.isFile()) return FILE;
  if (found?.isDirectory()) return FOLDER;
  const target = found?.isSymbolicLink() ? DISK.linkTarget(path) : undefined;
  return target === undefined ? undefined : { kind: 'link', target };
}

/** Gives each answer once and for all, so that an edit in mid-run cannot get into the cache under the old content. */
export function diskSnapshot(): Tree {
  const entries = new Map<string, TreeEntry | undefined>();
  const stats = memoized(ownStats);
  return {
    entry: memoized((path) => entryOf(path, stats(path)), entries),
    // A listing says what each name is, which saves asking about each of an inventory's files.
    names: memoized((folder) => {
      const listing = attempt(folder, () => readdirSync(systemPath(folder), { withFileTypes: true })) ?? [];
      if (listing.some(({ name }) => isGarbled(name))) return DISK.list(folder) ?? [];
      return listing.map((found) => {
        const path = `${folder}/${found.name}`;
        if (!entries.has(path)) entries.set(path, entryOf(path, found));
        return found.name;
      });
    }),
    read: memoized((path) => DISK.read(path)),
    mode: memoized((path) => {
      const found = stats(path);
      return found?.isSymbolicLink() ? DISK.mode(path) : found && found.mode & 0o7777;
    }),
  };
}

/** What a diff may report as changed even though no compile reads it. Any other file counts once it is read. */
const CODE_OR_DATA = /\.(pp|rb|erb|epp|e?yaml)$|\/(lib|facts\.d|files|templates)\//;

/** A snapshot that has the watched disk look out for all that is asked of it, and for the code and data in a folder. */
export function watchedSnapshot(disk: WatchedDisk, root: string): Tree {
  const tree = diskSnapshot();
  const noteCodeIn = (folder: string): void => {
    for (const name of DISK.list(disk.note('listing', folder)) ?? []) {
      const path = `${folder}/${name}`;
      if (name.startsWith('.') || name === 'node_modules') continue;
      if (ownStats(path)?.isDirectory()) unlessUnreadable(() => noteCodeIn(path));
      else if (CODE_OR_DATA.test(path.slice(root.length))) disk.note('content', path);
    }
  };
  noteCodeIn(root);
  return {
    entry: (path) => tree.entry(disk.note('kind', path)),
    names: (folder) => tree.names(disk.note('listing', folder)),
    read: (path) => tree.read(disk.note('content', path)),
    mode: (path) => tree.mode(disk.note('content', path)),
  };
}
