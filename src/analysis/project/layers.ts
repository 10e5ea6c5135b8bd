// One of Hiera's layers, as far as it can be known without a node.
import { quietly } from '../../base/errors.js';
import { isWithin, resolvePath } from '../../base/paths.js';
import { type Environment, filesBelow } from '../../environment/environment.js';
import type { Module } from '../../environment/module.js';
import type { Settings } from '../../environment/settings.js';
import { assertUsableIn, type HieraConfig, type LevelConfig, parseHieraConfig } from '../../hiera/index.js';
import { dataFilesOf, formatOfLevel, type LayerPlace } from '../../hiera/layer-files.js';
import type { ProjectFile } from '../summary/summary.js';

const DATA_ENDING = /\.(e?ya?ml|json|conf)$/;

export class DataLayer {
  readonly module: Module | undefined;
  /** Undefined where Puppet would refuse or ignore it. */
  readonly config: HieraConfig | undefined;
  readonly dataFiles: readonly ProjectFile[];
  /** False where an answer could come from elsewhere: a backend of the user's own, or a file that is kept apart. */
  readonly isComplete: boolean;
  private readonly levels: readonly LevelConfig[];

  constructor(
    readonly place: LayerPlace,
    private readonly environment: Environment,
    private readonly settings: Settings,
  ) {
    const module = place.moduleName === undefined ? undefined : environment.installed(place.moduleName);
    const config = quietly(() => this.readConfig());
    const found = config && quietly(() => dataFilesOf(environment.files, place, config));
    this.module = module;
    this.config = config;
    this.levels = [...(config?.hierarchy ?? []), ...(config?.defaultHierarchy ?? [])];
    this.isComplete = found !== undefined && this.levels.every((level) => this.isAtHand(level));
    this.dataFiles = (found ?? []).map(({ path, format, holdsKeys }) => ({
      path,
      language: 'data',
      module,
      place: 'other',
      name: '',
      format,
      holdsKeys,
    }));
  }

  /** Throws what Puppet would. */
  readConfig(): HieraConfig | undefined {
    const { kind, path } = this.place;
    const config = this.environment.files.parsed(parseHieraConfig, path);
    if (config?.version === 3 && kind !== 'global' && this.settings.strict !== 'error') return undefined;
    if (config) assertUsableIn(kind, config);
    return config;
  }

  /** The files in the data folders that look like data and that no level can name. */
  strayFiles(): ProjectFile[] {
    const { files } = this.environment;
    const named = new Set(this.dataFiles.map(({ path }) => path));
    const foldersOf = (levels: readonly LevelConfig[]): string[] =>
      levels.flatMap(({ datadir }) =>
        datadir === undefined || datadir.includes('%{') ? [] : resolvePath(this.place.root, datadir),
      );
    const foreign = foldersOf(this.levels.filter((level) => !formatOfLevel(level)));
    return [...new Set(foldersOf(this.levels))]
      .filter((folder) => !foreign.includes(folder) && !isWithin(folder, this.place.root))
      .flatMap((folder) => quietly(() => filesBelow(files, folder, '')) ?? [])
      .filter((path) => DATA_ENDING.test(path) && !named.has(path) && !path.endsWith('/hiera.yaml') && files.kind(path))
      .map((path) => ({ path, language: 'stray', module: this.module, place: 'other', name: '' }));
  }

  /** A fixed path that an environment lacks is most likely filled on the server. */
  private isAtHand(level: LevelConfig): boolean {
    const { datadir, locations, extension } = level;
    if (!formatOfLevel(level) || datadir === undefined || !locations || locations.kind === 'uris') return false;
    const folder = resolvePath(this.place.root, datadir);
    const entries = locations.kind === 'paths' ? locations.entries : [];
    const paths = entries.map((entry) => resolvePath(folder, entry.endsWith(extension) ? entry : entry + extension));
    const fixed = [folder.replace(/\/[^/]*%\{.*/s, ''), ...paths.filter((path) => !path.includes('%{'))];
    return this.place.kind === 'module' || fixed.every((path) => this.environment.files.kind(path));
  }
}
