// Puppet::Util and the modules below it.

import { createHash } from 'node:crypto';
import type { CommandResult } from '../../base/host.js';
import { withoutByteOrderMark } from '../../base/saved-as.js';
import { isAbsolute } from '../../resources/validation/rules.js';
import {
  asHash,
  asString,
  asText,
  type Definitions,
  keywords,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  RHash,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { percentEncode } from '../../text/percent.js';
import { versioncmp } from '../../text/versioncmp.js';
import { accessors } from './accessors.js';
import { REAL_CONSTANTS } from './real-puppet.js';

function seededRand(vm: VM, seed: RValue, max: RValue): RValue {
  return vm.send(vm.instantiate('Random', [seed]), 'rand', [max]);
}

function withVariables(vm: VM, given: RHash, body: RProc): RValue {
  const { variables } = vm.host;
  const saved = [...variables];
  for (const { key, value } of given.entries()) {
    if (value === null) variables.delete(toS(vm, key));
    else variables.set(toS(vm, key), toS(vm, value));
  }
  try {
    return body.call([]);
  } finally {
    variables.clear();
    for (const [name, value] of saved) variables.set(name, value);
  }
}

function withSymbolKeys(vm: VM, hash: RHash): RHash {
  const convert = (value: RValue): RValue => (value instanceof RHash ? withSymbolKeys(vm, value) : value);
  return new RHash(
    Array.from(hash.entries(), ({ key, value }) => [key instanceof RString ? symbol(key.text) : key, convert(value)]),
  );
}

const encodeQueryPart = (text: string): string => percentEncode(text, /[^\w.*~-]+/g);

/** The scheme and the host stay as they are. Separators that end the query, or one of its pairs, are dropped. */
function encodeUri(uri: string, keepsFragment: boolean): string {
  const [, origin, path, query, fragment] = /^((?:[^:/?#]+:)?(?:\/\/[^/?#]*)?)([^?#]*)(\?[^#]*)?(#.*)?/s.exec(
    uri,
  ) as string[];
  const pairs = query
    ?.slice(1)
    .replace(/&+$/, '')
    .replace(/=+(?=&|$)/g, '');
  return [
    origin,
    percentEncode(path, /[^\w.!~*'();/?:@&=+$,[\]-]+/g),
    query && `?${pairs.replace(/[^&=]+/g, encodeQueryPart)}`,
    fragment && (keepsFragment ? '#' : '%23') + encodeQueryPart(fragment.slice(1)),
  ].join('');
}

const utilFunctions: Methods = {
  'absolute_path?': [
    1,
    2,
    (vm, _self, [path, platform]) => {
      const isWindows = platform
        ? platform === symbol('windows')
        : truthy(vm.send(vm.constant('Puppet::Util::Platform'), 'windows?'));
      return path instanceof RString && isAbsolute(path.text, { isWindows });
    },
  ],
  deterministic_rand: [2, 2, (vm, _self, [seed, max]) => str(toS(vm, seededRand(vm, seed, max)))],
  deterministic_rand_int: [2, 2, (vm, _self, [seed, max]) => seededRand(vm, seed, max)],
  create_erb: [1, 1, (vm, _self, [text]) => vm.instantiate('ERB', [text, keywords({ trim_mode: str('-') })])],
  symbolizehash: [1, 1, (vm, _self, [hash]) => withSymbolKeys(vm, asHash(vm, hash))],
  withenv: [1, 2, (vm, _self, [given], body) => withVariables(vm, asHash(vm, given), needBlock(vm, body))],
  benchmark: [2, 3, (vm, _self, _args, body) => needBlock(vm, body).call([])],
  uri_query_encode: [1, 1, (vm, _self, [text]) => (text === null ? null : str(encodeQueryPart(asText(vm, text))))],
  uri_encode: [
    1,
    2,
    (vm, _self, [uri, options]) => {
      if (uri === null) throw vm.error('ArgumentError', 'path may not be nil');
      return str(encodeUri(asText(vm, uri), truthy(options && asHash(vm, options).option('allow_fragment'))));
    },
  ],
  uri_unescape: [1, 1, (vm, _self, [text]) => vm.send(vm.constant('URI::DEFAULT_PARSER'), 'unescape', [text])],
  which: [
    1,
    1,
    (vm, _self, [program]) => {
      const { status, stdout } = vm.host.outside.run({
        argv: ['/bin/sh', '-c', 'command -v "$0"', asText(vm, program)],
      });
      return status === 0 ? str(stdout.trim()) : null;
    },
  ],
};

function execute(vm: VM, command: RValue, options: RHash | undefined): RValue {
  const words =
    command instanceof RArray ? (vm.send(command, 'flatten') as RArray).items.map((word) => toS(vm, word)) : [];
  const line = command instanceof RArray ? words.join(' ') : toS(vm, command);
  for (const name of ['uid', 'gid', 'stdinfile', 'custom_environment']) {
    const given = options?.option(name);
    if (given instanceof RHash ? given.size > 0 : truthy(given))
      throw vm.unsupported(`Puppet::Util::Execution.execute with :${name}`);
  }
  const directory = options?.option('cwd');
  const result = vm.host.outside.run({
    argv: words.length > 1 ? words : ['/bin/sh', '-c', line],
    directory: directory instanceof RString ? directory.text : undefined,
  });
  return processOutput(vm, line, result, options);
}

export function processOutput(vm: VM, line: string, result: CommandResult, options: RHash | undefined): RValue {
  const { status, stdout, stderr } = result;
  // Both options are on only where none at all is given.
  const isOn = (name: string): boolean => !options || truthy(options.option(name));
  const text = isOn('combine') ? stdout + stderr : stdout;
  if (status !== 0 && isOn('failonfail')) {
    throw vm.error('Puppet::ExecutionFailure', `Execution of '${line}' returned ${status}: ${text.trim()}`);
  }
  const output = str(text);
  output.klass = vm.classNamed('Puppet::Util::Execution::ProcessOutput');
  output.setIvar('@exitstatus', status);
  return output;
}

/** Raises what the body raises as another class. */
function raisingAs(vm: VM, className: string, body: () => RValue): RValue {
  try {
    return body();
  } catch (thrown) {
    const exception = vm.rescuable(thrown);
    throw exception ? vm.error(className, toS(vm, vm.send(exception, 'message'))) : thrown;
  }
}

const readFile = (vm: VM, path: RValue): RValue => vm.send(vm.constant('File'), 'read', [path]);

function loadJson(vm: VM, source: RValue, options: RValue | undefined): RValue {
  const text = vm.respondsTo(source, 'read') ? vm.send(source, 'read') : source;
  const symbolize = options instanceof RHash && (options.option('symbolize_keys') ?? options.option('symbolize_names'));
  const args = [text, RHash.of({ symbolize_names: truthy(symbolize) })];
  return raisingAs(vm, 'Puppet::Util::Json::ParseError', () => vm.send(vm.constant('JSON'), 'parse', args));
}

const json: Methods = {
  load: [1, 2, (vm, _self, [source, options]) => loadJson(vm, source, options)],
  load_file: [1, 2, (vm, _self, [path, options]) => loadJson(vm, readFile(vm, path), options)],
  dump: [
    1,
    2,
    (vm, _self, [value, options]) => {
      const isPretty = options instanceof RHash && truthy(options.option('pretty'));
      return vm.send(vm.constant('JSON'), isPretty ? 'pretty_generate' : 'generate', [value]);
    },
  ],
};

function loadYaml(vm: VM, text: RValue, classes: RValue, filename: RValue): RValue {
  const options = keywords({ permitted_classes: classes, aliases: true, filename });
  const load = (): RValue => vm.send(vm.constant('YAML'), 'safe_load', [text, options]);
  return raisingAs(vm, 'Puppet::Util::Yaml::YamlLoadError', load) ?? false;
}

const yaml: Methods = {
  safe_load: [
    1,
    3,
    (vm, _self, [text, classes = new RArray(), filename = null]) => loadYaml(vm, text, classes, filename),
  ],
  safe_load_file: [
    1,
    2,
    (vm, _self, [path, classes = new RArray()]) =>
      loadYaml(vm, str(withoutByteOrderMark(toS(vm, readFile(vm, path)))), classes, path),
  ],
};

const DIGESTS: readonly string[] = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'];
const CHECKSUM_TYPES = 'sha256 sha256lite md5 md5lite sha1 sha1lite sha512 sha384 sha224 mtime ctime none';

function digestMethod(algorithm: string): NativeMethod {
  return [1, 1, (vm, _self, [text]) => str(createHash(algorithm).update(asString(vm, text).bytes()).digest('hex'))];
}

const checksums: Methods = {
  ...Object.fromEntries(DIGESTS.map((algorithm) => [algorithm, digestMethod(algorithm)])),
  known_checksum_types: [0, 0, () => new RArray(CHECKSUM_TYPES.split(' ').map(symbol))],
  'checksum?': [1, 1, (vm, _self, [text]) => (/^\{(\w{3,10})\}\S+/.test(toS(vm, text)) ? 0 : null)],
};

function coerceBoolean(vm: VM, value: RValue): boolean {
  const word = value instanceof RString || value instanceof RSymbol || typeof value === 'boolean' ? toS(vm, value) : '';
  if (/^(true|yes|false|no)$/i.test(word)) return /^[ty]/i.test(word);
  throw vm.error('RuntimeError', 'expected a boolean value');
}

export const UTIL_CLASSES: Definitions = {
  'Puppet::Util': {
    functions: utilFunctions,
    lacks: {
      methods: 'exit_on_fail path_to_uri replace_file rfc2396_escape thinmark uri_to_path',
      statics: 'exit_on_fail get_env logmethods path_to_uri replace_file rfc2396_escape thinmark uri_to_path',
      constants: REAL_CONSTANTS.Util,
    },
  },
  'Puppet::Util::Package': {
    functions: {
      versioncmp: [
        2,
        3,
        (vm, _self, [a, b, ignore]) => versioncmp(versionText(vm, a), versionText(vm, b), truthy(ignore)),
      ],
    },
    lacks: { constants: 'Version' },
  },
  'Puppet::Util::Platform': {
    functions: { 'windows? solaris? jruby? fips_enabled? jruby_fips?': [0, 0, () => false] },
    lacks: { statics: '*' },
  },
  'Puppet::Util::Execution': {
    statics: {
      execute: [
        1,
        2,
        (vm, _self, [command, options]) => execute(vm, command, options ? asHash(vm, options) : undefined),
      ],
    },
    lacks: { statics: 'execpipe ruby_path' },
  },
  'Puppet::Util::Execution::ProcessOutput': { superclass: 'String', methods: accessors('exitstatus') },
  'Puppet::Util::Json': { statics: json, lacks: { statics: '*' } },
  'Puppet::Util::Json::ParseError': { superclass: 'StandardError' },
  'Puppet::Util::Yaml': { statics: yaml, lacks: { statics: '*' } },
  'Puppet::Util::Yaml::YamlLoadError': { superclass: 'Puppet::Error' },
  'Puppet::Util::Checksums': { functions: checksums, lacks: { statics: '*' } },
  'Puppet::Util::Docs': { lacks: { statics: '*' } },
  // Only `puppet device` has one.
  'Puppet::Util::NetworkDevice': {
    superclass: 'Object',
    statics: { current: [0, 0, () => null] },
    lacks: { statics: '*', constants: '*' },
  },
  // Types mix these in for use on the agent.
  'Puppet::Util::Diff': { lacks: { methods: 'diff lcs_diff string_file_diff', statics: '*' } },
  'Puppet::Util::POSIX': { lacks: { methods: 'get_posix_field gid uid search_posix_field', statics: '*' } },
  'Puppet::Util::SELinux': {
    lacks: {
      methods: `get_selinux_current_context get_selinux_default_context get_selinux_default_context_with_handle
        parse_selinux_context selinux_category_to_label selinux_support? set_selinux_context set_selinux_default_context`,
      statics: '*',
    },
  },
  'Puppet::Util::SymbolicFileMode': {
    lacks: { methods: 'display_mode normalize_symbolic_mode symbolic_mode_to_int valid_symbolic_mode?' },
  },
  'Puppet::Coercion': {
    statics: {
      boolean: [1, 1, (vm, _self, [value]) => coerceBoolean(vm, value)],
      boolean_values: [0, 0, () => new RArray(['true', 'false', 'yes', 'no'].map(str))],
    },
  },
};

/** Puppet scans a version for its parts, which only a string allows. */
function versionText(vm: VM, version: RValue): string {
  return version instanceof RString ? version.text : toS(vm, vm.send(version, 'scan'));
}
