import { bytesFromText } from '../../base/bytes.js';
import { compileRegex, type RegexMatch, regexOf } from '../../text/regex.js';
import {
  asInt,
  asString,
  describeType,
  inspect,
  type Library,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  RObject,
  RRegexp,
  RString,
  type RValue,
  takeKeywords,
  truthy,
  type VM,
} from '../api.js';
import { changing } from '../core/declarations.js';
import { asCount } from '../core/enumerable/traversal.js';
import { groupNumber } from '../core/regexp/match.js';
import { append, indexAt, like } from '../core/string/text.js';

class RScanner extends RObject {
  string = new RString('');
  /** In UTF-16 units. Ruby code sees bytes. */
  offset = 0;
  /** The last match, in the text from `origin` on: anchors take the scanner's place for the start of the text. */
  last: { readonly match: RegexMatch; readonly origin: number } | undefined = undefined;

  get rest(): string {
    return this.string.text.slice(this.offset);
  }

  moveTo(offset: number): void {
    this.offset = offset;
    this.last = undefined;
  }
}

const byteCount = (text: string): number => bytesFromText(text).length;

interface Attempt {
  readonly searches?: boolean;
  readonly advances?: boolean;
  /** Gives the text passed, not its size. */
  readonly givesText?: boolean;
}

function attempt(vm: VM, self: RScanner, pattern: RValue, { searches, advances, givesText }: Attempt): RValue {
  if (searches && !(pattern instanceof RRegexp)) {
    throw vm.error('TypeError', `wrong argument type ${describeType(vm, pattern)} (expected Regexp)`);
  }
  const regex = pattern instanceof RRegexp ? pattern.regex : regexOf(asString(vm, pattern).text);
  const { rest } = self;
  const match = searches ? regex.match(rest) : regex.matchAt(rest, 0);
  self.last = match && { match, origin: self.offset };
  if (!match) return null;
  if (advances) self.offset += match.end;
  const passed = rest.slice(0, match.end);
  return givesText ? like(self.string, passed) : byteCount(passed);
}

function scanning(how: Attempt): NativeMethod<RScanner> {
  return [1, 1, (vm, self, [pattern]) => attempt(vm, self, pattern, how)];
}

function scanningFully(searches: boolean): NativeMethod<RScanner> {
  return [
    3,
    3,
    (vm, self, [pattern, advances, givesText]) =>
      attempt(vm, self, pattern, { searches, advances: truthy(advances), givesText: truthy(givesText) }),
  ];
}

function group(vm: VM, { last, string }: RScanner, key: RValue): RValue {
  const text = last?.match.groups.at(groupNumber(vm, last, key));
  return text === undefined ? null : like(string, text);
}

function setPosition(vm: VM, self: RScanner, [value]: RValue[]): RValue {
  const bytes = self.string.bytes();
  const index = asInt(vm, value);
  if (Math.abs(index) > bytes.length) throw vm.error('RangeError', 'index out of range');
  const before = RString.fromBytes(bytes.subarray(0, index), self.string.encoding).text;
  if (!self.string.text.startsWith(before)) throw vm.unsupported('StringScanner#pos= inside a character');
  self.offset = before.length;
  return value;
}

function describe(vm: VM, self: RScanner): string {
  if (self.rest === '') return '#<StringScanner fin>';
  const bytes = self.string.bytes();
  const at = bytes.length - byteCount(self.rest);
  const shown = (text: string): string => inspect(vm, RString.fromBytes(Buffer.from(text, 'latin1')));
  const before = at > 0 ? `${shown((at > 5 ? '...' : '') + bytes.toString('latin1', Math.max(at - 5, 0), at))} ` : '';
  const after = shown(bytes.toString('latin1', at, at + 5) + (bytes.length > at + 5 ? '...' : ''));
  return `#<StringScanner ${at}/${bytes.length} ${before}@ ${after}>`;
}

