// The files that Hiera could read for some node, whatever its facts are.
import type { FileStore } from '../base/file-store.js';
import { expandBraces } from '../base/glob.js';
import { dirname, resolvePath } from '../base/paths.js';
import { type Environment, filesBelow } from '../environment/environment.js';
import { DATA_FUNCTIONS, type DataFormat } from './backends/data-files.js';
import { type HieraConfig, type LevelConfig, literally } from './config/config.js';
import type { LayerKind } from './layers.js';

export interface LayerPlace {
  readonly kind: LayerKind;
  /** Of its `hiera.yaml`. */
  readonly path: string;
  readonly root: string;
  readonly moduleName?: string;
}

export interface DataFile {
  readonly path: string;
  readonly format: DataFormat;
  /** False behind a backend of the user's own, which may make anything of the file. */
  readonly holdsKeys: boolean;
  /** Set in a module's layer, which answers only for its own names. */
  readonly moduleName: string | undefined;
}

const VARIABLE = /%\{[^}]*\}/g;

/** Those that have a configuration. `global` is the path of the global layer's. */
export function layersOf({ modules, directory, files }: Environment, global: string | undefined): LayerPlace[] {
  const layers = modules.map(
    ({ name, directory: root }): LayerPlace => ({ kind: 'module', path: `${root}/hiera.yaml`, root, moduleName: name }),
  );
  if (directory) layers.push({ kind: 'environment', path: `${directory}/hiera.yaml`, root: directory });
  if (global) layers.push({ kind: 'global', path: global, root: dirname(global) });
  return layers.filter(({ path }) => files.kind(path) === 'file');
}

/** Undefined for a backend of the user's own. */
export function formatOfLevel({ backend }: LevelConfig): DataFormat | undefined {
  return DATA_FUNCTIONS.get(backend.replace(/^eyaml_lookup_key$/, 'yaml_data'));
}

export function dataFilesOf(files: FileStore, layer: LayerPlace, config: HieraConfig): DataFile[] {
  const found = [...config.hierarchy, ...(config.defaultHierarchy ?? [])].flatMap((level) => {
    const known = formatOfLevel(level);
    return pathsOf(files, layer.root, level, known === undefined)
      .filter((path) => known || /\.ya?ml$/.test(path))
      .map((path) => ({ path, format: known ?? 'yaml', holdsKeys: !!known, moduleName: layer.moduleName }));
  });
  // Where two levels match a file, the one that takes it for keys wins.
  const ordered = found.toSorted((a, b) => Number(a.holdsKeys) - Number(b.holdsKeys));
  return [...new Map(ordered.map((file) => [file.path, file])).values()];
}

/** The files that a level's paths match, whatever its variables are. `deep` adds all below a folder that matches. */
function pathsOf(
  files: FileStore,
  root: string,
  { datadir, locations, extension }: LevelConfig,
  deep: boolean,
): string[] {
  if (datadir === undefined || !locations || locations.kind === 'uris') return [];
  const isGlob = locations.kind === 'globs';
  const entries = locations.kind === 'mapped_paths' ? locations.entries.slice(2) : locations.entries;
  const patterns = entries
    .map((entry) => (entry.endsWith(extension) ? entry : entry + extension))
    .map((entry) => resolvePath(resolvePath(root, datadir), entry).replace(VARIABLE, '\0'))
    .flatMap((pattern) => (isGlob ? expandBraces(pattern) : [pattern]));
  return patterns.flatMap((written) => {
    const pattern = isGlob ? written.replace(/\*\*\/|\*+|\?|\[[^\]]*\]/g, '\0') : written;
    const [start, ...rest] = pattern.split('\0');
    if (rest.length === 0 && files.kind(start) === 'file') return [start];
    const matcher = new RegExp(`^${pattern.split(/\0+/).map(literally).join('.*')}${deep ? '(/|$)' : '$'}`);
    const folder = rest.length === 0 ? start : start.slice(0, start.lastIndexOf('/'));
    return filesBelow(files, folder, '').filter((path) => matcher.test(path));
  });
}
