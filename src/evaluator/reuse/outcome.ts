import type { FileStore } from '../../base/file-store.js';
import type { Span } from '../../base/source.js';
import type { Trace } from '../../base/trace.js';
import type { Parameters } from '../../resources/parameter.js';
import type { Relationship } from '../../resources/relationships.js';
import type { ResourceForm } from '../../syntax/index.js';
import type { Rendering } from '../secrecy-inputs.js';
import type { ScopeRole } from './questions.js';
import { areAlike, type Token, weightOf } from './tokens.js';

/** What statements do to a compile. Each takes its values from the outcome's, in order. */
export type Effect =
  /** Takes the value. */
  | { readonly kind: 'assignment'; readonly name: string }
  /** Takes the title, and one value for each parameter. */
  | {
      readonly kind: 'declaration';
      readonly role: ScopeRole;
      readonly type: string;
      readonly parameters: Parameters;
      readonly form: ResourceForm;
      readonly span: Span | undefined;
    }
  | { readonly kind: 'arrow'; readonly relationship: Relationship };

function describe(effect: Effect): string {
  switch (effect.kind) {
    case 'assignment':
      return `$${effect.name}`;
    case 'declaration':
      return `${effect.role} ${effect.form} ${effect.type} ${effect.parameters.keys()} ${effect.span?.start}`;
    case 'arrow': {
      const { source, parameter, target, span } = effect.relationship;
      return `${source} ${parameter} ${target} ${span.start}`;
    }
  }
}

/** What a unit did. */
export class Outcome {
  constructor(
    /** Those of the effects, or a call's result. That is undefined where a Hiera backend had no such key. */
    readonly values: readonly Token[],
    readonly effects: readonly Effect[],
    readonly files: Trace,
    /** Where they were read. */
    readonly store: FileStore,
    /** The work that it took, in calls of Ruby methods. */
    readonly effort: number,
    /** The texts from which it made others. It holds only for a compile to which none of them is a secret. */
    readonly examined: readonly string[],
    readonly renderings: readonly Rendering[],
  ) {}

  isAlike({ values, effects }: Outcome): boolean {
    return areAlike(this.values, values) && this.effects.map(describe).join('\n') === effects.map(describe).join('\n');
  }

  /** Roughly in bytes. */
  get weight(): number {
    const rendered = this.renderings.map(({ text }) => text);
    return 400 + 200 * this.effects.length + weightOf(this.values) + weightOf(this.examined) + weightOf(rendered);
  }
}
