import { argumentError, isRescuable, PupcError } from '../../base/errors.js';
import type { FileParser } from '../../base/parse-cache.js';
import { resolvePath } from '../../base/paths.js';
import { Source } from '../../base/source.js';
import type { CallContext } from '../../calls/context.js';
import { type Builtin, builtin, overload } from '../../calls/declare.js';
import {
  generateJson,
  generateToml,
  generateYaml,
  parseHocon,
  parseJson,
  parseYamlString,
  yamlOptionsFrom,
} from '../../formats/index.js';
import { workingDirectoryOf } from '../../hiera/index.js';
import { toRichData } from '../../types/index.js';
import { rubyInspect } from '../../values/printing.js';
import { asString, noMethod } from '../../values/ruby-errors.js';
import { deepCopy, Hash, isTruthy, type Value } from '../../values/value.js';
import { ANY_NUMBER, classic } from './classic.js';
import { deprecate } from './deprecation.js';

const JSON_OPTIONS = `Struct[{indent => Optional[String], space => Optional[String], space_before => Optional[String],
  object_nl => Optional[String], array_nl => Optional[String], allow_nan => Optional[Boolean],
  max_nesting => Optional[Integer[-1,default]]}]`;

const PYTHON_WORDS = new Map<Value, string>([
  [true, 'True'],
  [false, 'False'],
  [null, 'None'],
]);

function toPython(data: Value): string {
  if (Array.isArray(data)) return `[${data.map(toPython).join(', ')}]`;
  if (data instanceof Hash) return `{${Array.from(data, (pair) => pair.map(toPython).join(': ')).join(', ')}}`;
  return PYTHON_WORDS.get(data) ?? rubyInspect(data);
}

function toRuby(data: Value): string {
  if (Array.isArray(data)) return `[${data.map(toRuby).join(', ')}]`;
  if (data instanceof Hash) return `{${Array.from(data, (pair) => pair.map(toRuby).join(' => ')).join(', ')}}`;
  return rubyInspect(data);
}

function prettyJson(data: Hash | Value[], skipsUndef: boolean, options: Hash): string {
  const text = (name: string): string | undefined => (options.get(name) ?? undefined) as string | undefined;
  const nesting = options.get('max_nesting');
  const compact = (): Value =>
    Array.isArray(data) ? data.filter((entry) => entry !== null) : new Hash([...data].filter(([, v]) => v !== null));
  const json = generateJson(skipsUndef ? compact() : data, {
    pretty: true,
    indent: text('indent'),
    space: text('space'),
    spaceBefore: text('space_before'),
    objectNewline: text('object_nl'),
    arrayNewline: text('array_nl'),
    allowNan: options.get('allow_nan') === true,
    maxNesting: nesting === undefined ? undefined : Math.max(0, Number(nesting)),
  });
  return `${json}\n`;
}

/** The fallback stands in for a false result, and for a failure where it is not itself false. */
function withFallback(fallback: Value | undefined, read: () => Value): Value {
  try {
    const value = read();
    return isTruthy(value) ? value : (fallback ?? null);
  } catch (thrown) {
    if (!isTruthy(fallback) || !isRescuable(thrown)) throw thrown;
    return fallback ?? null;
  }
}

function parseText(text: string, parse: FileParser<Value>, { compile }: CallContext): Value {
  return parse(new Source('', text, compile.host.limits));
}

function parsing(name: string, summary: string, parse: FileParser<Value>): Builtin {
  return classic(name, summary, ANY_NUMBER, ([text, fallback], _, context) => {
    if (text === undefined) throw argumentError('Wrong number of arguments. 1 or 2 arguments should be provided.');
    return withFallback(fallback, () => parseText(asString(text), parse, context));
  });
}

