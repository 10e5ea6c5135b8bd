import { asPupcError, type Note, type PupcError } from '../base/errors.js';
import { type Place, placeOf, type Span } from '../base/source.js';

export type Severity = 'error' | 'warning';

/** An error fails every compile that reaches it. A warning may never fail one in Puppet. */
export const RULES = {
  syntax: ['error', 'A manifest, template, plugin or data file does not parse, or fails validation.'],
  'invalid-definition': ['error', 'A class, define, function or type cannot be loaded from its file.'],
  'invalid-data': ['error', "Hiera's configuration or data is not of a form that Puppet accepts."],
  'missing-module': ['error', 'A module is used, or named as a dependency, and is not installed.'],
  'unknown-class': ['error', 'No manifest defines the class.'],
  'unknown-function': ['error', 'No module has the function.'],
  'unknown-type': ['error', 'No module has the resource type, define or data type.'],
  'unknown-template': ['error', 'The module has no such template.'],
  'unknown-file': ['error', 'The module has no such file for file() to read.'],
  'unknown-parameter': ['error', 'The class, define, resource type or EPP template has no such parameter.'],
  'missing-parameter': ['error', 'An EPP template needs a parameter that the call does not give.'],
  'wrong-type': ['error', 'A literal value does not fit the type of its parameter.'],
  'wrong-data-type': ['error', "A value in Hiera's data does not fit the type of its class parameter."],
  'wrong-default': ['warning', "A parameter's default does not fit its own type."],
  'puppet-warning': ['warning', 'Puppet warns of this when it reads the file.'],
  'unsupported-ruby': ['warning', 'A compile that reaches this Ruby stops in pupc, though it may go on in Puppet.'],
  unchecked: ['error', 'A file could not be read, or checking it went past a limit.'],
} as const satisfies Record<string, readonly [Severity, string]>;

export type Rule = keyof typeof RULES;

export interface Finding {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly message: string;
  readonly place: Place;
  /** The text to show. Data files have none, since a line of data may be a secret. */
  readonly span?: Span | undefined;
  readonly hint?: string | undefined;
  readonly notes: readonly Note[];
}

interface Details {
  readonly severity?: Severity | undefined;
  readonly hint?: string | undefined;
  readonly notes?: readonly Note[] | undefined;
}

/** What one pass has found. A mistake that is met twice is kept once. */
export class Findings {
  private readonly byKey = new Map<string, Finding>();

  add(rule: Rule, message: string, at: Span | Place, details: Details = {}): void {
    const span = 'source' in at ? at : undefined;
    const place = 'source' in at ? placeOf(at) : at;
    const key = [place.file, place.line, place.column, message].join('\0');
    const { severity = RULES[rule][0], hint, notes = [] } = details;
    if (!this.byKey.has(key)) this.byKey.set(key, { rule, severity, message, place, span, hint, notes });
  }

  /** `fallback` is the place of an error that has none in a file. */
  addError(rule: Rule, error: PupcError, fallback: Span | Place, showsText = true): void {
    const locate = (span: Span | undefined): Span | Place => {
      if (!span?.source.path) return fallback;
      return showsText ? span : placeOf(span);
    };
    const isOther = ({ message }: Note): boolean => message.startsWith(ANOTHER);
    const notes = showsText ? error.notes.filter((note) => !isOther(note)) : [];
    this.add(ruleFor(error, rule), error.message.trimEnd(), locate(error.span), { hint: error.hint, notes });
    for (const { message, span } of error.notes.filter(isOther)) {
      this.add(rule, message.slice(ANOTHER.length), locate(span));
    }
  }

  /** Does the work, and makes a finding of its failure. */
  attempt<T>(rule: Rule, fallback: Span | Place, work: () => T, showsText = true): T | undefined {
    try {
      return work();
    } catch (thrown) {
      this.addError(rule, asPupcError(thrown), fallback, showsText);
      return undefined;
    }
  }

  get all(): Finding[] {
    return [...this.byKey.values()];
  }
}

/** Validation throws a file's first error, with the others as notes that start so. */
const ANOTHER = 'Also: ';

function ruleFor({ kind, isFatal }: PupcError, rule: Rule): Rule {
  if (kind === 'unsupported') return 'unsupported-ruby';
  return isFatal || kind === 'input' ? 'unchecked' : rule;
}

/** For work on code that is checked in its own file: its failure there is no finding here. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (asPupcError(thrown).kind === 'internal') throw thrown;
    return undefined;
  }
}

export function inOrder(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(({ place: a }, { place: b }) => {
    if (a.file !== b.file) return (a.file ?? '') < (b.file ?? '') ? -1 : 1;
    return (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);
  });
}
