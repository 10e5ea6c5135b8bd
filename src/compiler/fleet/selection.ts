import { createHash } from 'node:crypto';
import picomatch from 'picomatch';
import { PupcError } from '../../base/errors.js';
import { spellingHint } from '../../base/spelling.js';
import { parseAnyQuery } from '../../inventory/index.js';
import { compileRegex } from '../../text/regex.js';
import { Hash } from '../../values/value.js';

/** Part `index` of `count`, counted from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export type Selector =
  | { readonly text: string; readonly matches: (certname: string) => boolean; readonly query?: undefined }
  | { readonly text: string; readonly query: ReturnType<typeof parseAnyQuery> };

// No spaces or comparisons. Braces must hold a list, and a bracket after a capital would start a resource query.
const GLOB = /^(?![A-Z][\w:]*\[)(?:[^\s=~<>()[\]{}"'@#!]|\[!?[\w.-]+\]|\{[\w.*?-]*(?:,[\w.*?-]*)+\})+$/;

/** A /regex/, a list of globs separated by commas, or a query in PQL, the AST form or puppetdbquery. */
export function parseSelector(text: string, now: number): Selector {
  if (/^\/.*\/$/s.test(text)) {
    const regex = compileRegex(text.slice(1, -1));
    return { text, matches: (certname) => regex.test(certname) };
  }
  if (!GLOB.test(text)) return { text, query: parseAnyQuery(text, now) };
  const globs = text.split(/,(?![^{]*\})/).filter((glob) => glob !== '');
  const isMatch = picomatch(globs, { dot: true, posix: true });
  return { text, matches: (certname) => isMatch(certname) };
}

/** The certnames that a selector picks. `rows` is the answer to its query. Picking none is an error. */
export function pickedBy(selector: Selector, certnames: readonly string[], rows: readonly unknown[]): string[] {
  const named = new Set(rows.map((row) => (row instanceof Hash ? row.get('certname') : undefined)));
  if (named.has(undefined)) {
    const hint = 'Project it, as in inventory[certname] { ... }.';
    throw new PupcError(`The query '${selector.text}' gives no certname`, { kind: 'query', hint });
  }
  const picked = certnames.filter((certname) => (selector.query ? named.has(certname) : selector.matches(certname)));
  if (picked.length > 0) return picked;
  const hint = selector.query ? undefined : spellingHint(selector.text, certnames);
  throw new PupcError(`No node of the inventory matches '${selector.text}'`, { kind: 'input', hint });
}

/** By its name alone, so that a node stays in its shard while others come and go. */
export function isInShard(certname: string, { index, count }: Shard): boolean {
  return createHash('sha256').update(certname).digest().readUInt32BE(0) % count === index - 1;
}
