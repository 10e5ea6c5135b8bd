import { Trace } from '../../base/trace.js';
import { Hash, type Value } from '../../values/value.js';
import type { Scope } from '../scope.js';
import { type Rendering, textsIn } from '../secrecy-inputs.js';
import { type Inputs, UNKNOWN } from './inputs.js';
import { idOf, type Question, type Sight, type Situation } from './questions.js';
import type { Outcome, Step } from './records.js';

// In calls of Ruby methods.
const COST_OF_SEARCH = 8;
const CHARACTERS_A_METHOD = 60;

/** What one call under way has asked so far. */
export class Recording {
  /** Why it cannot be reused, once that is so. */
  refusal: string | undefined = undefined;
  readonly steps: Step[] = [];
  readonly files = new Trace();
  readonly renderings: Rendering[] = [];
  readonly examined = new Set<Value>();
  /** A call that can be reused changes nothing, so a question has one answer throughout. */
  private readonly asked = new Set<string>();

  constructor(
    private readonly situation: Situation,
    readonly inputs: Inputs,
  ) {}

  hasAsked(question: Question): boolean {
    return this.refusal !== undefined || this.asked.has(idOf(question));
  }

  note(question: Question, value: Value | undefined | typeof UNKNOWN): void {
    const id = idOf(question);
    if (this.refusal || this.asked.has(id)) return;
    this.asked.add(id);
    const answer = value === UNKNOWN ? value : this.inputs.answerFor(value);
    if (answer === UNKNOWN) this.refusal = `a ${question.kind} that cannot be compared`;
    else this.steps.push({ id, question, answer });
  }

  noteVariable(scope: Scope, name: string, sight: Sight, value: Value | undefined, path: readonly Value[]): void {
    const { situation } = this;
    if (situation.hasMade(scope, name, sight)) return;
    const role = situation.roleOf(scope);
    if (!role || situation.isAmbiguous(name)) this.refusal ??= 'a variable of a lambda or function around it';
    else this.note({ kind: 'variable', name, role, sight, path }, value);
  }

  /** Undefined where the call cannot be reused, or where to find it again would take more than the `effort` that it took. */
  finish(value: Value | undefined, effort: number): Outcome | undefined {
    if (this.refusal) return undefined;
    const { inputs } = this;
    const compared = inputs.size;
    const result = value === undefined ? value : inputs.store(value);
    const made = inputs.size - compared;
    if (result === UNKNOWN) this.refusal = 'a result that is not plain data';
    else if (effort + (made - compared) / CHARACTERS_A_METHOD < COST_OF_SEARCH) this.refusal = 'too little work';
    if (result === UNKNOWN || this.refusal) return undefined;
    const examined = this.examinedTexts();
    for (const text of [...examined, ...this.renderings.map(({ text }) => text)]) this.inputs.size += text.length + 8;
    return { result, files: this.files, effort, examined, renderings: this.renderings };
  }

  private examinedTexts(): string[] {
    const texts: string[] = [];
    // The set grows as it is walked, and takes each array and hash once.
    for (const value of this.examined) {
      if (value instanceof Hash) for (const key of value.keys()) this.examined.add(key);
      if (value instanceof Hash || Array.isArray(value)) for (const item of value.values()) this.examined.add(item);
      else textsIn(value, undefined, texts);
    }
    return texts;
  }
}
