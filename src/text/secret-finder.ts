import { entryOf } from '../base/tables.js';

export type Range = readonly [start: number, end: number];

const PREFIX = 4;
const FILTER_SIZE = 4096;

/** Finds many secrets in one pass over a text. Those of under four characters are not looked for. */
export class SecretFinder {
  private readonly secrets = new Set<string>();
  private readonly lengthsByPrefix = new Map<string, Set<number>>();
  private readonly filter = new Uint8Array(FILTER_SIZE);

  constructor(secrets: Iterable<string> = []) {
    for (const secret of secrets) this.add(secret);
  }

  add(written: string): void {
    const secret = written.trim();
    if (secret.length < PREFIX) return;
    this.secrets.add(secret);
    entryOf(this.lengthsByPrefix, secret.slice(0, PREFIX), () => new Set<number>()).add(secret.length);
    this.filter[slotAt(secret, 0)] = 1;
  }

  /** Each place of each secret, in the order of their starts. */
  matchesIn(text: string): Range[] {
    const matches: Range[] = [];
    for (let at = 0; at + PREFIX <= text.length; at++) {
      if (this.filter[slotAt(text, at)] === 0) continue;
      for (const length of this.lengthsByPrefix.get(text.slice(at, at + PREFIX)) ?? [])
        if (at + length <= text.length && this.secrets.has(text.slice(at, at + length)))
          matches.push([at, at + length]);
    }
    return matches;
  }

  /** In order, with those that overlap joined. */
  rangesIn(text: string): Range[] {
    const ranges: Range[] = [];
    for (const [from, to] of this.matchesIn(text)) {
      const [start, end] = (ranges.at(-1)?.[1] ?? -1) >= from ? (ranges.pop() as Range) : [from, from];
      ranges.push([start, Math.max(end, to)]);
    }
    return ranges;
  }
}

function slotAt(text: string, at: number): number {
  const sum = text.charCodeAt(at) * 2909 + text.charCodeAt(at + 1) * 383 + text.charCodeAt(at + 2) * 47;
  return (sum + text.charCodeAt(at + 3)) % FILTER_SIZE;
}
