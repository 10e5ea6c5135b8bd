import type { TokenType } from 'chevrotain';
import { PupcError } from '../../base/errors.js';
import { type Limits, limitExceeded } from '../../base/limits.js';
import type { Source, Span } from '../../base/source.js';
import type { SyntaxWarning } from '../tree.js';
import { makeToken, type Token } from './tokens.js';

/** Recovery stops at this many in one file. */
export const MOST_ERRORS = 100;

/** What the scanning of one source shares, even across its heredocs. */
export interface Scan {
  readonly source: Source;
  readonly limits: Limits;
  readonly tokens: Token[];
  readonly comments: Span[];
  readonly warnings: SyntaxWarning[];
  depth: number;
}

/** A place in the text being scanned: a whole source, or a heredoc's text without its margin. */
export abstract class Cursor {
  at = 0;
  /** The last token decides whether `/` starts a regex, and whether `{` starts a selector's options. */
  previous: TokenType | undefined = undefined;
  braces = 0;
  /** Where to go on at the end of this line, past the text of its heredocs. Zero where it has none. */
  resumeAt = 0;

  constructor(
    readonly scan: Scan,
    readonly text: string,
    /** From an offset in the text to one in the source, where they differ. */
    readonly toSource: ((offset: number) => number) | undefined,
  ) {}

  /** Reads white space, a comment, or the tokens of one word, symbol or string. */
  abstract step(): void;

  abstract over(text: string, toSource: (offset: number) => number): Cursor;

  push(type: TokenType, image: string, start: number, end: number): void {
    const { toSource } = this;
    this.scan.tokens.push(makeToken(type, image, toSource ? toSource(start) : start, toSource ? toSource(end) : end));
    this.previous = type;
    this.at = end;
  }

  span(start: number, end = start + 1): Span {
    const { toSource } = this;
    const last = Math.min(end, this.text.length);
    const first = Math.min(start, last);
    return { source: this.scan.source, start: toSource?.(first) ?? first, end: toSource?.(last) ?? last };
  }

  fail(message: string, start: number, hint?: string): never {
    throw new PupcError(message, { kind: 'syntax', span: this.span(start), hint });
  }

  comment(start: number, end: number): void {
    this.scan.comments.push(this.span(start, end));
  }

  warn(message: string, start: number): void {
    this.scan.warnings.push({ ...this.span(start), message, severity: 'warning' });
  }

  /** The end of a sticky pattern's match at an offset, or -1. */
  matchEnd(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }

  /** How Puppet's messages show what comes next. */
  preview(start: number): string {
    if (start >= this.text.length) return '<eof>';
    const next = [...this.text.slice(start, start + 10)].slice(0, 5).join('');
    return `${next.replaceAll('\t', '\\t').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}...`;
  }

  descend(): void {
    if (++this.scan.depth > this.scan.limits.nesting) throw nestedTooDeeply(this.scan.limits, this.span(this.at));
  }
}

export function nestedTooDeeply(limits: Limits, span: Span): PupcError {
  const error = limitExceeded(limits, 'nesting', 'Expressions are nested too deeply');
  error.span = span;
  return error;
}
