import { countCharacters } from '../../../text/character-sets.js';
import { characterCount, compareIgnoringCase, compareStrings } from '../../../text/compare.js';
import { foldCase } from '../../../text/letter-case.js';
import { leadingFloat, leadingInteger } from '../../../text/numbers.js';
import {
  asInt,
  asString,
  BINARY,
  type Definitions,
  equal,
  Float,
  hashCode,
  inspect,
  isInteger,
  MANY,
  type Methods,
  type NativeMethod,
  RObject,
  RString,
  type RValue,
  symbol,
  takeKeywords,
  tryArray,
  tryString,
  US_ASCII,
  type VM,
} from '../../api.js';
import { isFrozen } from '../../runtime/purity.js';
import { changing } from '../declarations.js';
import { asCount } from '../enumerable/traversal.js';
import { byteMethods, packMethods } from './bytes.js';
import { charactersOf, editingMethods, textsOf } from './editing.js';
import { asEncoding, encodingClasses } from './encodings.js';
import { format } from './formatting.js';
import { indexingMethods } from './indexing.js';
import { patternMethods } from './patterns.js';
import { codePointsOf, pieceMethods } from './pieces.js';
import { quotingMethods } from './quoting.js';
import { append, characterOf, commonEncoding, hasValidEncoding, like, offsetAfter } from './text.js';
import { transcodingMethods } from './transcoding.js';

function concatenate(vm: VM, self: RString, parts: RValue[]): void {
  const before = self.text;
  for (const part of parts) {
    if (isInteger(part))
      append(vm, self, characterOf(vm, part, self.encoding === US_ASCII && part > 127 ? BINARY : self.encoding));
    else append(vm, self, part === self ? like(self, before) : asString(vm, part));
  }
}

function become(self: RString, { text, encoding }: RString): void {
  self.text = text;
  self.encoding = encoding;
}

/** `leftShare` is the part of the padding that goes on the left. */
function justify(leftShare: number): NativeMethod<RString> {
  return [
    1,
    2,
    (vm, self, [width, filler]) => {
      const missing = Math.max(asInt(vm, width) - characterCount(self.text), 0);
      const pad = filler === undefined ? like(self, ' ') : asString(vm, filler);
      const pattern = pad.text;
      if (pattern === '') throw vm.error('ArgumentError', 'zero width padding');
      vm.checkSize(missing);
      const size = characterCount(pattern);
      const padding = (count: number): string =>
        pattern.repeat(Math.floor(count / size)) + pattern.slice(0, offsetAfter(pattern, count % size));
      const left = Math.floor(missing * leftShare);
      const encoding = commonEncoding(vm, self, pad);
      return new RString(padding(left) + self.text + padding(missing - left), missing > 0 ? encoding : self.encoding);
    },
  ];
}

function comparing(compare: (a: string, b: string) => RValue): NativeMethod<RString> {
  return [
    1,
    1,
    (vm, self, [value]) => {
      const other = tryString(vm, value);
      return other ? compare(self.text, other.text) : null;
    },
  ];
}

function firstCharacter(self: RString): RString {
  return like(self, self.text.slice(0, offsetAfter(self.text.slice(0, 2), 1)));
}

