import { PupcError } from '../../base/errors.js';
import type { Source, Span } from '../../base/source.js';
import { Hash, type Value } from '../../values/value.js';

// Queries run in PuppetDB's AST form, which is plain arrays. A parser notes here where each came from.
const places = new WeakMap<readonly Value[], Span>();

export function placed(span: Span, clause: Value[]): Value[] {
  places.set(clause, span);
  return clause;
}

/** For a clause that was made from another, unless it has a place of its own. */
export function placedLike(original: Value[], clause: Value[]): Value[] {
  const span = places.get(clause) ?? places.get(original);
  return span ? placed(span, clause) : clause;
}

/** Notes the place of each clause that has none yet in `source`, which is the query as JSON. */
export function placedInJson(source: Source, query: Value[]): Value[] {
  const spans: { source: Source; start: number; end: number }[] = [];
  const open: typeof spans = [];
  for (const { 0: token, index } of source.text.matchAll(/"(?:[^"\\]+|\\.)*"|[[\]]/gs)) {
    if (token === '[') open.push(spans[spans.push({ source, start: index, end: index + 1 }) - 1]);
    else if (token === ']') Object.assign(open.pop() ?? {}, { end: index + 1 });
  }
  let next = 0;
  const visit = (value: Value): void => {
    if (Array.isArray(value)) {
      const span = spans[next++];
      if (span && !places.has(value)) places.set(value, span);
    }
    if (Array.isArray(value) || value instanceof Hash) for (const part of value.values()) visit(part);
  };
  visit(query);
  return query;
}

/** A mistake in a query, pointing at its clause where that came from text. */
export function queryError(clause: Value | undefined, message: string, hint?: string): PupcError {
  return new PupcError(message, { kind: 'query', span: Array.isArray(clause) ? places.get(clause) : undefined, hint });
}

/** Names as PuppetDB lists them: 'a', 'b', and 'c'. */
export function quotedList(names: readonly string[]): string {
  const quoted = names.map((name) => `'${name}'`);
  return quoted.length < 3 ? quoted.join(' and ') : `${quoted.slice(0, -1).join(', ')}, and ${quoted.at(-1)}`;
}
