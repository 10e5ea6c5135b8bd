// pupc's own searches for files. They read through the file store, so the sandbox holds and each read is recorded.
import { resolve } from 'node:path';
import fastGlob, { type FileSystemAdapter } from 'fast-glob';
import type { FileStore } from './file-store.js';
import { dirname } from './paths.js';

type Entry = Pick<fastGlob.Entry['dirent'], 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

/** fast-glob resolves its start as this machine would, so it is given this root, which stands for the folder. */
const ROOT = resolve('/');

/** The files that match below a folder, sorted by path. Links are followed, and hidden names are passed over. */
export function findFiles(files: FileStore, folder: string, pattern: string): string[] {
  const readdirSync = (directory: string): Entry[] => {
    const path = directory === ROOT ? folder : `${folder}/${directory.slice(ROOT.length)}`;
    const names = leadsNowhereNew(files, folder, path) ? [] : (files.list(path) ?? []);
    return names
      .filter((name) => !name.startsWith('.'))
      .map((name) => {
        // What cannot be read counts as a file, so that the caller who opens it gets the reason.
        const isFolder = files.isReadable(`${path}/${name}`) && files.kind(`${path}/${name}`) === 'directory';
        return { name, isFile: () => !isFolder, isDirectory: () => isFolder, isSymbolicLink: () => false };
      });
  };
  const found = fastGlob.sync(pattern, { cwd: ROOT, fs: { readdirSync } as unknown as Partial<FileSystemAdapter> });
  return found.map((path) => `${folder}/${path}`).sort();
}

/** Whether a folder is absent, or is a link to one that the search is already inside. */
function leadsNowhereNew(files: FileStore, top: string, folder: string): boolean {
  const real = files.realPath(folder);
  for (let outer = folder; real !== undefined && outer.length > top.length; outer = dirname(outer)) {
    if (files.realPath(dirname(outer)) === real) return true;
  }
  return real === undefined;
}
