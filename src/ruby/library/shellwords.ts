import { shellEscape, shellJoin, shellSplit } from '../../text/shell.js';
import { asArray, asText, type Library, type RValue, str, strings, toS, type VM } from '../api.js';

const escapeWord = (vm: VM, word: RValue): RValue => str(shellEscape(toS(vm, word)));
const splitLine = (vm: VM, line: RValue): RValue => strings(shellSplit(asText(vm, line)));
const joinWords = (vm: VM, words: RValue): RValue =>
  str(shellJoin(asArray(vm, words).items.map((word) => toS(vm, word))));

export const SHELLWORDS_LIBRARY: Library = {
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
