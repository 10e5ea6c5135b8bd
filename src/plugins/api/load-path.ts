import type { Remembered } from '../../base/file-store.js';
import type { Environment } from '../../environment/environment.js';
import type { VM } from '../../ruby/index.js';
import { runtimeOf } from '../runtime.js';

const folderLists = new WeakMap<Environment, Map<'lib', Remembered<string[]>>>();

/** The `lib` folder of each module that has one. */
export function pluginFolders(environment: Environment): readonly string[] {
  const table = folderLists.get(environment) ?? new Map();
  folderLists.set(environment, table);
  const { files, modules } = environment;
  return files.remember(table, 'lib', () =>
    modules.map(({ directory }) => `${directory}/lib`).filter((folder) => files.kind(folder) === 'directory'),
  );
}

/** As Puppet's autoloader finds a file such as `puppet/type/concat_file.rb`. */
export function findOnLoadPath(vm: VM, relativePath: string): string | undefined {
  const { environment } = runtimeOf(vm).world;
  const folder = pluginFolders(environment).find((at) => environment.files.kind(`${at}/${relativePath}`) === 'file');
  return folder && `${folder}/${relativePath}`;
}
