// Hears what the units under way read and do. Whatever else a compile offers calls `refuse`.
import type { Span } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { ResourceName, Witness } from '../../base/witness.js';
import type { PuppetFunction } from '../../calls/context.js';
import type { Parameters } from '../../resources/parameter.js';
import type { Relationship } from '../../resources/relationships.js';
import type { Resource } from '../../resources/resource.js';
import type { ResourceForm } from '../../syntax/index.js';
import { Hash, type Value } from '../../values/value.js';
import type { Run } from '../run.js';
import type { Scope } from '../scope.js';
import type { Rendering } from '../secrecy-inputs.js';
import type { Question, Sight } from './questions.js';
import type { Recording } from './recording.js';
import type { Records } from './records.js';
import { type Answer, BodySituation } from './situation.js';
import { UNKNOWN } from './tokens.js';
import { Units } from './units.js';

/** `check` runs each unit that it could have answered, and fails where the two differ. */
export type ReuseMode = boolean | 'check';

const METHODS_A_FUNCTION = 6;
const NO_PATH: readonly string[] = [];

/** One compile's witness. */
export class Reuse implements Witness {
  readonly units: Units;
  readonly traits = new Map<object, 'frozen' | 'unusual'>();
  /** The units under way that may yet be reused, outermost first. Each is seen to read what those inside it read. */
  recordings: Recording[] = [];
  isLoading = false;
  /** How often loading has done something that may not come before the statements that led to it. */
  entangledLoads = 0;
  messages = 0;
  guesses = 0;
  private functionCalls = 0;

  constructor(
    private readonly run: Run,
    private readonly records: Records,
    isChecking: boolean,
  ) {
    this.units = new Units(run, this, records, isChecking);
  }

  get isRecording(): boolean {
    return this.recordings.length > 0;
  }

  /** The work so far, in calls of Ruby methods. It is counted and not timed, so that each run reuses the same. */
  get effort(): number {
    return this.run.plugins.calls + METHODS_A_FUNCTION * this.functionCalls;
  }

  /** Statements come first where there are any, since to start a class refuses all around it. */
  private get statements(): Recording | undefined {
    const first = this.recordings.at(0);
    return first?.situation instanceof BodySituation ? first : undefined;
  }

  refuse(reason: string): void {
    this.refuseFrom(0, reason);
  }

  /** For what would come out differently if a search did it, ahead of the statements. */
  refuseEvenInLoading(reason: string): void {
    if (this.isLoading) this.entangledLoads++;
    this.refuse(reason);
  }

  noteMessage(): void {
    this.messages++;
    this.refuse('a message');
  }

  noteGuess(): void {
    this.guesses++;
    this.refuse('a guess');
  }

  /** Loading is no part of a unit. It really happens in each compile, when the question is asked. */
  loading<T>(load: () => T): T {
    const { recordings, isLoading, entangledLoads } = this;
    const { calls } = this.run.plugins;
    let isPlain = false;
    this.recordings = [];
    this.isLoading = true;
    try {
      const loaded = load();
      const hasRunRuby = this.run.plugins.calls !== calls;
      isPlain =
        this.entangledLoads === entangledLoads &&
        (!hasRunRuby || recordings.every(({ aboutRuby, situation }) => aboutRuby.holdIn(situation)));
      return loaded;
    } finally {
      this.recordings = recordings;
      this.isLoading = isLoading;
      if (!isPlain) this.refuse('code that does more than load');
    }
  }

  note(asked: Question, answer: Answer): void {
    if (!this.isRecording) return;
    const question = this.records.question(asked);
    for (const recording of this.recordings) recording.note(question, answer);
  }

  /** `value` is the part under `path`, where the code has asked for no more. */
  noteVariable(scope: Scope, name: string, sight: Sight, value: Value | undefined, path = NO_PATH): void {
    const { recordings } = this;
    if (this.isLoading && name.lastIndexOf('::') > 0) this.entangledLoads++;
    for (let i = 0; i < recordings.length; i++) recordings[i].noteVariable(scope, name, sight, value, path);
  }

  noteConstant(name: string): void {
    if (!this.isRecording) return;
    const question = this.records.question({ kind: 'constant', name });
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
    for (const { examined } of this.recordings) for (const value of values) examined.push(value);
  }

  noteRendering(rendering: Rendering): void {
    for (const { renderings } of this.recordings) renderings.push(rendering);
  }

