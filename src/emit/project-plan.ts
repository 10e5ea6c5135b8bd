import { PupcError } from '../base/errors.js';
import { FileStore } from '../base/file-store.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Project } from '../compiler/project.js';
import type { Hash } from '../values/value.js';
import type { Base } from './base.js';
import { iniDialectOf } from './editing/ini-dialect.js';
import type { TypeEmitter } from './emitter.js';
import { selectEntries } from './entries.js';
import { type Plan, planTree } from './plan.js';
import { platformOf } from './platform.js';
import { FileServer, type Mount } from './sources.js';
import { discoverIniType } from './types/ini-children.js';

export interface TreeOptions {
  /** The folder of each of the file server's other mounts, by name. */
  readonly mounts?: Readonly<Record<string, string>> | undefined;
  readonly showSecrets?: boolean | undefined;
  /** Globs. Only the paths that match one are kept. */
  readonly only?: readonly string[] | undefined;
  /** Globs. The paths that match one are left out. */
  readonly exclude?: readonly string[] | undefined;
  readonly emitters?: readonly TypeEmitter[] | undefined;
}

export interface NodeCatalog {
  readonly catalog: Catalog;
  /** They say where files go, as of cron. Without them the node is taken for Debian with systemd. */
  readonly facts?: Hash | undefined;
  readonly secrets?: ReadonlySet<string> | undefined;
}

export function fileServerOf({ environment, machine, limits }: Project, options: TreeOptions): FileServer {
  const mounts = Object.entries(options.mounts ?? {}).map(([name, directory]): [string, Mount] => {
    if (machine.files.kind(directory) !== 'directory')
      throw new PupcError(`The mount '${name}' has no folder at ${directory}`, { kind: 'input' });
    return [name, { directory, files: new FileStore(machine.files, { roots: [directory], limits }) }];
  });
  return new FileServer(environment, new Map(mounts));
}

/** Plans a catalog with a project's modules as its file server. */
export function planForProject(
  project: Project,
  { catalog, facts, secrets }: NodeCatalog,
  options: TreeOptions = {},
  base?: Base,
): Plan {
  const { environment } = project;
  const plan = planTree(catalog, {
    server: fileServerOf(project, options),
    platform: facts && platformOf(facts),
    base,
    iniDialect: () => iniDialectOf(environment),
    showSecrets: options.showSecrets,
    secrets,
    emitters: options.emitters,
    discover: (type) => discoverIniType(type, environment),
  });
  const { only = [], exclude = [] } = options;
  return only.length + exclude.length > 0 ? { ...plan, entries: selectEntries(plan.entries, only, exclude) } : plan;
}
