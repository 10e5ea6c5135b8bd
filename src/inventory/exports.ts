// What one collector finds. Every node may ask the same, and each gets all but its own.
import { digestText } from '../base/digest.js';
import { compareStrings } from '../text/compare.js';
import type { ResourceRow } from './query/catalog-entities.js';

export class Exports {
  /** Digests of the rows before each place, and of those from it on. A node's digest then takes no walk through them. */
  private readonly before: string[] = [''];
  private readonly after: string[] = [];

  /** In the order of their certnames. */
  constructor(private readonly rows: readonly ResourceRow[]) {
    const texts = rows.map(takenText);
    for (const text of texts) this.before.push(digestText('sha256', this.before.at(-1) + text));
    this.after.push('');
    for (const text of texts.toReversed()) this.after.push(digestText('sha256', text + this.after.at(-1)));
    this.after.reverse();
  }

  rowsFor(certname: string): ResourceRow[] {
    const [start, end] = this.ownRange(certname);
    return this.rows.toSpliced(start, end - start);
  }

  digestFor(certname: string): string {
    const [start, end] = this.ownRange(certname);
    return digestText('sha256', `${this.before[start]} ${this.after[end]}`);
  }

  private ownRange(certname: string): [start: number, end: number] {
    const { rows } = this;
    let [start, end] = [0, rows.length];
    while (start < end) {
      const middle = (start + end) >> 1;
      if (compareStrings(rows[middle].catalog.certname, certname) < 0) start = middle + 1;
      else end = middle;
    }
    while (rows[end]?.catalog.certname === certname) end++;
    return [start, end];
  }
}

/** What a collector takes over: the exporter's tags, file and line are not among it. */
function takenText({ catalog, resource }: ResourceRow): string {
  return JSON.stringify([catalog.certname, resource.title]) + resource.parameters;
}
