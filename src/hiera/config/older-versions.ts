import type { Source } from '../../base/source.js';
import { flatten, Hash } from '../../values/value.js';
import { assertFixedType } from '../fixed-types.js';
import {
  assertDistinctNames,
  type HieraConfig,
  issueAt,
  type LevelConfig,
  literally,
  subjectOf,
  withDefaults,
} from './config.js';

const FILE_BACKENDS = new Set(['yaml', 'json', 'hocon']);

const VERSION_4 = `Struct[{version => Integer[4, 4], Optional[datadir] => String[1],
  Optional[hierarchy] => Array[Struct[{backend => String[1], name => String[1], Optional[datadir] => String[1],
    Optional[path] => String[1], Optional[paths] => Array[String[1]]}]]}]`;

const VERSION_3_SETTINGS = `Optional[version] => Integer[3, 3],
  Optional[backends] => Variant[String[1], Array[String[1]]], Optional[logger] => String[1],
  Optional[merge_behavior] => Enum[deep, deeper, native],
  Optional[deep_merge_options] => Hash[String[1], Variant[String, Boolean]],
  Optional[hierarchy] => Variant[String[1], Array[String[1]]]`;

function extensionOf(backend: string): string {
  return backend === 'hocon' ? '.conf' : `.${backend}`;
}

export function readVersion4(source: Source, given: Hash): HieraConfig {
  const common = Hash.of({ name: 'common', backend: 'yaml' });
  const config = withDefaults(given, Hash.of({ datadir: 'data', hierarchy: [common] }));
  assertFixedType(subjectOf(source), VERSION_4, config);
  const hierarchy = (config.get('hierarchy') as Hash[]).map((entry): LevelConfig => {
    const name = entry.get('name') as string;
    const backend = entry.get('backend') as string;
    if (!FILE_BACKENDS.has(backend)) {
      const message = `No data provider is registered for backend '${backend}'`;
      throw issueAt(source, new RegExp(`\\W${literally(backend)}(?:\\W|$)`), message);
    }
    return {
      name,
      backendKind: 'data_hash',
      backend: `${backend}_data`,
      datadir: (entry.get('datadir') ?? config.get('datadir')) as string,
      locations: { kind: 'paths', entries: (entry.get('paths') ?? [entry.get('path') ?? name]) as string[] },
      extension: extensionOf(backend),
      options: new Hash(),
    };
  });
  assertDistinctNames(source, hierarchy);
  return { version: 4, source, hierarchy };
}

/** Each backend becomes one level that holds the whole hierarchy. */
export function readVersion3(source: Source, given: Hash): HieraConfig {
  const config = withDefaults(
    given,
    Hash.of({
      version: 3,
      backends: ['yaml'],
      hierarchy: ['nodes/%{::trusted.certname}', 'common'],
      merge_behavior: 'native',
      deep_merge_options: new Hash(),
    }),
  );
  const backends = flatten([config.get('backends') ?? null]).map(String);
  const sections = [...new Set(backends)]
    .filter((backend) => backend !== '')
    .map((backend) => `, Optional['${backend.replace(/['\\]/g, '\\$&')}'] => Hash[String[1], Any]`);
  assertFixedType(subjectOf(source), `Struct[{${VERSION_3_SETTINGS}${sections.join('')}}]`, config);

  const entries = flatten([config.get('hierarchy') ?? null]) as string[];
  const hierarchy = backends.map((name): LevelConfig => {
    const section = new Hash(config.get(name) as Hash | undefined);
    const datadir = section.get('datadir');
    const extension = section.get('extension');
    section.delete('datadir');
    const isFileBackend = FILE_BACKENDS.has(name);
    const isEyaml = name === 'eyaml';
    return {
      name,
      backendKind: isFileBackend ? 'data_hash' : isEyaml ? 'lookup_key' : 'hiera3_backend',
      backend: isFileBackend ? `${name}_data` : isEyaml ? 'eyaml_lookup_key' : name,
      datadir: datadir ? String(datadir) : undefined,
      locations: { kind: 'paths', entries },
      extension: extension ? `.${extension}` : extensionOf(name),
      options: isEyaml ? section : new Hash(),
    };
  });
  assertDistinctNames(source, hierarchy, 'Backend');

  const behavior = config.get('merge_behavior');
  const strategy = behavior === 'deep' ? 'reverse_deep' : 'unconstrained_deep';
  const merge = new Hash([['strategy', strategy], ...(config.get('deep_merge_options') as Hash)]);
  return { version: 3, source, hierarchy, legacyMerge: behavior === 'native' ? undefined : merge };
}
