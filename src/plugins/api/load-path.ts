import type { Remembered } from '../../base/file-store.js';
import { oncePer } from '../../base/once-per.js';
import type { Environment } from '../../environment/environment.js';
import { diskOf } from '../../ruby/core/io/disk.js';
import { loadPath, toS, type VM } from '../../ruby/index.js';
import { runtimeOf } from '../runtime.js';

const tableOf = oncePer((_environment: Environment) => new Map<'lib', Remembered<string[]>>());

/** The `lib` folder of each module that has one, where `require` looks. */
export function pluginFolders(environment: Environment): readonly string[] {
  const { files, modules } = environment;
  return files.remember(tableOf(environment), 'lib', () =>
    modules.map(({ directory }) => `${directory}/lib`).filter((folder) => files.kind(folder) === 'directory'),
  );
}

const newSearch = (): { takesLoadPath: boolean } => ({ takesLoadPath: false });

/** A spec may put a folder of types on Ruby's load path. */
export function searchLoadPath(vm: VM): void {
  vm.state(newSearch).takesLoadPath = true;
}

export function autoloadFolders(vm: VM): readonly string[] {
  const { environment } = runtimeOf(vm).world;
  if (!vm.state(newSearch).takesLoadPath) return environment.autoloadFolders();
  const listed = loadPath(vm).items.map((folder) => diskOf(vm).absolute(toS(vm, folder)));
  return [...new Set([...environment.autoloadFolders(), ...listed.filter((at) => environment.files.isReadable(at))])];
}

/** As Puppet's autoloader finds a file such as `puppet/type/concat_file.rb`. */
export function findOnLoadPath(vm: VM, relativePath: string): string | undefined {
  const { environment } = runtimeOf(vm).world;
  const folder = autoloadFolders(vm).find((at) => environment.files.kind(`${at}/${relativePath}`) === 'file');
  return folder && `${folder}/${relativePath}`;
}
