import { appendTo, entryOf } from '../../base/tables.js';
import type { Summary } from '../summary/summary.js';

export type Entries<T> = (summary: Summary, add: (key: string, entry: T) => void) => void;

const NONE: readonly never[] = [];

/** Entries of many files by name. A file's can be taken out again, so that an edit costs no more than its file. */
export class Table<T> {
  private readonly lists = new Map<string, T[]>();
  private readonly samples = new Map<string, readonly T[]>();

  constructor(
    private readonly entriesOf: Entries<T>,
    summaries: Iterable<Summary>,
  ) {
    for (const summary of summaries) this.add(summary);
  }

  get(key: string): readonly T[] {
    return this.lists.get(key) ?? NONE;
  }

  /** One entry for each likeness. A table is always asked with the same one. */
  distinct(key: string, likeness: (entry: T) => string): readonly T[] {
    const list = this.lists.get(key);
    return list
      ? entryOf(this.samples, key, () => [...new Map(list.map((one) => [likeness(one), one])).values()])
      : NONE;
  }

  keys(): Iterable<string> {
    return this.lists.keys();
  }

  add(summary: Summary): void {
    if (this.samples.size > 0) this.samples.clear();
    this.entriesOf(summary, (key, entry) => appendTo(this.lists, key, entry));
  }

  remove(summary: Summary): void {
    this.samples.clear();
    this.entriesOf(summary, (key, entry) => {
      const list = this.lists.get(key) ?? [];
      list.splice(list.lastIndexOf(entry), 1);
      if (list.length === 0) this.lists.delete(key);
    });
  }
}
