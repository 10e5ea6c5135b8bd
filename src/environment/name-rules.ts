// Which file holds the class, function, type alias or resource type of a given name.

import type { Remembered } from '../base/file-store.js';
import { dirname, isWithin } from '../base/paths.js';
import { appendTo } from '../base/tables.js';
import { type Environment, filesBelow } from './environment.js';
import type { Module } from './module.js';

export type FunctionApi = 'modern' | 'legacy' | 'puppet';

export interface CodeFile {
  readonly path: string;
  /** Undefined for the environment's own code. */
  readonly module: Module | undefined;
}

export interface FunctionFile extends CodeFile {
  readonly api: FunctionApi;
}

const MODERN_FUNCTIONS = 'lib/puppet/functions';
const LEGACY_FUNCTIONS = 'lib/puppet/parser/functions';
const RESOURCE_TYPES = 'lib/puppet/type';
const DATA_TYPES = 'lib/puppet/datatypes';
const NAME = /^\w+(::\w+)*$/;

/** All names are in lower case, with no leading `::`. */
export class NameRules {
  private readonly pluginIndexes = new Map<string, Remembered<Map<string, Module[]>>>();
  private readonly autoloadIndexes = new Map<string, Remembered<Map<string, string>>>();

  constructor(private readonly environment: Environment) {}

  /** The manifests to load, in turn, until the class or define appears. */
  manifestFiles(name: string): CodeFile[] {
    const [moduleName, ...rest] = name.split('::');
    const module = NAME.test(name) ? this.environment.module(moduleName) : undefined;
    if (!module) return [];
    const stems = ['init', ...rest.map((_, i) => rest.slice(0, rest.length - i).join('/'))];
    return stems.flatMap((stem) => {
      const path = module.find(`manifests/${stem}.pp`);
      return path ? [{ path, module }] : [];
    });
  }

  /** Several modules may hold a function without a namespace. They come in the order of the module path. */
  functionFiles(name: string): FunctionFile[] {
    if (!NAME.test(name)) return [];
    const segments = name.split('::');
    const stem = segments.join('/');
    if (segments.length === 1 || segments[0] === 'environment') {
      const modern = this.inEnvironment(`${MODERN_FUNCTIONS}/${stem}.rb`);
      if (modern) return [{ ...modern, api: 'modern' }];
      const puppet = this.inEnvironment(`functions/${stem}.pp`);
      if (puppet) return [{ ...puppet, api: 'puppet' }];
      const legacy = this.inEnvironment(`${LEGACY_FUNCTIONS}/${stem}.rb`);
      if (legacy) return [{ ...legacy, api: 'legacy' }];
    }
    if (segments.length > 1) {
      const modern = this.inModule(segments[0], `${MODERN_FUNCTIONS}/${stem}.rb`);
      if (modern) return [{ ...modern, api: 'modern' }];
      const puppet = this.inModule(segments[0], `functions/${segments.slice(1).join('/')}.pp`);
      return puppet ? [{ ...puppet, api: 'puppet' }] : [];
    }
    const { modules } = this.environment;
    return [
      ...this.plugins(MODERN_FUNCTIONS, name).map((file): FunctionFile => ({ ...file, api: 'modern' })),
      ...this.plugins(LEGACY_FUNCTIONS, name).map((file): FunctionFile => ({ ...file, api: 'legacy' })),
    ].sort((a, b) => modules.indexOf(a.module as Module) - modules.indexOf(b.module as Module));
  }

  /** The manifest of a type alias, or of the type set that bears a module's name. */
  typeFile(name: string): CodeFile | undefined {
    if (!NAME.test(name)) return undefined;
    const segments = name.split('::');
    const own = segments.length === 1 || segments[0] === 'environment';
    return (
      (own ? this.inEnvironment(`types/${segments.join('/')}.pp`) : undefined) ??
      this.inModule(segments[0], `types/${segments.slice(1).join('/') || 'init_typeset'}.pp`)
    );
  }

  /** The Ruby file of a data type made with `Puppet::DataTypes.create_type`. */
  dataTypeFile(name: string): CodeFile | undefined {
    if (!NAME.test(name)) return undefined;
    const segments = name.split('::');
    if (segments.length === 1) return this.plugins(DATA_TYPES, name)[0];
    return this.inModule(segments[0], `${DATA_TYPES}/${segments.join('/')}.rb`);
  }

