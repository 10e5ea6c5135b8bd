import type { FileStore } from '../../base/file-store.js';
import type { Span } from '../../base/source.js';
import type { Trace } from '../../base/trace.js';
import type { Parameters } from '../../resources/parameter.js';
import type { Relationship } from '../../resources/relationships.js';
import type { ResourceForm } from '../../syntax/index.js';
import type { Rendering } from '../secrecy-inputs.js';
import { idOf, type Question, type ScopeRole } from './questions.js';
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
  | { readonly kind: 'arrow'; readonly relationship: Relationship }
  /** The unit's own declarations bear on it, so it can be asked only after them. */
  | { readonly kind: 'late question'; readonly question: Question; readonly answer: Token };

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
    case 'late question':
      return `${idOf(effect.question)} ${typeof effect.answer} ${String(effect.answer)}`;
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

  /** Whether it was right to replay `reused` in place of this. A late question with another answer stops a replay. */
  confirms(reused: Outcome): boolean {
    const [own, others] = [this.effects.map(describe), reused.effects.map(describe)];
    const at = others.findIndex((text, i) => text !== own[i]);
    if (at >= 0) return reused.effects[at].kind === 'late question' && this.effects[at]?.kind === 'late question';
    return own.length === others.length && areAlike(this.values, reused.values);
  }

  /** Roughly in bytes. */
  get weight(): number {
    const rendered = this.renderings.map(({ text }) => text);
    return 400 + 200 * this.effects.length + weightOf(this.values) + weightOf(this.examined) + weightOf(rendered);
  }
}
