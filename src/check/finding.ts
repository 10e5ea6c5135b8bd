import { asPupcError, type Note, type PupcError } from '../base/errors.js';
import { type Place, placeOf, type Span } from '../base/source.js';
import { RULES, type Rule, type Severity } from './rule-list.js';

/** Text to put in place of a stretch of the finding's file. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface Finding<Name extends string = Rule> {
  readonly rule: Name;
  readonly severity: Severity;
  readonly message: string;
  readonly place: Place;
  /** The text to show. Data files have none, since a line of data may be a secret. */
  readonly span?: Span | undefined;
  /** Its offsets, in data files too. */
  readonly extent?: Pick<Span, 'start' | 'end'> | undefined;
  readonly hint?: string | undefined;
  readonly notes: readonly Note[];
  /** Rewrites the code to an exact equivalent. */
  readonly fix?: readonly Edit[] | undefined;
}

export interface Details {
  readonly fix?: readonly Edit[] | undefined;
  readonly severity?: Severity | undefined;
  readonly hint?: string | undefined;
  readonly notes?: readonly Note[] | undefined;
}

/** What one pass has found. A mistake that is met twice is kept once. */
export class Findings {
  private readonly byKey = new Map<string, Finding>();

  /** `isSecret` says which files' lines must not be shown. */
  constructor(private readonly isSecret: (path: string) => boolean = () => false) {}

  add(rule: Rule, message: string, at: Span | Place, details: Details = {}): void {
    const whole = 'source' in at ? at : undefined;
    const span = whole && !this.isSecret(whole.source.path) ? whole : undefined;
    const extent = whole && { start: whole.start, end: whole.end };
    const place = 'source' in at ? placeOf(at) : at;
    const key = [place.file, place.line, place.column, message].join('\0');
    const { severity = RULES[rule][0], hint, fix } = details;
    const notes = (details.notes ?? []).map((note) => this.withoutSecrets(note));
    if (!this.byKey.has(key)) this.byKey.set(key, { rule, severity, message, place, span, extent, hint, notes, fix });
  }

  private withoutSecrets(note: Note): Note {
    const { message, span } = note;
    if (!span || !this.isSecret(span.source.path)) return note;
    return { message: `${message}: line ${placeOf(span).line} of ${span.source.path.split('/').slice(-2).join('/')}` };
  }

  /** `fallback` is the place of an error that has none in a file. */
  addError(rule: Rule, error: PupcError, fallback: Span | Place): void {
    const locate = (span: Span | undefined): Span | Place => (span?.source.path ? span : fallback);
    const notes = error.notes.filter(({ furtherError }) => furtherError === undefined);
    this.add(ruleFor(error, rule), error.message.trimEnd(), locate(error.span), { hint: error.hint, notes });
    for (const { furtherError, span } of error.notes) {
      if (furtherError !== undefined) this.add(rule, furtherError, locate(span));
    }
  }

  /** Does the work, and makes a finding of its failure. */
  attempt<T>(rule: Rule, fallback: Span | Place, work: () => T): T | undefined {
    try {
      return work();
    } catch (thrown) {
      this.addError(rule, asPupcError(thrown), fallback);
      return undefined;
    }
  }

  get all(): Finding[] {
    return [...this.byKey.values()];
  }
}

function ruleFor({ kind, isFatal }: PupcError, rule: Rule): Rule {
  if (kind === 'unsupported') return 'unsupported-ruby';
  return isFatal || kind === 'input' ? 'unchecked' : rule;
}

export function inOrder<T extends Finding<string>>(findings: readonly T[]): T[] {
  return findings.toSorted(({ place: a }, { place: b }) => {
    if (a.file !== b.file) return (a.file ?? '') < (b.file ?? '') ? -1 : 1;
    return (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);
  });
}
