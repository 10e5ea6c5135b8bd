import { BoundedCache } from '../../../base/bounded-cache.js';
import { isRescuable } from '../../../base/errors.js';
import { Source } from '../../../base/source.js';
import {
  asPsychString,
  generateYaml,
  parseYaml,
  parseYamlStream,
  type YamlParseOptions,
  yamlOptionsFrom,
} from '../../../formats/index.js';
import { RubySymbol } from '../../../values/rich.js';
import { savedData } from '../../../values/saved-data.js';
import { Hash, type Value } from '../../../values/value.js';
import {
  arityMessage,
  asArray,
  asHash,
  type Library,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  RHash,
  type RValue,
  str,
  strOrNil,
  takeKeywords,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { textConstant } from '../../core/declarations.js';
import { detailReaders } from '../../core/exception.js';
import { documentText, isOn, readWholeFile, toRubyData } from '../format-values.js';
import { type Coder, Representer } from './represent.js';

type Strictness = 'safe' | 'load' | 'unsafe';

const COMMON_KEYWORDS = ['filename', 'fallback', 'symbolize_names', 'freeze'];
const SAFE_KEYWORDS = [...COMMON_KEYWORDS, 'permitted_classes', 'permitted_symbols', 'aliases'];
const NO_DOCUMENT = new RubySymbol('no document');

interface Parsed {
  readonly settings: string;
  readonly value: Value;
}

// Hiera backends written in Ruby load the same files in every compile. Each caller gets a copy.
const CACHED_CHARACTERS = 32_000_000;
const parsedTexts = new BoundedCache<string, Parsed>(CACHED_CHARACTERS);

function parseCached(vm: VM, filename: string, text: string, options: YamlParseOptions): Parsed {
  const settings = `${options.permitted} ${options.aliases} ${options.symbolizeNames} ${options.limits?.yamlAliases} ${options.limits?.nesting}`;
  const known = parsedTexts.get(text);
  if (known?.settings === settings) return known;
  const parse = (): Value => parseYaml(new Source(filename, text), options);
  // The lack of a document is known by its identity.
  const form = savedData(`Psych ${settings}`, (parsed) => parsed !== NO_DOCUMENT);
  const value = vm.host.files.parsedText(form, text, parse);
  return parsedTexts.set(text, { settings, value }, text.length);
}

function loader(strictness: Strictness, readsFile: boolean): NativeMethod {
  const body = (vm: VM, _: RValue, args: RValue[]): RValue => {
    const given = takeKeywords(vm, args, strictness === 'unsafe' ? COMMON_KEYWORDS : SAFE_KEYWORDS);
    if (args.length !== 1) throw vm.error('ArgumentError', arityMessage(args.length, 1, 1));
    const names = (option: string): string[] | undefined => {
      const list = given?.option(option);
      return list === undefined ? undefined : asArray(vm, list).items.map((item) => toS(vm, item));
    };
    if (names('permitted_symbols')?.length) throw vm.unsupported('YAML option permitted_symbols');
    const filename = toS(vm, given?.option('filename') ?? (readsFile ? args[0] : null));
    const text = readsFile ? readWholeFile(vm, args[0]) : asPsychString(documentText(vm, args[0]));
    const { value } = asPsychErrors(vm, filename, () =>
      parseCached(vm, filename, text, {
        permitted:
          strictness === 'unsafe' ? 'all' : (names('permitted_classes') ?? (strictness === 'load' ? ['Symbol'] : [])),
        aliases: strictness === 'unsafe' || isOn(given, 'aliases'),
        symbolizeNames: isOn(given, 'symbolize_names'),
        fallback: NO_DOCUMENT,
        limits: vm.host.limits,
      }),
    );
    if (value !== NO_DOCUMENT) return toRubyData(vm, value, { freeze: isOn(given, 'freeze') });
    const fallback = given?.option('fallback');
    return fallback === undefined ? (strictness === 'unsafe' ? false : null) : fallback;
  };
  return [1, MANY, body];
}

/** Psych itself names the file only in a syntax error, and offers the parts of that message. */
function asPsychErrors<T>(vm: VM, filename: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!isRescuable(error)) throw error;
    const prefix = `(${filename || '<unknown>'}): `;
    const bare = error.message.startsWith(prefix) ? error.message.slice(prefix.length) : error.message;
    const parts = /^(.*?)(?: (while .*))? at line (\d+) column (\d+)$/.exec(bare);
    const exception = vm.error(error.rubyClass, parts ? error.message : bare);
    if (!parts) throw exception;
    throw exception
      .with('file', strOrNil(filename || null))
      .with('problem', str(parts[1]))
      .with('context', strOrNil(parts[2]))
      .with('line', Number(parts[3]))
      .with('column', Number(parts[4]));
  }
}

