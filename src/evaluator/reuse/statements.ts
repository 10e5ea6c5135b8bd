// The body of a class or define is reused in runs of statements. Those between the runs, such as an `include` or one
// that reads the node's name, are run every time.
import type { Block } from '../../syntax/index.js';
import type { Value } from '../../values/value.js';
import type { Code } from '../code.js';
import { declareResource } from '../declare.js';
import type { Scope } from '../scope.js';
import type { Effect, Outcome } from './outcome.js';
import type { Place } from './places.js';
import type { Recording } from './recording.js';
import { BodySituation } from './situation.js';
import type { Positions } from './tokens.js';
import type { Search, Unit, Units } from './units.js';

const NO_ARGUMENTS: readonly Value[] = [];

export function runBody(body: Block, codes: readonly Code[], scope: Scope): void {
  const units = scope.run.reuse?.units;
  const places = units?.records.placesIn(body, units.isChecking);
  if (units && places) new Statements(units, places, codes, scope).run();
  else for (let i = 0; i < codes.length; i++) codes[i](scope);
}

/** One evaluation of a body. */
class Statements {
  constructor(
    private readonly units: Units,
    private readonly places: readonly Place[],
    private readonly codes: readonly Code[],
    private readonly scope: Scope,
  ) {}

  run(): void {
    const { codes, scope } = this;
    for (let at = 0; at < codes.length; ) {
      if (this.isOpen(at)) at = this.runFrom(at);
      else codes[at++](scope);
    }
  }

  /** Ruby that decides defaults runs in each declaration, and may read anything. */
  private isOpen(at: number): boolean {
    return this.units.isOpen(this.places[at]) && !this.scope.defaults.mayBeDecided;
  }

  /** Gives the statement to go on with. */
  private runFrom(start: number): number {
    const { units, scope } = this;
    const place = this.places[start];
    const unit = { place, situation: new BodySituation(scope), code: '', args: NO_ARGUMENTS };
    const search = units.search(unit);
    try {
      if (!search?.outcome) return this.record(unit, start, this.limitAfter(search, start), search?.compared ?? 0);
      const { outcome, steps } = search;
      units.accept(place, outcome, search.compared);
      if (units.isChecking) this.check(unit, outcome, start, start + steps);
      else this.replay(unit, outcome, search.positions);
      return start + steps;
    } catch (thrown) {
      // The message may be of code that stands after the statement which failed.
      if (search?.hasLogged) units.startAgain(place);
      throw thrown;
    }
  }

  /**
   * A run ends before a statement that read something new, so that those before it go on being hit. In a class that
   * statement is a run by itself. Each instance of a define reads something new, and is best kept whole.
   */
  private limitAfter(miss: Search | undefined, start: number): number {
    if (miss?.steps) return start + miss.steps;
    return miss && this.scope.resource.type === 'Class' ? start + 1 : this.codes.length;
  }

  private record(unit: Unit, start: number, limit: number, compared: number): number {
    const { units, places } = this;
    const recording = units.startRecording(unit);
    let end = start;
    try {
      do this.recordStatement(recording, end);
      while (!recording.refusal && ++end < limit && this.isOpen(end));
    } catch (thrown) {
      places[end].settle('refused', 0);
      throw thrown;
    }
    const ending = units.keep(unit.place, recording);
    if (ending === 'recorded') unit.place.settle(ending, compared);
    else for (let at = start; at < end; at++) places[at].settle(ending, compared);
    if (recording.refusal) places[end++].settle('refused', 0);
    return end;
  }

  private check(unit: Unit, reused: Outcome, start: number, end: number): void {
    const recording = this.units.startRecording(unit);
    this.units.check(this.scope.resource.reference, reused, recording, () => {
      for (let at = start; at < end; at++) this.recordStatement(recording, at);
    });
  }

  private recordStatement(recording: Recording, at: number): void {
    const { scope } = this;
    const { own, match } = scope;
    const first = own.variables.size;
    own.slotsWatched = (recording.situation as BodySituation).firstSlot;
    scope.earlierMatch = match;
    try {
      this.units.recordStep(recording, () => {
        this.codes[at](scope);
        if (scope.match !== match) recording.refusal ??= 'a match that lasts';
        if (recording.hasFailedDeclaration) recording.refusal ??= 'an error';
        const { shape, values } = own.variables;
        for (let slot = first; slot < values.length; slot++)
          recording.noteEffect({ kind: 'assignment', name: shape.names[slot] }, values[slot]);
      });
    } finally {
      own.slotsWatched = 0;
      scope.earlierMatch = undefined;
    }
  }

  /** Where an effect fails, only the statements themselves can say where and why. */
  private replay({ place, situation }: Unit, { effects, values }: Outcome, positions: Positions): void {
    const next = (): Value => positions.read(values);
    let done = 0;
    try {
      while (done < effects.length && apply(effects[done], situation as BodySituation, next)) done++;
    } finally {
      if (done < effects.length) this.units.startAgain(place);
    }
  }
}

function apply(effect: Effect, situation: BodySituation, next: () => Value): boolean {
  switch (effect.kind) {
    case 'assignment':
      return situation.caller.own.variables.add(effect.name, next());
    case 'declaration': {
      const { type, parameters, form, span } = effect;
      const scope = situation[effect.role];
      const title = next();
      const values: Value[] = [];
      for (let slot = 0; slot < parameters.shape.size; slot++) values.push(next());
      declareResource(scope, type, title, parameters.withValues(scope.origin, values), form, span);
      return true;
    }
    case 'arrow':
      situation.top.run.recordedDraft.relationships.push(effect.relationship);
      return true;
  }
}
