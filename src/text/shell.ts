import { argumentError } from '../base/errors.js';
import { inspectString } from './inspect.js';

/** Ruby's `Shellwords.escape`. */
export function shellEscape(word: string): string {
  if (word === '') return "''";
  return word.replace(/[^\w\-.,:+/@]/gu, (character) => (character === '\n' ? "'\n'" : `\\${character}`));
}

/** Ruby's `Shellwords.join`. */
export function shellJoin(words: readonly string[]): string {
  return words.map(shellEscape).join(' ');
}

/** Ruby's `Shellwords.split`. */
export function shellSplit(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  const pieces = /([\t-\r ]+)|'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\([^\n])|(['"])|[^\t-\r \\'"]+|\\\n?/g;
  for (const [piece, space, single, double, escaped, stray] of line.matchAll(pieces)) {
    if (stray) throw argumentError(`Unmatched quote: ${inspectString(line)}`);
    if (!space) word = (word ?? '') + (single ?? double?.replace(/\\([$`"\\\n])/g, '$1') ?? escaped ?? piece);
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}
