// What can be told of a Puppetfile without running it.
import { textFromBytes } from '../../base/bytes.js';
import type { Files } from '../../base/files.js';
import { resolvePath } from '../../base/paths.js';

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
