// Which files a project has, and what the place of each makes of it. No file's code is read here.
import { asPupcError, type PupcError, quietly } from '../../base/errors.js';
import { extname, isWithin } from '../../base/paths.js';
import { appendTo, entryOf } from '../../base/tables.js';
import { type Environment, filesBelow } from '../../environment/environment.js';
import { mayUseBuiltinStdlib, puppetfileModules } from '../../environment/missing-modules.js';
import type { Module } from '../../environment/module.js';
import { type LayerPlace, layersOf } from '../../hiera/layer-files.js';
import type { Language, ProjectFile } from '../summary/summary.js';
import { DataLayer } from './layers.js';
import type { IndexSetup } from './setup.js';

/** The parts of a project that are listed, and read, apart from each other. */
export type Section = 'code' | 'templates' | 'plugins' | 'data' | 'rest';
export const SECTIONS: readonly Section[] = ['code', 'templates', 'plugins', 'data', 'rest'];

const BY_ENDING: Readonly<Record<string, Language>> = {
  '.pp': 'puppet',
  '.epp': 'epp',
  '.erb': 'erb',
  '.rb': 'ruby',
  '.yaml': 'data',
  '.eyaml': 'data',
  '.yml': 'data',
  '.json': 'data',
};

export class Layout {
  /** The modules that are not merely depended on. */
  readonly ownModules: ReadonlySet<Module>;
  /** Whether the built-in stdlib answers. */
  readonly hasBuiltinStdlib: boolean;
  /** What stopped a folder of the project's own from being listed, by the folder. */
  readonly failures = new Map<string, PupcError>();
  private readonly byDirectory: ReadonlyMap<string, Module>;
  private readonly listed = new Map<Module | undefined, Map<Section, ReadonlyMap<string, ProjectFile>>>();
  private readonly layerPlaces = new Map<string | undefined, LayerPlace[]>();
  private readonly layers = new Map<Module | undefined, readonly DataLayer[]>();

  constructor(
    readonly environment: Environment,
    private readonly setup: IndexSetup,
  ) {
    const installed = new Set(puppetfileModules(environment));
    const isOwn = (module: Module): boolean =>
      environment.directory === undefined
        ? environment.namedModules.includes(module)
        : !installed.has(module.name) &&
          !setup.borrowed.some((folder) => module.directory === `${folder}/${module.name}`);
    const isAdopted = ({ directory }: Module): boolean =>
      setup.adopted.some((path) => isWithin(path, directory) || isWithin(directory, path));
    this.ownModules = new Set(environment.modules.filter((module) => isOwn(module) || isAdopted(module)));
    this.byDirectory = new Map(environment.modules.map((module) => [module.directory, module]));
    for (const place of layersOf(environment, setup.settings.hieraConfig))
      appendTo(this.layerPlaces, place.moduleName, place);
    this.hasBuiltinStdlib =
      !environment.installed('stdlib') && quietly(() => mayUseBuiltinStdlib(environment)) !== false;
  }

  /** True for a module on its own, whose users may supply whatever it leaves open. */
  get isLibrary(): boolean {
    return this.environment.directory === undefined;
  }

  moduleOf(path: string): Module | undefined {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const module = this.byDirectory.get(path.slice(0, end));
      if (module) return module;
    }
    return undefined;
  }

  /** A module's layer, or without a module the global layer and the environment's. */
  layersOf(module: Module | undefined): readonly DataLayer[] {
    const { environment, setup } = this;
    const open = (place: LayerPlace): DataLayer => new DataLayer(place, environment, setup.settings);
    return entryOf(this.layers, module, () => this.layerPlaces.get(module?.name)?.map(open) ?? []);
  }

  /** By path. Without a module, the files of the environment itself. A template's language is a guess from its ending. */
  filesOf(module: Module | undefined, section: Section): ReadonlyMap<string, ProjectFile> {
    const sections = entryOf(this.listed, module, () => new Map());
    return entryOf(sections, section, () => {
      try {
        return new Map(this.list(module, section).map((file) => [file.path, file]));
      } catch (thrown) {
        const folder = module?.directory ?? this.environment.directory ?? '';
        if (!module || this.ownModules.has(module)) this.failures.set(folder, asPupcError(thrown));
        return new Map();
      }
    });
  }

  /** Undefined for a file that no compile would load. */
  fileAt(path: string): ProjectFile | undefined {
    for (const module of new Set([this.moduleOf(path), undefined])) {
      for (const section of SECTIONS) {
        const file = this.filesOf(module, section).get(path);
        if (file) return file;
      }
    }
    return undefined;
  }

  /** Such a file, taken for what its ending says. */
  looseFileAt(path: string): ProjectFile | undefined {
    const language = BY_ENDING[extname(path)];
    const format = path.endsWith('.json') ? 'json' : 'yaml';
    return language && { path, language, module: this.moduleOf(path), place: 'loose', name: '', format };
  }

  private list(module: Module | undefined, section: Section): ProjectFile[] {
    const { environment } = this;
    const directory = module?.directory ?? environment.directory;
    if (directory !== undefined) environment.files.assertReadable(directory);
    const present = new Set(directory === undefined ? [] : environment.files.list(directory));
    const at = (path: string, language: Language, place: ProjectFile['place'] = 'other', name = ''): ProjectFile => ({
      path,
      language,
      module,
      place,
      name,
    });
    const below = (folder: string, ending: string): [path: string, name: string][] =>
      (!present.has(folder) ? [] : filesBelow(environment.files, `${directory}/${folder}`, ending)).map((path) => [
        path,
        path.slice(`${directory}/${folder}/`.length),
      ]);
    switch (section) {
      case 'code': {
        const site = module ? [] : environment.siteManifestFiles();
        const folders = module ? (['manifests', 'functions', 'types'] as const) : (['functions', 'types'] as const);
        const named = folders.flatMap((folder) =>
          below(folder, '.pp').map(([path, name]) => at(path, 'puppet', folder, promisedName(module, folder, name))),
        );
        return [...site.map((path) => at(path, 'puppet', 'site')), ...named];
      }
      case 'templates':
        return (module ? below('templates', '') : []).map(([path, name]) =>
          at(path, name.endsWith('.epp') ? 'epp' : 'erb', 'templates', `${module?.name}/${name}`),
        );
      case 'plugins':
        return [
          ...below('lib', '.rb').map(([path, name]) => at(path, 'ruby', 'lib', name)),
          ...below('facts.d', '').map(([path]) => at(path, 'facts')),
        ];
      case 'data':
        return this.layersOf(module).flatMap((layer) => [at(layer.place.path, 'hiera'), ...layer.dataFiles]);
      case 'rest': {
        const metadata = module?.find('metadata.json');
        const named = this.filesOf(module, 'data');
        return [
          ...(metadata ? [at(metadata, 'metadata')] : []),
          ...below('plans', '').flatMap(([path]) => (/\.(pp|yaml)$/.test(path) ? at(path, 'plan') : [])),
          ...below('tasks', '.json').flatMap(([path, name]) => (name.includes('/') ? [] : at(path, 'task'))),
          ...this.layersOf(module).flatMap((layer) => layer.strayFiles().filter(({ path }) => !named.has(path))),
        ];
      }
    }
  }
}

function promisedName(module: Module | undefined, folder: string, path: string): string {
  const stem = path.slice(0, -'.pp'.length);
  const isMain = stem === (folder === 'manifests' ? 'init' : 'init_typeset');
  return [module?.name, isMain ? undefined : stem.replaceAll('/', '::')].filter(Boolean).join('::');
}
