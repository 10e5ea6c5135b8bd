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

  /** Puppet reports one error as it is. Of several it gives only the count and the file; here they follow as notes. */
  throwErrors(): void {
    const { errors, warnings } = this;
    if (errors.length === 0) return;
    const [{ message, span, hint }] = errors;
    if (errors.length === 1) throw new PupcError(message, { kind: 'syntax', span, hint });
    const also = warnings.length > 0 ? `, and ${warnings.length} warnings` : '';
    throw new PupcError(`Language validation logged ${errors.length} errors${also}. Giving up`, {
      kind: 'syntax',
      place: { file: span.source.path || undefined },
      notes: errors.slice(0, MOST_SHOWN).map((error) => ({ message: error.message, span: error.span })),
      hint,
    });
  }
}

/** Throws where `strict = error` makes errors of a file's warnings. */
export function throwStrictWarnings(warnings: readonly SyntaxWarning[]): void {
  const findings = new Findings();
  for (const warning of warnings) if (warning.severity === 'strict') findings.error(warning, warning.message);
  findings.throwErrors();
}
