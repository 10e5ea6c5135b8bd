import { characterCount } from '../../../text/compare.js';
import { asInt, asString, type Methods, RRange, RRegexp, RString, type RValue, type VM } from '../../api.js';
import { changing } from '../declarations.js';
import { clampSpan, outOfRange, rangeSpan, type Span } from '../range/span.js';
import { groupNumber, search, searchBackward } from '../regexp/match.js';
import { append, commonEncoding, indexAt, like, offsetAfter, offsetOf, partText } from './text.js';

type Offsets = readonly [start: number, end: number];

function offsetsOf(text: string, span: Span | undefined): Offsets | undefined {
  if (!span) return undefined;
  const start = offsetAfter(text, span[0]);
  return [start, offsetAfter(text, span[1], start)];
}

/** The part that the arguments of `[]` name. An index at the very end names an empty part. */
function locate(vm: VM, self: RString, index: RValue, second: RValue | undefined): Offsets | undefined {
  const { text } = self;
  if (index instanceof RRegexp) {
    const found = search(vm, index, self);
    if (!found || second === undefined) return found && [found.match.start, found.match.end];
    const group = groupNumber(vm, found, second);
    return group === -found.match.groups.length ? undefined : found.match.offsets.at(group);
  }
  if (index instanceof RString && second === undefined) {
    const start = text.indexOf(partText(vm, self, index));
    return start < 0 ? undefined : [start, start + index.text.length];
  }
  const length = characterCount(text);
  if (index instanceof RRange && second === undefined) return offsetsOf(text, rangeSpan(vm, index, length));
  return offsetsOf(text, clampSpan(asInt(vm, index), second === undefined ? 1 : asInt(vm, second), length));
}

function locateExisting(vm: VM, self: RString, [index, second]: RValue[]): Offsets | undefined {
  const found = locate(vm, self, index, second);
  const isSingle =
    second === undefined && !(index instanceof RRange || index instanceof RRegexp || index instanceof RString);
  return isSingle && found?.[0] === self.text.length ? undefined : found;
}

function splice(vm: VM, self: RString, [start, end]: Offsets, inserted: RString): void {
  const spliced = new RString(self.text.slice(0, start), commonEncoding(vm, self, inserted));
  append(vm, append(vm, spliced, like(spliced, inserted.text)), like(spliced, self.text.slice(end)));
  self.text = spliced.text;
  self.encoding = spliced.encoding;
}

function notFound(vm: VM, self: RString, index: RValue, second: RValue | undefined): RValue {
  if (index instanceof RRange) return outOfRange(vm, index);
  if (index instanceof RString) return vm.error('IndexError', 'string not matched');
  if (index instanceof RRegexp) {
    const found = search(vm, index, self);
    if (!found) return vm.error('IndexError', 'regexp not matched');
    const group = groupNumber(vm, found, second ?? 0);
    const exists = Math.abs(group) < found.match.groups.length;
    return vm.error('IndexError', exists ? `regexp group ${group} not matched` : `index ${group} out of regexp`);
  }
  const count = asInt(vm, second ?? 1);
  return vm.error('IndexError', count < 0 ? `negative length ${count}` : `index ${asInt(vm, index)} out of string`);
}

function asNeedle(vm: VM, value: RValue): RString | RRegexp {
  return value instanceof RRegexp ? value : asString(vm, value);
}

function index(vm: VM, self: RString, [wanted, from = 0]: RValue[]): RValue {
  const needle = asNeedle(vm, wanted);
  const start = offsetOf(self.text, asInt(vm, from));
  if (needle instanceof RRegexp) vm.lastMatch = null;
  if (start === undefined) return null;
  const at =
    needle instanceof RString
      ? self.text.indexOf(partText(vm, self, needle), start)
      : search(vm, needle, self, start)?.match.start;
  return at === undefined || at < 0 ? null : indexAt(self.text, at);
}

function rindex(vm: VM, self: RString, [wanted, from]: RValue[]): RValue {
  const needle = asNeedle(vm, wanted);
  const { text } = self;
  const start = from === undefined ? text.length : offsetOf(text, Math.min(asInt(vm, from), characterCount(text)));
  if (needle instanceof RRegexp) vm.lastMatch = null;
  if (start === undefined) return null;
  const at =
    needle instanceof RString
      ? text.lastIndexOf(partText(vm, self, needle), start)
      : searchBackward(vm, needle, self, start)?.match.start;
  return at === undefined || at < 0 ? null : indexAt(text, at);
}

export const indexingMethods: Methods<RString> = {
  '[] slice': [
    1,
    2,
    (vm, self, args) => {
      if (args[0] === 0 && args.length === 1 && self.text.charCodeAt(0) < 0xd800) return like(self, self.text[0]);
      const found = locateExisting(vm, self, args);
      return found ? like(self, self.text.slice(found[0], found[1])) : null;
    },
  ],
  'slice!': [
    1,
    2,
    (vm, self, args) => {
      self.modify(vm);
      const found = locateExisting(vm, self, args);
      if (!found) return null;
      const removed = like(self, self.text.slice(found[0], found[1]));
      splice(vm, self, found, like(self, ''));
      return removed;
    },
  ],
  '[]=': [
    2,
    3,
    (vm, self, args) => {
      const value = args.pop() as RValue;
      const found = locate(vm, self, args[0], args[1]);
      if (!found) throw notFound(vm, self, args[0], args[1]);
      self.modify(vm);
      splice(vm, self, found, asString(vm, value));
      return value;
    },
  ],
  insert: changing(2, 2, (vm, self, [place, inserted]) => {
    const at = asInt(vm, place);
    const offset = at === -1 ? self.text.length : offsetOf(self.text, at < 0 ? at + 1 : at);
    if (offset === undefined) throw vm.error('IndexError', `index ${at < 0 ? at + 1 : at} out of string`);
    splice(vm, self, [offset, offset], asString(vm, inserted));
  }),
  index: [1, 2, index],
  rindex: [1, 2, rindex],
};
