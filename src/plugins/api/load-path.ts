import type { Remembered } from '../../base/file-store.js';
import { oncePer } from '../../base/once-per.js';
import type { Environment } from '../../environment/environment.js';
import type { VM } from '../../ruby/index.js';
import { runtimeOf } from '../runtime.js';

const tableOf = oncePer((_environment: Environment) => new Map<'lib', Remembered<string[]>>());

/** The `lib` folder of each module that has one, where `require` looks. */
export function pluginFolders(environment: Environment): readonly string[] {
  const { files, modules } = environment;
  return files.remember(tableOf(environment), 'lib', () =>
    modules.map(({ directory }) => `${directory}/lib`).filter((folder) => files.kind(folder) === 'directory'),
  );
}

/** As Puppet's autoloader finds a file such as `puppet/type/concat_file.rb`. */
export function findOnLoadPath(vm: VM, relativePath: string): string | undefined {
  const { environment } = runtimeOf(vm).world;
  const folder = environment.autoloadFolders().find((at) => environment.files.kind(`${at}/${relativePath}`) === 'file');
  return folder && `${folder}/${relativePath}`;
}
