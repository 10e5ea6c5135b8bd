// Finds out whether a folder is an environment or a single module.

import { PupcError } from '../base/errors.js';
import type { FileStore } from '../base/file-store.js';
import { basename } from '../base/paths.js';
import { Environment } from '../environment/environment.js';
import { readMetadata, shortModuleName } from '../environment/module.js';
import { type ProjectOptions, strictnessOf } from './options.js';

/** The module's name, where the folder is a module. */
export function moduleNameOf(files: FileStore, directory: string): string | undefined {
  const has = (name: string): boolean => files.kind(`${directory}/${name}`) !== undefined;
  if (has('environment.conf') || has('manifests/site.pp')) return undefined;
  const declared = readMetadata(files, directory)?.get('name');
  if (typeof declared === 'string') return shortModuleName(declared).toLowerCase();
  const init = has('manifests/init.pp') ? files.readText(`${directory}/manifests/init.pp`) : undefined;
  return init === undefined
    ? undefined
    : (/^\s*(?:class|define)\s+(\w+)/m.exec(init)?.[1] ?? shortModuleName(basename(directory)));
}

export function openEnvironment(files: FileStore, options: ProjectOptions, mayBeModule: boolean): Environment {
  const { directory, environment: name, modulepath = [], builtinStdlib } = options;
  const common = { files, name, builtinStdlib, isStrict: strictnessOf(options) === 'error' };
  if (directory === undefined || !mayBeModule) return new Environment({ ...common, directory, modulepath });
  for (const folder of [directory, ...modulepath]) {
    const kind = files.kind(folder);
    if (kind === undefined) throw new PupcError(`There is no folder ${folder}`, { kind: 'input' });
    if (kind === 'file') {
      const hint = 'Name the repository or module that holds it, and choose what to compile with --class or -e.';
      throw new PupcError(`${folder} is a file, not a folder`, { kind: 'input', hint });
    }
  }
  const moduleName = moduleNameOf(files, directory);
  if (moduleName === undefined) return new Environment({ ...common, directory, modulepath });
  const modules = new Map([[moduleName, directory]]);
  return new Environment({ ...common, modules, modulepath: [`${directory}/spec/fixtures/modules`, ...modulepath] });
}
