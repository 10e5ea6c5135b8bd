// Answers a unit from the record of an earlier one, where all that the earlier one read is the same.
import { PupcError } from '../../base/errors.js';
import { serialOfText } from '../../base/serials.js';
import { Trace } from '../../base/trace.js';
import type { Value } from '../../values/value.js';
import type { Run } from '../run.js';
import { Outcome } from './outcome.js';
import type { Ending, Place } from './places.js';
import type { Question } from './questions.js';
import { END_OF_STEP, Recording } from './recording.js';
import type { Records } from './records.js';
import type { Reuse } from './reuse.js';
import { RubyAnswers } from './ruby-answers.js';
import type { Situation } from './situation.js';
import { Positions, type Sink, UNKNOWN } from './tokens.js';
import { Walk } from './tree.js';

export interface Unit {
  readonly place: Place;
  readonly situation: Situation;
  /** The same only for the same code, where the place does not say. */
  readonly code: string;
  readonly args: readonly Value[];
}

export interface Search {
  /** Undefined for a miss. */
  readonly outcome: Outcome | undefined;
  /** How many steps had all their answers in some record. */
  readonly steps: number;
  /** Makes the outcome's values. */
  readonly positions: Positions;
  readonly compared: number;
  /** Something that it loaded gave a message. */
  readonly hasLogged: boolean;
}

/** One compile's use of the records. */
export class Units {
  private readonly compile: number;
  /** For each outcome, how far the following of secrets had come when it was last found to hold none. */
  private readonly clean = new Map<Outcome, number>();
  private readonly settings: string;

  constructor(
    private readonly run: Run,
    private readonly witness: Reuse,
    readonly records: Records,
    readonly isChecking: boolean,
  ) {
    const { settings, isOpenVox } = run.setup;
    this.compile = records.compiles;
    this.settings = serialOfText(`${isOpenVox} ${settings.key}`);
  }

  /** An attempt in which Ruby has changed what it could not will be thrown away, and must leave no record. */
  isOpen(place: Place): boolean {
    const { observer, identities } = this.run;
    if (!place.isAwake(this.compile) && !this.isChecking) return false;
    return !this.witness.isLoading && !observer && identities.stands;
  }

  /** Undefined where the place has no records. */
  search(unit: Unit): Search | undefined {
    const tree = this.records.treeOf(unit.place, this.run.host.files);
    if (!tree) return undefined;
    const { run, witness } = this;
    const { entangledLoads, messages, guesses } = witness;
    const aboutRuby = new RubyAnswers();
    let { calls } = run.plugins;
    let isPlain = true;
    const { epoch } = run.types;
    const walk = new Walk(tree);
    const positions = new Positions(witness.traits);
    let steps = 0;
    let outcome: Outcome | undefined;
    try {
      // Each question is one that the unit itself would ask at that point, since all the answers before it agree.
      for (let isOnPath = this.begin(unit, positions, walk); isOnPath && !outcome; ) {
        const next = walk.next();
        if (next === END_OF_STEP) steps++;
        else if (next instanceof Outcome) outcome = next;
        else {
          const answer = unit.situation.ask(next as Question);
          if (run.plugins.calls !== calls) isPlain &&= aboutRuby.holdIn(unit.situation);
          ({ calls } = run.plugins);
          aboutRuby.note(next as Question, answer);
          isOnPath = answer !== UNKNOWN && positions.write(answer, walk, false);
        }
      }
    } catch (thrown) {
      if (!(thrown instanceof PupcError)) throw thrown;
      isPlain = false;
    }
    // What the search has loaded cannot be loaded again at its proper time.
    if (!isPlain || witness.entangledLoads !== entangledLoads || run.types.epoch !== epoch) this.startAgain(unit.place);
    const holds = outcome && run.identities.stands && this.holdsNoSecret(outcome) && this.rereads(outcome);
    const hasLogged = witness.messages !== messages || witness.guesses !== guesses;
    return { outcome: holds ? outcome : undefined, steps, positions, compared: walk.compared, hasLogged };
  }

