import { PupcError } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import type { SyntaxWarning } from '../tree.js';

export interface Finding {
  readonly message: string;
  readonly span: Span;
  readonly hint?: string | undefined;
}

const MOST_SHOWN = 10;

export class Findings {
  readonly errors: Finding[] = [];

  constructor(readonly warnings: SyntaxWarning[] = []) {}

  error(span: Span, message: string, hint?: string): void {
    this.errors.push({ message, span, hint });
  }

  warn({ source, start, end }: Span, message: string, severity: SyntaxWarning['severity']): void {
    this.warnings.push({ source, start, end, message, severity });
  }
}

/** Throws the first error, with the others as its notes. */
export function throwFindings(errors: readonly Finding[]): void {
  if (errors.length === 0) return;
  const [first, ...others] = errors.slice(0, MOST_SHOWN);
  const error = errorOf(first);
  error.notes.push(
    ...others.map(({ message, span }) => ({ message: `Also: ${message}`, span, furtherError: message })),
  );
  throw error;
}

export function errorOf({ message, ...details }: Finding): PupcError {
  return new PupcError(message, { kind: 'syntax', ...details });
}

/** Throws where `strict = error` makes errors of a file's warnings. */
export function throwStrictWarnings(warnings: readonly SyntaxWarning[]): void {
  const findings = new Findings();
  for (const warning of warnings) if (warning.severity === 'strict') findings.error(warning, warning.message);
  throwFindings(findings.errors);
}