  /** What `puppet generate types` made of a resource type. */
  generatedTypeFile(name: string): CodeFile | undefined {
    return this.inEnvironment(`.resource_types/${name}.pp`);
  }

  resourceTypeFile(name: string): CodeFile | undefined {
    return this.autoloaded(RESOURCE_TYPES, name);
  }

  /** For a name that has no `functionFiles`. Puppet then asks its autoloader, which also knows folders that are no module. */
  strayFunctionFile(name: string): CodeFile | undefined {
    return this.autoloaded(LEGACY_FUNCTIONS, name);
  }

  /** The classes and defines that a module's files promise, for hints. */
  manifestNames(moduleName: string): string[] {
    return this.namesBelow(moduleName, 'manifests', '.pp').map((name) => name.replace(/^(\w+)::init$/, '$1'));
  }

  /** The functions beside the one asked for, for hints. */
  functionNamesNear(name: string): string[] {
    if (!name.includes('::')) return [MODERN_FUNCTIONS, LEGACY_FUNCTIONS].flatMap((at) => [...this.index(at).keys()]);
    const [moduleName] = name.split('::');
    return [
      ...this.namesBelow(moduleName, 'functions', '.pp'),
      ...this.namesBelow(moduleName, `${MODERN_FUNCTIONS}/${moduleName}`, '.rb'),
    ];
  }

  /** The type aliases, defines and resource types beside the one asked for, for hints. */
  typeNamesNear(name: string): string[] {
    const [moduleName] = name.split('::');
    return [
      ...this.namesBelow(moduleName, 'types', '.pp'),
      ...this.manifestNames(moduleName),
      ...this.index(RESOURCE_TYPES).keys(),
    ];
  }

  private namesBelow(moduleName: string, folder: string, ending: string): string[] {
    const root = this.environment.module(moduleName)?.find(folder);
    if (root === undefined) return [];
    return filesBelow(this.environment.files, root, ending).map(
      (path) => moduleName + path.slice(root.length, -ending.length).replaceAll('/', '::'),
    );
  }

  private inEnvironment(relativePath: string): CodeFile | undefined {
    const { directory, files } = this.environment;
    const path = `${directory}/${relativePath}`;
    return directory !== undefined && files.kind(path) === 'file' ? { path, module: undefined } : undefined;
  }

  private inModule(moduleName: string, relativePath: string): CodeFile | undefined {
    const module = this.environment.module(moduleName);
    const path = module?.find(relativePath);
    return path === undefined ? undefined : { path, module };
  }

  private autoloaded(folder: string, name: string): CodeFile | undefined {
    const { environment } = this;
    const path = environment.files
      .remember(this.autoloadIndexes, folder, () => {
        const index = new Map<string, string>();
        for (const lib of environment.autoloadFolders().toReversed()) {
          const place = `${dirname(lib)}/${folder}`;
          for (const file of environment.files.list(place) ?? []) index.set(file, `${place}/${file}`);
        }
        return index;
      })
      .get(`${name}.rb`);
    return path === undefined
      ? undefined
      : { path, module: environment.modules.find(({ directory }) => isWithin(directory, path)) };
  }

  private plugins(folder: string, name: string): CodeFile[] {
    const modules = this.index(folder).get(name) ?? [];
    return modules.map((module) => ({ path: `${module.directory}/${folder}/${name}.rb`, module }));
  }

  private index(folder: string): Map<string, Module[]> {
    const { files, modules } = this.environment;
    return files.remember(this.pluginIndexes, folder, () => {
      const index = new Map<string, Module[]>();
      for (const module of modules) {
        // Most modules have no Ruby, and one question about `lib` then answers for every kind of plugin.
        if (!module.find('lib') || module.faultOfMetadata) continue;
        for (const file of files.list(`${module.directory}/${folder}`) ?? []) {
          if (!file.endsWith('.rb')) continue;
          const name = file.slice(0, -3);
          appendTo(index, name, module);
        }
      }
      return index;
    });
  }
}

/** Of several functions of one name, a module sees its own first, then those of its dependencies, then the rest. */
export function nearestFunction(files: readonly FunctionFile[], caller: Module | undefined): FunctionFile {
  for (const moduleName of caller ? [caller.name, ...caller.dependencies] : []) {
    const file = files.find(({ module }) => module?.name === moduleName);
    if (file) return file;
  }
  return files[0];
}
