// What the calls of earlier compiles gave, and which places are worth recording.
import { BoundedCache } from '../../base/bounded-cache.js';
import type { Trace } from '../../base/trace.js';
import type { Value } from '../../values/value.js';
import type { Rendering } from '../secrecy-inputs.js';
import type { Answer } from './inputs.js';
import type { Question } from './questions.js';

export interface Step {
  readonly id: string;
  readonly question: Question;
  readonly answer: Answer;
}

export interface Outcome {
  /** As `Inputs.store` made it. Undefined where a Hiera backend had no such key. */
  readonly result: Value | undefined;
  readonly files: Trace;
  /** The work that it took, in calls of Ruby methods. */
  readonly effort: number;
  /** The texts from which it made others. It holds only for a compile to which none of them is a secret. */
  readonly examined: readonly string[];
  readonly renderings: readonly Rendering[];
}

/** Calls with the same code and arguments ask the same question next, for as long as their answers have been the same. */
export class Branch {
  readonly next = new Map<Answer, Branch | Outcome>();

  constructor(
    readonly id: string,
    readonly question: Question,
  ) {}
}

interface Tree {
  readonly root: Branch | Outcome;
  readonly weight: number;
}

/** Weights are roughly bytes. */
const CAPACITY = 48_000_000;
const HEAVIEST_TREE = 3_000_000;
const STEP_WEIGHT = 400;
const MOST_PLACES = 20_000;

const FIRST_CREDIT = 32;
const MOST_CREDIT = 2000;
/** The characters of input that one place may compare in one compile. A loop over a large value would cost its square. */
const MOST_COMPARED = 3_000_000;

/** A function, a template or a level of Hiera. One that seldom hits rests, each time for twice as many compiles. */
export class Place {
  private credit = FIRST_CREDIT;
  private rest = 2;
  private wakesAt = 0;
  private compile: number;
  private compared = 0;

  constructor(private readonly firstCompile: number) {
    this.compile = firstCompile;
  }

  isAwake(compile: number): boolean {
    if (compile !== this.compile) this.compared = 0;
    this.compile = compile;
    return compile >= this.wakesAt && this.compared < MOST_COMPARED;
  }

  settle(end: 'hit' | 'recorded' | 'refused', compared: number): void {
    this.compared += compared;
    // In its first compile a place has had no chance to hit.
    const gain = end === 'hit' ? 2 : end === 'refused' ? -2 : this.compile === this.firstCompile ? 1 : -1;
    this.credit = Math.min(this.credit + gain, MOST_CREDIT);
    if (this.credit >= 0) return;
    this.credit = FIRST_CREDIT;
    this.rest *= 2;
    this.wakesAt = this.compile + this.rest;
  }
}

/** A codebase is judged after so many compiles, by the work that reuse saved in them. */
const TRIAL = 4;
const LEAST_SAVED = 20_000;

export class Records {
  /** How many compiles have started. */
  compiles = 0;
  /** The effort of the calls answered in this trial. */
  saved = 0;
  /** How many calls were answered, were recorded, or were refused for each reason. */
  readonly counts = new Map<string, number>();
  private readonly trees = new BoundedCache<string, Tree>(CAPACITY);
  private readonly places = new BoundedCache<string, Place>(MOST_PLACES);
  private readonly numbers = new BoundedCache<string, number>(MOST_PLACES);
  private numbered = 0;
  /** A codebase's first compile may be its only one, and so records nothing. */
  private trialStart = 2;
  private rest = 16;

  /** Says whether the compile that starts is to reuse. Where calls are cheap, keeping records costs more than it saves. */
  startCompile(): boolean {
    if (++this.compiles === this.trialStart + TRIAL) {
      const hasPaid = this.saved >= LEAST_SAVED;
      if (!hasPaid) this.rest *= 2;
      this.trialStart = this.compiles + (hasPaid ? 0 : this.rest);
      this.saved = 0;
    }
    return this.compiles >= this.trialStart;
  }

  place(name: string, compile: number): Place {
    return this.places.get(name) ?? this.places.set(name, new Place(compile), 1 + (name.length >> 8));
  }

  /** Stands in a key for a long text. No number is given out twice. */
  numberOf(text: string): number {
    return this.numbers.get(text) ?? this.numbers.set(text, this.numbered++);
  }

  count(what: string): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1);
  }

  find(key: string): Branch | Outcome | undefined {
    return this.trees.get(key)?.root;
  }

  add(key: string, steps: readonly Step[], outcome: Outcome, size: number): void {
    const known = this.trees.get(key);
    const tree = known && known.weight < HEAVIEST_TREE ? known : undefined;
    let parent: Branch | undefined;
    let at = 0;
    for (let node = tree?.root; node instanceof Branch && node.id === steps[at]?.id; at++) {
      parent = node;
      node = node.next.get(steps[at].answer);
    }
    const rest = steps.slice(at).reduceRight<Branch | Outcome>((next, { id, question, answer }) => {
      const branch = new Branch(id, question);
      branch.next.set(answer, next);
      return branch;
    }, outcome);
    parent?.next.set(steps[at - 1].answer, rest);
    const weight = size + STEP_WEIGHT * (steps.length - at + 2) + (parent && tree ? tree.weight : 0);
    this.trees.set(key, { root: parent && tree ? tree.root : rest, weight }, weight);
  }
}
