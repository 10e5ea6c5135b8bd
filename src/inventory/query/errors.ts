import { PupcError } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import type { Value } from '../../values/value.js';

// Queries run in PuppetDB's AST form, which is plain arrays. A parser notes here where each came from.
const places = new WeakMap<readonly Value[], Span>();

export function placed(span: Span, clause: Value[]): Value[] {
  places.set(clause, span);
  return clause;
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
