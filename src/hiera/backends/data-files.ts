// Puppet's own data_hash functions. A file is parsed once, and what comes of it is shared between compiles.

import { isRescuable } from '../../base/errors.js';
import type { FileStore } from '../../base/file-store.js';
import type { FileParser } from '../../base/parse-cache.js';
import { Source, type Span } from '../../base/source.js';
import { parseHocon, parseJson, parseYamlString, yamlKeySpans } from '../../formats/index.js';
import { RubySymbol } from '../../values/rich.js';
import { savedData } from '../../values/saved-data.js';
import type { Text } from '../../values/strings.js';
import { Hash, type Value } from '../../values/value.js';
import { literally } from '../config/config.js';
import { dataArgumentError, lookupError } from '../errors.js';
import type { LookupSetup } from '../host.js';

export type DataFormat = 'yaml' | 'json' | 'hocon';

export const DATA_FUNCTIONS: ReadonlyMap<string, DataFormat> = new Map([
  ['yaml_data', 'yaml'],
  ['json_data', 'json'],
  ['hocon_data', 'hocon'],
]);

const MARKED_DATA = /^\ufeff[^#\r\n]/;

export const NEEDS_PATH = "one of 'path', 'paths' 'glob', 'globs' or 'mapped_paths' must be declared in hiera.yaml";

/** YAML as Hiera reads it: aliases and symbols are allowed, and a symbol that is a key becomes a string. */
export function loadYaml(source: Source, anchoredText?: (text: Text) => Text): Value {
  return withStringKeys(parseYamlString(source, { anchoredText }), new Map());
}

function withStringKeys(value: Value, done: Map<Value, Value>): Value {
  if (!Array.isArray(value) && !(value instanceof Hash)) return value;
  let result = done.get(value);
  if (result === undefined) {
    result = Array.isArray(value)
      ? value.map((entry) => withStringKeys(entry, done))
      : new Hash(Array.from(value, ([k, v]) => [k instanceof RubySymbol ? k.name : k, withStringKeys(v, done)]));
    done.set(value, result);
  }
  return result;
}

function dataParser(parse: FileParser<Value>): FileParser<Value> {
  return (source) => {
    try {
      return parse(source);
    } catch (thrown) {
      if (!isRescuable(thrown)) throw thrown;
      const cause = thrown.message.replace(`(${source.path}): `, '');
      throw lookupError(`Unable to parse (${source.path}): ${cause}`, { span: thrown.span, hint: thrown.hint });
    }
  };
}

export const DATA_PARSERS: Readonly<Record<DataFormat, FileParser<Value>>> = {
  yaml: Object.assign(
    dataParser((source) => loadYaml(source)),
    { savedAs: savedData('Hiera data') },
  ),
  json: dataParser((source) => parseJson(source)),
  hocon: dataParser((source) => parseHocon(source)),
};

/** The result may be shared: copy or borrow what is handed on. */
export function readDataFile({ host, settings, identities }: LookupSetup, format: DataFormat, path: string): Value {
  const data = host.files.parsed(DATA_PARSERS[format], path);
  if (data === undefined) throw unreadableFile(host.files, path);
  if (format !== 'yaml') return identities.fresh(data);
  if (MARKED_DATA.test(host.files.readText(path) as string)) {
    const problem = 'starts with a byte order mark, so Puppet reads no more than its first key';
    host.log('warning', `${path} ${problem}. Save it as UTF-8 without a BOM.`);
  }
  if (data instanceof Hash) {
    if (!identities.isRetry) return data;
    const source = new Source(path, host.files.readText(path) as string);
    return identities.fresh(loadYaml(source, (text) => identities.fresh(text)));
  }
  const message = `${path}: file does not contain a valid yaml hash`;
  if (settings.strict === 'error' && data !== null && data !== false) {
    throw lookupError(message, { span: host.files.parsed(wholeSource, path)?.lineSpan(1) });
  }
  host.log('warning', message);
  return new Hash();
}

export function unreadableFile(files: FileStore, path: string): Error {
  return dataArgumentError(`${files.kind(path) ? 'Is a directory' : 'No such file or directory'} - ${path}`);
}

function wholeSource(source: Source): Source {
  return source;
}

/** Where a top-level key is written. Asked only for errors and explanations. */
export function keySpan(files: FileStore, path: string, key: string): Span | undefined {
  const text = files.readText(path);
  if (text === undefined) return undefined;
  const exact = /\.e?ya?ml$/.test(path) ? files.parsed(yamlKeySpans, path)?.get(key) : undefined;
  if (exact) return exact;
  const start = text.search(new RegExp(`(?<![\\w:.-])${literally(key)}["']?\\s*(?:[={]|:(?!:))`));
  return start < 0 ? undefined : { source: new Source(path, text), start, end: start + key.length };
}