const basicMethods: Methods<RString> = {
  initialize: changing(0, 2, (vm, self, args) => {
    const encoding = takeKeywords(vm, args, ['encoding', 'capacity'])?.option('encoding') ?? null;
    become(self, args.length > 0 ? asString(vm, args[0]) : new RString('', BINARY));
    if (encoding !== null) become(self, RString.fromBytes(self.bytes(), asEncoding(vm, encoding)));
  }),
  replace: changing(1, 1, (vm, self, [other]) => become(self, asString(vm, other))),
  '<<': changing(1, 1, concatenate),
  concat: changing(0, MANY, concatenate),
  prepend: changing(0, MANY, (vm, self, parts) =>
    become(
      self,
      [...parts, self].reduce<RString>((whole, part) => append(vm, whole, asString(vm, part)), like(self, '')),
    ),
  ),
  '+': [1, 1, (vm, self, args) => append(vm, like(self, self.text), asString(vm, args[0]))],
  '*': [
    1,
    1,
    (vm, self, [times]) => {
      const count = asCount(vm, times, 'negative argument');
      vm.checkSize(self.text.length * count);
      return like(self, self.text.repeat(count));
    },
  ],
  '%': [1, 1, (vm, self, [operand]) => format(vm, self, tryArray(vm, operand)?.items ?? [operand])],
  'equal?': [
    1,
    1,
    (vm, self, [other]) => {
      // Ruby has one object for all frozen literals of a text, and other frozen strings apart.
      const mayBeOne = other instanceof RString && other.frozen && self.frozen && other.text === self.text;
      if (mayBeOne && other !== self) throw vm.unsupported('String#equal? of two frozen strings');
      return other === self;
    },
  ],
  '+@': [0, 0, (vm, self) => (isFrozen(vm, self) ? vm.send(self, 'dup') : self)],
  '-@': [0, 0, (_vm, self) => (self.frozen ? self : like(self, self.text).freeze())],
  ljust: justify(0),
  center: justify(0.5),
  rjust: justify(1),

  '== ===': [
    1,
    1,
    (vm, self, args) => {
      const other = args[0];
      if (other instanceof RString) return self.text === other.text;
      return other instanceof RObject && vm.respondsTo(other, 'to_str') && equal(vm, other, self);
    },
  ],
  'eql?': [1, 1, (_vm, self, [other]) => other instanceof RString && self.text === other.text],
  hash: [0, 0, (_vm, self) => hashCode(self)],
  '<=>': comparing(compareStrings),
  casecmp: comparing(compareIgnoringCase),
  'casecmp?': comparing((a, b) => foldCase(a) === foldCase(b)),

  'size length': [0, 0, (_vm, self) => characterCount(self.text)],
  'empty?': [0, 0, (_vm, self) => self.text === ''],
  count: [1, MANY, (vm, self, selectors) => countCharacters(charactersOf(vm, self), textsOf(vm, self, selectors))],
  chr: [0, 0, (_vm, self) => firstCharacter(self)],
  ord: [
    0,
    0,
    (vm, self) => {
      if (self.text === '') throw vm.error('ArgumentError', 'empty string');
      return codePointsOf(vm, firstCharacter(self))[0];
    },
  ],

  'to_s to_str': [
    0,
    0,
    (vm, self) => (!self.klass || vm.classOf(self) === vm.classes.string ? self : like(self, self.text)),
  ],
  'to_sym intern': [
    0,
    0,
    (vm, self) => {
      if (hasValidEncoding(self)) return symbol(self.text);
      throw vm.error('EncodingError', `invalid symbol in encoding ${self.encoding} :${inspect(vm, self)}`);
    },
  ],
  to_i: [0, 1, (vm, self, [radix = 10]) => leadingInteger(self.text, asCount(vm, radix, `invalid radix ${radix}`))],
  hex: [0, 0, (_vm, self) => leadingInteger(self.text, 16)],
  oct: [0, 0, (_vm, self) => leadingInteger(self.text, -8)],
  to_f: [0, 0, (_vm, self) => new Float(leadingFloat(self.text))],
};

const formatFunctions: Methods = {
  'format sprintf': [
    0,
    MANY,
    (vm, _self, [template, ...args]) => {
      if (template === undefined) throw vm.error('ArgumentError', 'too few arguments');
      return format(vm, template, args);
    },
  ],
};

export const stringClasses: Definitions = {
  String: {
    superclass: 'Object',
    includes: ['Comparable'],
    allocate: () => new RString(''),
    methods: [
      basicMethods,
      indexingMethods,
      editingMethods,
      patternMethods,
      pieceMethods,
      quotingMethods,
      byteMethods,
      transcodingMethods,
    ],
    statics: { try_convert: [1, 1, (vm, _klass, [value]) => tryString(vm, value) ?? null] },
  },
  Array: { methods: packMethods },
  Kernel: { functions: formatFunctions },
  ...encodingClasses,
};
