import type { Host } from '../base/host.js';
import type { Span } from '../base/source.js';
import type { Callable, Type } from '../values/rich.js';
import type { Value } from '../values/value.js';

export interface TypeResolver {
  /** An alias, object type or resource type, by its name as written (case does not matter). Never asked for a built-in. */
  resolveType(name: string): Type | undefined;
  /** True for an alias in a manifest that no code has named yet. Until then Puppet knows no member of a type set. */
  isUnnamed?(name: string): boolean;
  /** Reports what the `strict` setting makes an error, a warning or nothing. Without it, that is an error. */
  reportStrict?(message: string, span: Span): void;
}

export interface TypeContext extends TypeResolver {
  readonly host: Host;
  call(name: string, args: Value[], block?: Callable): Value;
}

/** Knows the built-in types and no others. */
export const BUILTINS_ONLY: TypeResolver = { resolveType: () => undefined };
