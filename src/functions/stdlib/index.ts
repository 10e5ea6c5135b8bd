// The built-in stdlib 9, which answers when no module named stdlib is on the module path.
import type { PuppetFunction } from '../../calls/context.js';
import type { ResourceSchema } from '../../resources/schema.js';

export function findStdlibFunction(_name: string): PuppetFunction | undefined {
  return undefined;
}

export function stdlibFunctionNames(): string[] {
  return [];
}

/** A whole `type Stdlib::Name = ...` statement. The name is in any case, without a leading `::`. */
export function stdlibAliasSource(_name: string): string | undefined {
  return undefined;
}

/** A whole `class stdlib::name { ... }` statement, for a name in lower case. */
export function stdlibClassSource(_name: string): string | undefined {
  return undefined;
}

export function stdlibResourceSchema(_name: string): ResourceSchema | undefined {
  return undefined;
}
