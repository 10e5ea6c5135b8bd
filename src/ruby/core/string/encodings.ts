import { entryOf } from '../../../base/tables.js';
import { compatibleEncoding, isWide } from '../../../text/encodings.js';
import {
  asString,
  asText,
  BINARY,
  type Definitions,
  type Methods,
  type RClass,
  RObject,
  RString,
  type RValue,
  str,
  strings,
  US_ASCII,
  UTF_8,
  type VM,
} from '../../api.js';
import { CODE_PAGES } from './code-pages.js';
import { ascii } from './text.js';

/** Each with its aliases. */
const NAMES: readonly (readonly string[])[] = [
  [UTF_8, 'CP65001', 'locale', 'external', 'filesystem'],
  [BINARY, 'BINARY'],
  [US_ASCII, 'ASCII', 'ANSI_X3.4-1968', '646'],
  ['UTF-16'],
  ['UTF-32'],
  ['UTF-16LE'],
  ['UTF-16BE', 'UCS-2BE'],
  ['UTF-32LE', 'UCS-4LE'],
  ['UTF-32BE', 'UCS-4BE'],
  ...Array.from(CODE_PAGES.values(), ({ names }) => names),
];
const OTHER_REAL_NAME =
  /^(iso|windows|cp\d|cs|ibm|euc|shift|sjis|big5|gb|koi8|mac|utf-(7|8-|16|32)|utf8-|tis|emacs|cesu|ebcdic)/i;

export class REncoding extends RObject {
  constructor(
    vm: VM,
    readonly name: string,
  ) {
    super(vm.classNamed('Encoding'));
    this.freeze();
  }
}

const newEncodings = (): Map<string, REncoding> => new Map();

/** True for UTF-16 and UTF-32 without a byte order, whose text starts with a mark. Ruby calls them dummies. */
export function isMarked(encoding: string): boolean {
  return encoding === 'UTF-16' || encoding === 'UTF-32';
}

export function encodingNamed(vm: VM, name: string): REncoding {
  return entryOf(vm.state(newEncodings), name, () => new REncoding(vm, name));
}

/** The proper name for an Encoding or an alias. Undefined for one that Ruby does not know either. */
export function findEncoding(vm: VM, value: RValue): string | undefined {
  if (value instanceof REncoding) return value.name;
  const wanted = asText(vm, value);
  const found = NAMES.find((names) => names.some((name) => name.toLowerCase() === wanted.toLowerCase()));
  if (!found && OTHER_REAL_NAME.test(wanted)) throw vm.unsupported(`encoding ${wanted}`);
  return found?.[0];
}

export function asEncoding(vm: VM, value: RValue): string {
  const name = findEncoding(vm, value);
  if (!name) throw vm.error('ArgumentError', `unknown encoding name - ${asText(vm, value)}`);
  return name;
}

/** The bytes of UTF-8 text under another encoding, where one is given. */
export function inEncoding(vm: VM, text: string, encoding: RValue): RString {
  return encoding === null ? str(text) : guardWide(vm, RString.fromBytes(str(text).bytes(), asEncoding(vm, encoding)));
}

const BYTE_METHODS = new Set(
  `+ +@ -@ * << == === b bytes bytesize byteslice clear concat each_byte empty? encode encode! encoding eql?
  force_encoding freeze getbyte hash replace setbyte to_s to_str unpack unpack1`.split(/\s+/),
);

/** A string in UTF-16 or UTF-32 is held as bytes, so the methods that work on characters refuse it. */
export function guardWide(vm: VM, string: RString): RString {
  if (!isWide(string.encoding)) return string;
  const singleton = vm.singletonClass(string);
  for (const name of vm.classes.string.ownMethodNames()) {
    const original = vm.classes.string.findMethod(name);
    if (!original || BYTE_METHODS.has(name) || name.startsWith('initialize')) continue;
    singleton.defineNative<RString>(name, [
      0,
      Number.POSITIVE_INFINITY,
      (_vm, self, args, block) => {
        if (isWide(self.encoding)) throw vm.unsupported(`String#${name} in ${self.encoding}`);
        return original.call(vm, self, args, block);
      },
    ]);
  }
  return string;
}

const methods: Methods<REncoding> = {
  'name to_s': [0, 0, (_vm, self) => ascii(self.name)],
  names: [0, 0, (_vm, self) => strings(NAMES.find(([name]) => name === self.name) ?? [])],
  inspect: [0, 0, (_vm, self) => ascii(`#<Encoding:${self.name}${isMarked(self.name) ? ' (dummy)' : ''}>`)],
  'ascii_compatible?': [0, 0, (_vm, self) => !isWide(self.name)],
  'dummy?': [0, 0, (_vm, self) => isMarked(self.name)],
};

const statics: Methods<RClass> = {
  find: [1, 1, (vm, _klass, [name]) => encodingNamed(vm, asEncoding(vm, name))],
  default_external: [0, 0, (vm) => encodingNamed(vm, UTF_8)],
  default_internal: [0, 0, () => null],
  'default_external=': [
    1,
    1,
    (vm, _klass, [value]) => {
      if (asEncoding(vm, value) !== UTF_8) throw vm.unsupported('default encodings other than UTF-8');
      return value;
    },
  ],
  locale_charmap: [0, 0, () => ascii(UTF_8)],
  'compatible?': [
    2,
    2,
    (vm, _klass, [a, b]) => {
      if (!(a instanceof RString)) throw vm.unsupported('Encoding.compatible? of anything but strings');
      const name = compatibleEncoding(a, asString(vm, b));
      return name ? encodingNamed(vm, name) : null;
    },
  ],
};

const constants = Object.fromEntries(
  NAMES.flatMap((names) =>
    names
      .filter((name) => /^[A-Z]/.test(name))
      .flatMap((name) => [name, name.toUpperCase()])
      .map((name) => [name.replace(/[-.]/g, '_'), (vm: VM): RValue => encodingNamed(vm, names[0])]),
  ),
);

export const encodingClasses: Definitions = {
  Encoding: { superclass: 'Object', allocate: null, methods, statics, constants },
  'Encoding::CompatibilityError': { superclass: 'EncodingError' },
  'Encoding::UndefinedConversionError': { superclass: 'EncodingError' },
  'Encoding::InvalidByteSequenceError': { superclass: 'EncodingError' },
  'Encoding::ConverterNotFoundError': { superclass: 'EncodingError' },
};
