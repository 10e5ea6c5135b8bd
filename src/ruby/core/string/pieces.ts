// Characters, bytes and lines, as lists and one by one.
import { eachStringUpTo } from '../../../text/successor.js';
import { splitLines } from '../../../text/trimming.js';
import {
  arityMessage,
  asText,
  type Methods,
  RArray,
  type RString,
  type RValue,
  takeKeywords,
  truthy,
  UTF_8,
  type VM,
} from '../../api.js';
import { enumeratorFor, unknownSize, yielding } from '../enumerator/enumerator.js';
import { like, validText } from './text.js';

type Splitter = (vm: VM, self: RString, args: RValue[]) => RValue[];

function pieces(listName: string, eachName: string, most: number, splitter: Splitter): Methods<RString> {
  const method = (name: string): Methods<RString>[string] => [
    0,
    most,
    (vm, self, args, block) => {
      if (block) {
        for (const piece of splitter(vm, self, args)) block.call1(piece);
        return self;
      }
      if (name === listName) return new RArray(splitter(vm, self, args));
      return enumeratorFor(vm, self, name, args, most > 0 ? unknownSize : () => splitter(vm, self, []).length);
    },
  ];
  return { [listName]: method(listName), [eachName]: method(eachName) };
}

const lines: Splitter = (vm, self, args) => {
  const chomping = truthy(takeKeywords(vm, args, ['chomp'])?.option('chomp'));
  if (args.length > 1) throw vm.error('ArgumentError', arityMessage(args.length, 0, 1));
  if (args[0] === null) return [like(self, self.text)];
  const separator = args.length > 0 ? asText(vm, args[0]) : undefined;
  return splitLines(self.text, separator, chomping).map((line) => like(self, line));
};

export function codePointsOf(vm: VM, self: RString): number[] {
  const text = validText(vm, self);
  return self.encoding === UTF_8
    ? Array.from(text, (character) => character.codePointAt(0) as number)
    : [...self.bytes()];
}

export const pieceMethods: Methods<RString> = {
  ...pieces('chars', 'each_char', 0, (_vm, self) => Array.from(self.text, (character) => like(self, character))),
  ...pieces('bytes', 'each_byte', 0, (_vm, self) => [...self.bytes()]),
  ...pieces('codepoints', 'each_codepoint', 0, codePointsOf),
  ...pieces('lines', 'each_line', 2, lines),
  ...pieces('grapheme_clusters', 'each_grapheme_cluster', 0, (_vm, self) =>
    Array.from(new Intl.Segmenter().segment(self.text), ({ segment }) => like(self, segment)),
  ),
  upto: yielding(
    'upto',
    (vm, self: RString, block, [last, excludesLast]) => {
      eachStringUpTo(self.text, asText(vm, last), truthy(excludesLast), (text) => block.call1(like(self, text)));
      return self;
    },
    { least: 1, most: 2, size: unknownSize },
  ),
};
