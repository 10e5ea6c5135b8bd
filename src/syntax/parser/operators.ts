import type { TokenType } from 'chevrotain';
import * as T from '../lexer/tokens.js';
import type { BinaryOperation } from '../tree.js';

/** From the loosest to the tightest. A selector's `?` binds less tightly than a comparison. */
export const BINARY_LEVELS: readonly (readonly [BinaryOperation['kind'] | 'selector', ...string[]])[] = [
  ['or', 'or'],
  ['and', 'and'],
  ['selector', '?'],
  ['comparison', '<', '<=', '>', '>='],
  ['comparison', '==', '!='],
  ['arithmetic', '<<', '>>'],
  ['arithmetic', '+', '-'],
  ['arithmetic', '*', '/', '%'],
  ['match', '=~', '!~'],
  ['in', 'in'],
];

export const LOOSEST = 1;
/** Calls, indexing, methods and collectors bind more tightly than any operator, unary ones included. */
export const SUFFIX = BINARY_LEVELS.length + 1;

/** How tightly a token binds to the expression before it, by token index; zero where it does not. */
export const BINDING = new Uint8Array((T.ALL_TOKENS.at(-1)?.tokenTypeIdx as number) + 1);

for (const [index, [, ...operators]] of BINARY_LEVELS.entries()) {
  for (const text of operators) bind((T.SYMBOLS.get(text) ?? T.KEYWORDS.get(text)) as TokenType, index + LOOSEST);
}
for (const type of [T.LeftParenthesis, T.LeftBracket, T.Dot, T.VirtualStart, T.ExportedStart]) bind(type, SUFFIX);

function bind(type: TokenType, strength: number): void {
  BINDING[type.tokenTypeIdx as number] = strength;
}
