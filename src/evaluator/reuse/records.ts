// What the units of earlier compiles read and did.
import { BoundedCache } from '../../base/bounded-cache.js';
import type { FileStore } from '../../base/file-store.js';
import type { Trace } from '../../base/trace.js';
import type { Block } from '../../syntax/index.js';
import type { Outcome } from './outcome.js';
import { Place } from './places.js';
import { idOf, type Question } from './questions.js';
import type { Token } from './tokens.js';
import { Tree } from './tree.js';

/** Weights are roughly bytes. */
const CAPACITY = 56_000_000;
const HEAVIEST_TREE = 8_000_000;
const MOST_PLACES = 20_000;
const MOST_QUESTIONS = 50_000;

/** A codebase is judged after so many compiles, by the work that reuse saved in them. */
const TRIAL = 4;
const LEAST_SAVED = 20_000;

/** Gives the same reads on `to`, where each has the answer there that it had on `from`. */
export type TraceTranslator = (trace: Trace, from: FileStore, to: FileStore) => Trace | undefined;

export class Records {
  /** How many compiles have started. */
  compiles = 0;
  /** The effort of the units answered in this trial. */
  saved = 0;
  /** How many units were answered, were recorded, or were refused for each reason. */
  readonly counts = new Map<string, number>();
  private readonly trees = new BoundedCache<Place, Tree>(CAPACITY);
  private readonly calls = new BoundedCache<string, Place>(MOST_PLACES);
  private readonly bodies = new WeakMap<Block, { readonly firstCompile: number; places?: readonly Place[] }>();
  private readonly questions = new BoundedCache<string, Question>(MOST_QUESTIONS);
  /** A codebase's first compile may be its only one, and so records nothing. */
  private trialStart: number;
  private rest = 16;

  /** `translate` is for records that two codebases share. Each node is then compiled twice, so all is worth recording at once. */
  constructor(readonly translate?: TraceTranslator) {
    this.trialStart = translate ? 1 : 2;
  }

  /** Says whether the compile that starts is to reuse. Where code is cheap, keeping records costs more than it saves. */
  startCompile(): boolean {
    if (++this.compiles === this.trialStart + TRIAL) {
      const hasPaid = this.saved >= LEAST_SAVED;
      if (!hasPaid) this.rest *= 2;
      this.trialStart = this.compiles + (hasPaid ? 0 : this.rest);
      this.saved = 0;
    }
    return this.compiles >= this.trialStart;
  }

  placeOfCall(name: string): Place {
    return this.calls.get(name) ?? this.calls.set(name, new Place(), 1 + (name.length >> 8));
  }

  /** One for each statement. Many bodies belong to one node alone, so none has any in the first compile that runs it. */
  placesIn(body: Block, isEager: boolean): readonly Place[] | undefined {
    const known = this.bodies.get(body) ?? { firstCompile: this.compiles };
    if (known.places) return known.places;
    if (isEager || this.translate || known.firstCompile < this.compiles) known.places = body.map(() => new Place());
    this.bodies.set(body, known);
    return known.places;
  }

  /** The one object for a question, so that paths compare questions by identity. */
  question(asked: Question): Question {
    const id = idOf(asked);
    return this.questions.get(id) ?? this.questions.set(id, asked, 1 + (id.length >> 8));
  }

  count(what: string): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1);
  }

  /** A tree goes when any of its files differs: a search down a stale path would load code that is no longer used. */
  treeOf(place: Place, files: FileStore): Tree | undefined {
    const tree = this.trees.get(place);
    if (!tree) return undefined;
    const { outcomes, checked } = tree;
    const { revision } = files;
    const known = checked.get(files);
    const first = known?.revision === revision ? known.count : 0;
    if (first === outcomes.length) return tree;
    checked.set(files, { count: outcomes.length, revision });
    if (outcomes.slice(first).every((outcome) => this.readsOf(outcome, files)?.holdsAt(revision))) return tree;
    this.forget(place);
    return undefined;
  }

  readsOf({ files, store }: Outcome, own: FileStore): Trace | undefined {
    return store === own ? files : this.translate?.(files, store, own);
  }

  add(place: Place, path: readonly Token[], outcome: Outcome): void {
    const known = this.trees.get(place);
    const tree = known && known.weight < HEAVIEST_TREE ? known : new Tree();
    tree.add(path, outcome);
    this.trees.set(place, tree, tree.weight);
  }

  forget(place: Place): void {
    this.trees.delete(place);
  }
}
