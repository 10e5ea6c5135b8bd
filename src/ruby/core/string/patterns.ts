import { isValidText } from '../../../base/bytes.js';
import {
  allMatches,
  compileRegex,
  expandReplacement,
  firstMatch,
  type Pattern,
  type RegexMatch,
  replaceMatches,
  split,
} from '../../../text/regex.js';
import {
  arityMessage,
  asInt,
  asString,
  describeType,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  RHash,
  type RProc,
  RRegexp,
  RString,
  type RValue,
  str,
  toS,
  tryString,
  type VM,
} from '../../api.js';
import { enumeratorFor } from '../enumerator/enumerator.js';
import { lookUp } from '../hash/access.js';
import { matchableText, matchIndex, remember, search, searchBackward } from '../regexp/match.js';
import { append, like, partText, validText } from './text.js';

function asLiteral(vm: VM, value: RValue): RString {
  const literal = tryString(vm, value);
  if (!literal) throw vm.error('TypeError', `wrong argument type ${describeType(vm, value)} (expected Regexp)`);
  return literal;
}

function asPattern(vm: VM, self: RString, value: RValue): Pattern {
  return value instanceof RRegexp ? value.regex : partText(vm, self, asLiteral(vm, value));
}

/** For `match`, where a string is a pattern's source. */
function asRegexp(vm: VM, value: RValue): RValue {
  return value instanceof RRegexp ? value : new RRegexp(compileRegex(asLiteral(vm, value).text));
}

function matchesIn(vm: VM, self: RString, pattern: Pattern, isGlobal: boolean): RegexMatch[] {
  const text = typeof pattern === 'string' ? self.text : matchableText(vm, pattern, self);
  if (isGlobal) return allMatches(text, pattern);
  const match = firstMatch(text, pattern);
  return match ? [match] : [];
}

/** Undefined where nothing matched. */
function substitute(
  vm: VM,
  self: RString,
  args: RValue[],
  block: RProc | undefined,
  isGlobal: boolean,
): RString | undefined {
  const replacement = args.length < 2 || args[1] instanceof RHash ? args[1] : asString(vm, args[1]);
  const matches = matchesIn(vm, self, asPattern(vm, self, args[0]), isGlobal);
  const { text } = self;
  if (
    replacement instanceof RString &&
    replacement.encoding === self.encoding &&
    isValidText(text) &&
    isValidText(replacement.text)
  ) {
    // With one encoding and no raw bytes, the pieces need only be joined.
    if (!remember(vm, matches.at(-1), self)) return undefined;
    const replaced = replaceMatches(text, matches, replacement.text);
    vm.checkSize(replaced.length);
    return like(self, replaced);
  }
  const result = like(self, '');
  let copied = 0;
  for (const match of matches) {
    append(vm, result, like(self, text.slice(copied, match.start)));
    copied = match.end;
    if (replacement instanceof RString)
      append(vm, result, like(replacement, expandReplacement(replacement.text, match)));
    else {
      remember(vm, match, self);
      const found = like(self, match.groups[0] as string);
      const part = replacement instanceof RHash ? lookUp(vm, replacement, found) : (block as RProc).call1(found);
      append(vm, result, part instanceof RString ? part : str(toS(vm, part)));
    }
  }
  return remember(vm, matches.at(-1), self) && append(vm, result, like(self, text.slice(copied)));
}

function substitution(name: string): NativeMethod<RString> {
  const isGlobal = name.startsWith('g');
  const isInPlace = name.endsWith('!');
  return [
    1,
    2,
    (vm, self, args, block) => {
      if (isInPlace) self.modify(vm);
      if (args.length === 1 && !block) {
        if (isGlobal) return enumeratorFor(vm, self, name, args);
        throw vm.error('ArgumentError', arityMessage(1, 2, 2));
      }
      const result = substitute(vm, self, args, block, isGlobal);
      if (!isInPlace) return result ?? like(self, self.text);
      if (!result) return null;
      self.text = result.text;
      self.encoding = result.encoding;
      return self;
    },
  ];
}

