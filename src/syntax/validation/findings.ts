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

  /** Throws the first error, with the others as its notes. */
  throwErrors(): void {
    if (this.errors.length === 0) return;
    const [{ message, span, hint }, ...others] = this.errors.slice(0, MOST_SHOWN);
    const notes = others.map((other) => ({ message: `Also: ${other.message}`, span: other.span }));
    throw new PupcError(message, { kind: 'syntax', span, hint, notes });
  }
}

/** Throws where `strict = error` makes errors of a file's warnings. */
export function throwStrictWarnings(warnings: readonly SyntaxWarning[]): void {
  const findings = new Findings();
  for (const warning of warnings) if (warning.severity === 'strict') findings.error(warning, warning.message);
  findings.throwErrors();
}
