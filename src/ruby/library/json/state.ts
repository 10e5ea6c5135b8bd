import { CustomJson, generateJson, type JsonGenerateOptions } from '../../../formats/index.js';
import { Float, Hash, type Value } from '../../../values/value.js';
import {
  asHash,
  asInt,
  asString,
  asText,
  type Methods,
  RArray,
  RHash,
  RObject,
  RString,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../api.js';
import { unicodeText } from '../../core/string/transcoding.js';

export const STATE_CLASS = 'JSON::Ext::Generator::State';

const TEXT_OPTIONS = {
  indent: 'indent',
  space: 'space',
  space_before: 'spaceBefore',
  object_nl: 'objectNewline',
  array_nl: 'arrayNewline',
} as const;
const FLAG_OPTIONS = { allow_nan: 'allowNan', ascii_only: 'asciiOnly', escape_slash: 'escapeSlash' } as const;

export const PRETTY: JsonGenerateOptions = { indent: '  ', space: ' ', objectNewline: '\n', arrayNewline: '\n' };

/** What a `to_json` method is handed, so that it can pass the layout on. */
export class JsonState extends RObject {
  constructor(
    vm: VM,
    public options: JsonGenerateOptions,
  ) {
    super(vm.classNamed(STATE_CLASS));
  }
}

/** `given` is a hash of options, a state or nil. */
export function generatorOptions(
  vm: VM,
  given: RValue | undefined,
  base: JsonGenerateOptions = {},
): JsonGenerateOptions {
  if (given instanceof JsonState) return given.options;
  if (!truthy(given)) return base;
  const hash = asHash(vm, given as RValue);
  const options = { ...base };
  for (const [name, field] of Object.entries(TEXT_OPTIONS)) {
    const text = hash.option(name);
    if (truthy(text)) options[field] = asText(vm, text as RValue);
  }
  for (const [name, field] of Object.entries(FLAG_OPTIONS)) options[field] = truthy(hash.option(name) ?? base[field]);
  for (const [name, field] of [
    ['max_nesting', 'maxNesting'],
    ['depth', 'depth'],
  ] as const) {
    const number = hash.option(name);
    if (number !== undefined) options[field] = truthy(number) ? asInt(vm, number) : 0;
  }
  return options;
}

class Delegated extends CustomJson {
  constructor(readonly toJson: (depth: number) => string) {
    super();
  }

  get typeName(): string {
    return 'Object';
  }

  toString(): string {
    return this.toJson(0);
  }
}

/** With `direct`, the value's own `to_json` is what called, and is not asked again. */
export function generate(vm: VM, root: RValue, options: JsonGenerateOptions, direct = false): RString {
  const deepest = options.maxNesting ?? 100;
  const convert = (value: RValue, depth: number): Value => {
    if (typeof value !== 'object' || value === null || value instanceof Float) return value;
    // Ruby skips `to_json` for plain strings, arrays and hashes, even where code has redefined it.
    if (value instanceof RObject && (!value.klass || (direct && depth === 0))) {
      if (value instanceof RString) return unicodeText(vm, value);
      const isCollection = value instanceof RArray || value instanceof RHash;
      if (isCollection && deepest !== 0 && depth >= deepest) return [];
      if (value instanceof RArray) return value.items.map((item) => convert(item, depth + 1));
      if (value instanceof RHash) {
        return new Hash(
          Array.from(value.entries(), (entry) => [keyOf(vm, entry.key), convert(entry.value, depth + 1)]),
        );
      }
    }
    if (!vm.respondsTo(value, 'to_json')) return toS(vm, value);
    return new Delegated((at) => asText(vm, vm.send(value, 'to_json', [new JsonState(vm, { ...options, depth: at })])));
  };
  return str(generateJson(convert(root, 0), options));
}

/** Keys that differ and print alike, such as :a and 'a', are both written. */
function keyOf(vm: VM, key: RValue): Value {
  const text = key instanceof RString ? unicodeText(vm, key) : toS(vm, key);
  return key instanceof RString ? text : new Delegated(() => text);
}

function stateHash({ options }: JsonState): RHash {
  const hash = new RHash();
  for (const [name, field] of Object.entries(TEXT_OPTIONS)) hash.set(symbol(name), str(options[field] ?? ''));
  for (const [name, field] of Object.entries(FLAG_OPTIONS)) hash.set(symbol(name), options[field] ?? false);
  return hash.set(symbol('max_nesting'), options.maxNesting ?? 100).set(symbol('depth'), options.depth ?? 0);
}

function configure(vm: VM, self: JsonState, given: RValue | undefined): JsonState {
  self.options = generatorOptions(vm, given, self.options);
  return self;
}

function accessors(name: string): Methods<JsonState> {
  return {
    [name in FLAG_OPTIONS ? `${name}?` : name]: [0, 0, (_, self) => stateHash(self).option(name) ?? null],
    [`${name}=`]: [1, 1, (vm, self, [value]) => configure(vm, self, RHash.of({ [name]: value }))],
  };
}

export const STATE_METHODS: readonly Methods<JsonState>[] = [
  {
    initialize: [0, 1, (vm, self, [given]) => configure(vm, self, given)],
    'configure merge': [1, 1, (vm, self, [given]) => configure(vm, self, given)],
    generate: [1, 1, (vm, self, [value]) => generate(vm, value, self.options)],
    'to_h to_hash': [0, 0, (_, self) => stateHash(self)],
    '[]': [1, 1, (vm, self, [name]) => stateHash(self).option(asString(vm, vm.send(name, 'to_s')).text) ?? null],
  },
  ...[...Object.keys(TEXT_OPTIONS), ...Object.keys(FLAG_OPTIONS), 'max_nesting', 'depth'].map(accessors),
];
