// Where to go on after a syntax error. Brackets decide that, and where they do not pair up, indentation does.
import { EOF, type IToken, type TokenType } from 'chevrotain';
import type { Source } from '../../base/source.js';
import * as T from '../lexer/tokens.js';

export interface ListShape {
  /** The tokens that may end the list, the usual one first. */
  readonly closers: readonly TokenType[];
  readonly separator: TokenType;
}

interface Progress {
  /** The first token of the list. */
  readonly first: IToken;
  /** The token from which it was last read. */
  readonly from: IToken;
  readonly failed: IToken;
}

interface Resumption {
  /** Undefined at the end of the file. */
  readonly token: IToken | undefined;
  /** False where the list ends at the token. */
  readonly hasItems: boolean;
}

export const END_OF_FILE: Resumption = { token: undefined, hasItems: false };

const PAIRS: ReadonlyMap<TokenType, TokenType> = new Map([
  ...T.CLOSER_OF,
  [T.StringStart, T.StringEnd],
  [T.RenderStart, T.RenderEnd],
]);
const CLOSING: ReadonlySet<TokenType> = new Set(PAIRS.values());
const INDENTATION = /[ \t]*/y;

export function resumption(source: Source, tokens: readonly IToken[], list: ListShape, progress: Progress): Resumption {
  const [first, from, failed] = [progress.first, progress.from, progress.failed].map((token) =>
    token.tokenType === EOF ? tokens.length : tokens.indexOf(token),
  );
  if (failed === tokens.length) return END_OF_FILE;
  const itemIndent = indentOfLine(source, tokens[first]);
  const openerIndent = list.closers[0] === EOF ? -1 : indentOfLine(source, tokens[first - 1]);
  // Lines that stand no deeper than the list's opening line are outside it, unless its items stand there too.
  const outside = startsLine(source, tokens[first]) && itemIndent <= openerIndent ? -1 : openerIndent;
  const open: TokenType[] = [];
  for (let at = from; at < tokens.length; at++) {
    const token = tokens[at];
    const type = token.tokenType;
    const indent = at >= failed && startsLine(source, token) ? indentOfLine(source, token) : undefined;
    const isOutside = indent !== undefined && indent <= outside;
    const closesInner = open.includes(type);
    if (at >= failed && (isOutside || (list.closers.includes(type) && !closesInner))) return { token, hasItems: false };
    if (at >= failed && at > from && !CLOSING.has(type)) {
      const isNext = indent !== undefined || tokens[at - 1].tokenType === list.separator || type === T.TemplateText;
      if (open.length === 0 ? isNext : indent !== undefined && indent <= itemIndent) return { token, hasItems: true };
    }
    if (closesInner) open.length = open.lastIndexOf(type);
    else if (PAIRS.has(type)) open.push(PAIRS.get(type) as TokenType);
  }
  return END_OF_FILE;
}

function indentOfLine(source: Source, { startOffset }: IToken): number {
  const { start } = source.lineSpan(source.lineAt(startOffset));
  INDENTATION.lastIndex = start;
  INDENTATION.test(source.text);
  return INDENTATION.lastIndex - start;
}

/** The text of a heredoc or a template is indented as its output needs, which says nothing of the code. */
function startsLine(source: Source, token: IToken): boolean {
  const { startOffset, tokenType } = token;
  if (tokenType === T.TemplateText || tokenType === T.RenderStart) return false;
  const isText = tokenType === T.PlainString || tokenType === T.StringStart;
  if (isText && !`'"`.includes(source.text[startOffset])) return false;
  return source.lineSpan(source.lineAt(startOffset)).start + indentOfLine(source, token) === startOffset;
}
