import { posix } from 'node:path';
import { isAbsolutePath } from '../base/paths.js';

/** From the folder of the code, unless the path is far outside it. */
export function shownPath(root: string | undefined, path: string): string {
  if (root === undefined || !isAbsolutePath(path)) return path;
  const relative = posix.relative(root, path) || '.';
  return relative.startsWith('../../') ? path : relative;
}
