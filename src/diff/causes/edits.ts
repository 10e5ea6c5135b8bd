// The lines that the change edits, as one node sees them.
import { quietly } from '../../base/errors.js';
import { isWithin, resolvePath } from '../../base/paths.js';
import { entryOf } from '../../base/tables.js';
import type { Project } from '../../compiler/project.js';
import { splitLines } from '../../text/trimming.js';
import { type Edit, editsBetween } from '../compare/lines.js';
import type { Cause } from '../report.js';
import type { Pair } from '../run/node-differ.js';

export type SideIndex = 0 | 1;

interface EditedFile {
  readonly lines: Pair<readonly string[]>;
  readonly edits: readonly Edit[];
}

function stretchOf({ oldFrom, oldTo, newFrom, newTo }: Edit, side: SideIndex): [from: number, to: number] {
  return side === 0 ? [oldFrom, oldTo] : [newFrom, newTo];
}

/** Files go by the names that a report gives them. */
export class Edits {
  private readonly files = new Map<string, EditedFile>();

  constructor(
    private readonly sides: Pair<Project>,
    private readonly root: string,
  ) {}

  countIn(files: readonly string[]): number {
    return files.reduce((sum, file) => sum + this.of(file).edits.length, 0);
  }

  /** The first edited line from `first` to `last` on one side. */
  within(file: string, side: SideIndex, first: number, last: number): Cause | undefined {
    for (const edit of this.of(file).edits) {
      const [from, to] = stretchOf(edit, side);
      const line = Math.max(from + 1, first);
      if (line > Math.min(to, last)) continue;
      if (side === 1) return { file, line };
      if (edit.newFrom === edit.newTo) return { file, line, removed: true };
      return { file, line: Math.min(edit.newFrom + line - from, edit.newTo) };
    }
    return undefined;
  }

  /** Where one side's data has an edited line that sets a Hiera key. */
  settingKey(files: readonly string[], side: SideIndex, key: string): Cause | undefined {
    for (const file of files) {
      const { lines, edits } = this.of(file);
      for (const [from, to] of edits.map((edit) => stretchOf(edit, side))) {
        const at = lines[side]
          .slice(from, to)
          .findIndex((line) => /^\s*["']?(.+?)["']?\s*:(\s|$)/.exec(line)?.[1] === key);
        if (at >= 0) return this.within(file, side, from + at + 1, from + at + 1);
      }
    }
    return undefined;
  }

  private of(file: string): EditedFile {
    return entryOf(this.files, file, () => {
      const path = resolvePath(this.root, file);
      const texts = this.sides.map(({ environment: { files } }) =>
        quietly(() => (files.kind(path) === 'file' ? files.readText(path) : undefined)),
      );
      const [olds, news] = texts.map((text) => splitLines(text ?? ''));
      // Each side may have its modules in a folder of its own, where a file only seems to be new.
      const isKnown = !texts.includes(undefined) || isWithin(this.root, path);
      return { lines: [olds, news], edits: isKnown ? editsBetween(olds, news) : [] };
    });
  }
}