function dump(vm: VM, object: RValue, options: RValue | undefined): string {
  const settings = truthy(options) ? new Representer(vm).value(asHash(vm, options as RValue)) : null;
  const bySymbol = settings instanceof Hash ? [...settings].filter(([key]) => key instanceof RubySymbol) : [];
  return generateYaml(new Representer(vm).value(object), yamlOptionsFrom(new Hash(bySymbol)));
}

function dumpTo(vm: VM, [object, stream, options]: RValue[]): RValue {
  if (stream instanceof RHash) return str(dump(vm, object, stream));
  const text = str(dump(vm, object, options));
  if (!truthy(stream)) return text;
  vm.send(stream, 'write', [text]);
  return stream;
}

const STATICS: Methods = {
  load: loader('load', false),
  load_file: loader('load', true),
  safe_load: loader('safe', false),
  safe_load_file: loader('safe', true),
  unsafe_load: loader('unsafe', false),
  unsafe_load_file: loader('unsafe', true),
  load_stream: [
    1,
    2,
    (vm, _, args, block) => {
      const filename = toS(vm, takeKeywords(vm, args, ['filename'])?.option('filename') ?? null);
      const source = new Source(filename, asPsychString(documentText(vm, args[0])));
      const values = asPsychErrors(vm, filename, () =>
        parseYamlStream(source, { permitted: 'all', limits: vm.host.limits }),
      );
      const documents = values.map((value) => toRubyData(vm, value));
      if (block) for (const document of documents) block.call1(document);
      return new RArray(block ? [] : documents);
    },
  ],
  dump: [1, 3, (vm, _, args) => dumpTo(vm, args)],
  dump_stream: [0, MANY, (vm, _, objects) => str(objects.map((object) => dump(vm, object, null)).join(''))],
  libyaml_version: [0, 0, () => new RArray([0, 2, 5])],
};

const CODER_METHODS: Methods<Coder> = {
  tag: [0, 0, (_, self) => self.tag],
  'tag=': [1, 1, (_, self, [tag]) => self.represent(tag, self.content)],
  'scalar= seq= map=': [1, 1, (_, self, [content]) => self.represent(self.tag, content)],
  'represent_scalar represent_seq represent_map': [2, 2, (_, self, [tag, content]) => self.represent(tag, content)],
  represent_object: [2, 2, (_, self, [tag, object]) => self.represent(tag, object, true)],
  '[]= add': [2, 2, (vm, self, args) => vm.send(self.content, '[]=', args)],
  '[]': [1, 1, (vm, self, args) => vm.send(self.content, '[]', args)],
};

export const yamlLibrary: Library = {
  definitions: {
    Psych: {
      statics: STATICS,
      constants: { VERSION: textConstant('4.0.3'), LIBYAML_VERSION: textConstant('0.2.5') },
      lacks: { statics: '*', constants: '*' },
    },
    'Psych::Coder': { superclass: 'Object', allocate: null, methods: CODER_METHODS, lacks: { methods: '*' } },
    'Psych::Exception': { superclass: 'RuntimeError' },
    'Psych::BadAlias': { superclass: 'Psych::Exception' },
    'Psych::DisallowedClass': { superclass: 'Psych::Exception' },
    'Psych::SyntaxError': {
      superclass: 'Psych::Exception',
      methods: detailReaders('file line column problem context'),
    },
    Object: {
      methods: { to_yaml: [0, 1, (vm, self, [options]) => str(dump(vm, self, options))] },
      constants: { YAML: (vm) => vm.moduleNamed('Psych') },
    },
  },
};
