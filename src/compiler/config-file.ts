// pupc.yaml: the options that describe the code. It comes with the code, so it can grant nothing.

import { PupcError } from '../base/errors.js';
import type { Files } from '../base/files.js';
import { isWithin, resolvePath } from '../base/paths.js';
import { Source } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { parseOwnYaml } from '../formats/index.js';
import { decodeSavedText } from '../inventory/index.js';
import { Hash, type Value } from '../values/value.js';
import { hashOf, type ProjectOptions } from './options.js';
import { stubsOf } from './stubs.js';

const CONFIG_FILE = 'pupc.yaml';
const CONFIG_VERSION = 1;

type Shape = 'text' | 'flag' | 'texts' | 'hash' | 'path' | 'paths' | 'pathMap';

export interface ConfiguredOptions extends ProjectOptions {
  /** Globs of the spec files that `pupc test` leaves out. */
  readonly testExclude?: readonly string[] | undefined;
}

const KEYS: ReadonlyMap<string, [option: keyof ConfiguredOptions, shape: Shape]> = new Map([
  ['environment', ['environment', 'text']],
  ['modulepath', ['modulepath', 'paths']],
  ['hiera_config', ['hieraConfig', 'path']],
  ['inventory', ['inventory', 'path']],
  ['enc', ['enc', 'path']],
  ['strict', ['strict', 'flag']],
  ['settings', ['settings', 'hash']],
  ['server_facts', ['serverFacts', 'hash']],
  ['facter', ['facter', 'hash']],
  ['legacy_facts', ['legacyFacts', 'flag']],
  ['stubs', ['stubs', 'hash']],
  ['stub_calls', ['stubCalls', 'hash']],
  ['stub_backends', ['stubBackends', 'hash']],
  ['replay', ['replay', 'path']],
  ['seed', ['seed', 'text']],
  ['eyaml_placeholders', ['eyamlPlaceholders', 'flag']],
  ['eyaml_overrides', ['eyamlOverrides', 'hash']],
  ['path_map', ['pathMap', 'pathMap']],
  ['test.exclude', ['testExclude', 'texts']],
]);

const CALLERS_OWN = /^(allow_\w+|env|enc_command|record|limits?)$/;

/** The caller's options over those of the folder's pupc.yaml. Hashes merge by key. */
export function withConfigFile(options: ProjectOptions, files: Files): ConfiguredOptions {
  const { directory } = options;
  if (directory === undefined) return options;
  const merged = new Map(Object.entries(readConfigFile(directory, options.allowRead ?? [], files)));
  for (const [name, value] of Object.entries(options)) {
    const below = merged.get(name);
    if (value === undefined) continue;
    if (below instanceof Hash) merged.set(name, new Hash([...below, ...hashOf(value)]));
    else merged.set(name, name === 'pathMap' ? { ...(below as object), ...value } : value);
  }
  return Object.fromEntries(merged);
}

function readConfigFile(directory: string, allowRead: readonly string[], files: Files): Record<string, unknown> {
  const path = `${directory}/${CONFIG_FILE}`;
  if (files.kind(path) !== 'file') return {};
  const roots = [directory, ...allowRead].flatMap((root) => [root, files.realPath(root) ?? root]);
  const isAllowed = (named: string): boolean =>
    [named, files.realPath(named) ?? named].every((one) => roots.some((root) => isWithin(root, one)));
  if (!isAllowed(path)) throw new PupcError(`${path} is a link that leads out of its folder`, { kind: 'sandbox' });
  const source = new Source(path, decodeSavedText(files.read(path) ?? new Uint8Array()));
  const { value: content, keySpans } = parseOwnYaml(source);
  const config = content ?? new Hash();
  if (!(config instanceof Hash))
    throw new PupcError(`${CONFIG_FILE} must hold a hash`, { kind: 'input', span: source.lineSpan(1) });

  const options: Record<string, unknown> = {};
  for (const [name, value] of [...config].flatMap(([key, value]) => settingsOf(String(key), value))) {
    const span = keySpans.get(name) ?? keySpans.get(name.split('.')[0]);
    const mistake = (message: string, hint?: string): PupcError =>
      new PupcError(message, { kind: 'input', span, hint });
    if (name === 'version') {
      if (String(value) !== String(CONFIG_VERSION))
        throw mistake(`This pupc reads version ${CONFIG_VERSION} of ${CONFIG_FILE}, not ${value}`);
      continue;
    }
    if (name === 'test') throw mistake("'test' must be a hash, such as { exclude: [spec/unit/a_spec.rb] }");
    const known = KEYS.get(name);
    if (CALLERS_OWN.test(name)) throw mistake(`Only the command line can set '${name}'`);
    if (!known) throw mistake(`Unknown option '${name}'`, spellingHint(name, KEYS.keys()));
    const pathOf = (written: Value): string => {
      if (typeof written !== 'string') throw mistake(`'${name}' must name paths`);
      const named = resolvePath(directory, written);
      if (isAllowed(named)) return named;
      const hint = 'Allow its folder with --allow-read DIR.';
      throw new PupcError(`'${name}' names ${named}, which is outside ${directory}`, {
        kind: 'sandbox',
        span,
        hint,
      });
    };
    const converted = value === null ? null : convert(value, known[1], pathOf);
    if (converted === undefined) throw mistake(`'${name}' must be ${SHAPE_NAMES[known[1]]}`);
    if (converted !== null) options[known[0]] = converted;
    try {
      if (name.startsWith('stub_')) stubsOf({ [known[0]]: options[known[0]] });
    } catch (thrown) {
      throw mistake((thrown as Error).message);
    }
  }
  return options;
}

/** What is for one command alone stands below that command's name. */
function settingsOf(key: string, value: Value): [name: string, value: Value][] {
  if (key !== 'test' || !(value === null || value instanceof Hash)) return [[key, value]];
  return Array.from(value ?? [], ([inner, setting]) => [`${key}.${inner}`, setting]);
}

const SHAPE_NAMES: Readonly<Record<Shape, string>> = {
  text: 'a string',
  texts: 'a list of strings',
  flag: 'true or false',
  hash: 'a hash',
  path: 'a path',
  paths: 'a list of paths',
  pathMap: 'a hash of paths',
};

function convert(value: Value, shape: Shape, pathOf: (written: Value) => string): unknown {
  switch (shape) {
    case 'text':
      return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
    case 'texts':
      return [value].flat().every((item) => typeof item === 'string') ? [value].flat() : undefined;
    case 'flag':
      return typeof value === 'boolean' ? value : undefined;
    case 'hash':
      return value instanceof Hash ? value : undefined;
    case 'path':
      return pathOf(value);
    case 'paths':
      return (Array.isArray(value) ? value : typeof value === 'string' ? value.split(':') : undefined)?.map(pathOf);
    case 'pathMap':
      return value instanceof Hash
        ? Object.fromEntries(Array.from(value, ([from, to]) => [from, pathOf(to)]))
        : undefined;
  }
}
