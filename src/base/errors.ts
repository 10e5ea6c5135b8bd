import { type Place, placeOf, type Span } from './source.js';

export type ErrorKind =
  | 'syntax'
  | 'evaluation'
  /** Hiera configuration and data. */
  | 'data'
  | 'query'
  /** Options, facts, inventories and other input that is not Puppet code. */
  | 'input'
  | 'sandbox'
  | 'limit'
  /** Puppet would go on here, and pupc cannot. */
  | 'unsupported'
  /** A fault of pupc's own. */
  | 'internal';

/** Tells apart the errors that some caller treats in its own way, so that none has to read a message. */
export type ErrorCode =
  | ErrorKind
  /** A class, defined type, node, function or type alias has a name that is taken. */
  | 'redefinition'
  /** A required parameter has the name of a metaparameter. */
  | 'metaparameter'
  | 'bad-uri-component'
  /** JavaScript's stack ran out. The same work may succeed on a thread with a larger one. */
  | 'stack-overflow';

/** A second place that explains an error: the other declaration, the data file, a step of the way there. */
export interface Note {
  readonly message: string;
  readonly span?: Span | undefined;
  /** Where the note is a further error of the same file: that error's own message. */
  readonly furtherError?: string;
}

export interface ErrorDetails {
  readonly kind?: ErrorKind;
  /** The kind by default. */
  readonly errorCode?: ErrorCode;
  readonly span?: Span | undefined;
  readonly place?: Place | undefined;
  readonly hint?: string | undefined;
  readonly notes?: readonly Note[];
  /** The class that Ruby code would rescue this as, such as `ArgumentError`. `Puppet::ParseError` by default. */
  readonly rubyClass?: string;
}

/**
 * Every failure that a user can cause. The message is Puppet's phrase where Puppet has one.
 * Built-ins throw it bare, and the evaluator adds the place of the call.
 */
export class PupcError extends Error {
  readonly kind: ErrorKind;
  readonly errorCode: ErrorCode;
  readonly rubyClass: string;
  /** What the caret points at. */
  span: Span | undefined;
  /** The place that Puppet reports, where that is not the start of the span. */
  place: Place | undefined;
  hint: string | undefined;
  readonly notes: Note[];
  /** What Puppet would say it was evaluating, such as `a Function Call`. Specs match on it. */
  evaluating: string | undefined = undefined;
  /** The classes, defines, functions and templates that led here, innermost first. */
  readonly chain: Note[] = [];

  constructor(message: string, details: ErrorDetails = {}) {
    super(message);
    this.name = 'PupcError';
    this.kind = details.kind ?? 'evaluation';
    this.errorCode = details.errorCode ?? this.kind;
    this.rubyClass = details.rubyClass ?? 'Puppet::ParseError';
    this.span = details.span;
    this.place = details.place;
    this.hint = details.hint;
    this.notes = [...(details.notes ?? [])];
  }

  get location(): Place {
    return this.place ?? (this.span ? placeOf(this.span) : {});
  }

  /** True where user code must not rescue the error, since Puppet would not have raised it. */
  get isFatal(): boolean {
    return FATAL_KINDS.has(this.kind);
  }
}

const FATAL_KINDS: ReadonlySet<ErrorKind> = new Set(['sandbox', 'limit', 'unsupported', 'internal']);

export function unsupported(message: string, details: ErrorDetails = {}): PupcError {
  return new PupcError(message, { ...details, kind: 'unsupported' });
}

/** What Ruby code would rescue as an `ArgumentError`. */
export function argumentError(message: string, details: ErrorDetails = {}): PupcError {
  return new PupcError(message, { ...details, rubyClass: 'ArgumentError' });
}

export function isRescuable(thrown: unknown): thrown is PupcError {
  return thrown instanceof PupcError && !thrown.isFatal;
}

/** For work whose failure is reported elsewhere, or does not matter. A fault of our own is never passed over. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (asPupcError(thrown).kind === 'internal') throw thrown;
    return undefined;
  }
}

/** Anything but our own error is a fault of ours, save for an exhausted stack or string. */
export function asPupcError(thrown: unknown): PupcError {
  if (thrown instanceof PupcError) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  // V8's errors have no codes. Compiling a regex takes stack too, and that failure has words of its own.
  if (message.includes('Maximum call stack') || message.endsWith(': Stack overflow'))
    return new PupcError('stack level too deep', { kind: 'limit', errorCode: 'stack-overflow' });
  // No regex here: V8 aborts the process when it runs out of stack while it compiles one.
  if (message.startsWith('Invalid string length') || message.startsWith('Invalid array length'))
    return new PupcError('A value is too large', { kind: 'limit' });
  const error = new PupcError(`Internal error: ${message}`, {
    kind: 'internal',
    hint: 'This is a fault in pupc, not in your code. Set PUPC_DEBUG=1 for a trace to report.',
  });
  error.cause = thrown;
  return error;
}
