import { BINARY, isAscii } from '../../../text/encodings.js';
import type { RegexMatch, RubyRegex } from '../../../text/regex.js';
import {
  asInt,
  type RClass,
  type RException,
  RObject,
  type RRegexp,
  RString,
  RSymbol,
  type RValue,
  type VM,
} from '../../api.js';
import { UTF_8 } from '../../object/objects.js';
import { CODE_PAGES } from '../string/code-pages.js';
import { indexAt, validText } from '../string/text.js';

export class RMatch extends RObject {
  constructor(
    readonly match: RegexMatch,
    readonly encoding: string,
  ) {
    super();
  }

  /** A negative number counts from the last group. */
  group(number: number): RString | null {
    const text = this.match.groups.at(number);
    return text === undefined ? null : new RString(text, this.encoding);
  }

  override defaultClass(vm: VM): RClass {
    return vm.classNamed('MatchData');
  }
}

/** A pattern with a character beyond ASCII is fixed to UTF-8. Letters and their case are known only there. */
export function matchableText(vm: VM, { source, flags }: RubyRegex, subject: RString): string {
  const { encoding, text } = subject;
  if (flags.endsWith('n') && encoding !== BINARY && !isAscii(text) && /\\x[89a-f]/i.test(source)) {
    throw mismatch(vm, BINARY, encoding);
  }
  if (encoding === UTF_8 || isAscii(text)) return validText(vm, subject);
  if (/[^\0-\x7f\udc80-\udcff]|\\[pP]\{|\\u(?!\{?0*[0-7]\w\b)/u.test(source)) {
    throw mismatch(vm, UTF_8, encoding);
  }
  if (CODE_PAGES.has(encoding) && (flags.includes('i') || /\[:|\\[bB]/.test(source))) {
    throw vm.unsupported(`classes of letters in ${encoding}`);
  }
  return validText(vm, subject);
}

function mismatch(vm: VM, ofPattern: string, ofText: string): RException {
  const message = `incompatible encoding regexp match (${ofPattern} regexp with ${ofText} string)`;
  return vm.error('Encoding::CompatibilityError', message);
}

/** Sets `$~`. */
export function remember(vm: VM, match: RegexMatch | undefined, subject: RString): RMatch | undefined {
  const found = match && new RMatch(match, subject.encoding);
  vm.lastMatch = found ?? null;
  return found;
}

export function search(vm: VM, { regex }: RRegexp, subject: RString, from = 0): RMatch | undefined {
  return searchFor(vm, regex, subject, from);
}

function searchFor(vm: VM, regex: RubyRegex, subject: RString, from: number): RMatch | undefined {
  const match = regex.match(matchableText(vm, regex, subject), from);
  return remember(vm, match, subject);
}

/** `subject =~ regexp`. */
export function matchIndex(vm: VM, regex: RubyRegex, subject: RString): number | null {
  const found = searchFor(vm, regex, subject, 0)?.match;
  return found ? indexAt(found.text, found.start) : null;
}

/** The match that starts last, at or before `from`. */
export function searchBackward(vm: VM, { regex }: RRegexp, subject: RString, from: number): RMatch | undefined {
  const text = matchableText(vm, regex, subject);
  let match: RegexMatch | undefined;
  for (let at = from; at >= 0 && !match; at--) match = regex.matchAt(text, at);
  return remember(vm, match, subject);
}

export function groupNumber(vm: VM, { match }: { match: RegexMatch }, key: RValue): number {
  const name = key instanceof RSymbol ? key.name : key instanceof RString ? key.text : undefined;
  if (name === undefined) return asInt(vm, key);
  const number = match.numberOf(name);
  if (number === undefined) throw vm.error('IndexError', `undefined group name reference: ${name}`);
  return number;
}
