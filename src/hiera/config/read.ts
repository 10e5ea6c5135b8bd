import { isRescuable } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import { Hash } from '../../values/value.js';
import { loadYaml } from '../backends/data-files.js';
import { HieraIssue } from '../errors.js';
import type { HieraConfig } from './config.js';
import { readVersion3, readVersion4 } from './older-versions.js';
import { readVersion5 } from './version5.js';

/** Parses and validates a `hiera.yaml` of any version. */
export function parseHieraConfig(source: Source): HieraConfig {
  const loaded = loadYaml(source);
  if (!(loaded instanceof Hash)) {
    const warning = `${source.path}: File exists but does not contain a valid YAML hash. Falling back to Hiera version 3 default config`;
    return { ...readVersion3(source, new Hash()), warning };
  }
  const version = Number.parseInt(String(loaded.get('version') ?? 3), 10) || 0;
  try {
    if (version === 5) return readVersion5(source, loaded);
    if (version === 4) return readVersion4(source, loaded);
    if (version === 3) return readVersion3(source, loaded);
  } catch (thrown) {
    if (isRescuable(thrown) && !thrown.span) thrown.notes.push({ message: 'in this file', span: source.lineSpan(1) });
    throw thrown;
  }
  throw new HieraIssue(`This runtime does not support hiera.yaml version ${version}`, source);
}

/** `data/common.yaml`, for a layer whose file is missing. */
export function defaultConfig(): HieraConfig {
  return readVersion5(new Source('', ''), Hash.of({ version: 5 }));
}

/** For a layer whose data comes from a function without arguments. */
export function dataFunctionConfig(name: string): HieraConfig {
  const level = Hash.of({ name: `Legacy function '${name}'`, v4_data_hash: name });
  return readVersion5(new Source('', ''), Hash.of({ version: 5, hierarchy: [level] }));
}
