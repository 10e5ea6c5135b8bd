// Hiera's configuration, and every data file that some node could read.
import { asPupcError } from '../base/errors.js';
import type { FileStore } from '../base/file-store.js';
import { expandBraces } from '../base/glob.js';
import { resolvePath } from '../base/paths.js';
import { type Place, placeOf } from '../base/source.js';
import { filesBelow } from '../environment/environment.js';
import type { Run } from '../evaluator/run.js';
import type { DataFormat } from '../hiera/backends/data-files.js';
import { literally } from '../hiera/config/config.js';
import {
  assertUsableIn,
  DATA_FUNCTIONS,
  DATA_PARSERS,
  type HieraConfig,
  keySpan,
  type LayerKind,
  type LevelConfig,
  parseHieraConfig,
} from '../hiera/index.js';
import { checkedOptions, OptionsTable } from '../hiera/lookup-options.js';
import { Hash, type Value } from '../values/value.js';
import { declaredAt, mismatchOf } from './declarations.js';
import { type Findings, quietly } from './finding.js';

export interface DataFile {
  readonly path: string;
  readonly format: DataFormat;
  /** False behind a backend of the user's own, which may make anything of the file. */
  readonly holdsKeys: boolean;
  /** Set in a module's layer, which answers only for its own names. */
  readonly moduleName: string | undefined;
}

export interface LayerPlace {
  readonly kind: LayerKind;
  readonly path: string;
  readonly root: string;
  readonly moduleName?: string;
}

const VARIABLE = /%\{[^}]*\}/g;

export function readConfig({ host, settings }: Run, { kind, path }: LayerPlace): HieraConfig | undefined {
  const config = host.files.parsed(parseHieraConfig, path);
  if (config?.version === 3 && kind !== 'global' && settings.strict !== 'error') return undefined;
  if (config) assertUsableIn(kind, config);
  return config;
}

export function dataFilesOf(run: Run, layer: LayerPlace): DataFile[] {
  const config = quietly(() => readConfig(run, layer));
  const levels = [...(config?.hierarchy ?? []), ...(config?.defaultHierarchy ?? [])];
  const found = levels.flatMap((level) => {
    const known = DATA_FUNCTIONS.get(level.backend.replace(/^eyaml_lookup_key$/, 'yaml_data'));
    const paths = quietly(() => pathsOf(run.host.files, layer.root, level, known === undefined)) ?? [];
    return paths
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

/** Checks data files against the classes of one environment. */
export class DataCheck {
  private readonly options: OptionsTable[] = [];

  constructor(private readonly findings: Findings) {}

  /** A value that is merged or converted need not fit on its own, so every file's options count for all. */
  readOptions({ host }: Run, dataFiles: readonly DataFile[]): void {
    for (const { path, format } of dataFiles) {
      quietly(() => {
        const data = host.files.parsed(DATA_PARSERS[format], path);
        const options = data instanceof Hash ? data.get('lookup_options') : undefined;
        if (options instanceof Hash) this.options.push(new OptionsTable(options));
      });
    }
  }

  check(run: Run, { path, format, holdsKeys, moduleName }: DataFile): void {
    const { findings } = this;
    const { files } = run.host;
    const read = (): Value | undefined => {
      try {
        return files.parsed(DATA_PARSERS[format], path);
      } catch (thrown) {
        // Another backend may allow classes, such as Regexp, that Hiera's own refuses.
        if (!holdsKeys && asPupcError(thrown).message.includes('Tried to load unspecified class')) return undefined;
        throw thrown;
      }
    };
    const data = findings.attempt('syntax', { file: path }, read, false);
    if (!holdsKeys || data === undefined) return;
    const placeOfKey = (key: string): Place => {
      const span = keySpan(files, path, key);
      return span ? placeOf(span) : { file: path };
    };
    if (!(data instanceof Hash)) {
      if (format === 'yaml' && (data === null || data === false)) return;
      const severity = format === 'yaml' && run.settings.strict !== 'error' ? 'warning' : 'error';
      findings.add('invalid-data', `The file does not contain a valid ${format} hash`, { file: path }, { severity });
      return;
    }
    for (const [key, value] of data) {
      if (key === 'lookup_options') {
        findings.attempt('invalid-data', placeOfKey(key), () => new OptionsTable(checkedOptions(value, moduleName)));
      } else if (typeof key === 'string' && (!moduleName || key.startsWith(`${moduleName}::`))) {
        this.checkValue(run, key, value, placeOfKey);
      }
    }
  }

  private checkValue(run: Run, key: string, value: Value, placeOfKey: (key: string) => Place): void {
    const [, className, name] = /^([a-z][\w:]*)::(\w+)$/.exec(key) ?? [];
    const definition = className && quietly(() => run.definitions.findClass(className));
    if (!definition || definition.name !== className) return;
    const parameter = quietly(() => definition.describeParameters())?.find((one) => one.name === name);
    // An undef low in a hierarchy is a common way to say that a higher level must set the key.
    if (!parameter || value === null) return;
    const message = mismatchOf(`Class[${definition.title}]`, parameter, value);
    if (!message || isComputed(value) || this.options.some((table) => table.optionsFor(key))) return;
    this.findings.add('wrong-data-type', message, placeOfKey(key), { notes: declaredAt(definition, name) });
  }
}

function isComputed(value: Value): boolean {
  if (typeof value === 'string') return /%\{|ENC\[/.test(value);
  if (Array.isArray(value)) return value.some(isComputed);
  return value instanceof Hash && [...value].some(isComputed);
}
