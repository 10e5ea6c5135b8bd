import { shellEscape, shellJoin, shellSplit } from '../../text/shell.js';
import {
  asArray,
  asText,
  BINARY,
  type Library,
  RArray,
  RString,
  type RValue,
  str,
  toS,
  UTF_8,
  type VM,
} from '../api.js';

// Ruby builds each word on a binary string, which stays binary while it is all ASCII.
const asWord = (text: string): RValue => new RString(text, /[^\0-\x7f]/.test(text) ? UTF_8 : BINARY);
const escapeWord = (vm: VM, word: RValue): RValue => str(shellEscape(toS(vm, word)));
const splitLine = (vm: VM, line: RValue): RValue => new RArray(shellSplit(asText(vm, line)).map(asWord));
const joinWords = (vm: VM, words: RValue): RValue =>
  str(shellJoin(asArray(vm, words).items.map((word) => toS(vm, word))));

export const shellwordsLibrary: Library = {
  definitions: {
    Shellwords: {
      functions: {
        'shellescape escape': [1, 1, (vm, _, [word]) => escapeWord(vm, word)],
        'shellsplit shellwords split': [1, 1, (vm, _, [line]) => splitLine(vm, line)],
        'shelljoin join': [1, 1, (vm, _, [words]) => joinWords(vm, words)],
      },
    },
    String: { methods: { shellescape: [0, 0, escapeWord], shellsplit: [0, 0, splitLine] } },
    Array: { methods: { shelljoin: [0, 0, joinWords] } },
  },
};
