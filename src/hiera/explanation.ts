import { placeOf, type Span } from '../base/source.js';
import { formatValue } from '../types/index.js';
import { deepCopy, type Value } from '../values/value.js';

export type StepKind = 'lookup' | 'layer' | 'level' | 'location' | 'interpolation' | 'note';

/** One step of a lookup, with the steps taken inside it. */
export interface Step {
  readonly kind: StepKind;
  /** The key, the layer, the level's name, the path or URI, the text interpolated, or the note. */
  readonly subject: string;
  /** The layer's configuration file, the level's function, or the location as it is written in the hierarchy. */
  readonly detail: string | undefined;
  /** `absent` is for a file that does not exist. */
  outcome: 'found' | 'missing' | 'absent';
  value: Value | undefined;
  /** Where the key stands in a data file. */
  span: Span | undefined;
  readonly steps: Step[];
}

/** The outermost step of a lookup. */
export type Explanation = Step;

export class Explainer {
  private readonly top: Step[] = [];
  private open: Step | undefined = undefined;

  get explanation(): Explanation {
    return this.top[0];
  }

  step<T extends Value | undefined>(
    kind: StepKind,
    subject: string,
    detail: string | undefined,
    run: (step: Step) => T,
  ): T {
    const parent = this.open;
    const step: Step = { kind, subject, detail, outcome: 'missing', value: undefined, span: undefined, steps: [] };
    (parent?.steps ?? this.top).push(step);
    this.open = step;
    try {
      const value = run(step);
      if (value !== undefined) Object.assign(step, { outcome: 'found', value: deepCopy(value) });
      return value;
    } finally {
      this.open = parent;
    }
  }

  note(text: string): void {
    this.step('note', text, undefined, () => undefined);
  }
}

/** The places in data files that make up the answer, the one with priority first. */
export function originsOf(step: Step): Span[] {
  if (step.outcome !== 'found') return [];
  if (step.kind === 'location') return step.span ? [step.span] : [];
  return step.steps.filter(({ kind }) => kind !== 'lookup' && kind !== 'interpolation').flatMap(originsOf);
}

export interface RenderOptions {
  readonly showPath?: ((path: string) => string) | undefined;
  /** Lets the caller hide secrets. */
  readonly showValue?: ((value: Value) => string) | undefined;
}

export function renderExplanation(explanation: Explanation, options: RenderOptions = {}): string {
  const showPath = options.showPath ?? ((path: string): string => path);
  const showValue = options.showValue ?? ((value: Value): string => formatValue([value]).slice(1, -1));
  const showSpan = (span: Span): string => `${showPath(span.source.path)}:${placeOf(span).line}`;

  const heading = (step: Step): string => {
    const { subject, detail, value } = step;
    const outcome = value !== undefined ? `found ${showValue(value)}` : 'no such key';
    switch (step.kind) {
      case 'lookup':
        return `Looking up '${subject}'`;
      case 'layer':
        return detail ? `${subject} (${showPath(detail)})` : subject;
      case 'level':
        return `Level '${subject}' (${detail})${step.steps.length === 0 ? ': no files' : ''}`;
      case 'location': {
        const where = step.span ? showSpan(step.span) : showPath(subject);
        const pattern = detail && !subject.endsWith(detail) ? ` (${detail})` : '';
        return `${where}${pattern}: ${step.outcome === 'absent' ? 'no such file' : outcome}`;
      }
      case 'interpolation':
        return `Interpolating ${showValue(subject)} gives ${showValue(value ?? null)}`;
      case 'note':
        return subject;
    }
  };
  const linesOf = (step: Step): string[] => [heading(step), ...step.steps.flatMap(linesOf).map((line) => `  ${line}`)];

  const origins = originsOf(explanation).map(showSpan);
  const result = explanation.value === undefined ? 'No value found' : `Result: ${showValue(explanation.value)}`;
  return [...linesOf(explanation), result, ...origins.map((origin) => `  from ${origin}`), ''].join('\n');
}
