// How a built-in function is declared. One declaration gives the checks, the mismatch message and the reference page.
import { argumentError } from '../base/errors.js';
import type { Callable } from '../values/rich.js';
import type { Value } from '../values/value.js';
import type { CallContext } from './context.js';

export type Implementation = (args: Value[], context: CallContext, block: Callable | undefined) => Value;

export interface Overload {
  /**
   * Parameters in Puppet's type syntax, named as Puppet's own messages name them:
   * `String $text, Integer $max?, Any *$rest, Callable[1,1] &$block`.
   * `?` marks an optional parameter or block, `*` any number of arguments, and `+` one or more.
   */
  readonly signature: string;
  readonly run: Implementation;
  /** It only throws a better error, and is never listed among the signatures. */
  readonly refuses?: boolean;
}

export interface Builtin {
  readonly name: string;
  /** One sentence for the reference. */
  readonly summary: string;
  readonly overloads: readonly Overload[];
  /** Type aliases that the signatures use, by name. */
  readonly localTypes?: Readonly<Record<string, string>>;
  /** Set for a function of Puppet's 3.x API: the number of arguments, or `-(least + 1)` for no upper bound. */
  readonly legacyArity?: number;
  /** Such a function may convert its arguments itself, where it has no use for a copy of them. */
  readonly convertsArguments?: true;
}

/** `Args` restates the signature for TypeScript; the dispatcher has checked the arguments by then. */
export function overload<Args extends (Value | undefined)[]>(
  signature: string,
  run: (args: Args, context: CallContext, block: Callable | undefined) => Value,
): Overload {
  return { signature, run: run as unknown as Implementation };
}

/** For a signature whose block is required. */
export function blockOverload<Args extends (Value | undefined)[]>(
  signature: string,
  run: (args: Args, context: CallContext, block: Callable) => Value,
): Overload {
  return { signature, run: run as unknown as Implementation };
}

export function builtin(name: string, summary: string, ...overloads: Overload[]): Builtin {
  return { name, summary, overloads };
}

/** A 3.x function checks its own arguments, and gets them converted: undef arrives as an empty string. */
export function legacyBuiltin(
  name: string,
  summary: string,
  arity: number,
  run: (args: Value[], context: CallContext) => Value,
): Builtin {
  return { name, summary, overloads: [{ signature: 'Any *$args', run }], legacyArity: arity };
}

/** An overload that is there only to explain a wrong call. */
export function refusal(name: string, signature: string, explain: (args: Value[]) => string): Overload {
  return {
    signature,
    refuses: true,
    run: (args) => {
      throw argumentError(`'${name}' ${explain(args)}`);
    },
  };
}
