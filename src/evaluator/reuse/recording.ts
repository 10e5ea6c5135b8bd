import { Trace } from '../../base/trace.js';
import { Hash, type Value } from '../../values/value.js';
import type { Scope } from '../scope.js';
import { type Rendering, textsIn } from '../secrecy-inputs.js';
import { type Effect, Outcome } from './outcome.js';
import type { Question, ScopeRole, Sight } from './questions.js';
import type { Records } from './records.js';
import { RubyAnswers } from './ruby-answers.js';
import type { Answer, Situation } from './situation.js';
import { Positions, Tape, type Token, type Traits, UNKNOWN, weightOf } from './tokens.js';

/** Stands in a path after the questions of each statement, or of the call. */
export const END_OF_STEP: object = {};

// In calls of Ruby methods.
const COST_OF_SEARCH = 8;
const TOKENS_A_METHOD = 8;
const BYTES_A_METHOD = 60;

/** What one unit under way has asked and done. It goes in steps, and a refusal loses only the step that it is in. */
export class Recording {
  /** Why the step cannot be reused, once that is so. */
  refusal: string | undefined = undefined;
  readonly path = new Tape();
  readonly positions: Positions;
  readonly renderings: Rendering[] = [];
  /** What the step under way has made text from. */
  examined: Value[] = [];
  readonly declared = new Set<object>();
  /** For each type that it has declared, the scopes whose defaults applied. */
  readonly declarers = new Map<string, Set<ScopeRole>>();
  readonly aboutRuby = new RubyAnswers();
  private readonly values = new Tape();
  private readonly effects: Effect[] = [];
  private readonly files = new Trace();
  private readonly texts = new Set<string>();
  private readonly walked = new Set<Value>();
  /** A unit is refused if it changes what it has asked about, so a question has one answer throughout. */
  private readonly asked = new Set<Question>();
  private effort = 0;
  private declarations = 0;
  /** How long the lists were after the last whole step. */
  private kept = { path: 0, values: 0, effects: 0, renderings: 0 };

  constructor(
    readonly situation: Situation,
    private readonly records: Records,
    traits: Traits,
  ) {
    this.positions = new Positions(traits);
  }

  hasAsked(question: Question): boolean {
    return this.refusal !== undefined || this.asked.has(question);
  }

  /** `question` is one that `Records.question` gave. */
  note(question: Question, answer: Answer): void {
    if (this.hasAsked(question)) return;
    this.asked.add(question);
    this.aboutRuby.note(question, answer);
    this.path.take(question);
    if (answer === UNKNOWN || !this.positions.write(answer, this.path, false))
      this.refusal = `a ${question.kind} that cannot be compared`;
  }

  noteVariable(scope: Scope, name: string, sight: Sight, value: Value | undefined, path: readonly string[]): void {
    const { situation } = this;
    if (this.refusal || situation.hasMade(scope, name, sight)) return;
    const role = situation.roleOf(scope);
    if (!role || situation.isAmbiguous(name)) this.refusal = 'a variable of a lambda or function around it';
    else this.note(this.records.question({ kind: 'variable', name, role, sight, path }), value);
  }

  noteEffect(effect: Effect, ...values: readonly (Value | undefined)[]): void {
    this.effects.push(effect);
    if (effect.kind === 'declaration') this.declarations++;
    for (const value of values) this.noteOutput(value);
  }

  /** Ruby may rescue a declaration that fails, and go another way than where it does not. */
  get hasFailedDeclaration(): boolean {
    return this.declarations !== this.declared.size;
  }

  noteOutput(value: Value | undefined): void {
    if (!this.refusal && !this.positions.write(value, this.values, true))
      this.refusal = 'a result that is not plain data';
  }

  /** For a step that was not refused. */
  endStep(files: Trace, effort: number): void {
    const { path, values, effects, renderings, examined } = this;
    this.files.add(files);
    this.effort += effort;
    path.take(END_OF_STEP);
    for (let i = 0; i < examined.length; i++) this.noteTexts(examined[i]);
    this.examined = [];
    this.kept = {
      path: path.tokens.length,
      values: values.tokens.length,
      effects: effects.length,
      renderings: renderings.length,
    };
  }

  /** The whole steps. Undefined where there is none. */
  finish(): { path: Token[]; outcome: Outcome; isWorthKeeping: boolean } | undefined {
    const { kept, effort } = this;
    if (kept.path === 0) return undefined;
    const values = this.values.tokens.slice(0, kept.values);
    const effects = this.effects.slice(0, kept.effects);
    const renderings = this.renderings.slice(0, kept.renderings);
    // A result is cheap to make from its tokens, and took more work than the count shows.
    const isWorthKeeping = effort + weightOf(values) / BYTES_A_METHOD - kept.path / TOKENS_A_METHOD >= COST_OF_SEARCH;
    const store = this.situation.top.run.host.files;
    const outcome = new Outcome(values, effects, this.files, store, effort, [...this.texts], renderings);
    return { path: this.path.tokens.slice(0, kept.path), outcome, isWorthKeeping };
  }

  private noteTexts(value: Value): void {
    if (typeof value === 'string') this.texts.add(value);
    else if (!(value instanceof Hash) && !Array.isArray(value)) for (const text of textsIn(value)) this.texts.add(text);
    else if (!this.walked.has(value)) {
      this.walked.add(value);
      if (value instanceof Hash) for (const key of value.keys()) this.noteTexts(key);
      for (const member of value.values()) this.noteTexts(member);
    }
  }
}
