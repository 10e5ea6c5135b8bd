// From whatever an example threw to a failure that can be shown.
import { asPupcError, type Note, type PupcError } from '../base/errors.js';
import { type Span, textOf } from '../base/source.js';
import { RException, toPupcError, type VM } from '../ruby/index.js';
import { hideSecrets } from '../text/secrets.js';
import type { Excerpt, Failure } from './results.js';
import { explanations } from './rspec/expectations.js';
import type { Explanation } from './rspec/matcher.js';

const MOST_EXCERPTS = 8;
const WIDEST_EXCERPT = 200;

function excerptOf({ message, span }: Note): Excerpt[] {
  if (!span) return [];
  const line = span.source.lineAt(span.start);
  const text = textOf(span.source.lineSpan(line)).trim().slice(0, WIDEST_EXCERPT);
  return [{ label: message, file: span.source.path || undefined, line, text }];
}

function notesOf(error: PupcError | undefined): Note[] {
  if (!error) return [];
  const chain = error.chain.slice(0, 3).map(({ message, span }) => ({ message: `in ${message}, from`, span }));
  return [{ message: 'raised at', span: error.span }, ...error.notes, ...chain];
}

/** For an error that stopped a whole file. */
export function failureOfError(error: PupcError, fallback?: Span): Failure {
  return describe(
    error.isFatal ? `pupc: ${error.kind}` : error.rubyClass,
    error.message,
    [fallback],
    { error },
    new Set(),
  );
}

export function failureOf(vm: VM, thrown: unknown, fallback: Span | undefined, secrets: ReadonlySet<string>): Failure {
  if (thrown instanceof RException) {
    const { message, hint } = toPupcError(vm, thrown);
    const explanation = explanations.get(thrown) ?? {
      error: thrown.original,
      hints: hint && !thrown.original ? [hint] : [],
    };
    return describe(
      vm.className(thrown),
      message,
      [...(thrown.trace ?? []).map(({ span }) => span), fallback],
      explanation,
      secrets,
    );
  }
  const error = asPupcError(thrown instanceof Error ? thrown : 'a jump left the example');
  const spans = [...(vm.traces.get(error) ?? []).map(({ span }) => span), fallback];
  return describe(error.isFatal ? `pupc: ${error.kind}` : error.rubyClass, error.message, spans, { error }, secrets);
}

function describe(
  className: string,
  message: string,
  trace: readonly (Span | undefined)[],
  { notes = [], differences = [], hints = [], error }: Explanation,
  secrets: ReadonlySet<string>,
): Failure {
  const hide = (text: string): string => hideSecrets(text, secrets);
  const frames = trace.flatMap((span) => excerptOf({ message: '', span }));
  const at = frames.find(({ file }) => file?.endsWith('_spec.rb')) ?? frames[0];
  const excerpts = [...notes, ...notesOf(error)]
    .flatMap(excerptOf)
    .filter(({ file, line }) => file !== at?.file || line !== at?.line);
  const stack = error?.cause instanceof Error && process.env.PUPC_DEBUG ? [String(error.cause.stack)] : [];
  return {
    className,
    message: hide(message),
    at,
    backtrace: [...new Set(frames.map(({ file, line }) => `${file}:${line}`))],
    excerpts: excerpts.slice(0, MOST_EXCERPTS).map((excerpt) => ({ ...excerpt, text: hide(excerpt.text) })),
    differences: differences.map(({ label, expected, actual }) => ({
      label,
      expected: hide(expected),
      actual: hide(actual),
    })),
    hints: [...hints, ...(error?.hint ? [error.hint] : []), ...stack].map(hide),
  };
}
