import { DEFAULT_LIMITS, type Limits } from './limits.js';

/** A place as Puppet reports it. Lines and columns count from 1. */
export interface Place {
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly column?: number | undefined;
}

/** A stretch of source text, in UTF-16 offsets. Every syntax node is one. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** The text of one manifest, template, plugin, data file or query. */
export class Source {
  /** Whether any character takes two offsets. */
  private hasPairs: boolean | undefined = undefined;
  private lineStarts: number[] | undefined = undefined;

  constructor(
    /** Empty for code that came from no file. */
    readonly path: string,
    readonly text: string,
    /** What its parser must keep within. */
    readonly limits: Limits = DEFAULT_LIMITS,
  ) {}

  lineAt(offset: number): number {
    const starts = this.starts();
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low + 1;
  }

  columnAt(offset: number): number {
    const start = this.starts()[this.lineAt(offset) - 1];
    this.hasPairs ??= /[\ud800-\udbff]/.test(this.text);
    return (
      (this.hasPairs ? [...this.text.slice(start, offset)].length : Math.min(offset, this.text.length) - start) + 1
    );
  }

  /** The whole of a line, without its line end. */
  lineSpan(line: number): Span {
    const starts = this.starts();
    const start = starts[line - 1] ?? this.text.length;
    const end = line < starts.length ? starts[line] - 1 : this.text.length;
    return { source: this, start, end: end > start && this.text[end - 1] === '\r' ? end - 1 : end };
  }

  private starts(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0];
    for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) starts.push(at + 1);
    this.lineStarts = starts;
    return starts;
  }
}

export function placeOf({ source, start }: Span): Place {
  return { file: source.path || undefined, line: source.lineAt(start), column: source.columnAt(start) };
}

/** For the places where Puppet keeps no column, such as a resource's. */
export function lineOf(span: Span | undefined): Place {
  return span ? { file: span.source.path || undefined, line: span.source.lineAt(span.start) } : {};
}

export function textOf({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

/** Puppet's `(file: f, line: 1, column: 2)`, or nothing for an unknown place. */
export function describePlace({ file, line, column }: Place): string {
  const parts = [file && `file: ${file}`, line && `line: ${line}`, line && column && `column: ${column}`];
  const known = parts.filter(Boolean);
  return known.length > 0 ? `(${known.join(', ')})` : '';
}
