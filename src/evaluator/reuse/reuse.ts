// Answers a call from the record of an earlier one, where all that the earlier one read is the same.
// Only a call that changes nothing is recorded: whatever else a compile offers calls `refuse`.
import { PupcError } from '../../base/errors.js';
import { serialOf } from '../../base/serials.js';
import type { Span } from '../../base/source.js';
import type { Witness } from '../../base/witness.js';
import type { PuppetFunction } from '../../calls/context.js';
import { Hash, type Value } from '../../values/value.js';
import type { Run } from '../run.js';
import type { Scope } from '../scope.js';
import type { Rendering } from '../secrecy-inputs.js';
import { Inputs, UNKNOWN } from './inputs.js';
import type { Question, Sight, Situation } from './questions.js';
import { Recording } from './recording.js';
import { Branch, type Outcome, type Records } from './records.js';

/** `check` runs each call that it could have answered, and fails where the two differ. */
export type ReuseMode = boolean | 'check';

export interface Unit {
  /** What hits and misses are counted under. */
  readonly place: string;
  /** The same only for the same code. */
  readonly code: string;
  readonly args: readonly Value[];
  readonly situation: Situation;
}

const METHODS_A_FUNCTION = 6;
const NO_PATH: readonly Value[] = [];

/** One compile's use of the records. */
export class Reuse implements Witness {
  /** The calls under way that may yet be reused, outermost first. Each is seen to read what those inside it read. */
  private recordings: Recording[] = [];
  private isLoading = false;
  private functionCalls = 0;
  private readonly traits = new Map<object, 'frozen' | 'unusual'>();
  /** For each outcome, how far the following of secrets had come when it was last found to hold none. */
  private readonly clean = new Map<Outcome, number>();
  private readonly compile: number;
  private readonly settings: number;

  constructor(
    private readonly run: Run,
    private readonly records: Records,
    private readonly isChecking: boolean,
  ) {
    const { settings, isOpenVox } = run.setup;
    this.compile = records.compiles;
    this.settings = records.numberOf(`${isOpenVox} ${settings.key}`);
  }

  get isRecording(): boolean {
    return this.recordings.length > 0;
  }

  /** The work so far, in calls of Ruby methods. It is counted and not timed, so that each run reuses the same. */
  private get effort(): number {
    return this.run.plugins.calls + METHODS_A_FUNCTION * this.functionCalls;
  }

  /** `work` makes the call. */
  call<T extends Value | undefined>({ place: name, code, args, situation }: Unit, work: () => T): T {
    const { records, run } = this;
    const place = records.place(name, this.compile);
    if (this.isLoading || run.observer || !(place.isAwake(this.compile) || this.isChecking)) return work();
    const inputs = new Inputs(this.traits);
    const text = inputs.textOf(args);
    if (text === UNKNOWN) {
      records.count('refused: an argument that cannot be compared');
      place.settle('refused', inputs.size);
      return work();
    }
    const key = `${records.numberOf(code)} ${this.settings} ${run.types.epoch} ${situation.shape} ${text}`;
    const root = records.find(key);
    const found = root && this.search(root, situation, inputs);
    if (found && this.holdsNoSecret(found) && run.host.files.reuse(found.files)) {
      records.count('answered');
      records.saved += found.effort;
      place.settle('hit', inputs.size);
      const result = (found.result === undefined ? undefined : inputs.restore(found.result)) as T;
      if (this.isChecking) return this.checked(name, result, inputs, this.recordingOf(situation, args), work);
      this.noteExamined(found.examined);
      for (const rendering of found.renderings) run.secrecy.noteRendering(rendering);
      return result;
    }
    const compared = inputs.size;
    const recording = root instanceof Branch ? this.recordingOf(situation, args) : new Recording(situation, inputs);
    const before = this.effort;
    const result = this.record(recording, work);
    const outcome = recording.finish(result, this.isChecking ? Number.POSITIVE_INFINITY : this.effort - before);
    if (outcome) records.add(key, recording.steps, outcome, recording.inputs.size);
    records.count(outcome ? 'recorded' : `refused: ${recording.refusal}`);
    place.settle(outcome ? 'recorded' : 'refused', compared);
    return result;
  }

  refuse(reason: string): void {
    if (this.recordings.length === 0) return;
    for (const recording of this.recordings) recording.refusal ??= reason;
    this.recordings = [];
  }

  note(question: Question, value: Value | undefined | typeof UNKNOWN): void {
    for (const recording of this.recordings) recording.note(question, value);
  }

  /** `value` is the part under `path`, where the code has asked for no more. */
  noteVariable(scope: Scope, name: string, sight: Sight, value: Value | undefined, path = NO_PATH): void {
    for (const recording of this.recordings) recording.noteVariable(scope, name, sight, value, path);
  }

