import { asPupcError, type ErrorKind } from '../base/errors.js';
import { placeOf } from '../base/source.js';
import { hideSecrets } from '../text/secrets.js';

/** What the library throws. The message is Puppet's phrase where Puppet has one. */
export class CompileError extends Error {
  readonly kind: ErrorKind;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  readonly hint: string | undefined;

  /** @internal */
  constructor(thrown: unknown, secrets: ReadonlySet<string> = new Set()) {
    const error = asPupcError(thrown);
    super(hideSecrets(error.message, secrets), error.cause === undefined ? undefined : { cause: error.cause });
    const place = error.span ? placeOf(error.span) : error.location;
    this.name = 'CompileError';
    this.kind = error.kind;
    this.file = place.file;
    this.line = place.line;
    this.column = place.column;
    this.hint = error.hint && hideSecrets(error.hint, secrets);
  }
}

/** @internal */
export function publicly<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    throw thrown instanceof CompileError ? thrown : new CompileError(thrown);
  }
}
