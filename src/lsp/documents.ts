// What the editor has open, and how places in files are named to it.
import type { Location, Range, TextEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { CodeIndex, Summary } from '../analysis/index.js';
import { oncePer } from '../base/once-per.js';
import type { Source, Span } from '../base/source.js';

export interface OpenDocument {
  readonly uri: string;
  readonly version: number;
  readonly text: string;
}

/** By path. */
export type OpenDocuments = ReadonlyMap<string, OpenDocument>;

/** The place that a request is about. */
export interface Cursor {
  readonly index: CodeIndex;
  readonly summary: Summary;
  readonly path: string;
  readonly offset: number;
  readonly places: Places;
}

export const linesOf = oncePer(({ text }: Source) => TextDocument.create('', '', 0, text));

export function holds({ start, end }: Pick<Span, 'start' | 'end'>, offset: number): boolean {
  return start <= offset && offset <= end;
}

export function isQuoted({ source, start }: Span): boolean {
  return /['"]/.test(source.text.charAt(start - 1));
}

export class Places {
  constructor(readonly documents: OpenDocuments) {}

  uriOf(path: string): string {
    return this.documents.get(path)?.uri ?? URI.file(path).toString();
  }

  rangeOf({ source, start, end }: Span): Range {
    // An editor does not count the byte order mark of a file that it reads.
    const hasMark = source.text.startsWith('\ufeff') && !this.documents.has(source.path);
    const [from, to] = [start, end].map((offset) => {
      const { line, character } = linesOf(source).positionAt(offset);
      return { line, character: hasMark && line === 0 ? Math.max(character - 1, 0) : character };
    });
    return { start: from, end: to };
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.source.path), range: this.rangeOf(span) };
  }

  editOf(span: Span, newText: string): TextEdit {
    return { range: this.rangeOf(span), newText };
  }
}
