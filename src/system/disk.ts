import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { delimiter, resolve, sep } from 'node:path';
import { PupcError } from '../base/errors.js';
import type { FileKind, Files } from '../base/files.js';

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

function stat(path: string): Stats | undefined {
  return attempt(path, () => statSync(path, { throwIfNoEntry: false }));
}

/** The real disk. Devices and sockets do not exist for it. */
export const DISK: Files = {
  kind(path: string): FileKind | undefined {
    const stats = stat(path);
    return stats?.isDirectory() ? 'directory' : stats?.isFile() ? 'file' : undefined;
  },
  ownKind(path: string): FileKind | 'other' | undefined {
    const stats = attempt(path, () => lstatSync(path, { throwIfNoEntry: false }));
    return stats && (stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : 'other');
  },
  read: (path) => attempt(path, () => readFileSync(path)),
  list: (path) => attempt(path, () => readdirSync(path).sort()),
  // A miss is far cheaper to find with stat, which need not throw.
  realPath: (path) => stat(path) && attempt(path, () => withSlashes(realpathSync.native(path))),
  linkTarget: (path) =>
    attempt(path, () =>
      lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined,
    ),
  mode(path: string): number | undefined {
    const stats = stat(path);
    return stats && stats.mode & 0o7777;
  },
};
