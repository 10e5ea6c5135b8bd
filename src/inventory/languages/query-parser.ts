import {
  createToken,
  EmbeddedActionsParser,
  EOF,
  type IParserErrorMessageProvider,
  type IToken,
  Lexer,
  type ParserMethod,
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

export type Rule<Result = Value[]> = ParserMethod<[], Result>;

type SharedToken =
  'Comparator' | 'Tilde' | 'Truth' | 'And' | 'Or' | `${'Left' | 'Right'}${'Brace' | 'Bracket' | 'Parenthesis'}`;

export type Tokens<Own extends string = never> = Record<SharedToken | Own, TokenType>;

export function sharedTokens(vocabulary: Vocabulary): Tokens {
  const Comparator = vocabulary.category('COMPARATOR', 'an operator');
  const Truth = vocabulary.category('BOOLEAN', "'true' or 'false'");
  const comparators = {
    NOT_EQUAL: '!=',
    NOT_MATCHES: '!~',
    AT_MOST: '<=',
    AT_LEAST: '>=',
    EQUAL: '=',
    LESS: '<',
    GREATER: '>',
  };
  for (const [name, text] of Object.entries(comparators)) vocabulary.symbol(name, text, Comparator);
  for (const text of ['true', 'false']) vocabulary.word(text, Truth);
  return {
    Comparator,
    Truth,
    Tilde: vocabulary.symbol('MATCHES', '~', Comparator),
    And: vocabulary.word('and'),
    Or: vocabulary.word('or'),
    LeftBrace: vocabulary.symbol('LEFT_BRACE', '{'),
    RightBrace: vocabulary.symbol('RIGHT_BRACE', '}'),
    LeftBracket: vocabulary.symbol('LEFT_BRACKET', '['),
    RightBracket: vocabulary.symbol('RIGHT_BRACKET', ']'),
    LeftParenthesis: vocabulary.symbol('LEFT_PARENTHESIS', '('),
    RightParenthesis: vocabulary.symbol('RIGHT_PARENTHESIS', ')'),
  };
}

/** What the parsers of the two query languages share. `Own` names a language's other tokens. */
export abstract class QueryParser<Own extends string> extends EmbeddedActionsParser {
  protected readonly is: Tokens<Own>;
  private source = new Source('', '');
  private readonly lexer: Lexer;
  private readonly stray: TokenType;
  readonly vocabulary: Vocabulary;

  constructor(tokensOf: (vocabulary: Vocabulary) => Tokens<Own>, validateGrammar: boolean) {
    const vocabulary = new Vocabulary();
    const named = tokensOf(vocabulary);
    const { tokens } = vocabulary;
    // Any other character is a token too, so that it is reported in its turn, with what was expected.
    const stray = createToken({ name: 'STRAY', pattern: /[\s\S]/ });
    super([...tokens, stray], {
      maxLookahead: 1,
      lookaheadStrategy: new FirstTokenLookahead(),
      skipValidations: !validateGrammar,
      errorMessageProvider: SAY_WHAT_WAS_EXPECTED,
    });
    this.is = named;
    this.stray = stray;
    this.vocabulary = vocabulary;
    this.lexer = new Lexer([...tokens, stray], {
      positionTracking: 'onlyOffset',
      safeMode: true,
      skipValidations: !validateGrammar,
    });
  }

  protected abstract readonly condition: Rule;

  protected readonly disjunction: Rule = this.RULE('disjunction', () =>
    this.junction('or', this.is.Or, this.conjunction),
  );

  private readonly conjunction: Rule = this.RULE('conjunction', () =>
    this.junction('and', this.is.And, this.condition),
  );

  protected readonly parenthesized: Rule = this.RULE('parenthesized', () =>
    this.enclosed(this.is.LeftParenthesis, this.is.RightParenthesis),
  );

  protected readonly block: Rule = this.RULE('block', () => this.enclosed(this.is.LeftBrace, this.is.RightBrace));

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

  /** One operand stands for itself. */
  private junction(operator: 'and' | 'or', separator: TokenType, operand: Rule): Value[] {
    const operands: Value[][] = [];
    this.AT_LEAST_ONE_SEP({ SEP: separator, DEF: () => operands.push(this.SUBRULE(operand)), ERR_MSG: 'a condition' });
    return operands.length === 1 ? operands[0] : [operator, ...operands];
  }

  private enclosed(open: TokenType, close: TokenType): Value[] {
    this.CONSUME(open);
    const inner = this.SUBRULE(this.disjunction);
    this.CONSUME(close);
    return inner;
  }
}
