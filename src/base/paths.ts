// Paths inside the compiler use forward slashes on every system. A Windows path looks like `C:/code`.
import { posix } from 'node:path';

export const { basename, dirname, extname } = posix;

export function isAbsolutePath(path: string): boolean {
  return path.startsWith('/') || /^[A-Za-z]:\//.test(path);
}

/** An empty, `.` or `..` part. To look for one is far quicker than to normalise. */
const NOT_NORMAL = /\/\.{0,2}(?:\/|$)|^\./;

/** Joins and normalises, with no slash at the end. */
export function joinPath(...parts: string[]): string {
  const joined = parts.length === 1 ? parts[0] : parts.join('/');
  if (parts[0] && !NOT_NORMAL.test(joined)) return joined;
  const path = posix.join(...parts);
  return path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path;
}

export function resolvePath(base: string, path: string): string {
  return isAbsolutePath(path) ? joinPath(path) : joinPath(base, path);
}

/** True for the folder itself and everything below it. Both paths are normalised. */
export function isWithin(folder: string, path: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/' || folder.endsWith('/'))
  );
}

/** The path as seen from a folder that holds it; otherwise the path itself. */
export function shortenPath(folder: string, path: string): string {
  if (path === folder) return '.';
  return isWithin(folder, path) ? path.slice(folder.endsWith('/') ? folder.length : folder.length + 1) : path;
}
