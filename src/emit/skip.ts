import type { SkipKind } from './emitter.js';

/** Thrown to give up on one resource. It is no `Error`, since it is common and needs no stack. */
export class Skip {
  constructor(
    readonly kind: SkipKind,
    readonly reason: string,
  ) {}
}

/** Gives up on a resource at which an agent would report an error. */
export function fail(reason: string): never {
  throw new Skip('fails', reason);
}
