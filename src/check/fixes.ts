import type { CodeIndex } from '../analysis/index.js';
import { appendTo } from '../base/tables.js';
import type { Edit, Finding } from './finding.js';

export interface FixedFile {
  readonly path: string;
  readonly text: string;
  /** How many findings it mends. */
  readonly count: number;
}

/** Each file's new text. A fix that touches an earlier one is left for another round. */
function fixedFiles(index: CodeIndex, findings: readonly Finding[]): FixedFile[] {
  const byFile = new Map<string, (readonly Edit[])[]>();
  for (const { fix, place } of findings) if (fix && place.file) appendTo(byFile, place.file, fix);
  return Array.from(byFile, ([path, fixes]) => {
    const old = index.summaryAt(path)?.source.text ?? '';
    const pieces: string[] = [];
    let [done, count] = [0, 0];
    for (const edits of fixes.sort(([a], [b]) => a.start - b.start)) {
      if (edits[0].start < done) continue;
      for (const { start, end, text } of edits) {
        pieces.push(old.slice(done, start), text);
        done = end;
      }
      count++;
    }
    return { path, text: pieces.join('') + old.slice(done), count };
  });
}

const MOST_ROUNDS = 5;

/** Mends the index's files in memory until nothing more can be. A file that would no longer parse is left as it is. */
export function fixAll(index: CodeIndex, check: () => readonly Finding[]): FixedFile[] {
  const fixed = new Map<string, FixedFile>();
  const refused = new Set<string>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const files = fixedFiles(index, check()).filter(({ path }) => !refused.has(path));
    if (files.length === 0) break;
    for (const { path, text, count } of files) {
      const old = index.summaryAt(path)?.source.text;
      index.update(path, text);
      if (index.summaryAt(path)?.failure) {
        refused.add(path);
        index.update(path, old);
      } else fixed.set(path, { path, text, count: count + (fixed.get(path)?.count ?? 0) });
    }
  }
  return [...fixed.values()];
}