function scan(vm: VM, self: RString, [pattern]: RValue[], block: RProc | undefined): RValue {
  const matches = matchesIn(vm, self, asPattern(vm, self, pattern), true);
  const found = matches.map((match) => {
    const groups = match.groups.map((group) => (group === undefined ? null : like(self, group)));
    const item = groups.length === 1 ? groups[0] : new RArray(groups.slice(1));
    if (block) remember(vm, match, self);
    return block ? block.call1(item) : item;
  });
  remember(vm, matches.at(-1), self);
  return block ? self : new RArray(found);
}

function partition(isFromEnd: boolean): NativeMethod<RString> {
  return [
    1,
    1,
    (vm, self, [separator]) => {
      const { text } = self;
      const parts = (start: number, end: number): RArray =>
        new RArray([text.slice(0, start), text.slice(start, end), text.slice(end)].map((part) => like(self, part)));
      if (separator instanceof RRegexp) {
        const found = isFromEnd ? searchBackward(vm, separator, self, text.length) : search(vm, separator, self);
        if (found) return parts(found.match.start, found.match.end);
      } else {
        const literal = asLiteral(vm, separator);
        const needle = partText(vm, self, literal);
        const start = isFromEnd ? text.lastIndexOf(needle) : text.indexOf(needle);
        if (start >= 0) return new RArray(parts(start, start + needle.length).items.with(1, like(literal, needle)));
      }
      return isFromEnd ? parts(0, 0) : parts(text.length, text.length);
    },
  ];
}

function startsWith(vm: VM, self: RString, prefix: RValue): boolean {
  if (!(prefix instanceof RRegexp)) return self.text.startsWith(partText(vm, self, prefix));
  return remember(vm, prefix.regex.matchAt(self.text, 0), self) !== undefined;
}

export const patternMethods: Methods<RString> = {
  '=~': [
    1,
    1,
    (vm, self, [pattern]) => {
      if (pattern instanceof RString) throw vm.error('TypeError', 'type mismatch: String given');
      return pattern instanceof RRegexp ? matchIndex(vm, pattern.regex, self) : vm.send(pattern, '=~', [self]);
    },
  ],
  match: [
    1,
    2,
    (vm, self, [pattern, ...rest], block) => vm.send(asRegexp(vm, pattern), 'match', [self, ...rest], block),
  ],
  'match?': [1, 2, (vm, self, [pattern, ...rest]) => vm.send(asRegexp(vm, pattern), 'match?', [self, ...rest])],
  sub: substitution('sub'),
  'sub!': substitution('sub!'),
  gsub: substitution('gsub'),
  'gsub!': substitution('gsub!'),
  scan: [1, 1, scan],
  split: [
    0,
    2,
    (vm, self, args, block) => {
      const separator = args.length > 0 ? args[0] : null;
      const limit = args.length > 1 ? args[1] : 0;
      const pattern = separator === null ? ' ' : asPattern(vm, self, separator);
      const text = typeof pattern === 'string' ? validText(vm, self) : matchableText(vm, pattern, self);
      const fields = split(text, pattern, asInt(vm, limit)).map((field) => like(self, field));
      if (block) for (const field of fields) block.call1(field);
      return block ? self : new RArray(fields);
    },
  ],
  partition: partition(false),
  rpartition: partition(true),
  'include?': [1, 1, (vm, self, [part]) => self.text.includes(partText(vm, self, part))],
  'start_with?': [0, MANY, (vm, self, prefixes) => prefixes.some((prefix) => startsWith(vm, self, prefix))],
  'end_with?': [
    0,
    MANY,
    (vm, self, suffixes) => suffixes.some((suffix) => self.text.endsWith(partText(vm, self, suffix))),
  ],
};
