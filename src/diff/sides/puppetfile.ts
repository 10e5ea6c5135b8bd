// What can be told of a Puppetfile without running it.
import { textFromBytes } from '../../base/bytes.js';
import type { Files } from '../../base/files.js';
import { basename, dirname, resolvePath } from '../../base/paths.js';

/** Its lines without comments and indentation. */
export function puppetfileOf(files: Files, directory: string): string {
  const text = textFromBytes(files.read(`${directory}/Puppetfile`) ?? new Uint8Array());
  const lines = text.split('\n').map((line) => line.replace(/(^|\s)#[^'"]*$|^\s*#.*/, '').trim());
  return lines.filter((line) => line !== '').join('\n');
}

/** Where r10k installs its modules. */
export function moduleFolderOf(files: Files, directory: string): string {
  const named = /^moduledir[\s(]*['"](.+?)['"]/m.exec(puppetfileOf(files, directory));
  return resolvePath(directory, named?.[1] ?? 'modules');
}

/** True for the folder of a module that the Puppetfile installs in the usual place. */
export function isNamedModule(files: Files, directory: string, folder: string): boolean {
  if (dirname(folder) !== moduleFolderOf(files, directory)) return false;
  const entries = puppetfileOf(files, directory).matchAll(/^mod[\s(]*['"](?:\w+[/-])?(\w+)['"]/gm);
  return [...entries].some(([, name]) => name === basename(folder));
}
