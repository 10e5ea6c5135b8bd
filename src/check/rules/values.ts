// What resource types refuse on the agent, of the values that are known.
import { finestCasesOf } from '../../analysis/inference/narrowing.js';
import { valueOfType } from '../../analysis/inference/values.js';
import type { FoundResourceType } from '../../analysis/project/loader.js';
import { quietly } from '../../base/errors.js';
import { toResourceValue } from '../../calls/legacy.js';
import { findCoreSchema } from '../../resources/core-schemas.js';
import { namevarOf, parseTitle } from '../../resources/identity.js';
import type { ResourceSchema } from '../../resources/schema.js';
import { type Agent, certainRefusals, type Refusal } from '../../resources/validation/index.js';
import type { Expression } from '../../syntax/index.js';
import { UNDEF } from '../../types/index.js';
import { capitalizeName } from '../../values/reference.js';
import type { Type } from '../../values/rich.js';
import { flatten, Hash, Rich, type Value } from '../../values/value.js';
import type { FileContext } from '../context.js';
import type { Argument, Arguments } from './attributes.js';
import { shown } from './fit.js';

/** Which attributes of any other type count depends on the node's own provider, and on what that can do. */
const HAS_ONE_PROVIDER: ReadonlySet<string> = new Set(['file', 'exec']);

function agentOn(system: string): Agent {
  return {
    isWindows: system === 'windows',
    fact: (path) => (path === 'os.name' || path === 'os.family' ? system : ''),
    attributesOf: () => new Set(),
    moduleProvider: () => undefined,
  };
}

/** A resource is refused only where both of these refuse it. */
const [LINUX, WINDOWS] = ['debian', 'windows'].map(agentOn);

/** Values that stand for all of a type: no attribute refuses each of these and takes some other. */
function samplesOf(type: Type): Value[] {
  const lists = finestCasesOf(type).map((one): Value[] | undefined => {
    const value = valueOfType(one);
    if (value !== undefined) return one === UNDEF ? [] : value instanceof Rich ? undefined : [value];
    return one.kind === 'Integer'
      ? [644, 0, 1, 7]
      : one.kind === 'Hash' || one.kind === 'Struct'
        ? [Hash.of({ a: 'a' })]
        : undefined;
  });
  return lists.includes(undefined) ? [] : lists.flatMap((list) => list ?? []);
}

/** `refusalOf` gives the complaint about one value. */
function checkEachValue(
  file: FileContext,
  { type, value }: Argument,
  refusalOf: (value: Value) => string | undefined,
): void {
  const samples = samplesOf(type);
  const message = samples.length > 0 && samples.every(refusalOf) && refusalOf(samples[0]);
  if (!message) return;
  const isKnown = valueOfType(type) !== undefined;
  const hint = isKnown
    ? undefined
    : `The value here is of type ${shown(type)}, and each value of that type is refused.`;
  file.report('invalid-value', message, value, {
    hint,
    severity: finestCasesOf(type).includes(UNDEF) ? 'warning' : 'error',
  });
}

export function checkValues(
  file: FileContext,
  { schema, listedValues }: FoundResourceType,
  title: Expression,
  args: Arguments,
): void {
  if (!schema) return;
  const [text] = flatten([file.valueOf(title) ?? null]);
  const reference = `${capitalizeName(schema.name)}${typeof text === 'string' ? `[${text}]` : ''}`;
  if (schema === findCoreSchema(schema.name)) {
    const fromTitle = typeof text === 'string' ? quietly(() => parseTitle(schema, text)) : undefined;
    if (schema.name !== 'resources') checkCoreValues(file, { schema, reference, fromTitle, title }, args);
    return;
  }
  for (const argument of args.given.values()) {
    const check = listedValues?.get(argument.name);
    if (!check) continue;
    checkEachValue(file, argument, (value) => {
      const complaint = Array.isArray(value) ? undefined : check(value);
      return complaint && `Parameter ${argument.name} failed on ${reference}: ${complaint}`;
    });
  }
}

interface CoreResource {
  readonly schema: ResourceSchema;
  readonly reference: string;
  readonly fromTitle: ReadonlyMap<string, Value> | undefined;
  readonly title: Expression;
}

function checkCoreValues(
  file: FileContext,
  { schema, reference, fromTitle, title }: CoreResource,
  { given, isOpen }: Arguments,
): void {
  const { supplies, corpus } = file.joins;
  const parameters = new Map(
    [...(fromTitle ?? [])].filter(([name]) => !isOpen && !given.has(name) && !given.has('name')),
  );
  const unknown = new Map<string, Argument>();
  for (const argument of given.values()) {
    const name = argument.name === 'name' ? namevarOf(schema) : argument.name;
    const value = valueOfType(argument.type);
    if (value === undefined) unknown.set(name, argument);
    else if (value !== null) parameters.set(name, quietly(() => toResourceValue(value)) ?? value);
  }
  const isUnknown = (name: string): boolean =>
    !parameters.has(name) &&
    (isOpen ||
      unknown.has(name) ||
      schema.keyAttributes.includes(name) ||
      (name === 'provider' && !HAS_ONE_PROVIDER.has(schema.name)) ||
      supplies.mayBeOverridden(schema.name, name));
  const refusals = (): Refusal[] =>
    refusalsEverywhere((agent) => certainRefusals({ reference, schema, parameters }, agent, isUnknown));
  for (const { attribute, message } of refusals()) {
    // A module's users often set a path for every exec.
    const lacksPath =
      schema.name === 'exec' && !parameters.has('path') && /^(|refresh|unless|onlyif)$/.test(attribute ?? '');
    const severity = lacksPath && corpus.layout.isLibrary ? 'warning' : 'error';
    file.report('invalid-value', message, given.get(attribute ?? '')?.value ?? title, { severity });
  }
  for (const [name, argument] of unknown) {
    checkEachValue(file, argument, (value) => {
      parameters.set(name, value);
      const refusal = refusals().find(({ attribute }) => attribute === name);
      parameters.delete(name);
      return refusal?.message;
    });
  }
}

function refusalsEverywhere(refusalsOn: (agent: Agent) => Refusal[]): Refusal[] {
  const onLinux = refusalsOn(LINUX);
  const onWindows = onLinux.length > 0 ? refusalsOn(WINDOWS) : [];
  const onBoth = onLinux.filter(({ attribute }) => onWindows.some((other) => other.attribute === attribute));
  if (onBoth.length > 0 || onWindows.length === 0) return onBoth;
  // Where each refuses something else, the path shows which system is meant.
  return onLinux.some(({ attribute }) => attribute === 'path') ? onWindows : onLinux;
}
