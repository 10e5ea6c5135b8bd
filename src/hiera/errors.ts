import { type ErrorDetails, isRescuable, PupcError } from '../base/errors.js';
import { describePlace, placeOf, type Source } from '../base/source.js';

const LOOKUP_ERROR = 'Puppet::DataBinding::LookupError';

/** Puppet reports these without the place of the call, though the caret may still point at it. */
export function lookupError(message: string, details: ErrorDetails = {}): PupcError {
  return new PupcError(message, { kind: 'data', rubyClass: LOOKUP_ERROR, place: {}, ...details });
}

/** A mistake that Puppet has an issue code for. The global layer passes these on unchanged. */
export class HieraIssue extends PupcError {
  constructor(message: string, config?: Source, line?: number) {
    const where = describePlace({ file: config?.path, line });
    super(where && !line ? `${message} ${where}` : message, {
      kind: 'data',
      rubyClass: LOOKUP_ERROR,
      place: line ? { file: config?.path, line } : {},
      span: line ? config?.lineSpan(line) : undefined,
    });
  }
}

export function dataArgumentError(message: string, details: ErrorDetails = {}): PupcError {
  return new PupcError(message, { kind: 'data', rubyClass: 'ArgumentError', ...details });
}

/** The same failure under another message, with its caret, notes and hint. */
function reworded(error: PupcError, message: string, details: ErrorDetails): PupcError {
  const { kind, span, hint, notes } = error;
  const result = new PupcError(message, { kind, span, hint, notes, ...details });
  result.chain.push(...error.chain);
  return result;
}

/** Inside a layer, each of Puppet's own errors becomes a lookup error, and so loses the place of the call. */
export function asLookupError(thrown: unknown): unknown {
  if (!isRescuable(thrown) || thrown.rubyClass === LOOKUP_ERROR || !thrown.rubyClass.startsWith('Puppet::')) {
    return thrown;
  }
  const place = thrown.place ?? (thrown.span && thrown.kind !== 'data' ? placeOf(thrown.span) : {});
  return reworded(thrown, thrown.message, { rubyClass: LOOKUP_ERROR, place });
}

/** The global layer turns a lookup error back into one that takes the place of the call. */
export function asGlobalLayerError(thrown: unknown, key: string): unknown {
  if (!isRescuable(thrown) || thrown.rubyClass !== LOOKUP_ERROR || thrown instanceof HieraIssue) return thrown;
  const error = reworded(thrown, `Lookup of key '${key}' failed: ${thrown.message}`, {
    kind: 'evaluation',
    rubyClass: 'Puppet::Error',
    span: undefined,
  });
  if (thrown.span) error.notes.push({ message: 'the lookup failed here', span: thrown.span });
  return error;
}
