import { createToken, type IToken, type TokenType } from 'chevrotain';

export interface Token extends IToken {
  /** The token's value, which is also how a syntax error names it: a string is decoded, a variable has no `$`. */
  image: string;
  /** The offset just past the token. */
  end: number;
}

export function makeToken(tokenType: TokenType, image: string, startOffset: number, end: number): Token {
  return { tokenType, tokenTypeIdx: tokenType.tokenTypeIdx as number, image, startOffset, end };
}

export const ALL_TOKENS: TokenType[] = [];
export const KEYWORDS = new Map<string, TokenType>();

function define(name: string, label: string, ...categories: TokenType[]): TokenType {
  const type = createToken({ name, label, categories });
  ALL_TOKENS.push(type);
  return type;
}

function symbol(name: string, text: string, ...categories: TokenType[]): TokenType {
  return define(name, `'${text}'`, ...categories);
}

function keyword(word: string, ...categories: TokenType[]): TokenType {
  const type = symbol(word.toUpperCase(), word, AttributeName, ...categories);
  KEYWORDS.set(word, type);
  return type;
}

export const AttributeName = define('ATTRIBUTE_NAME', 'an attribute name');
export const AttributeOperator = define('ATTRIBUTE_OPERATOR', "'=>'");
export const MethodName = define('METHOD_NAME', 'a function name');
export const DefinitionName = define('DEFINITION_NAME', 'a name');
export const HostPart = define('HOST_PART', 'a host name');
export const DataKeyword = define('DATA_KEYWORD', "'type' or 'function'");
export const Text = define('TEXT', 'a string');
export const Reserved = define('RESERVED', 'a reserved word');
export const UnaryOperator = define('UNARY_OPERATOR', 'a unary operator');
export const BinaryOperator = define('BINARY_OPERATOR', 'an operator');
export const AssignmentOperator = define('ASSIGNMENT_OPERATOR', "'='");
export const ChainingArrow = define('CHAINING_ARROW', 'a chaining arrow');
export const FormMark = define('FORM_MARK', "'@' or '@@'");
export const AnyParenthesis = symbol('ANY_PARENTHESIS', '(');
export const AnyBracket = symbol('ANY_BRACKET', '[');

export const Name = define('NAME', 'a name', AttributeName, MethodName, DefinitionName, HostPart);
export const Word = define('WORD', 'a bare word', DefinitionName, Text);
export const TypeName = define('TYPE_NAME', 'a type', DefinitionName);
export const Variable = define('VARIABLE', 'a variable');
export const Numeral = define('NUMBER', 'a number', HostPart);
export const Truth = define('BOOLEAN', "'true' or 'false'");
export const Regex = define('REGEX', 'a regular expression');
export const PlainString = define('STRING', 'a string', Text, DefinitionName);
export const StringStart = define('STRING_START', 'a string');
export const StringMiddle = define('STRING_MIDDLE', "'}'");
export const StringEnd = define('STRING_END', "'}'");
export const HeredocTag = define('HEREDOC_TAG', 'a heredoc');
export const TemplateText = define('TEMPLATE_TEXT', 'text');
export const RenderStart = symbol('RENDER_START', '<%=');
export const RenderEnd = symbol('RENDER_END', '%>');
/** A character that the language has no use for. */
export const Stray = define('STRAY', 'a stray character');
/** Stands for text that the scanner refused, so that an earlier syntax error is reported first. */
export const Unreadable = define('UNREADABLE', 'unreadable text');

export const And = keyword('and', BinaryOperator);
export const Or = keyword('or', BinaryOperator);
export const In = keyword('in', BinaryOperator);
export const Case = keyword('case');
export const Class = keyword('class', DefinitionName);
export const Default = keyword('default');
export const Define = keyword('define');
export const If = keyword('if');
export const Elsif = keyword('elsif');
export const Else = keyword('else');
export const Unless = keyword('unless');
export const Inherits = keyword('inherits');
export const NodeKeyword = keyword('node');
export const Undef = keyword('undef');
export const FunctionKeyword = keyword('function', DataKeyword);
export const TypeKeyword = keyword('type', DataKeyword, MethodName);
keyword('attr', Reserved);
keyword('private', Reserved);
KEYWORDS.set('true', Truth).set('false', Truth);

