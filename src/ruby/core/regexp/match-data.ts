import { characterCount } from '../../../text/compare.js';
import {
  eql,
  hashCode,
  inspect,
  MANY,
  type Methods,
  RArray,
  RHash,
  RRange,
  RRegexp,
  type RValue,
  str,
  strings,
  type VM,
} from '../../api.js';
import { indexItems, valuesAt } from '../array/reading.js';
import { indexAt, like } from '../string/text.js';
import { groupNumber, RMatch } from './match.js';

function groupsOf(self: RMatch): RValue[] {
  return self.match.groups.map((_, number) => self.group(number));
}

function existingGroup(vm: VM, self: RMatch, key: RValue): number {
  const number = groupNumber(vm, self, key);
  if (number < 0 || number >= self.match.groups.length) throw vm.error('IndexError', `index ${number} out of matches`);
  return number;
}

function bounds(vm: VM, self: RMatch, key: RValue): RValue[] {
  const { match } = self;
  const number = existingGroup(vm, self, key);
  const offsets = number === 0 ? [match.start, match.end] : match.offsets[number];
  return offsets?.map((offset) => indexAt(match.text, offset)) ?? [null, null];
}

function identity({ match }: RMatch): RArray {
  return new RArray([str(match.text), new RRegexp(match.regex), match.start, match.end]);
}

function inspectMatch(vm: VM, self: RMatch): string {
  const labels = new Map([...self.match.names].flatMap(([name, numbers]) => numbers.map((number) => [number, name])));
  const shown = groupsOf(self).map((group, at) => (at > 0 ? `${labels.get(at) ?? at}:` : '') + inspect(vm, group));
  return `#<MatchData ${shown.join(' ')}>`;
}

export const matchDataMethods: Methods<RMatch> = {
  '[]': [
    1,
    2,
    (vm, self, [key, count]) =>
      count != null || key instanceof RRange
        ? indexItems(vm, groupsOf(self), key, count ?? undefined)
        : self.group(groupNumber(vm, self, key)),
  ],
  values_at: [
    0,
    MANY,
    (vm, self, keys) =>
      valuesAt(
        vm,
        groupsOf(self),
        keys.map((key) => (key instanceof RRange ? key : groupNumber(vm, self, key))),
      ),
  ],
  to_a: [0, 0, (_vm, self) => new RArray(groupsOf(self))],
  captures: [0, 0, (_vm, self) => new RArray(groupsOf(self).slice(1))],
  names: [0, 0, (_vm, self) => strings(self.match.names.keys())],
  named_captures: [
    0,
    0,
    (_vm, self) =>
      new RHash(
        Array.from(self.match.names.keys(), (name) => [str(name), self.group(self.match.numberOf(name) as number)]),
      ),
  ],
  to_s: [0, 0, (_vm, self) => self.group(0)],
  pre_match: [0, 0, (_vm, self) => like(self, self.match.text.slice(0, self.match.start))],
  post_match: [0, 0, (_vm, self) => like(self, self.match.text.slice(self.match.end))],
  string: [0, 0, (_vm, self) => like(self, self.match.text).freeze()],
  regexp: [0, 0, (_vm, self) => new RRegexp(self.match.regex)],
  'size length': [0, 0, (_vm, self) => self.match.groups.length],
  begin: [1, 1, (vm, self, [key]) => bounds(vm, self, key)[0]],
  end: [1, 1, (vm, self, [key]) => bounds(vm, self, key)[1]],
  offset: [1, 1, (vm, self, [key]) => new RArray(bounds(vm, self, key))],
  match: [1, 1, (vm, self, [key]) => self.group(existingGroup(vm, self, key))],
  match_length: [
    1,
    1,
    (vm, self, [key]) => {
      const group = self.group(existingGroup(vm, self, key));
      return group && characterCount(group.text);
    },
  ],
  '== eql?': [1, 1, (_vm, self, [other]) => other instanceof RMatch && eql(identity(self), identity(other))],
  hash: [0, 0, (_vm, self) => hashCode(identity(self))],
  inspect: [0, 0, (vm, self) => str(inspectMatch(vm, self))],
};
