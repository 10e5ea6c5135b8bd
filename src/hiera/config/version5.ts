import type { Source } from '../../base/source.js';
import { flatten, Hash } from '../../values/value.js';
import { HieraIssue } from '../errors.js';
import { assertFixedType } from '../fixed-types.js';
import {
  assertDistinctNames,
  type BackendKind,
  type HieraConfig,
  issueAt,
  type LevelConfig,
  type Locations,
  subjectOf,
  withDefaults,
} from './config.js';

const NAME = 'String[1]';
const OPTIONS = String.raw`Hash[Pattern[/\A[A-Za-z](:?[0-9A-Za-z_-]*[0-9A-Za-z])?\z/], Data]`;
const HIERARCHY = `Array[Struct[{name => ${NAME}, Optional[options] => ${OPTIONS},
  Optional[data_hash] => ${NAME}, Optional[lookup_key] => ${NAME}, Optional[hiera3_backend] => ${NAME},
  Optional[v4_data_hash] => ${NAME}, Optional[data_dig] => ${NAME},
  Optional[path] => ${NAME}, Optional[paths] => Array[${NAME}, 1],
  Optional[glob] => ${NAME}, Optional[globs] => Array[${NAME}, 1],
  Optional[uri] => ${NAME}, Optional[uris] => Array[${NAME}, 1],
  Optional[mapped_paths] => Array[${NAME}, 3, 3], Optional[datadir] => ${NAME}}]]`;
const CONFIG = `Struct[{version => Integer[5, 5],
  Optional[defaults] => Struct[{Optional[data_hash] => ${NAME}, Optional[lookup_key] => ${NAME},
    Optional[data_dig] => ${NAME}, Optional[datadir] => ${NAME}, Optional[options] => ${OPTIONS}}],
  Optional[hierarchy] => ${HIERARCHY}, Optional[plan_hierarchy] => ${HIERARCHY},
  Optional[default_hierarchy] => ${HIERARCHY}}]`;

const BACKEND_KEYS: readonly BackendKind[] = ['data_hash', 'lookup_key', 'data_dig', 'hiera3_backend', 'v4_data_hash'];
const BACKEND_LIST = 'data_hash, lookup_key, data_dig, or hiera3_backend';
const LOCATION_KINDS = new Map<string, Locations['kind']>([
  ['path', 'paths'],
  ['paths', 'paths'],
  ['glob', 'globs'],
  ['globs', 'globs'],
  ['uri', 'uris'],
  ['uris', 'uris'],
  ['mapped_paths', 'mapped_paths'],
]);

export function readVersion5(source: Source, given: Hash): HieraConfig {
  const config = withDefaults(
    given,
    Hash.of({
      defaults: Hash.of({ datadir: 'data', data_hash: 'yaml_data' }),
      hierarchy: [Hash.of({ name: 'Common', path: 'common.yaml' })],
    }),
  );
  assertFixedType(subjectOf(source), CONFIG, config);
  const defaults = config.get('defaults') as Hash;
  if (BACKEND_KEYS.filter((key) => defaults.has(key)).length > 1) {
    throw new HieraIssue(`Only one of ${BACKEND_LIST} can be defined in defaults`, source);
  }
  assertNoReservedOption(source, defaults, 'defaults');

  const levelsOf = (key: string): LevelConfig[] | undefined =>
    (config.get(key) as Hash[] | undefined)?.map((entry) => readLevel(source, entry, defaults));
  const hierarchy = levelsOf('hierarchy') ?? [];
  levelsOf('plan_hierarchy');
  const defaultHierarchy = levelsOf('default_hierarchy');
  assertDistinctNames(source, hierarchy);
  assertDistinctNames(source, defaultHierarchy ?? []);
  return { version: 5, source, hierarchy, defaultHierarchy };
}

/** The rules that depend on the layer in which a version 5 file is used. */
export function assertFitsLayer({ source, hierarchy, defaultHierarchy }: HieraConfig, layer: string): void {
  for (const { backendKind, backend } of [...hierarchy, ...(defaultHierarchy ?? [])]) {
    if (backendKind !== 'hiera3_backend') continue;
    if (layer !== 'global') {
      throw issueAt(source, /\s+hiera3_backend:/, "'hiera3_backend' is only allowed in the global layer");
    }
    if (backend === 'json' || backend === 'yaml' || backend === 'hocon') {
      const message = `Use "data_hash: ${backend}_data" instead of "hiera3_backend: ${backend}"`;
      throw issueAt(source, new RegExp(`\\s+hiera3_backend:\\s*['"]?${backend}(?:\\W|$)`), message);
    }
  }
  if (defaultHierarchy && layer !== 'module') {
    throw issueAt(source, /(?:^|\s+)default_hierarchy:/, "'default_hierarchy' is only allowed in the module layer");
  }
}

function readLevel(source: Source, entry: Hash, defaults: Hash): LevelConfig {
  const name = entry.get('name') as string;
  const where = `hierarchy '${name}'`;
  const ownKinds = BACKEND_KEYS.filter((key) => entry.has(key));
  const backendKind = ownKinds[0] ?? BACKEND_KEYS.find((key) => defaults.has(key));
  if (!backendKind) throw new HieraIssue(`One of ${BACKEND_LIST} must be defined in ${where}`, source);
  if (ownKinds.length > 1) throw new HieraIssue(`Only one of ${BACKEND_LIST} can be defined in ${where}`, source);

  const locations = [...LOCATION_KINDS]
    .filter(([key]) => entry.has(key))
    .map(([key, kind]) => ({ kind, entries: flatten([entry.get(key) ?? null]) as string[] }));
  if (locations.length > 1) {
    const keys = 'path, paths, glob, globs, uri, uris, or mapped_paths';
    throw new HieraIssue(`Only one of ${keys} can be defined in ${where}`, source);
  }
  assertNoReservedOption(source, entry, where);
  return {
    name,
    backendKind,
    backend: (entry.get(backendKind) ?? defaults.get(backendKind)) as string,
    datadir: (entry.get('datadir') ?? defaults.get('datadir') ?? 'data') as string,
    locations: locations[0],
    extension: '',
    options: (entry.get('options') ?? defaults.get('options') ?? new Hash()) as Hash,
  };
}

function assertNoReservedOption(source: Source, entry: Hash, where: string): void {
  const reserved = ['path', 'uri'].find((key) => (entry.get('options') as Hash | undefined)?.has(key));
  if (reserved) throw new HieraIssue(`Option key '${reserved}' used in ${where} is reserved by Puppet`, source);
}
