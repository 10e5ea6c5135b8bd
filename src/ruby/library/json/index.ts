import { Source } from '../../../base/source.js';
import { type JsonGenerateOptions, parseJson } from '../../../formats/index.js';
import {
  asHash,
  asInt,
  asString,
  type Library,
  MANY,
  type Methods,
  RArray,
  RHash,
  RString,
  type RValue,
  str,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { textConstant } from '../../core/declarations.js';
import { unicodeText } from '../../core/string/transcoding.js';
import { documentText, isOn, readWholeFile, toRubyData } from '../format-values.js';
import { generate, generatorOptions, JsonState, PRETTY, STATE_CLASS, STATE_METHODS } from './state.js';

const UNSUPPORTED_OPTIONS = ['object_class', 'array_class', 'decimal_class', 'create_additions'];
const UNCHECKED: JsonGenerateOptions = { maxNesting: 0, allowNan: true };

/** `lenient` gives the defaults of `parse!` and `load`. */
function parse(vm: VM, text: string, given: RValue | undefined, lenient = false): RValue {
  const options = truthy(given) ? asHash(vm, given as RValue) : undefined;
  const lacking = UNSUPPORTED_OPTIONS.find((name) => isOn(options, name));
  if (lacking) throw vm.unsupported(`JSON option ${lacking}`);
  const nesting = options?.option('max_nesting') ?? (lenient ? 0 : 100);
  const value = parseJson(new Source('', text), {
    allowNan: truthy(options?.option('allow_nan') ?? lenient),
    maxNesting: truthy(nesting) ? asInt(vm, nesting) : 0,
    kind: 'evaluation',
  });
  return toRubyData(vm, value, { symbolKeys: isOn(options, 'symbolize_names'), freeze: isOn(options, 'freeze') });
}

function load(vm: VM, [source, visitor, options]: RValue[]): RValue {
  if (visitor instanceof RHash) throw vm.unsupported('JSON.load with options in the place of its proc');
  const text = source === null ? '' : documentText(vm, source);
  if (text.includes('"json_class"')) throw vm.unsupported('JSON.load of a json_class');
  const result = parse(vm, text || 'null', options, true);
  const visit = (value: RValue): void => {
    if (value instanceof RArray) value.items.forEach(visit);
    else if (value instanceof RHash) for (const entry of value.entries()) [entry.key, entry.value].forEach(visit);
    vm.send(visitor, 'call', [value]);
  };
  if (truthy(visitor)) visit(result);
  return result;
}

function dump(vm: VM, [value, second = null, third]: RValue[]): RValue {
  const isStream = vm.respondsTo(second, 'write');
  const limit = isStream ? third : second;
  const text = generate(vm, value, typeof limit === 'number' ? { ...UNCHECKED, maxNesting: limit } : UNCHECKED);
  if (isStream) vm.send(second, 'write', [text]);
  return isStream ? second : text;
}

function parseOrGenerate(vm: VM, _: RValue, [value, options]: RValue[]): RValue {
  return value instanceof RString
    ? parse(vm, unicodeText(vm, value), options)
    : generate(vm, value, generatorOptions(vm, options));
}

function generator(base: JsonGenerateOptions): Methods[string] {
  return [1, 2, (vm, _, [value, options]) => generate(vm, value, generatorOptions(vm, options, base))];
}

function toJson(subject: (vm: VM, self: RValue) => RValue): Methods {
  const layout = (vm: VM, given: RValue): JsonGenerateOptions =>
    given instanceof JsonState || given instanceof RHash ? generatorOptions(vm, given) : {};
  return { to_json: [0, 1, (vm, self, [given]) => generate(vm, subject(vm, self), layout(vm, given), true)] };
}

const NATIVE_CLASSES = ['Hash', 'Array', 'String', 'Integer', 'Float', 'TrueClass', 'FalseClass', 'NilClass'];
const ITSELF = { methods: toJson((_, self) => self) };

export const jsonLibrary: Library = {
  definitions: {
    JSON: {
      functions: {
        parse: [1, 2, (vm, _, [text, options]) => parse(vm, unicodeText(vm, asString(vm, text)), options)],
        'parse!': [1, 2, (vm, _, [text, options]) => parse(vm, unicodeText(vm, asString(vm, text)), options, true)],
        load_file: [1, 2, (vm, _, [path, options]) => parse(vm, readWholeFile(vm, path), options)],
        'load_file!': [1, 2, (vm, _, [path, options]) => parse(vm, readWholeFile(vm, path), options, true)],
        'load restore': [1, 3, (vm, _, args) => load(vm, args)],
        'generate unparse': generator({}),
        'fast_generate fast_unparse': generator({ maxNesting: 0 }),
        'pretty_generate pretty_unparse': generator(PRETTY),
        dump: [1, 3, (vm, _, args) => dump(vm, args)],
      },
      statics: { '[]': [1, 2, parseOrGenerate] },
      constants: { VERSION: textConstant('2.6.1'), State: (vm) => vm.classNamed(STATE_CLASS) },
      lacks: { statics: '*', constants: '*' },
    },
    [STATE_CLASS]: {
      superclass: 'Object',
      allocate: (vm) => new JsonState(vm, {}),
      methods: STATE_METHODS,
      statics: {
        from_state: [
          1,
          1,
          (vm, _, [given]) => (given instanceof JsonState ? given : new JsonState(vm, generatorOptions(vm, given))),
        ],
      },
      lacks: { methods: '*' },
    },
    'JSON::JSONError': { superclass: 'StandardError' },
    'JSON::ParserError': { superclass: 'JSON::JSONError' },
    'JSON::NestingError': { superclass: 'JSON::ParserError' },
    'JSON::GeneratorError': { superclass: 'JSON::JSONError' },
    Kernel: { privateMethods: { JSON: [1, MANY, parseOrGenerate] } },
    Object: { methods: toJson((vm, self) => str(toS(vm, self))) },
    ...Object.fromEntries(NATIVE_CLASSES.map((name) => [name, ITSELF])),
  },
};
