import { PupcError } from '../base/errors.js';
import type { FileStore, Remembered } from '../base/file-store.js';
import { findFiles } from '../base/find-files.js';
import { glob, withLiteralFolder } from '../base/glob.js';
import { isAbsolutePath, resolvePath } from '../base/paths.js';
import { type EnvironmentConf, parseEnvironmentConf } from './environment-conf.js';
import { Module } from './module.js';

export interface EnvironmentOptions {
  readonly files: FileStore;
  readonly name?: string | undefined;
  /** Without a folder, the environment has no manifest, data or modules of its own. */
  readonly directory?: string | undefined;
  /** Folders of modules, searched after the environment's own. */
  readonly modulepath?: readonly string[] | undefined;
  /** Modules by name and folder, found before any on the module path. */
  readonly modules?: ReadonlyMap<string, string> | undefined;
  /** False where Puppet's `strict` setting is not `error`. */
  readonly isStrict?: boolean | undefined;
  /** False keeps the built-in stdlib from answering, whatever the project declares. */
  readonly builtinStdlib?: boolean | undefined;
}

interface Layout {
  readonly conf: EnvironmentConf;
  readonly modulepath: readonly string[];
  readonly modules: readonly Module[];
  readonly modulesByName: ReadonlyMap<string, Module>;
}

const MODULE_NAME = /^[a-z][a-z0-9_]*$/;
/** Puppet names a module's loader after the module, and has loaders of its own by these names. */
const RESERVED_NAMES = ['environment', 'puppet_system'];

/** Where an environment's code is. It outlives a compile, and evaluates nothing. */
export class Environment {
  readonly files: FileStore;
  readonly name: string;
  readonly directory: string | undefined;
  private readonly layouts = new Map<'layout', Remembered<Layout>>();
  private readonly siteManifests = new Map<'site', Remembered<readonly string[]>>();
  private readonly autoloaded = new Map<'lib', Remembered<readonly string[]>>();
  private layout: Layout;

  constructor(readonly options: EnvironmentOptions) {
    this.files = options.files;
    this.name = options.name ?? 'production';
    this.directory = options.directory;
    this.layout = this.readLayout();
  }

  get conf(): EnvironmentConf {
    return this.layout.conf;
  }

  get modulepath(): readonly string[] {
    return this.layout.modulepath;
  }

  /** Every folder that is named as a module, also one that Puppet leaves out for its metadata. */
  get modules(): readonly Module[] {
    return this.layout.modules;
  }

  /** The folders of the module path that are outside the sandbox, and so count as empty. */
  get unreadableFolders(): string[] {
    return this.modulepath.filter((folder) => !this.files.isReadable(folder));
  }

  /** The modules that the caller named one by one, such as the module under test. */
  get namedModules(): readonly Module[] {
    return this.modules.slice(0, this.options.modules?.size ?? 0);
  }

  /** The file or folder that holds the site manifest. */
  get manifest(): string | undefined {
    return this.directory && resolvePath(this.directory, this.conf.get('manifest') ?? 'manifests');
  }

  /** The metadata is checked on use, so that a node depends only on that of its own modules. */
  module(name: string): Module | undefined {
    const module = this.installed(name);
    return module?.faultOfMetadata ? undefined : module;
  }

  /** As `module`, whatever its metadata holds. */
  installed(name: string): Module | undefined {
    return this.layout.modulesByName.get(name);
  }

  /** Each compile calls this once, so that it is seen to depend on the configuration and the list of modules. */
  readLayout(): Layout {
    return this.files.remember(this.layouts, 'layout', () => {
      const { directory, files } = this;
      const conf = (directory && files.parsed(parseEnvironmentConf, `${directory}/environment.conf`)) || new Map();
      const modulepath = [...new Set([...this.ownModulepath(conf), ...(this.options.modulepath ?? [])])];
      const modulesByName = this.findModules(modulepath);
      return { conf, modulepath, modules: [...modulesByName.values()], modulesByName };
    });
  }

