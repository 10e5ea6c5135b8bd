// Puppet's tokens hang on their surroundings: the token before, the white space before, pending heredocs,
// open interpolations. So they are read by hand, and given to the Chevrotain parser.
import type { IToken, TokenType } from 'chevrotain';
import { bytesFromText } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import type { Limits } from '../../base/limits.js';
import { invalidByteIn } from '../../base/saved-as.js';
import type { Source, Span } from '../../base/source.js';
import type { SyntaxWarning } from '../tree.js';
import { Cursor, MOST_ERRORS, type Scan } from './cursor.js';
import { scanHeredoc } from './heredoc.js';
import { scanNumber } from './numbers.js';
import { isEscaped, scanDoubleQuoted, scanSingleQuoted, VARIABLE_NAME } from './strings.js';
import { scanTemplateText, type TemplateState } from './template.js';
import * as T from './tokens.js';

export interface Scanned {
  readonly tokens: T.Token[];
  readonly comments: Span[];
  readonly warnings: SyntaxWarning[];
  /** What is wrong at each `Unreadable` token. */
  readonly unreadable: ReadonlyMap<IToken, PupcError>;
}

const BARE_WORD = /(?:::)?[a-z_](?:[\w-]*\w)?(?:::[a-z_](?:[\w-]*\w)?)*/y;
const NOT_IN_NAME = /-|(?:^|:)_/;
const TYPE_NAME = /(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*/y;
const GAP = /[ \t\r\n]*/y;
/** The line's end is left unread, as the text of a heredoc follows it. */
const GAP_IN_LINE = /[ \t\r]*/y;
const COMMENT = /#[^\r\n]*(?:\r+[^\r\n]+)*/y;
/** What is passed over after an error: a word, or else the rest of the line. */
const UNREADABLE = /[\w:.]+|[^\n]*/y;
const WIDE_BLANK = /\p{Zs}/u;
const ENDS_A_VALUE: ReadonlySet<TokenType | undefined> = new Set([
  ...[T.RightParenthesis, T.RightBracket, T.VirtualEnd, T.ExportedEnd, T.Name, T.Word, T.TypeName, T.Variable],
  ...[T.Numeral, T.Truth, T.Regex, T.PlainString, T.StringEnd, T.HeredocTag],
]);

export function scanSource(source: Source, language: 'puppet' | 'epp', limits: Limits): Scanned {
  refuseByteOrderMark(source);
  const invalid = invalidByteIn(source);
  if (invalid) throw new PupcError('invalid byte sequence in UTF-8', { kind: 'input', span: invalid });
  const scan: Scan = { source, limits, tokens: [], comments: [], warnings: [], depth: 0 };
  const scanner = new Scanner(scan, source.text, undefined);
  const unreadable = scanner.readAll(language === 'epp');
  return { tokens: scan.tokens, comments: scan.comments, warnings: scan.warnings, unreadable };
}

class Scanner extends Cursor {
  /** Undefined in a manifest. */
  template: TemplateState | undefined = undefined;

  /** An error becomes a token, so that the parser meets the errors of a file in their order. */
  readAll(isTemplate: boolean): Map<IToken, PupcError> {
    const { text, scan } = this;
    const unreadable = new Map<IToken, PupcError>();
    if (isTemplate) this.template = 'text';
    while (this.at < text.length || (this.template && this.template !== 'text')) {
      const { at, braces } = this;
      const complete = scan.tokens.length;
      try {
        if (at >= text.length)
          this.fail('Unbalanced epp tag, reached <eof> without closing tag.', at, "Expected '%>'.");
        if (this.template === 'text') this.template = scanTemplateText(this, false);
        else this.step();
        if (this.template === 'text') break;
      } catch (error) {
        if (!(error instanceof PupcError)) throw error;
        const start = this.matchEnd(GAP, at);
        scan.tokens.length = complete;
        this.push(T.Unreadable, '', start, this.matchEnd(UNREADABLE, start));
        unreadable.set(scan.tokens[complete], error);
        if (isTemplate || error.isFatal || unreadable.size === MOST_ERRORS) break;
        scan.depth = 0;
        this.braces = braces;
      }
    }
    return unreadable;
  }

  over(text: string, toSource: (offset: number) => number): Cursor {
    return new Scanner(this.scan, text, toSource);
  }

  step(): void {
    const { text } = this;
    let { at } = this;
    let code = text.charCodeAt(at);
    if (code === 32) code = text.charCodeAt(++at);
    if (code <= 32) {
      at = this.matchEnd(this.resumeAt === 0 ? GAP : GAP_IN_LINE, at);
      code = text.charCodeAt(at);
    }
    this.at = at;
    if (at >= text.length) return;
    if ((code >= 97 && code <= 122) || code === 95) this.word();
    else if (code >= 65 && code <= 90) this.typeName();
    else if (code >= 48 && code <= 57) scanNumber(this);
    else this.punctuation(text[at], at);
  }

  private punctuation(character: string, at: number): void {
    const { text } = this;
    switch (character) {
      case '$': {
        const end = Math.max(this.matchEnd(VARIABLE_NAME, at + 1), at + 1);
        this.push(T.Variable, text.slice(at + 1, end), at, end);
        break;
      }
      case '#':
        this.at = this.matchEnd(COMMENT, at);
        this.comment(at, this.at);
        break;
      case "'":
        scanSingleQuoted(this);
        break;
      case '"':
        scanDoubleQuoted(this);
        break;
      case ',':
        this.push(T.Comma, ',', at, at + 1);
        break;
      case '=':
        if (text[at + 1] === '>') this.push(T.FatArrow, '=>', at, at + 2);
        else this.symbol();
        break;
      case ']':
        this.push(T.RightBracket, ']', at, at + 1);
        break;
      case ')':
        this.push(T.RightParenthesis, ')', at, at + 1);
        break;
      case '{':
        this.braces++;
        this.push(this.previous === T.Question ? T.SelectorBrace : T.LeftBrace, '{', at, at + 1);
        break;
      case '}':
        this.braces--;
        this.push(T.RightBrace, '}', at, at + 1);
        break;
      case '[': {
        const spaced = at === 0 || text[at - 1] === '\n' || isBlank(text[at - 1]);
        this.push(spaced ? T.SpacedBracket : T.LeftBracket, '[', at, at + 1);
        break;
      }
      case '(': {
        let first = at;
        while (first > 0 && isBlank(text[first - 1])) first--;
        this.push(first === 0 || text[first - 1] === '\n' ? T.LeadingParenthesis : T.LeftParenthesis, '(', at, at + 1);
        break;
      }
      case ':':
        if (text[at + 1] !== ':') this.push(T.Colon, ':', at, at + 1);
        else if (text[at + 2] >= 'A' && text[at + 2] <= 'Z') this.typeName();
        else this.word();
        break;
      case '/':
        this.slash();
        break;
      case '\n':
        this.at = this.resumeAt;
        this.resumeAt = 0;
        break;
      default:
        if (character === '@' && text[at + 1] === '(') scanHeredoc(this);
        else if (this.template && text.startsWith('%>', character === '-' ? at + 1 : at)) this.closeTag();
        else this.symbol();
    }
  }

  private word(): void {
    const { at } = this;
    const end = this.matchEnd(BARE_WORD, at);
    if (end < 0) this.fail('Illegal fully qualified name', at + 2);
    const word = this.text.slice(at, end);
    this.push(T.KEYWORDS.get(word) ?? (NOT_IN_NAME.test(word) ? T.Word : T.Name), word, at, end);
  }

  private typeName(): void {
    const { text, at } = this;
    const end = this.matchEnd(TYPE_NAME, at);
    if (text.startsWith('::', end)) {
      const hint = 'Every segment of a type name starts with a capital letter.';
      if (text[at] === ':') this.fail('Illegal fully qualified class reference', end + 3, hint);
      this.fail('Illegal class reference', end + 1, hint);
    }
    this.push(T.TypeName, text.slice(at, end), at, end);
  }

  private slash(): void {
    const { text, at } = this;
    if (text[at + 1] === '*') {
      const close = text.indexOf('*/', at + 2);
      if (close < 0) this.fail('Unclosed multiline comment', at, "Expected '*/'.");
      this.at = close + 2;
      this.comment(at, this.at);
      return;
    }
    let end = ENDS_A_VALUE.has(this.previous) ? -1 : text.indexOf('/', at + 1);
    while (end >= 0 && isEscaped(text, end)) end = text.indexOf('/', end + 1);
    if (end < 0) this.push(T.Slash, '/', at, at + 1);
    else this.push(T.Regex, text.slice(at + 1, end).replaceAll('\\/', '/'), at, end + 1);
  }

  private closeTag(): void {
    const { at } = this;
    const trim = this.text[at] === '-';
    const end = at + (trim ? 3 : 2);
    if (this.template === 'render') this.push(T.RenderEnd, trim ? '-%>' : '%>', at, end);
    this.at = end;
    this.template = scanTemplateText(this, trim);
  }

  /** The longest symbol here. Each one of three characters starts with one of two. */
  private symbol(): void {
    const { text, at } = this;
    let image = text.slice(at, at + 2);
    if (image === '<<' || image === '|>') {
      if (T.SYMBOLS.has(text.slice(at, at + 3))) image = text.slice(at, at + 3);
    } else if (!T.SYMBOLS.has(image)) image = text[at];
    const type = T.SYMBOLS.get(image);
    if (type) this.push(type, image, at, at + image.length);
    else if (WIDE_BLANK.test(image)) this.at++;
    else this.push(T.Stray, '', at, at + 1);
  }
}

function isBlank(character: string): boolean {
  if (character < '\u0080') return character === ' ' || character === '\t' || character === '\r';
  return WIDE_BLANK.test(character);
}

const BYTE_ORDER_MARKS = [
  ['UTF-32', '0 0 FE FF'],
  ['UTF-32', 'FF FE 0 0'],
  ['GB-18030', '84 31 95 33'],
  ['UTF-EBCDIC', 'DD 73 66 73'],
  ['SCSU', 'E FE FF'],
  ['UTF-8', 'EF BB BF'],
  ['UTF-1', 'F7 64 4C'],
  ['BOCU', 'FB EE 28'],
  ['UTF-16', 'FE FF'],
  ['UTF-16', 'FF FE'],
] as const;

function refuseByteOrderMark(source: Source): void {
  const first = source.text.charCodeAt(0);
  if (first > 14 && first < 128) return;
  const bytes = Array.from(bytesFromText(source.text.slice(0, 4)), (byte) => `${byte.toString(16).toUpperCase()} `);
  const found = BYTE_ORDER_MARKS.find(([, mark]) => bytes.join('').startsWith(`${mark} `));
  if (!found) return;
  const [name, mark] = found;
  throw new PupcError(
    `Illegal ${name} Byte Order mark at beginning of input: [${mark}] - remove these from the puppet source`,
    { kind: 'input', span: { source, start: 0, end: 1 }, hint: 'Save the file as UTF-8 without a BOM.' },
  );
}
