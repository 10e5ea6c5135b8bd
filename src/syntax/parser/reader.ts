import { EOF, type IToken, type TokenType } from 'chevrotain';
import { PupcError } from '../../base/errors.js';
import { DEFAULT_LIMITS, type Limits } from '../../base/limits.js';
import { Source, type Span } from '../../base/source.js';
import { nestedTooDeeply } from '../lexer/cursor.js';
import type { Scanned } from '../lexer/scanner.js';
import * as T from '../lexer/tokens.js';
import { FirstTokenLookahead } from '../lookahead.js';
import { hintFor } from './hints.js';
import { StraightParser } from './straight-parser.js';

/** Carries the first mismatch out of the parser, past Chevrotain's own handling of errors. */
class Mismatch {
  constructor(
    readonly token: IToken,
    readonly expected: string,
  ) {}
}

/** The parser's state and errors. Its subclasses hold the rules. */
export abstract class TokenReader extends StraightParser {
  protected source = new Source('', '');
  private limits = DEFAULT_LIMITS;
  private depth = 0;

  constructor() {
    super(T.ALL_TOKENS, { maxLookahead: 1, lookaheadStrategy: new FirstTokenLookahead() });
  }

  protected run<Result>(source: Source, { tokens, error }: Scanned, limits: Limits, rule: () => Result): Result {
    this.source = source;
    this.limits = limits;
    this.depth = 0;
    this.input = tokens;
    try {
      return rule();
    } catch (thrown) {
      if (!(thrown instanceof Mismatch)) throw thrown;
      throw thrown.token.tokenType === T.Unreadable ? error : syntaxError(source, tokens, thrown);
    } finally {
      this.input = [];
    }
  }

  protected peek(distance = 1): TokenType {
    return this.LA(distance).tokenType;
  }

  /** The end of the last token read. */
  protected endOffset(): number {
    return (this.LA(0) as T.Token).end;
  }

  protected spanOf(token: IToken): Span {
    return { source: this.source, start: token.startOffset, end: (token as T.Token).end };
  }

  /** A syntax error at the next token. */
  protected expected(what: string): never {
    throw new Mismatch(this.LA(1), what);
  }

  protected mismatch(wanted: TokenType): never {
    this.expected(wanted === EOF ? 'a statement' : (wanted.LABEL as string));
  }

  // Chevrotain's own two methods would look in the recorded grammar for a message that is not used.
  protected raiseNoAltException(_occurrence: number, wanted = 'a value'): never {
    this.expected(wanted);
  }

  protected raiseEarlyExitException(_occurrence: number, _kind: unknown, wanted = 'a value'): never {
    this.expected(wanted);
  }

  protected descend(): void {
    if (++this.depth > this.limits.nesting) throw nestedTooDeeply(this.limits, this.spanOf(this.LA(0)));
  }

  protected canDescend(): boolean {
    return this.depth < this.limits.nesting;
  }

  protected ascend(): void {
    this.depth--;
  }
}

function syntaxError(source: Source, tokens: readonly T.Token[], { token, expected }: Mismatch): PupcError {
  const hint = hintFor(source, tokens, token, expected);
  if (token.tokenType === EOF) {
    const end = source.text.trimEnd().length;
    const place = { file: source.path || undefined };
    return new PupcError('Syntax error at end of input', {
      kind: 'syntax',
      span: { source, start: end, end },
      place,
      hint,
    });
  }
  const shown = token.tokenType === T.Regex ? `(?-mix:${token.image.replaceAll('/', '\\/')})` : token.image;
  const span = { source, start: token.startOffset, end: (token as T.Token).end };
  return new PupcError(`Syntax error at '${shown}'`, { kind: 'syntax', span, hint });
}
