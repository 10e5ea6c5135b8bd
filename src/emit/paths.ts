import { joinPath } from '../base/paths.js';
import { fail } from './skip.js';

/** pupc's own folder in an emitted tree. */
export const OWN_FOLDER = '/.pupc';

/** In a layer, an empty file with this before a name removes that name from the layers below. */
export const WHITEOUT_PREFIX = '.wh.';

const DRIVE = /^(?:[\\/]{2}\?[\\/])?([A-Za-z]):[\\/]/;
const NEEDS_NORMALISING = /\/\/|\/\.|.\/$/s;

export function isAbsolute(path: string): boolean {
  return path.startsWith('/') || path.startsWith('\\\\') || DRIVE.test(path);
}

/** A path as the tree holds it: `..` stops at the root, `C:\a` is `/C/a`, and `\\host\share` is `/UNC/host/share`. */
export function treePath(path: string): string {
  if (path.includes('\0')) fail('path name contains null byte');
  if (!isAbsolute(path)) fail(`File paths must be fully qualified, not '${path}'`);
  const drive = DRIVE.exec(path);
  if (!drive && path.startsWith('/')) return NEEDS_NORMALISING.test(path) ? joinPath(path) : path;
  const rest = joinPath('/', path.slice(drive?.[0].length ?? 2).replaceAll('\\', '/'));
  return joinPath('/', drive ? drive[1].toUpperCase() : 'UNC', rest);
}

export function childPath(folder: string, name: string): string {
  return folder === '/' ? `/${name}` : `${folder}/${name}`;
}
