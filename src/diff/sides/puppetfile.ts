// Keeps a diff from passing over a change of the Puppetfile, whose modules git does not hold.
import { textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import type { Files } from '../../base/files.js';
import { resolvePath } from '../../base/paths.js';
import { isSameIn, type MountedFiles } from './mounted-files.js';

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

/** For two sides that were not given module paths of their own. Modules that are committed with the Puppetfile pass. */
export function assertPuppetfileIsFollowed(from: MountedFiles, to: MountedFiles, directory: string): void {
  if (puppetfileOf(from, directory) === puppetfileOf(to, directory)) return;
  const folder = moduleFolderOf(to, directory);
  const isShared = (path: string): boolean => from.isFromDisk(path) && to.isFromDisk(path);
  if (!isSameIn(from, to, folder) && !to.list(folder)?.some((name) => isShared(`${folder}/${name}`))) return;
  throw new PupcError('The Puppetfile differs between the sides, but both would use the same modules', {
    kind: 'input',
    hint: "Install the old Puppetfile's modules in another folder, and name it with --from-modulepath DIR.",
  });
}
