import { PupcError } from './errors.js';
import { FileStore } from './file-store.js';
import { MemoryFiles } from './files.js';
import type { Host, OutsideWorld } from './host.js';
import { DEFAULT_LIMITS } from './limits.js';

function refuse(what: string, option: string): never {
  throw new PupcError(`${what} is not allowed`, {
    kind: 'sandbox',
    hint: `Allow it with ${option}, or give the function's result with --stub NAME=JSON.`,
  });
}

export const NO_OUTSIDE_WORLD: OutsideWorld = {
  run: ({ argv }) => refuse(`Running ${argv[0]}`, '--allow-exec'),
  resolve: ({ name }) => refuse(`Looking up ${name} in DNS`, '--allow-net'),
  fetch: ({ url }) => refuse(`Connecting to ${URL.canParse(url) ? new URL(url).host : 'a server'}`, '--allow-net'),
};

/** A host that sees nothing and says nothing, but for the parts given. */
export function sealedHost(parts: Partial<Host> = {}): Host {
  return {
    files: new FileStore(new MemoryFiles()),
    outside: NO_OUTSIDE_WORLD,
    limits: DEFAULT_LIMITS,
    variables: new Map(),
    now: Date.now,
    random: Math.random,
    log: () => {},
    noteSecret: () => {},
    noteGuess: () => {},
    ...parts,
  };
}