export const LeftBracket = symbol('LEFT_BRACKET', '[', AnyBracket);
/** A `[` after white space starts an array, and never indexes what came before. */
export const SpacedBracket = symbol('SPACED_BRACKET', '[', AnyBracket);
export const RightBracket = symbol('RIGHT_BRACKET', ']');
export const LeftParenthesis = symbol('LEFT_PARENTHESIS', '(', AnyParenthesis);
/** A `(` that is first on its line never calls what came before. */
export const LeadingParenthesis = symbol('LEADING_PARENTHESIS', '(', AnyParenthesis);
export const RightParenthesis = symbol('RIGHT_PARENTHESIS', ')');
export const LeftBrace = symbol('LEFT_BRACE', '{');
/** A `{` after `?`. */
export const SelectorBrace = symbol('SELECTOR_BRACE', '{');
export const RightBrace = symbol('RIGHT_BRACE', '}');
export const Comma = symbol('COMMA', ',');
export const Semicolon = symbol('SEMICOLON', ';');
export const Colon = symbol('COLON', ':');
export const Dot = symbol('DOT', '.');
export const Question = symbol('QUESTION', '?');
export const Pipe = symbol('PIPE', '|');
export const FatArrow = symbol('FAT_ARROW', '=>', AttributeOperator);
const PlusArrow = symbol('PLUS_ARROW', '+>', AttributeOperator);
export const Equals = symbol('EQUALS', '=', AssignmentOperator);
export const VirtualStart = symbol('VIRTUAL_START', '<|');
export const VirtualEnd = symbol('VIRTUAL_END', '|>');
export const ExportedStart = symbol('EXPORTED_START', '<<|');
export const ExportedEnd = symbol('EXPORTED_END', '|>>');
export const Star = symbol('STAR', '*', BinaryOperator, UnaryOperator);
export const Slash = symbol('SLASH', '/', BinaryOperator);
export const ShiftRight = symbol('SHIFT_RIGHT', '>>', BinaryOperator);

export const CLOSER_OF: ReadonlyMap<TokenType, TokenType> = new Map([
  [LeftBrace, RightBrace],
  [SelectorBrace, RightBrace],
  [LeftBracket, RightBracket],
  [SpacedBracket, RightBracket],
  [LeftParenthesis, RightParenthesis],
  [LeadingParenthesis, RightParenthesis],
]);

/** Every fixed token whose meaning does not hang on what is around it, by its text. */
export const SYMBOLS: ReadonlyMap<string, TokenType> = new Map(
  [
    ...[RightBracket, RightParenthesis, Comma, Semicolon, Colon, Dot, Question, Pipe, FatArrow, PlusArrow, Equals],
    ...[VirtualStart, VirtualEnd, ExportedStart, ExportedEnd, Star, Slash, ShiftRight],
    symbol('SHIFT_LEFT', '<<', BinaryOperator),
    symbol('PLUS', '+', BinaryOperator),
    symbol('MINUS', '-', BinaryOperator, UnaryOperator),
    symbol('PERCENT', '%', BinaryOperator),
    symbol('NOT', '!', UnaryOperator),
    symbol('IS_EQUAL', '==', BinaryOperator),
    symbol('NOT_EQUAL', '!=', BinaryOperator),
    symbol('MATCHES', '=~', BinaryOperator),
    symbol('NOT_MATCHES', '!~', BinaryOperator),
    symbol('LESS', '<', BinaryOperator),
    symbol('LESS_EQUAL', '<=', BinaryOperator),
    symbol('GREATER', '>', BinaryOperator),
    symbol('GREATER_EQUAL', '>=', BinaryOperator),
    symbol('PLUS_EQUALS', '+=', AssignmentOperator),
    symbol('MINUS_EQUALS', '-=', AssignmentOperator),
    symbol('BEFORE', '->', ChainingArrow),
    symbol('NOTIFY', '~>', ChainingArrow),
    symbol('REQUIRE', '<-', ChainingArrow),
    symbol('SUBSCRIBE', '<~', ChainingArrow),
    symbol('AT', '@', FormMark),
    symbol('AT_AT', '@@', FormMark),
    symbol('TILDE', '~'),
  ].map((type) => [(type.LABEL as string).slice(1, -1), type]),
);
