import { EOF, type IToken, type TokenType, tokenMatcher } from 'chevrotain';
import { PupcError } from '../../base/errors.js';
import type { Source } from '../../base/source.js';
import * as T from '../lexer/tokens.js';

const CLOSING: ReadonlySet<TokenType> = new Set(T.CLOSER_OF.values());

export function syntaxError(source: Source, tokens: readonly T.Token[], token: IToken, expected: string): PupcError {
  const hint = hintFor(source, tokens, token, expected);
  if (token.tokenType === EOF) {
    const end = source.text.trimEnd().length;
    const [span, place] = [{ source, start: end, end }, { file: source.path || undefined }];
    return new PupcError('Syntax error at end of input', { kind: 'syntax', span, place, hint });
  }
  const shown = token.tokenType === T.Regex ? `(?-mix:${token.image.replaceAll('/', '\\/')})` : token.image;
  const span = { source, start: token.startOffset, end: (token as T.Token).end };
  return new PupcError(`Syntax error at '${shown}'`, { kind: 'syntax', span, hint });
}

/** Says what the parser wanted, and names the usual slip where the tokens around show one. */
function hintFor(source: Source, tokens: readonly T.Token[], token: IToken, expected: string): string {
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
  if (opener && (type === EOF || CLOSING.has(type)) && T.CLOSER_OF.get(opener.tokenType) !== type) {
    return `Expected ${expected}. The '${opener.image}' on line ${source.lineAt(opener.startOffset)} is still open.`;
  }
  if (!opener && CLOSING.has(type)) return `Expected ${expected}. Nothing is open for this '${token.image}' to close.`;
  if (T.KEYWORDS.get(token.image) === type && (expected === 'a value' || T.CLOSER_OF.has(before))) {
    return `Expected a value. '${token.image}' is a keyword: quote it to use it as a string.`;
  }
  if (expected === "']'" || expected === "')'") return `Expected ${before === T.Comma ? '' : "',' or "}${expected}.`;
  return `Expected ${expected}.`;
}

function innermostOpener(tokens: readonly T.Token[], end: number): T.Token | undefined {
  let closed = 0;
  for (let i = end - 1; i >= 0; i--) {
    if (CLOSING.has(tokens[i].tokenType)) closed++;
    else if (T.CLOSER_OF.has(tokens[i].tokenType) && closed-- === 0) return tokens[i];
  }
  return undefined;
}