function download(address: string, { compile, span }: CallContext): string {
  const [, scheme, credentials, rest] = /^(https?:\/\/)(?:(.*)@)?(.*)$/s.exec(address) as RegExpExecArray;
  const login = credentials?.includes(':') ? credentials : `${credentials}:`;
  const headers: Record<string, string> = credentials
    ? { Authorization: `Basic ${Buffer.from(login).toString('base64')}` }
    : {};
  const { status, body } = compile.host.outside.fetch({ method: 'GET', url: scheme + rest, headers });
  if (status < 300) return body;
  const message = `Can't load '${scheme}${rest}' HTTP Error Code: '${status}'`;
  compile.host.log('warning', message, span);
  throw new PupcError(message);
}

function loading(name: string, summary: string, parse: FileParser<Value>): Builtin {
  return classic(name, summary, -2, ([where, fallback], _, context) =>
    withFallback(fallback, () => {
      if (typeof where !== 'string') throw noMethod('start_with?', where);
      if (/^https?:\/\//.test(where)) return parseText(download(where, context), parse, context);
      const { host, lookups } = context.compile;
      const path = resolvePath(workingDirectoryOf(lookups.setup), where);
      const kind = where === '' ? undefined : host.files.kind(path);
      if (kind === 'directory') throw new PupcError(`Is a directory @ io_fread - ${where}`);
      if (!kind) host.log('warning', `Can't load '${where}' File does not exist!`, context.span);
      return kind ? deepCopy(host.files.parsed(parse, path) ?? null) : null;
    }),
  );
}

export const SERIALIZING_FUNCTIONS: Builtin[] = [
  parsing('parsejson', 'The value of JSON text.', (source) => parseJson(source)),
  parsing('parseyaml', 'The value of YAML text.', (source) => parseYamlString(source, { aliases: false })),
  loading('loadjson', 'The value of a JSON file or URL.', (source) => parseJson(source)),
  loading('loadyaml', 'The value of a YAML file or URL.', (source) => parseYamlString(source, { permitted: [] })),
  builtin(
    'parsepson',
    'Gives undef, as it does on Puppet 8.',
    overload<[string, Value?]>('String[1] $pson_string, Any $default?', ([, fallback], context) => {
      if (fallback !== undefined && context.compile.settings.strict === 'error') return fallback;
      const reason = 'From Puppet 8, PSON is no longer natively supported. Please use JSON.parse().';
      return deprecate(context, 'parsepson', `This method is deprecated. ${reason}`, true);
    }),
  ),
  builtin(
    'stdlib::parsehocon',
    'The value of HOCON text.',
    overload<[string, Value?]>('String $hocon_string, Any $default?', ([text, fallback], context) => {
      try {
        return parseText(text, (source) => parseHocon(source), context);
      } catch (thrown) {
        if (fallback === undefined || !isRescuable(thrown)) throw thrown;
        return fallback;
      }
    }),
  ),
  builtin(
    'stdlib::to_json',
    'A value as JSON, on one line.',
    overload<[Value]>('Any $data', ([data]) => generateJson(data)),
  ),
  builtin(
    'stdlib::to_json_pretty',
    'An array or hash as indented JSON.',
    overload<[Hash | Value[], (boolean | null)?, Hash?]>(
      `Variant[Hash, Array] $data, Optional[Boolean] $skip_undef?, ${JSON_OPTIONS} $opts?`,
      ([data, skipsUndef, options = new Hash()]) => prettyJson(data, skipsUndef === true, options),
    ),
  ),
  builtin(
    'stdlib::to_yaml',
    'A value as YAML.',
    overload<[Value, Hash?]>('Any $data, Hash $options?', ([data, options = new Hash()]) =>
      generateYaml(data, yamlOptionsFrom(options)),
    ),
  ),
  builtin(
    'stdlib::to_toml',
    'A hash as TOML.',
    overload<[Hash]>('Hash $data', ([data]) => generateToml(data)),
  ),
  builtin(
    'stdlib::to_python',
    'A value as a Python literal.',
    overload<[Value]>('Any $object', ([value]) => toPython(toRichData(value))),
  ),
  builtin(
    'stdlib::to_ruby',
    'A value as a Ruby literal.',
    overload<[Value]>('Any $object', ([value]) => toRuby(toRichData(value))),
  ),
];
