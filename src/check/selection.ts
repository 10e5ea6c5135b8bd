// Which modules and files a pass looks at.
import { isWithin } from '../base/paths.js';
import type { Environment } from '../environment/environment.js';
import { puppetfileModules } from '../environment/missing-modules.js';
import type { Module } from '../environment/module.js';

export interface CheckOptions {
  /** Files and folders in the project. The default is all of it. */
  readonly paths?: readonly string[] | undefined;
  /** Also checks the modules that the project only depends on. */
  readonly dependencies?: boolean | undefined;
}

export class Selection {
  /** The files that have been checked. */
  readonly checked = new Set<string>();
  /** Undefined for the whole project. */
  readonly paths: readonly string[] | undefined;
  readonly modules: readonly Module[];

  constructor(environment: Environment, options: CheckOptions, directory: string | undefined, borrowed: string[]) {
    const isWhole = !options.paths || options.paths.some((path) => path === directory);
    this.paths = isWhole ? undefined : options.paths;
    const installed = new Set(puppetfileModules(environment));
    const isOwn = (module: Module): boolean =>
      environment.directory === undefined
        ? environment.namedModules.includes(module)
        : !installed.has(module.name) && !borrowed.some((folder) => module.directory === `${folder}/${module.name}`);
    this.modules = environment.modules.filter((module) =>
      this.paths
        ? this.paths.some((path) => isWithin(path, module.directory) || isWithin(module.directory, path))
        : options.dependencies || isOwn(module),
    );
  }

  covers(path: string): boolean {
    return this.paths?.some((chosen) => isWithin(chosen, path)) ?? true;
  }

  /** Those of the files that are chosen and not yet checked. They count as checked from here on. */
  take(paths: readonly string[]): string[] {
    const taken = paths.filter((path) => this.covers(path) && !this.checked.has(path));
    for (const path of taken) this.checked.add(path);
    return taken;
  }
}
