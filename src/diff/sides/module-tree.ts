import { basename, dirname } from '../../base/paths.js';
import type { Item } from '../../install/contents.js';
import type { Tree, TreeEntry } from './mounted-files.js';

/** A module from the cache, as if it were installed in a folder. */
export function treeOfItems(folder: string, items: readonly Item[]): Tree {
  const byPath = new Map(items.map((item) => [`${folder}/${item.path}`, item]));
  const folders = new Map([[folder, new Set<string>()]]);
  for (const path of byPath.keys()) {
    for (let step = path; step !== folder; step = dirname(step))
      folders.set(dirname(step), (folders.get(dirname(step)) ?? new Set<string>()).add(basename(step)));
  }
  return {
    entry(path): TreeEntry | undefined {
      const item = byPath.get(path);
      if (folders.has(path) || item?.kind === 'folder') return { kind: 'directory' };
      return item?.kind === 'link' ? { kind: 'link', target: String(item.bytes) } : item && { kind: 'file' };
    },
    names: (path) => [...(folders.get(path) ?? [])].sort(),
    read: (path) => byPath.get(path)?.bytes,
    mode: (path) => (byPath.get(path)?.kind === 'file' ? 0o644 : 0o755),
  };
}
