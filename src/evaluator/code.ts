// Each stretch of syntax is turned into a closure once, when it first runs, and shared between compiles.
import { asPupcError, PupcError } from '../base/errors.js';
import { placeOf, type Span } from '../base/source.js';
import { Jump } from '../calls/control.js';
import { labelOfNode, type Node } from '../syntax/index.js';
import { inferType } from '../types/index.js';
import { withArticle } from '../values/printing.js';
import type { Value } from '../values/value.js';
import type { Scope } from './scope.js';

export type Code<T = Value> = (scope: Scope) => T;

export function failure(message: string, span: Span, hint?: string): PupcError {
  return new PupcError(message, { span, hint });
}

/** Gives an error that has no place yet that of the node. Jumps and other signals pass unchanged. */
export function locate(thrown: unknown, node: Node): unknown {
  if (!(thrown instanceof Error)) return thrown;
  const error = asPupcError(thrown);
  // Puppet reports a fault in data or in a query at the call, while our caret points into the data.
  const pointsElsewhere = error.kind === 'data' || error.kind === 'query' || error.kind === 'input';
  if (error.span && (error.place || !pointsElsewhere)) return error;
  if (pointsElsewhere) error.place ??= placeOf(node);
  error.span ??= node;
  error.evaluating ??= withArticle(labelOfNode(node));
  return error;
}

export function located<T>(node: Node, code: Code<T>): Code<T> {
  return (scope) => {
    try {
      return code(scope);
    } catch (thrown) {
      throw locate(thrown, node);
    }
  };
}

/** Adds a step of the way to an error that is passing through. */
export function via(thrown: unknown, message: string, span: Span | undefined): unknown {
  if (thrown instanceof PupcError) thrown.chain.push({ message, span });
  return thrown;
}

/** Turns a `next`, `return` or `break` that nothing caught into Puppet's error. */
export function strayJump(thrown: unknown): unknown {
  if (!(thrown instanceof Jump)) return thrown;
  return new PupcError(`${thrown.kind}() from context where this is illegal`, { span: thrown.span });
}

/** How Puppet's messages name the type of a value that it cannot use. */
export function generalTypeOf(value: Value): string {
  return inferType(value, 'generalized').toString();
}