const methods: Methods<RScanner> = {
  initialize: changing(1, 2, (vm, self, args) => {
    if (truthy(takeKeywords(vm, args)?.option('fixed_anchor'))) throw vm.unsupported('StringScanner with fixed_anchor');
    self.string = asString(vm, args[0]);
  }),
  scan: scanning({ advances: true, givesText: true }),
  skip: scanning({ advances: true }),
  check: scanning({ givesText: true }),
  'match?': scanning({}),
  scan_until: scanning({ searches: true, advances: true, givesText: true }),
  skip_until: scanning({ searches: true, advances: true }),
  check_until: scanning({ searches: true, givesText: true }),
  'exist?': scanning({ searches: true }),
  scan_full: scanningFully(false),
  search_full: scanningFully(true),
  getch: [
    0,
    0,
    (vm, self) => attempt(vm, self, new RRegexp(compileRegex('.', 'm')), { advances: true, givesText: true }),
  ],
  'peek peep': [
    1,
    1,
    (vm, self, [size]) => {
      const count = asCount(vm, size, 'negative string size (or size too big)');
      return RString.fromBytes(bytesFromText(self.rest.slice(0, count + 1)).subarray(0, count), self.string.encoding);
    },
  ],
  unscan: changing(0, 0, (vm, self) => {
    if (!self.last) throw vm.error('StringScanner::Error', 'unscan failed: previous match record not exist');
    self.moveTo(self.last.origin);
  }),
  reset: changing(0, 0, (_vm, self) => self.moveTo(0)),
  'terminate clear': changing(0, 0, (_vm, self) => self.moveTo(self.string.text.length)),
  string: [0, 0, (_vm, self) => self.string],
  'string=': changing(1, 1, (vm, self, [string]) => {
    self.string = asString(vm, string);
    self.moveTo(0);
  }),
  '<< concat': changing(1, 1, (vm, self, [more]) => {
    self.string.modify(vm);
    append(vm, self.string, asString(vm, more));
  }),
  'pos pointer': [0, 0, (_vm, self) => byteCount(self.string.text.slice(0, self.offset))],
  'pos= pointer=': [1, 1, setPosition],
  charpos: [0, 0, (_vm, self) => indexAt(self.string.text, self.offset)],
  'eos? empty?': [0, 0, (_vm, self) => self.offset >= self.string.text.length],
  'rest?': [0, 0, (_vm, self) => self.offset < self.string.text.length],
  'beginning_of_line? bol?': [0, 0, (_vm, self) => self.offset === 0 || self.string.text[self.offset - 1] === '\n'],
  'fixed_anchor?': [0, 0, () => false],
  rest: [0, 0, (_vm, self) => like(self.string, self.rest)],
  'rest_size restsize': [0, 0, (_vm, self) => byteCount(self.rest)],

  '[]': [1, 1, (vm, self, [key]) => group(vm, self, key)],
  matched: [0, 0, (vm, self) => group(vm, self, 0)],
  'matched?': [0, 0, (_vm, self) => self.last !== undefined],
  matched_size: [0, 0, (_vm, { last }) => (last ? byteCount(last.match.groups[0] as string) : null)],
  size: [0, 0, (_vm, { last }) => last?.match.groups.length ?? null],
  captures: [
    0,
    0,
    (_vm, { last, string }) =>
      last ? new RArray(last.match.groups.slice(1).map((text) => like(string, text ?? ''))) : null,
  ],
  values_at: [0, MANY, (vm, self, keys) => (self.last ? new RArray(keys.map((key) => group(vm, self, key))) : null)],
  pre_match: [
    0,
    0,
    (_vm, { last, string }) => (last ? like(string, string.text.slice(0, last.origin + last.match.start)) : null),
  ],
  post_match: [
    0,
    0,
    (_vm, { last, string }) => (last ? like(string, string.text.slice(last.origin + last.match.end)) : null),
  ],
  inspect: [0, 0, (vm, self) => new RString(describe(vm, self))],
};

export const strscanLibrary: Library = {
  definitions: {
    StringScanner: {
      superclass: 'Object',
      allocate: () => new RScanner(),
      methods,
      lacks: { methods: 'get_byte getbyte' },
    },
    'StringScanner::Error': { superclass: 'StandardError' },
    Object: { constants: { ScanError: (vm) => vm.classNamed('StringScanner::Error') } },
  },
};
