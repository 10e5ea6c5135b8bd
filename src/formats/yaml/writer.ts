import { characterCount } from '../../text/compare.js';
import { BREAKS } from './cursor.js';
import { ESCAPE_LETTERS, ESCAPED_CHARACTERS } from './scalars.js';

export type ScalarStyle = 'plain' | 'single' | 'double' | 'literal' | 'folded';

// To libyaml, a tab and everything beyond the Basic Multilingual Plane are unprintable.
const PRINTABLE = '\\n -~\\x85\\xa0-\\ud7ff\\ue000-\\ufefe\\uff00-\\ufffd';
const ONLY_DOUBLE_QUOTES = new RegExp(`[^${PRINTABLE}]| [${BREAKS}]`);
const NOT_PLAIN = new RegExp(`^(?:---|\\.\\.\\.|[ #,[\\]{}&*!|>'"%@\`]|[-?](?: |$))|:(?: |$)| #| $|[${BREAKS}]`);
const NOT_SINGLE_QUOTED = new RegExp(`[${BREAKS}] `);
const NEEDS_ESCAPE = new RegExp(`[^${PRINTABLE}]|["\\\\${BREAKS}]`, 'gu');
const BREAK_RUNS = new RegExp(`([${BREAKS}]+)`);

export function isMultiline(text: string): boolean {
  return BREAK_RUNS.test(text);
}

/** The style that libyaml falls back on where the wanted one cannot hold the text. */
export function possibleStyle(text: string, wanted: ScalarStyle, isSimpleKey: boolean): ScalarStyle {
  if (wanted === 'double' || ONLY_DOUBLE_QUOTES.test(text)) return 'double';
  if (wanted === 'literal' || wanted === 'folded') return isSimpleKey || text.endsWith(' ') ? 'double' : wanted;
  if (wanted === 'plain' && !NOT_PLAIN.test(text) && !(isSimpleKey && text === '')) return 'plain';
  return NOT_SINGLE_QUOTED.test(text) ? 'double' : 'single';
}

/** Lays out indicators and scalars, folding lines where libyaml does. */
export class Writer {
  output = '';
  /** The line so far holds only indentation and the indicators that count as such. */
  inIndentation = true;
  /** The last scalar kept its trailing line breaks, so the document needs an end marker. */
  isOpenEnded = false;
  private column = 0;
  private afterSpace = true;

  constructor(
    readonly step: number,
    private readonly width: number,
  ) {}

  newLine(indent: number): void {
    if (!this.inIndentation || this.column > indent || (this.column === indent && !this.afterSpace))
      this.putBreaks('\n');
    this.output += ' '.repeat(indent - this.column);
    this.column = indent;
    this.afterSpace = true;
    this.inIndentation = true;
  }

  /** After a space, where there is none yet. */
  word(text: string): void {
    this.put(this.afterSpace ? text : ` ${text}`);
  }

  /** `-`, `?` or the `:` of a complex key, after which a collection may start on the same line. */
  entryIndicator(symbol: string, indent: number): void {
    this.newLine(indent);
    this.put(symbol);
    this.inIndentation = true;
  }

  put(text: string): void {
    this.output += text;
    this.column += characterCount(text);
    this.afterSpace = false;
    this.inIndentation = false;
  }

  scalar(text: string, style: ScalarStyle, indent: number, isSimpleKey: boolean): void {
    const width = isSimpleKey ? Number.POSITIVE_INFINITY : this.width;
    if (style === 'literal' || style === 'folded') this.block(text, style === 'folded', indent);
    else if (style === 'single') this.singleQuoted(text, indent, width);
    else if (style === 'double') {
      this.word('"');
      this.wrap(text.replace(NEEDS_ESCAPE, escapeCharacter), /(?<=[^ ]) (?!$)/, indent, width);
      this.put('"');
    } else if (text !== '') {
      this.word('');
      this.wrap(text, /(?<=[^ ]) (?=[^ ])/, indent, width);
    }
  }

  /** A line is broken at the first gap after it has passed the width. */
  private wrap(text: string, gap: RegExp, indent: number, width: number): void {
    if (this.column + text.length <= width) {
      this.put(text);
      return;
    }
    text.split(gap).forEach((piece, index) => {
      if (index === 0) this.put(piece);
      else if (this.column <= width) this.put(` ${piece}`);
      else {
        this.newLine(indent);
        this.put(piece.startsWith(' ') ? `\\${piece}` : piece);
      }
    });
  }

  private singleQuoted(text: string, indent: number, width: number): void {
    this.word("'");
    text.split(BREAK_RUNS).forEach((piece, index) => {
      if (index % 2 === 1) {
        this.putBreaks(piece.startsWith('\n') ? `\n${piece}` : piece);
        this.newLine(indent);
      } else this.wrap(piece.replaceAll("'", "''"), /(?<=[^ ]) (?=[^ ])/, indent, width);
    });
    this.put("'");
  }

  private block(text: string, folds: boolean, indent: number): void {
    const pieces = text.split(BREAK_RUNS);
    const ending = pieces.at(-1) === '' ? pieces[pieces.length - 2] : '';
    this.isOpenEnded = ending.length > 1 || ending === text;
    const indentHint = pieces[0] === '' || text.startsWith(' ') ? this.step : '';
    this.word(`${folds ? '>' : '|'}${indentHint}${ending === '' ? '-' : this.isOpenEnded ? '+' : ''}`);
    this.putBreaks('\n');
    pieces.forEach((piece, index) => {
      if (index % 2 === 1) {
        const isBetweenWords = /^[^ ]/.test(pieces[index - 1]) && /^[^ ]/.test(pieces[index + 1]);
        this.putBreaks(folds && isBetweenWords && piece.startsWith('\n') ? `\n${piece}` : piece);
      } else if (piece !== '') {
        this.newLine(indent);
        this.wrap(piece, /(?<!^) (?! )/, indent, folds ? this.width : Number.POSITIVE_INFINITY);
      }
    });
  }

  private putBreaks(breaks: string): void {
    this.output += breaks;
    this.column = 0;
    this.inIndentation = true;
    this.afterSpace = true;
  }
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) as number;
  const [letter, digits] = code > 0xffff ? ['U', 8] : code > 0xff ? ['u', 4] : ['x', 2];
  return `\\${ESCAPE_LETTERS[ESCAPED_CHARACTERS.indexOf(character)] ?? letter + code.toString(16).toUpperCase().padStart(digits, '0')}`;
}