  noteFunction(name: string, found: PuppetFunction | undefined): void {
    this.functionCalls++;
    if (this.isRecording) this.note({ kind: 'function', name }, found && (found.identity ?? UNKNOWN));
  }

  noteLegacyFunction(name: string): void {
    if (this.isRecording) this.askAboutLegacyFunction(name);
  }

  askAboutLegacyFunction(name: string): Answer {
    const { plugins, identities } = this.run;
    const { messages, entangledLoads } = this;
    let isPlain = false;
    try {
      const code = this.loading(() => plugins.describeLegacyFunction(name)) ?? UNKNOWN;
      isPlain = this.messages === messages && this.entangledLoads === entangledLoads;
      this.note({ kind: 'legacy function', name }, code);
      return code;
    } finally {
      // Ruby's own loading happens at the call, whose place shows in a message and decides between two files.
      if (!isPlain) identities.abandon();
    }
  }

  /** A function's identity includes this. A template has none, and so asks. */
  askAboutRuby(): Answer {
    this.functionCalls++;
    const patches = this.loading(() => this.run.plugins.patches) ?? UNKNOWN;
    this.note({ kind: 'ruby' }, patches);
    return patches;
  }

  askForResource(type: string, name: string): Resource | undefined {
    if (this.isLoading) this.entangledLoads++;
    const found = this.run.recordedDraft.table.find(type, name);
    if (this.isRecording) this.noteAbout(found, { kind: 'resource', type, name }, found?.title);
    return found;
  }

  noteParameter(resource: ResourceName, name: string, value: Value | undefined): void {
    // Ruby gets a copy of an array or hash, which then replaces the resource's.
    if (typeof value === 'object' && value !== null) this.refuse('a parameter that is not a scalar');
    const { type, title } = resource;
    if (this.isRecording) this.noteAbout(resource, { kind: 'parameter', type, title, name }, value);
  }

  noteOwnResource(scope: Scope): void {
    for (const recording of this.recordings) {
      const role = recording.situation.roleOf(scope);
      if (role) recording.note(this.records.question({ kind: 'own resource', role }), scope.resource.reference);
      else recording.refusal ??= "the caller's scope";
    }
  }

  /** Before the resource takes its defaults, which it does anew in each compile. */
  noteDeclaration(
    scope: Scope,
    type: string,
    title: Value,
    given: Parameters,
    form: ResourceForm,
    span: Span | undefined,
  ): void {
    const recording = this.takingEffects();
    const role = recording?.situation.roleOf(scope);
    if (!role) this.refuse('the catalog');
    else {
      const parameters = given.withValues(undefined, []);
      recording?.noteEffect({ kind: 'declaration', role, type, parameters, form, span }, title, ...given.values);
    }
  }

  noteDeclared(scope: Scope, resource: Resource): void {
    const { statements } = this;
    const role = statements?.situation.roleOf(scope);
    if (!statements || !role) return;
    statements.declared.add(resource);
    entryOf(statements.declarers, resource.type, () => new Set()).add(role);
  }

  noteArrow(relationship: Relationship): void {
    this.takingEffects()?.noteEffect({ kind: 'arrow', relationship });
  }

  /** Only statements may have effects: a resource's place is that of the call, which a record of a call leaves out. */
  private takingEffects(): Recording | undefined {
    const { statements } = this;
    if (this.isLoading) this.entangledLoads++;
    this.refuseFrom(statements ? 1 : 0, 'the catalog');
    return statements;
  }

  /** A search asks before any effect. What statements learn of their own resources follows from the defaults. */
  private noteAbout(resource: ResourceName | undefined, asked: Question & { type: string }, answer: Answer): void {
    const { statements, records } = this;
    const question = records.question(asked);
    const isOwn = resource && statements?.declared.has(resource);
    for (const recording of this.recordings) {
      if (!isOwn || recording !== statements) recording.note(question, answer);
      else if (asked.kind === 'resource') recording.note(question, undefined);
    }
    for (const role of statements?.declarers.get(asked.type) ?? []) {
      const defaults = records.question({ kind: 'defaults', role, name: asked.type });
      if (!statements?.hasAsked(defaults)) statements?.note(defaults, statements.situation.ask(defaults));
    }
  }

  private refuseFrom(first: number, reason: string): void {
    const { recordings } = this;
    if (recordings.length <= first) return;
    for (let i = first; i < recordings.length; i++) recordings[i].refusal ??= reason;
    this.recordings = recordings.slice(0, first);
  }
}