  /** The compile is thrown away when it ends, and its next attempt reuses nothing. */
  startAgain(place: Place): void {
    this.records.count('started again');
    this.records.forget(place);
    this.run.identities.abandon();
  }

  /** Does what every outcome does, beside its effects. */
  accept(place: Place, { examined, renderings, effort }: Outcome, compared: number): void {
    const { records } = this;
    records.count('answered');
    records.saved += effort;
    place.settle('hit', compared);
    if (this.isChecking) return;
    this.witness.noteExamined(examined);
    for (let i = 0; i < renderings.length; i++) this.run.secrecy.noteRendering(renderings[i]);
  }

  startRecording(unit: Unit): Recording {
    const recording = new Recording(unit.situation, this.records, this.witness.traits);
    if (!this.begin(unit, recording.positions, recording.path))
      recording.refusal = 'an argument that cannot be compared';
    return recording;
  }

  /** `work` notes its own outputs. */
  recordStep<T>(recording: Recording, work: () => T): T {
    if (recording.refusal) return work();
    const { witness } = this;
    const { secrecy, types, host, identities } = this.run;
    const [{ activity }, { epoch }, { effort }] = [secrecy, types, witness];
    const files = new Trace();
    witness.recordings.push(recording);
    try {
      const result = host.files.track(files, work);
      if (secrecy.activity !== activity) recording.refusal ??= 'a secret';
      if (files.isOutside) recording.refusal ??= 'a guess';
      if (types.epoch !== epoch) recording.refusal ??= 'a new type';
      if (!identities.stands) recording.refusal ??= 'a change to a value of the manifest';
      if (!recording.refusal) recording.endStep(files, witness.effort - effort);
      return result;
    } finally {
      if (witness.recordings.at(-1) === recording) witness.recordings.pop();
    }
  }

  /** Keeps the whole steps, unless to find them again would take more work than they did. */
  keep(place: Place, recording: Recording): Ending {
    const record = recording.finish();
    const isKept = record && (record.isWorthKeeping || this.isChecking);
    if (isKept) this.records.add(place, record.path, record.outcome);
    this.records.count(isKept ? 'recorded' : `refused: ${record ? 'too little work' : recording.refusal}`);
    return isKept ? 'recorded' : 'refused';
  }

  /** `work` runs and records what `reused` stands for. */
  check<T>(name: string, reused: Outcome, recording: Recording, work: () => T): T {
    const fault = (how: string): PupcError =>
      new PupcError(`A reused result of ${name} is wrong: the code ${how}`, { kind: 'internal' });
    let result: T;
    try {
      result = work();
    } catch (thrown) {
      // Effects fail when they are replayed too, as a second declaration does.
      const isFault = thrown instanceof PupcError && !thrown.isFatal && reused.effects.length === 0;
      throw isFault ? fault(`fails with "${thrown.message}"`) : thrown;
    }
    const isRight = recording.finish()?.outcome.isAlike(reused) && !recording.refusal;
    if (isRight || recording.hasFailedDeclaration || !this.run.identities.stands) return result;
    throw fault(recording.refusal ? `meets ${recording.refusal}` : 'gives another');
  }

  private begin({ code, args, situation }: Unit, positions: Positions, sink: Sink): boolean {
    if (!sink.take(this.settings) || !sink.take(this.run.types.origin) || !sink.take(situation.shape)) return false;
    if (!sink.take(code) || !sink.take(args.length)) return false;
    for (let i = 0; i < args.length; i++) if (!positions.write(args[i], sink, false)) return false;
    return true;
  }

  /** The compile is seen to read the outcome's files. */
  private rereads(outcome: Outcome): boolean {
    const { files } = this.run.host;
    const trace = this.records.readsOf(outcome, files);
    return trace !== undefined && files.reuse(trace);
  }

  private holdsNoSecret(outcome: Outcome): boolean {
    const { secrecy } = this.run;
    if (secrecy.activity === 0 || outcome.examined.length === 0 || this.clean.get(outcome) === secrecy.activity)
      return true;
    if (outcome.examined.some((text) => secrecy.follows(text))) return false;
    this.clean.set(outcome, secrecy.activity);
    return true;
  }
}
