import { isAscii } from '../../../text/encodings.js';
import { compileRegex, escapeRegex, hasStrayByte } from '../../../text/regex.js';
import {
  asInt,
  asString,
  type Definitions,
  eql,
  hashCode,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RHash,
  RRegexp,
  RString,
  RSymbol,
  type RValue,
  str,
  strings,
  truthy,
  tryArray,
  tryString,
  US_ASCII,
  UTF_8,
  type VM,
} from '../../api.js';
import { changing } from '../declarations.js';
import { encodingNamed } from '../string/encodings.js';
import { indexAt, offsetOf } from '../string/text.js';
import { groupNumber, matchableText, RMatch, search } from './match.js';
import { matchDataMethods } from './match-data.js';

/** In the order of their option bits. */
const FLAGS = ['i', 'x', 'm'];
const FIXED_ENCODING = 16;
const NO_ENCODING = 32;

function asSubject(vm: VM, value: RValue): RString {
  return value instanceof RSymbol ? str(value.name) : asString(vm, value);
}

function hasFixedEncoding({ regex }: RRegexp): boolean {
  return !isAscii(regex.source) || /\\u(?!00[0-7]|\{[0-7]?.\})|\\p\{/i.test(regex.source);
}

function match(vm: VM, self: RRegexp, value: RValue, from: RValue = 0): RMatch | undefined {
  if (value instanceof RString && from === 0) return search(vm, self, value);
  const subject = value === null ? undefined : asSubject(vm, value);
  const start = subject && offsetOf(subject.text, asInt(vm, from));
  if (subject && start !== undefined) return search(vm, self, subject, start);
  vm.lastMatch = null;
  return undefined;
}

function flagsOf(options: RValue | undefined): string {
  if (typeof options === 'number') return FLAGS.filter((_, bit) => options & (1 << bit)).join('');
  return truthy(options) ? 'i' : '';
}

const methods: Methods<RRegexp> = {
  initialize: changing(1, 3, (vm, self, [source, options]) => {
    if (source instanceof RRegexp) self.regex = source.regex;
    else {
      const { text, encoding } = asString(vm, source);
      const isOfBytes =
        (typeof options === 'number' && options & NO_ENCODING) || (encoding !== UTF_8 && hasStrayByte(text));
      self.regex = compileRegex(text, flagsOf(options) + (isOfBytes ? 'n' : ''));
    }
  }),
  '=~': [
    1,
    1,
    (vm, self, args) => {
      const found = match(vm, self, args[0])?.match;
      return found ? indexAt(found.text, found.start) : null;
    },
  ],
  '===': [
    1,
    1,
    (vm, self, [value]) =>
      match(vm, self, value instanceof RSymbol ? value : (tryString(vm, value) ?? null)) !== undefined,
  ],
  match: [
    1,
    2,
    (vm, self, args, block) => {
      const found = match(vm, self, args[0], args[1]);
      return found && block ? block.call1(found) : (found ?? null);
    },
  ],
  'match?': [
    1,
    2,
    (vm, { regex }, [value, from]) => {
      if (value === null) return false;
      const text = matchableText(vm, regex, asSubject(vm, value));
      if (from === undefined) return regex.test(text);
      const start = offsetOf(text, asInt(vm, from));
      return start !== undefined && regex.match(text, start) !== undefined;
    },
  ],
  source: [0, 0, (_vm, self) => str(self.regex.source)],
  to_s: [0, 0, (_vm, self) => str(self.regex.toString())],
  inspect: [0, 0, (_vm, self) => str(self.regex.inspect())],
  options: [
    0,
    0,
    (_vm, self) =>
      FLAGS.reduce((bits, flag, bit) => (self.regex.flags.includes(flag) ? bits | (1 << bit) : bits), 0) +
      (hasFixedEncoding(self) ? FIXED_ENCODING : 0) +
      (self.regex.flags.endsWith('n') ? NO_ENCODING : 0),
  ],
  'casefold?': [0, 0, (_vm, self) => self.regex.flags.includes('i')],
  'fixed_encoding?': [0, 0, (_vm, self) => hasFixedEncoding(self)],
  encoding: [0, 0, (vm, self) => encodingNamed(vm, hasFixedEncoding(self) ? UTF_8 : US_ASCII)],
  names: [0, 0, (_vm, self) => strings(self.regex.names.keys())],
  named_captures: [
    0,
    0,
    (_vm, self) => new RHash(Array.from(self.regex.names, ([name, numbers]) => [str(name), new RArray([...numbers])])),
  ],
  '== eql?': [1, 1, (_vm, self, [other]) => eql(self, other)],
  hash: [0, 0, (_vm, self) => hashCode(self)],
};

function union(vm: VM, _klass: RClass, args: RValue[]): RValue {
  const parts = (args.length === 1 ? tryArray(vm, args[0])?.items : undefined) ?? args;
  if (parts.length === 1 && parts[0] instanceof RRegexp) return parts[0];
  const sources = parts.map((part) =>
    part instanceof RRegexp ? part.regex.toString() : escapeRegex(asSubject(vm, part).text),
  );
  return new RRegexp(compileRegex(parts.length > 0 ? sources.join('|') : '(?!)'));
}

const statics: Methods<RClass> = {
  compile: [1, 3, (vm, klass, args) => vm.instantiate(klass, args)],
  'escape quote': [1, 1, (vm, _klass, [text]) => str(escapeRegex(asSubject(vm, text).text))],
  union: [0, MANY, union],
  try_convert: [1, 1, (_vm, _klass, [value]) => (value instanceof RRegexp ? value : null)],
  last_match: [
    0,
    1,
    (vm, _klass, [key]) => {
      const found = vm.lastMatch;
      return key !== undefined && found instanceof RMatch ? found.group(groupNumber(vm, found, key)) : found;
    },
  ],
};

export const regexpClasses: Definitions = {
  Regexp: {
    superclass: 'Object',
    allocate: () => new RRegexp(compileRegex('')),
    methods,
    statics,
    constants: {
      IGNORECASE: () => 1,
      EXTENDED: () => 2,
      MULTILINE: () => 4,
      FIXEDENCODING: () => FIXED_ENCODING,
      NOENCODING: () => 32,
    },
  },
  MatchData: { superclass: 'Object', allocate: null, methods: matchDataMethods },
};
