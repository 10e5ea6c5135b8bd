import type { Span } from '../base/source.js';
import type { Value } from '../values/value.js';

/** Thrown by `next`, `return` and `break`. It is no Error, so that no trace is built. */
export class Jump {
  constructor(
    readonly kind: 'next' | 'return' | 'break',
    readonly value: Value,
    readonly span: Span | undefined,
  ) {}
}
