import { isWithin } from '../../base/paths.js';
import type { Settings } from '../../environment/settings.js';
import { diskOf } from '../../ruby/core/io/disk.js';
import type { VM } from '../../ruby/index.js';

/** rspec-puppet gives each compile an empty `vardir`. This gives what empties it again. */
export function lendVardir(vm: VM, settings: Settings | undefined): () => void {
  const folder = String(settings?.get('vardir'));
  const { changes, ownFolders } = diskOf(vm);
  const parents = new Set([...changes.keys()].filter((path) => isWithin(path, folder)));
  return () => {
    for (const path of changes.keys()) {
      if (!isWithin(folder, path) && (parents.has(path) || !isWithin(path, folder))) continue;
      changes.delete(path);
      ownFolders.delete(path);
    }
  };
}
