import {
  EmbeddedActionsParser,
  EOF,
  type IParserErrorMessageProvider,
  type IRecognitionException,
  type IToken,
  isRecognitionException,
  type TokenType,
} from 'chevrotain';
import { isRescuable, type PupcError } from '../../base/errors.js';
import { DEFAULT_LIMITS, type Limits } from '../../base/limits.js';
import { Source, type Span } from '../../base/source.js';
import { MOST_ERRORS, nestedTooDeeply } from '../lexer/cursor.js';
import type { Scanned } from '../lexer/scanner.js';
import * as T from '../lexer/tokens.js';
import { FirstTokenLookahead } from '../lookahead.js';
import { syntaxError } from './hints.js';
import { END_OF_FILE, type ListShape, resumption } from './recovery.js';

export interface Input extends Scanned {
  readonly source: Source;
  readonly limits: Limits;
  /** Where this is given, errors are added to it and the parser goes on. Otherwise the first is thrown. */
  readonly errors?: PupcError[];
}

export const NO_INPUT: Input = {
  source: new Source('', ''),
  limits: DEFAULT_LIMITS,
  tokens: [],
  comments: [],
  warnings: [],
  unreadable: new Map(),
};

/** Each search for a place to go on may pass over the whole file. */
const MOST_SKIPS = 5 * MOST_ERRORS;

const SAY_WHAT_WAS_EXPECTED: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => wordsFor(expected),
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? 'a value',
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? 'a value',
  buildNotAllInputParsedMessage: () => wordsFor(EOF),
};

function wordsFor(wanted: TokenType): string {
  return wanted === EOF ? 'a statement' : (wanted.LABEL as string);
}

/** The parser's state and errors. Its subclasses hold the rules. */
export abstract class TokenReader extends EmbeddedActionsParser {
  protected source = NO_INPUT.source;
  /** The names of the classes being read, as written. */
  protected enclosing: string[] = [];
  private current = NO_INPUT;
  private depth = 0;
  private skips = 0;
  /** The last token of a heredoc's text, and the end of its tag. */
  private lastHeredoc: { readonly token: IToken; readonly end: number } | undefined = undefined;

  constructor(validateGrammar: boolean) {
    super(T.ALL_TOKENS, {
      maxLookahead: 1,
      lookaheadStrategy: new FirstTokenLookahead(),
      skipValidations: !validateGrammar,
      errorMessageProvider: SAY_WHAT_WAS_EXPECTED,
    });
  }

  protected run<Result>(input: Input, rule: () => Result): Result {
    this.current = input;
    this.source = input.source;
    this.enclosing = [];
    this.depth = 0;
    this.skips = 0;
    this.input = [...input.tokens];
    try {
      const result = rule();
      // Chevrotain keeps the error that ended the first rule, and returns nothing.
      if (result === undefined) throw this.explained(this.errors.at(-1));
      return result;
    } finally {
      this.input = [];
      this.current = NO_INPUT;
    }
  }

  protected peek(distance = 1): TokenType {
    return this.LA(distance).tokenType;
  }

  /** The end of the last token read. A heredoc ends with its tag, since the rest of that line comes before its text. */
  protected endOffset(): number {
    const token = this.LA(0) as T.Token;
    return token === this.lastHeredoc?.token ? this.lastHeredoc.end : token.end;
  }

  protected endHeredocAt(end: number): void {
    this.lastHeredoc = { token: this.LA(0), end };
  }

  protected spanOf(token: IToken): Span {
    return { source: this.source, start: token.startOffset, end: (token as T.Token).end };
  }

  /** A syntax error at the next token. */
  protected expected(what: string): never {
    throw this.errorAt(this.LA(1), what);
  }

  protected descend(): void {
    const { limits } = this.current;
    if (++this.depth > limits.nesting) throw nestedTooDeeply(limits, this.spanOf(this.LA(0)));
  }

  protected ascend(): void {
    this.depth--;
  }

  /**
   * Reads the items of a list. While recovering, it notes each error and reads on from the next item.
   * Chevrotain's own recovery skips to a token that can follow the rule, and almost any can follow a Puppet statement.
   */
  protected list(shape: ListShape, readItems: () => void): void {
    const { errors, tokens, source } = this.current;
    if (!errors) return void readItems();
    const [first, depth, classes] = [this.LA(1), this.depth, this.enclosing.length];
    for (let from = first, isGuess = false; ; from = this.LA(1), isGuess = true) {
      try {
        readItems();
        if (shape.closers.includes(this.peek())) return;
        this.expected(wordsFor(shape.closers[0]));
      } catch (thrown) {
        const error = this.explained(thrown);
        // Where not even one token was read, the place to go on was a bad guess.
        if (!isGuess || this.LA(1) !== from || from.tokenType === T.Unreadable) this.report(error);
      }
      this.depth = depth;
      this.enclosing.length = classes;
      const progress = { first, from, failed: this.LA(1) };
      const { token, hasItems } = ++this.skips > MOST_SKIPS ? END_OF_FILE : resumption(source, tokens, shape, progress);
      while (this.LA(1) !== token && this.peek() !== EOF) this.SKIP_TOKEN();
      if (!hasItems) return;
    }
  }

  /** Reads the token that ends a list. Where recovery found none, `list` has noted that. */
  protected close(closer: TokenType): void {
    if (!this.current.errors || this.peek() === closer) this.CONSUME9(closer);
  }

  /** Throws the error, or notes it while recovering. */
  protected readonly report = (error: PupcError): void => {
    const { errors } = this.current;
    if (!errors) throw error;
    // After an error, what is left open at the end of the file is most likely that same mistake.
    const follows = errors.length > 0 && error.span?.start === this.source.text.trimEnd().length;
    if (follows || errors.length >= MOST_ERRORS) return;
    if (!errors.some(({ span }) => span?.start === error.span?.start)) errors.push(error);
  };

  private explained(thrown: unknown): PupcError {
    if (isRescuable(thrown)) return thrown;
    if (!isRecognitionException(thrown as Error)) throw thrown;
    const { token, message } = thrown as IRecognitionException;
    return this.errorAt(token, message);
  }

  private errorAt(token: IToken, expected: string): PupcError {
    const { unreadable, tokens } = this.current;
    return unreadable.get(token) ?? syntaxError(this.source, tokens, token, expected);
  }
}
