import { PupcError } from './errors.js';
import { watchMemory } from './memory.js';

export interface Limits {
  /** Bytes in one file. */
  readonly fileSize: number;
  /** Depth of brackets and blocks in source text and data. */
  readonly nesting: number;
  /** Calls of functions under way at once. Ruby, whose frames are smaller, may have twice as many methods and blocks. */
  readonly callDepth: number;
  /** Resources in one catalog. */
  readonly resources: number;
  /** Characters in one string, or entries in one array or hash. */
  readonly valueSize: number;
  /** Values that the aliases of one YAML document may expand to. */
  readonly yamlAliases: number;
  /** Seconds for one node. */
  readonly seconds: number;
}

export const DEFAULT_LIMITS: Limits = {
  fileSize: 64 * 1024 * 1024,
  // The parser's stack on Node's main thread ends at about 140 nested lambdas.
  nesting: 100,
  // Puppet's own stack ends at about 220 calls, and that of Node's main thread at about 550.
  callDepth: 350,
  resources: 200_000,
  valueSize: 20_000_000,
  yamlAliases: 2_000_000,
  seconds: 30,
};

/** `what` is a clause such as "Calls are nested too deeply". */
export function limitExceeded(limits: Limits, name: keyof Limits, what: string): PupcError {
  const option = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return new PupcError(`${what} (the limit is ${limits[name]})`, {
    kind: 'limit',
    hint: `Raise it with --limit ${option}=N.`,
  });
}

/** For a string, array or hash of a size that the code chose. `what` names it, as in "A string". */
export function checkValueSize(limits: Limits, size: number, what: string): void {
  if (size > limits.valueSize) throw limitExceeded(limits, 'valueSize', `${what} is too large`);
  watchMemory(size);
}
