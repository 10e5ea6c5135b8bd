import {
  createToken,
  EmbeddedActionsParser,
  EOF,
  type IParserErrorMessageProvider,
  type IToken,
  Lexer,
  type TokenType,
} from 'chevrotain';
import type { PupcError } from '../../base/errors.js';
import { Source, type Span } from '../../base/source.js';
import { FirstTokenLookahead } from '../../syntax/lookahead.js';
import type { Value } from '../../values/value.js';
import { placed } from '../query/errors.js';

const SAY_WHAT_WAS_EXPECTED: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? 'a condition',
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? 'a value',
  buildNotAllInputParsedMessage: () => 'the end of the query',
};

/** The tokens of one language, in the order in which they are tried. */
export class Vocabulary {
  readonly tokens: TokenType[] = [createToken({ name: 'SPACE', pattern: /\s+/, group: Lexer.SKIPPED })];

  pattern(name: string, label: string, pattern: RegExp | string, ...categories: TokenType[]): TokenType {
    const token = createToken({ name, label, pattern, categories });
    this.tokens.push(token);
    return token;
  }

  category(name: string, label: string): TokenType {
    return this.pattern(name, label, Lexer.NA);
  }

  symbol(name: string, text: string, ...categories: TokenType[]): TokenType {
    return this.pattern(name, `'${text}'`, text, ...categories);
  }

  word(text: string, ...categories: TokenType[]): TokenType {
    const name = text.toUpperCase().replaceAll(' ', '_');
    return this.pattern(name, `'${text}'`, new RegExp(`${text}(?![\\w:])`), ...categories);
  }
}

/** What the parsers of the two query languages share. */
export abstract class QueryParser extends EmbeddedActionsParser {
  private source = new Source('', '');
  private readonly lexer: Lexer;
  private readonly stray: TokenType;
  readonly vocabulary: Vocabulary;

  constructor(vocabulary: Vocabulary, validateGrammar: boolean) {
    const { tokens } = vocabulary;
    // Any other character is a token too, so that it is reported in its turn, with what was expected.
    const stray = createToken({ name: 'STRAY', pattern: /[\s\S]/ });
    super([...tokens, stray], {
      maxLookahead: 1,
      lookaheadStrategy: new FirstTokenLookahead(),
      skipValidations: !validateGrammar,
      errorMessageProvider: SAY_WHAT_WAS_EXPECTED,
    });
    this.stray = stray;
    this.vocabulary = vocabulary;
    this.lexer = new Lexer([...tokens, stray], {
      positionTracking: 'onlyOffset',
      safeMode: true,
      skipValidations: !validateGrammar,
    });
  }

  /** `token` is undefined at the end of the query. */
  protected abstract syntaxError(span: Span, token: IToken | undefined, hint: string): PupcError;

  protected read<Result>(text: string, rule: () => Result): Result {
    this.source = new Source('', text);
    this.input = this.lexer.tokenize(text).tokens;
    const result = rule();
    if (this.errors.length === 0) return result;
    const [{ token, message }] = this.errors;
    const unclosed = token.tokenType === this.stray && /['"]/.test(token.image);
    const hint = unclosed ? 'This quote is never closed.' : `Expected ${message}.`;
    if (token.tokenType !== EOF) throw this.syntaxError(this.spanOf(token), token, hint);
    throw this.syntaxError({ source: this.source, start: text.length, end: text.length }, undefined, hint);
  }

  protected spanOf(first: IToken, last = first): Span {
    return { source: this.source, start: first.startOffset, end: last.startOffset + last.image.length };
  }

  /** Notes that a clause was read from a token up to here. */
  protected from(first: IToken, clause: Value[]): Value[] {
    return this.ACTION(() => placed(this.spanOf(first, this.LA(0)), clause));
  }

  protected placedAt(token: IToken, clause: Value[]): Value[] {
    return this.ACTION(() => placed(this.spanOf(token), clause));
  }
}

/** One operand stands for itself. */
export function junction(operator: 'and' | 'or', operands: Value[][]): Value[] {
  return operands.length === 1 ? operands[0] : [operator, ...operands];
}
