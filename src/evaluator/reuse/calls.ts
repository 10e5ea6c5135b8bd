// Calls as units: of functions, of templates and of Hiera's backends.
import type { Span } from '../../base/source.js';
import type { PuppetFunction } from '../../calls/context.js';
import { KEY_NOT_FOUND, LookupContext } from '../../hiera/index.js';
import type { Callable } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import type { Scope } from '../scope.js';
import type { Place } from './places.js';
import { Situation } from './situation.js';
import type { Unit, Units } from './units.js';

/** The other built-ins cost no more than a search would. */
const TEMPLATES: ReadonlySet<string> = new Set(['template', 'epp', 'inline_template']);

export function isUnit(found: PuppetFunction, block: Callable | undefined): boolean {
  return !block && (!found.isBuiltin || TEMPLATES.has(found.name));
}

export function reusingCall(
  units: Units,
  found: PuppetFunction,
  args: Value[],
  scope: Scope,
  span: Span | undefined,
  work: () => Value,
): Value {
  const { identity: code, name } = found;
  if (code === undefined) return work();
  const place = found.isBuiltin && typeof args[0] === 'string' ? args[0] : name;
  const open = openPlace(units, place);
  return open ? answer(units, place, { place: open, code, args, situation: new Situation(scope, span) }, work) : work();
}

/** A backend that uses its context for more than `cache_has_key` and `not_found` changes it, and is refused. */
export function reusingBackend(
  units: Units,
  { identity: code, name }: PuppetFunction,
  given: Value[],
  scope: Scope,
  span: Span | undefined,
  work: () => Value | undefined,
): Value | undefined {
  const context = given.at(-1);
  const options = given.at(-2);
  if (code === undefined || !(context instanceof LookupContext) || !(options instanceof Hash)) return work();
  const place = openPlace(units, `${name} ${options.get('path')}`);
  if (!place) return work();
  const situation = new Situation(scope, span, context.entries);
  return answer(units, name, { place, code, args: given.slice(0, -1), situation }, () => {
    try {
      return work();
    } catch (thrown) {
      if (thrown === KEY_NOT_FOUND) return undefined;
      throw thrown;
    }
  });
}

function openPlace(units: Units, name: string): Place | undefined {
  const place = units.records.placeOfCall(name);
  return units.isOpen(place) ? place : undefined;
}

function answer<T extends Value | undefined>(units: Units, name: string, unit: Unit, work: () => T): T {
  const search = units.search(unit);
  const outcome = search?.outcome;
  if (outcome) {
    units.accept(unit.place, outcome, search.compared);
    if (!units.isChecking) return search.positions.read(outcome.values) as T;
  }
  const recording = units.startRecording(unit);
  const compared = recording.path.tokens.length;
  const call = (): T =>
    units.recordStep(recording, () => {
      const result = work();
      recording.noteOutput(result);
      return result;
    });
  if (outcome) return units.check(name, outcome, recording, call);
  const result = call();
  unit.place.settle(units.keep(unit.place, recording), compared + (search?.compared ?? 0));
  return result;
}
