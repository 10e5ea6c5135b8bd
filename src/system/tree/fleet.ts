// A folder of trees, one for each node.
import { PupcError } from '../../base/errors.js';
import type { WriteOptions } from '../../emit/manifest-format.js';
import { writeWhole } from '../output.js';
import { look } from './calls.js';
import { ownFolderOf, ownListText, readOwnList } from './transaction.js';
import { clearTree, onDisk } from './writer.js';

const FOLDER_NAME = /^[^./\\\0\n][^/\\\0\n]*$/;

/** Without `out`, the name of the folder in an archive. */
export function nodeFolder(out: string | undefined, certname: string): string {
  if (!FOLDER_NAME.test(certname))
    throw new PupcError(`'${certname}' cannot be the name of a folder`, { kind: 'input' });
  if (out === undefined) return certname;
  return onDisk(out, (root) => {
    const folder = `${root}/${certname}`;
    if (look(folder)?.isDirectory() === false) throw new PupcError(`${folder} is not a folder`, { kind: 'input' });
    return folder;
  });
}

/** Records the nodes that were written, and clears the trees of those that have left the inventory. Gives their names. */
export function retireNodes(
  out: string,
  written: readonly string[],
  inventory: readonly string[],
  options: WriteOptions,
): string[] {
  return onDisk(out, (root) => {
    const list = `${ownFolderOf(root)}/nodes.json`;
    const earlier = readOwnList(list, (name) => typeof name === 'string') ?? [];
    const known = new Set(inventory);
    const gone = earlier.filter((name) => !known.has(name) && look(nodeFolder(root, name)));
    for (const name of gone) clearTree(nodeFolder(root, name), { ...options, dryRun: true });
    if (options.dryRun) return gone;
    for (const name of gone) clearTree(nodeFolder(root, name), options);
    const kept = [...new Set([...earlier, ...written])].filter((name) => known.has(name)).sort();
    if (kept.join() !== earlier.join()) writeWhole(list, ownListText(kept));
    return gone;
  });
}
