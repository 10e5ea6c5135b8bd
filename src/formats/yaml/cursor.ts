import { type ErrorKind, PupcError } from '../../base/errors.js';
import type { Source } from '../../base/source.js';

/** YAML 1.1's line breaks, for use inside a character class. */
export const BREAKS = '\\n\\r\\x85\\u2028\\u2029';

export function isBreak(code: number): boolean {
  return code === 10 || code === 13 || (code >= 0x85 && (code === 0x85 || code === 0x2028 || code === 0x2029));
}

export function isBlank(code: number): boolean {
  return code === 32 || code === 9;
}

/** White space, a line break or the end. */
export function isSeparator(code: number): boolean {
  return code <= 32 || (code >= 0x85 && isBreak(code));
}

const REST_OF_LINE = new RegExp(`[^${BREAKS}]*`, 'y');

/** A position in YAML text, and errors worded as Psych words libyaml's. */
export class Cursor {
  readonly text: string;
  at = 0;
  lineStart = 0;

  constructor(
    readonly source: Source,
    readonly errorKind: ErrorKind,
  ) {
    this.text = source.text;
    if (this.text.startsWith('\ufeff')) this.at = this.lineStart = 1;
  }

  get column(): number {
    return this.at - this.lineStart;
  }

  /** Zero at the end. */
  code(ahead = 0): number {
    const at = this.at + ahead;
    return at < this.text.length ? this.text.charCodeAt(at) : 0;
  }

  /** Moves past a sticky pattern that can match nothing, and gives what it matched. */
  take(pattern: RegExp): string {
    const start = this.at;
    pattern.lastIndex = start;
    pattern.test(this.text);
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  takeRestOfLine(): string {
    return this.take(REST_OF_LINE);
  }

  /** Moves past a line break, and gives it as it stands in a scalar. */
  takeBreak(): string {
    const code = this.code();
    this.at += code === 13 && this.code(1) === 10 ? 2 : 1;
    this.lineStart = this.at;
    return code > 0x85 ? String.fromCharCode(code) : '\n';
  }

  skipSpaces(): void {
    const { text } = this;
    let { at } = this;
    while (at < text.length && text.charCodeAt(at) === 32) at++;
    this.at = at;
  }

  skipBlanks(): void {
    for (let code = this.code(); code === 32 || code === 9; code = this.code()) this.at++;
  }

  /** After a directive or the header of a block scalar. */
  finishLine(context: string, start: number): void {
    this.skipBlanks();
    if (this.code() === 0x23) this.takeRestOfLine();
    if (isBreak(this.code())) this.takeBreak();
    else if (this.code() !== 0) this.fail('did not find expected comment or line break', context, start);
  }

  /** At `---` or `...`. */
  atDocumentMarker(): boolean {
    const { text, at } = this;
    if (at !== this.lineStart) return false;
    return (text.startsWith('---', at) || text.startsWith('...', at)) && isSeparator(this.code(3));
  }

  /** Psych names the place where the context starts. The caret goes to the fault itself. */
  fail(problem: string, context: string, contextStart: number, faultAt = this.at): never {
    const { source, text } = this;
    const line = source.lineAt(contextStart);
    const column = source.columnAt(contextStart);
    // The end of the text counts as the start of a line.
    const place =
      contextStart === text.length && column > 1 ? `at line ${line + 1} column 1` : `at line ${line} column ${column}`;
    const start = Math.min(faultAt, text.length);
    const isElsewhere = context !== '' && source.lineAt(start) !== line;
    throw new PupcError(`(${source.path || '<unknown>'}): ${problem} ${context && `while ${context} `}${place}`, {
      kind: this.errorKind,
      rubyClass: 'Psych::SyntaxError',
      span: { source, start, end: Math.min(start + 1, text.length) },
      notes: isElsewhere
        ? [{ message: `while ${context}`, span: { source, start: contextStart, end: contextStart + 1 } }]
        : [],
      hint: hintFor(problem, text[start]),
    });
  }
}

function hintFor(problem: string, character: string | undefined): string | undefined {
  if (character === '\t') return 'YAML is indented with spaces, not tabs.';
  if (problem.endsWith('cannot start any token')) return `Put a value that starts with '${character}' in quotes.`;
  return problem.startsWith('mapping values')
    ? "Check the indentation, and put a value that holds ': ' in quotes."
    : undefined;
}