  /** The first warning for a key is logged, which no record holds. */
  noteWarned(key: string | Span): void {
    if (this.isRecording)
      this.note({ kind: 'warned', name: typeof key === 'string' ? `"${key}` : serialOf(key), key }, true);
  }

  noteConstant(name: string): void {
    const question = { kind: 'constant', name } as const;
    if (this.recordings.some((recording) => !recording.hasAsked(question)))
      this.note(question, this.run.plugins.describeConstant(name) ?? UNKNOWN);
  }

  noteMissingFile(name: string): void {
    this.note({ kind: 'missing file', name }, true);
  }

  noteCacheProbe(name: string): void {
    this.note({ kind: 'cached', name }, false);
  }

  noteUnusual(container: object): void {
    this.traits.set(container, 'unusual');
  }

  /** For the facts, which Ruby cannot change. */
  noteFrozen(value: Value | undefined): void {
    if (!Array.isArray(value) && !(value instanceof Hash)) return;
    this.traits.set(value, 'frozen');
    for (const member of value.values()) this.noteFrozen(member);
  }

  noteExamined(values: readonly Value[]): void {
    for (const { examined } of this.recordings) for (const value of values) examined.add(value);
  }

  noteRendering(rendering: Rendering): void {
    for (const { renderings } of this.recordings) renderings.push(rendering);
  }

  /** Loading is no part of a call. It really happens in each compile, when the question is asked. */
  loading<T>(load: () => T): T {
    const { recordings, isLoading } = this;
    this.recordings = [];
    this.isLoading = true;
    try {
      return load();
    } catch (thrown) {
      for (const recording of recordings) recording.refusal ??= 'code that does not load';
      throw thrown;
    } finally {
      this.recordings = recordings;
      this.isLoading = isLoading;
    }
  }

  /** A function's identity includes this. A template has none, and so asks. */
  askAboutRuby(): string | typeof UNKNOWN {
    this.functionCalls++;
    const patches = this.loading(() => this.run.plugins.patches) ?? UNKNOWN;
    this.note({ kind: 'ruby', name: '' }, patches);
    return patches;
  }

  noteFunction(name: string, found: PuppetFunction | undefined): void {
    this.functionCalls++;
    if (this.isRecording) this.note({ kind: 'function', name }, found && (found.identity ?? UNKNOWN));
  }

  /** Each question is one that the call itself would ask at that point, since all the answers before it agree. */
  private search(root: Branch | Outcome, situation: Situation, inputs: Inputs): Outcome | undefined {
    let node: Branch | Outcome | undefined = root;
    try {
      while (node instanceof Branch) {
        const value = situation.ask(node.question);
        const answer = value === UNKNOWN ? value : inputs.answerFor(value);
        node = answer === UNKNOWN ? undefined : node.next.get(answer);
      }
      return node;
    } catch (thrown) {
      if (!(thrown instanceof PupcError)) throw thrown;
      // A file that fails to load must not run twice. The compile starts again, and its second attempt reuses nothing.
      this.run.identities.noteChangeOfShared();
      return undefined;
    }
  }

  private holdsNoSecret(outcome: Outcome): boolean {
    const { secrecy } = this.run;
    if (secrecy.activity === 0 || outcome.examined.length === 0 || this.clean.get(outcome) === secrecy.activity)
      return true;
    if (outcome.examined.some((text) => secrecy.follows(text))) return false;
    this.clean.set(outcome, secrecy.activity);
    return true;
  }

  private recordingOf(situation: Situation, args: readonly Value[]): Recording {
    const inputs = new Inputs(this.traits);
    inputs.textOf(args);
    return new Recording(situation, inputs);
  }

  private record<T>(recording: Recording, work: () => T): T {
    const { secrecy, types, host } = this.run;
    const [{ activity }, { epoch }] = [secrecy, types];
    this.recordings.push(recording);
    try {
      return host.files.track(recording.files, work);
    } finally {
      if (this.recordings.at(-1) === recording) this.recordings.pop();
      if (secrecy.activity !== activity) recording.refusal ??= 'a secret';
      if (recording.files.isOutside) recording.refusal ??= 'a guess';
      if (types.epoch !== epoch) recording.refusal ??= 'a new type';
    }
  }

  private checked<T extends Value | undefined>(
    place: string,
    reused: T,
    inputs: Inputs,
    recording: Recording,
    work: () => T,
  ): T {
    const fault = (how: string): PupcError =>
      new PupcError(`A reused result of ${place} is wrong: the call ${how}`, { kind: 'internal' });
    const describe = (value: Value | undefined): unknown => (value === undefined ? value : inputs.describe(value));
    let result: T;
    try {
      result = this.record(recording, work);
    } catch (thrown) {
      throw thrown instanceof PupcError && !thrown.isFatal ? fault(`fails with "${thrown.message}"`) : thrown;
    }
    if (recording.refusal) throw fault(`meets ${recording.refusal}`);
    if (describe(result) !== describe(reused)) throw fault('gives another');
    return result;
  }
}
