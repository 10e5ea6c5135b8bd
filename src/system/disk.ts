import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { delimiter, resolve, sep } from 'node:path';
import { bytesFromText, textFromBytes } from '../base/bytes.js';
import { PupcError } from '../base/errors.js';
import type { FileKind, Files } from '../base/files.js';
import { basename, dirname, joinPath, resolvePath } from '../base/paths.js';

const ABSENT: ReadonlySet<unknown> = new Set([
  'ENOENT',
  'ENOTDIR',
  'EISDIR',
  'ELOOP',
  'ENAMETOOLONG',
  'EINVAL',
  'ERR_INVALID_ARG_VALUE',
]);

function withSlashes(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** A path of the user's, as the compiler writes paths. */
export function absolutePath(path: string): string {
  return withSlashes(resolve(path));
}

export function splitPathList(list: string): string[] {
  return list.split(delimiter).filter((path) => path !== '');
}

/** The system's reason, without the code and call that Node puts around it. */
export function reasonOf(thrown: unknown): string {
  return (thrown as Error).message.replace(/^[A-Z]+: /, '').replace(/, \w+( '.*)?$/, '');
}

/** Undefined where the path is not there, or not of that kind. */
export function attempt<T>(path: string, action: () => T): T | undefined {
  try {
    return action();
  } catch (thrown) {
    if (thrown instanceof RangeError && !('code' in thrown)) throw thrown;
    if (ABSENT.has((thrown as NodeJS.ErrnoException).code)) return undefined;
    throw new PupcError(`Cannot read ${path}: ${reasonOf(thrown)}`, { kind: 'input' });
  }
}

/** A path for Node's functions, which would garble the bytes of a name that is not UTF-8. */
export function systemPath(path: string): string | Buffer {
  return path.isWellFormed() ? path : bytesFromText(path);
}

/** What Node puts in a name for a byte that is not UTF-8. Bytes are slower, so they are asked for only then. */
export function isGarbled(name: string): boolean {
  return name.includes('\ufffd');
}

function namesIn(folder: string): string[] {
  const names = readdirSync(systemPath(folder));
  return names.some(isGarbled) ? readdirSync(systemPath(folder), 'buffer').map(textFromBytes) : names;
}

export function ownStats(path: string): Stats | undefined {
  return attempt(path, () => lstatSync(systemPath(path), { throwIfNoEntry: false }));
}

function stat(path: string): Stats | undefined {
  return attempt(path, () => statSync(systemPath(path), { throwIfNoEntry: false }));
}

/** The real disk. Devices and sockets do not exist for it. */
export const DISK: Files = {
  kind(path: string): FileKind | undefined {
    const stats = stat(path);
    return stats?.isDirectory() ? 'directory' : stats?.isFile() ? 'file' : undefined;
  },
  ownKind(path: string): FileKind | 'other' | undefined {
    const stats = ownStats(path);
    return stats && (stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : 'other');
  },
  read: (path) => attempt(path, () => readFileSync(systemPath(path))),
  list: (path) => attempt(path, () => namesIn(path).sort()),
  // A miss is far cheaper to find with stat, which need not throw.
  realPath: (path) =>
    stat(path) && attempt(path, () => withSlashes(textFromBytes(realpathSync.native(systemPath(path), 'buffer')))),
  linkTarget: (path) =>
    ownStats(path)?.isSymbolicLink()
      ? attempt(path, () => textFromBytes(readlinkSync(systemPath(path), 'buffer')))
      : undefined,
  mode(path: string): number | undefined {
    const stats = stat(path);
    return stats && stats.mode & 0o7777;
  },
};

const MOST_LINKS = 40;

/** As `realPath`, for a path that need not exist: where a file of that name would be made. */
export function destinationOf(path: string, links = 0): string {
  const real = DISK.realPath(path);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = destinationOf(dirname(path), links);
  const target = links < MOST_LINKS ? DISK.linkTarget(path) : undefined;
  return target === undefined
    ? joinPath(folder, basename(path))
    : destinationOf(resolvePath(folder, target), links + 1);
}