  /**
   * Where Puppet's autoloader looks for resource types, providers and functions of the 3.x API: the `lib` of every
   * folder on the module path, even one that is no module for its name or its metadata, or that another module hides.
   */
  autoloadFolders(): readonly string[] {
    const { files } = this;
    return files.remember(this.autoloaded, 'lib', () => {
      const folders = this.modulepath.flatMap((folder) =>
        (files.isReadable(folder) ? (files.list(folder) ?? []) : [])
          .flatMap((name) => (name[0] === '.' ? [] : `${folder}/${name}`))
          .sort(),
      );
      const all = [...this.namedModules.map(({ directory }) => directory), ...folders].map((folder) => `${folder}/lib`);
      return all.filter((lib) => files.isReadable(lib) && files.kind(lib) === 'directory');
    });
  }

  assertNoReservedModule(): void {
    const module = RESERVED_NAMES.map((name) => this.module(name)).find(Boolean);
    if (!module) return;
    throw new PupcError(`Internal Error: Attempt to redefine loader named '${module.name}'`, {
      hint: `Puppet compiles nothing while a module has this name. Rename ${module.directory}.`,
    });
  }

  siteManifestFiles(): readonly string[] {
    return this.files.remember(this.siteManifests, 'site', () => {
      const { manifest, files } = this;
      if (manifest === undefined) return [];
      files.assertReadable(manifest);
      return files.kind(manifest) === 'file' ? [manifest] : filesBelow(files, manifest, '.pp');
    });
  }

  /** `module/name` in a module's `files`, where it exists. An absolute path comes back as it is. */
  findFile(name: string): string | undefined {
    return this.findInModule(name, 'files');
  }

  /** `module/name` in a module's `templates`, where it exists. An absolute path comes back as it is. */
  findTemplate(name: string): string | undefined {
    return this.findInModule(name, 'templates');
  }

  private findInModule(name: string, folder: string): string | undefined {
    if (isAbsolutePath(name)) return name;
    const slash = name.indexOf('/');
    if (slash < 0) return undefined;
    return this.module(name.slice(0, slash))?.find(`${folder}/${name.slice(slash + 1).replace(/^\/+/, '')}`);
  }

  private ownModulepath(conf: EnvironmentConf): string[] {
    const { directory } = this;
    if (directory === undefined) return [];
    // $basemodulepath and its kin name folders on a server. The caller's module path stands for them.
    const entries = (conf.get('modulepath') ?? 'modules').split(':').filter((entry) => /^[^$]/.test(entry));
    return entries.flatMap((entry) => {
      const path = resolvePath(directory, entry.replaceAll('$environment', this.name));
      return /[*?[{]/.test(entry) ? glob(this.files, withLiteralFolder(directory, path)) : [path];
    });
  }

  private findModules(modulepath: readonly string[]): Map<string, Module> {
    const { files } = this;
    const { isStrict } = this.options;
    const modules = new Map<string, Module>();
    for (const [name, directory] of this.options.modules ?? [])
      modules.set(name, new Module(name, directory, files, isStrict));
    for (const folder of modulepath.filter((entry) => files.isReadable(entry))) {
      for (const name of files.list(folder) ?? []) {
        if (modules.has(name) || !MODULE_NAME.test(name)) continue;
        const directory = `${folder}/${name}`;
        // A module linked from outside the sandbox keeps its place, so that using it says what to allow.
        if (files.isReadable(directory) && files.kind(directory) !== 'directory') continue;
        modules.set(name, new Module(name, directory, files, isStrict));
      }
    }
    return modules;
  }
}

/** The files with an ending at any depth of a folder, sorted by path. Hidden names are passed over. */
export function filesBelow(files: FileStore, folder: string, ending: string): string[] {
  return findFiles(files, folder, `**/*${ending}`);
}
