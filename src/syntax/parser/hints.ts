import { EOF, type IToken, type TokenType, tokenMatcher } from 'chevrotain';
import type { Source } from '../../base/source.js';
import * as T from '../lexer/tokens.js';

const CLOSERS: ReadonlyMap<TokenType, string> = new Map([
  [T.LeftBrace, '}'],
  [T.SelectorBrace, '}'],
  [T.LeftBracket, ']'],
  [T.SpacedBracket, ']'],
  [T.LeftParenthesis, ')'],
  [T.LeadingParenthesis, ')'],
]);
const CLOSING: ReadonlySet<TokenType> = new Set([T.RightBrace, T.RightBracket, T.RightParenthesis]);

/** Says what the parser wanted, and names the usual slip where the tokens around show one. */
export function hintFor(source: Source, tokens: readonly T.Token[], token: IToken, expected: string): string {
  const index = token.tokenType === EOF ? tokens.length : tokens.indexOf(token as T.Token);
  const [before, after] = [tokens[index - 1]?.tokenType, tokens[index + 1]];
  const type = token.tokenType;
  if (type === T.Stray) {
    const code = source.text.codePointAt(token.startOffset) ?? 0;
    const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
    return `The character ${code > 32 ? `${String.fromCodePoint(code)} (${name})` : name} has no meaning outside a string.`;
  }
  if (before === T.Semicolon && expected === 'a value') return "Expected a statement: ';' only goes between two.";
  if (before === T.Else && type === T.If) return "Expected '{'. Write 'elsif' for 'else if'.";
  if (type === T.SpacedBracket && before === T.TypeName) return `Expected ${expected}. Remove the space before '['.`;
  if (type === T.Pipe && before === T.TemplateText) {
    return "A template's parameters come before any text. Open their tag with '<%-' to drop white space.";
  }
  if (expected === "'}'" && after && tokenMatcher(after, T.AttributeOperator)) {
    return "Expected ',' or '}'. Is a comma missing before this?";
  }
  if (expected === "'}'" && after?.tokenType === T.Colon) return "Expected ';' or '}'. A ';' goes between two titles.";
  const opener = innermostOpener(tokens, index);
  if (opener && (type === EOF || CLOSING.has(type)) && CLOSERS.get(opener.tokenType) !== token.image) {
    return `Expected ${expected}. The '${opener.image}' on line ${source.lineAt(opener.startOffset)} is still open.`;
  }
  if (!opener && CLOSING.has(type)) return `Expected ${expected}. Nothing is open for this '${token.image}' to close.`;
  if (T.KEYWORDS.get(token.image) === type && (expected === 'a value' || CLOSERS.has(before))) {
    return `Expected a value. '${token.image}' is a keyword: quote it to use it as a string.`;
  }
  if (expected === "']'" || expected === "')'") return `Expected ${before === T.Comma ? '' : "',' or "}${expected}.`;
  return `Expected ${expected}.`;
}

function innermostOpener(tokens: readonly T.Token[], end: number): T.Token | undefined {
  let closed = 0;
  for (let i = end - 1; i >= 0; i--) {
    if (CLOSING.has(tokens[i].tokenType)) closed++;
    else if (CLOSERS.has(tokens[i].tokenType) && closed-- === 0) return tokens[i];
  }
  return undefined;
}
