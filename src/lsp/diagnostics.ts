// The findings of `check` as the editor is shown them.
import type { Diagnostic, PublishDiagnosticsParams } from 'vscode-languageserver';
import { DiagnosticSeverity } from 'vscode-languageserver';
import type { CodeIndex } from '../analysis/index.js';
import type { Span } from '../base/source.js';
import { appendTo, entryOf } from '../base/tables.js';
import type { Finding } from '../check/finding.js';
import type { Places } from './documents.js';

export function diagnosticOf(finding: Finding, index: CodeIndex | undefined, places: Places): Diagnostic {
  const { rule, severity, message, hint, notes, place } = finding;
  const span = spanOf(finding, index);
  const line = { line: (place.line ?? 1) - 1, character: 0 };
  const remarks = notes.flatMap((note) => (note.span?.source.path ? [] : note.message));
  return {
    range: span ? places.rangeOf(span) : { start: line, end: line },
    severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'pupc',
    code: rule,
    message: [message, ...remarks, ...(hint ? [hint] : [])].join('\n'),
    relatedInformation: notes.flatMap((note) =>
      note.span?.source.path ? { message: note.message, location: places.locationOf(note.span) } : [],
    ),
  };
}

function spanOf({ span, extent, place }: Finding, index: CodeIndex | undefined): Span | undefined {
  if (span || !place.file) return span;
  const source = index?.summaryAt(place.file)?.source;
  return source && (extent ? { source, ...extent } : source.lineSpan(place.line ?? 1));
}

/** Checking one file may find something in another, so each file's diagnostics are kept by what found them. */
export class Board {
  private readonly byFile = new Map<string, Map<string, Diagnostic[]>>();
  /** By project, and then by the file that was checked: the files in which that found something. */
  private readonly targets = new Map<string, Map<string, string[]>>();
  private readonly changed = new Set<string>();

  post(folder: string, checked: string, found: readonly (readonly [path: string, Diagnostic])[]): void {
    const finder = `${folder}\0${checked}`;
    const targets = entryOf(this.targets, folder, () => new Map<string, string[]>());
    const lists = new Map<string, Diagnostic[]>(targets.get(checked)?.map((path) => [path, []]));
    for (const [path, diagnostic] of found) appendTo(lists, path, diagnostic);
    for (const [path, list] of lists) {
      const finders = entryOf(this.byFile, path, () => new Map<string, Diagnostic[]>());
      if (JSON.stringify(finders.get(finder) ?? []) !== JSON.stringify(list)) this.changed.add(path);
      if (list.length > 0) finders.set(finder, list);
      else finders.delete(finder);
    }
    targets.set(checked, [...new Set(found.map(([path]) => path))]);
  }

  clear(folder: string): void {
    for (const checked of this.targets.get(folder)?.keys() ?? []) this.post(folder, checked, []);
    this.targets.delete(folder);
  }

  /** Has the file's diagnostics sent, though they may be the same as before. */
  repeat(path: string): void {
    this.changed.add(path);
  }

  takeChanges(places: Places): PublishDiagnosticsParams[] {
    const paths = [...this.changed];
    this.changed.clear();
    return paths.map((path) => {
      const all = [...(this.byFile.get(path)?.values() ?? [])].flat();
      const diagnostics = [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
      return { uri: places.uriOf(path), version: places.documents.get(path)?.version, diagnostics };
    });
  }
}
