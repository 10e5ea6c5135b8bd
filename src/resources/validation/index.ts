// What Puppet's own resource types refuse, once an agent makes objects of a catalog's resources.
import { unsupported } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { rubyToS } from '../../values/printing.js';
import { RubySymbol } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { coreProperties } from '../core-schemas.js';
import type { ResourceSchema } from '../schema.js';
import { GROUP, USER } from './accounts.js';
import { BUNDLED } from './bundled.js';
import { EXEC } from './exec.js';
import { FILE, FILE_LINE } from './file.js';
import { FILEBUCKET, RESOURCES, SCHEDULE, TIDY } from './housekeeping.js';
import { coreProviders, defaultProvider } from './providers.js';
import { type Agent, type Check, listOf, oneOf, type Subject, type TypeRules, trueOrFalse } from './rules.js';
import { PACKAGE, SERVICE } from './software.js';

export { coreProviders, defaultProvider } from './providers.js';
export type { Agent, Provider } from './rules.js';

/** A resource with the parameters that its title gives. */
export interface Candidate {
  readonly reference: string;
  readonly schema: ResourceSchema;
  readonly parameters: ReadonlyMap<string, Value>;
}

export interface Refusal {
  readonly message: string;
  /** The attribute at fault, where it is one alone. */
  readonly attribute?: string | undefined;
}

const RULES: Readonly<Record<string, TypeRules>> = {
  ...BUNDLED,
  anchor: {},
  component: {},
  exec: EXEC,
  file: FILE,
  file_line: FILE_LINE,
  filebucket: FILEBUCKET,
  group: GROUP,
  notify: { attributes: { withpath: trueOrFalse } },
  package: PACKAGE,
  resources: RESOURCES,
  schedule: SCHEDULE,
  service: SERVICE,
  stage: {},
  tidy: TIDY,
  user: USER,
  whit: {},
};

interface Step {
  readonly name: string;
  readonly check: Check;
  readonly isProperty: boolean;
}

function byName<T>(table: Readonly<Record<string, T>> = {}): Map<string, T> {
  return new Map(Object.entries(table).flatMap(([names, entry]) => names.split(/\s+/).map((name) => [name, entry])));
}

/** Empty where an attribute of one of Puppet's own types has no list of values. */
export function wordsOfAttribute(type: string, attribute: string): readonly string[] {
  return (Object.hasOwn(RULES, type) && byName(RULES[type].attributes).get(attribute)?.words) || [];
}

/** In the order in which Puppet sets attributes, which decides the fault that is reported first. */
const planOf = oncePer((schema: ResourceSchema) => {
  if (!Object.hasOwn(RULES, schema.name)) throw unsupported(`pupc cannot validate resources of type ${schema.name}`);
  const rules = RULES[schema.name];
  const checks = byName(rules.attributes);
  const properties = ['ensure', ...coreProperties(schema.name)];
  const order = new Set([...schema.keyAttributes, 'ensure', ...schema.attributes]);
  const steps = [...order].flatMap((name): Step[] => {
    const check = checks.get(name);
    return check ? [{ name, check, isProperty: properties.includes(name) }] : [];
  });
  const needs = byName(
    Object.fromEntries(Object.entries(rules.features ?? {}).map(([feature, names]) => [names, feature])),
  );
  return { steps, needs, together: rules.together };
});

/** The feature without which a provider passes over the attribute. */
export function featureNeededBy(schema: ResourceSchema, attribute: string): string | undefined {
  return Object.hasOwn(RULES, schema.name) ? planOf(schema).needs.get(attribute) : undefined;
}

function parameterFailed(reference: string, attribute: string, complaint: string): Refusal {
  const isRubyFault = complaint.startsWith('Could not set ');
  return {
    attribute,
    message: isRubyFault ? complaint : `Parameter ${attribute} failed on ${reference}: ${complaint}`,
  };
}

function subjectOf({ reference, schema, parameters }: Candidate, agent: Agent): Subject | undefined {
  const { needs } = planOf(schema);
  const [named] = listOf(parameters.get('provider')).map(rubyToS);
  const provider =
    named === undefined
      ? defaultProvider(schema.name, agent)
      : (coreProviders(schema.name).get(named) ?? agent.moduleProvider(schema.name, named));
  if (!provider) return undefined;
  const get = (name: string): Value | undefined => {
    const [value, feature] = [parameters.get(name), needs.get(name)];
    return value === undefined || (feature && !provider.has(feature)) ? undefined : value;
  };
  return { reference, agent, provider, get, text: (name) => rubyToS(listOf(get(name))[0] ?? null) };
}

/** A refusal, or the values of the namevars in the order of their names. */
export function checkCoreResource(candidate: Candidate, agent: Agent): Refusal | Value[] {
  const { reference, schema, parameters } = candidate;
  const subject = subjectOf(candidate, agent);
  if (!subject) {
    const named = rubyToS(listOf(parameters.get('provider'))[0]);
    return parameterFailed(reference, 'provider', `Invalid ${schema.name} provider '${named}'`);
  }
  const { steps, together } = planOf(schema);
  for (const { name, check, isProperty } of steps) {
    const given = subject.get(name);
    if (given === undefined) continue;
    for (const value of isProperty ? listOf(given) : [given]) {
      const complaint = check(value, subject, name);
      if (complaint) return parameterFailed(reference, name, complaint);
    }
  }
  const complaint = together?.(subject);
  if (complaint) return { message: `Validation of ${reference} failed: ${complaint}` };
  return schema.keyAttributes
    .toSorted()
    .map((name) => (name === 'provider' ? new RubySymbol(subject.provider.name) : (subject.get(name) ?? null)));
}

/**
 * For a resource of which only some values are known: what its type refuses whatever the others are.
 * `isOpen` names the attributes that have, or may get, a value which is not among the parameters.
 */
export function certainRefusals(candidate: Candidate, agent: Agent, isOpen: (name: string) => boolean): Refusal[] {
  const { reference, schema } = candidate;
  const whole = Object.hasOwn(RULES, schema.name) && subjectOf(candidate, agent);
  if (!whole) return [];
  let isGuess = false;
  const reading = <T>(name: string, value: T): T => {
    isGuess ||= isOpen(name);
    return value;
  };
  const subject: Subject = {
    ...whole,
    provider: { name: whole.provider.name, has: (feature) => reading('provider', whole.provider.has(feature)) },
    get: (name) => reading(name, whole.get(name)),
    text: (name) => reading(name, whole.text(name)),
  };
  const certain = (check: () => ReturnType<Check>): string | undefined => {
    isGuess = false;
    const complaint = check();
    return complaint && !isGuess ? complaint : undefined;
  };
  const { steps, together } = planOf(schema);
  const refusals = steps.flatMap(({ name, check, isProperty }) => {
    const given = whole.get(name);
    if (given === undefined) return [];
    const complaints = (isProperty ? listOf(given) : [given]).map((one) => certain(() => check(one, subject, name)));
    const complaint = complaints.find(Boolean);
    return complaint ? parameterFailed(reference, name, complaint) : [];
  });
  const complaint = refusals.length === 0 && certain(() => together?.(subject));
  return complaint ? [{ message: `Validation of ${reference} failed: ${complaint}` }] : refusals;
}

const logLevel = oneOf('debug info notice warning err alert emerg crit verbose');

/** For a resource of any type, classes and defines included. `attributes` are those that it may audit. */
export function checkMetaparameters(
  reference: string,
  parameters: ReadonlyMap<string, Value>,
  attributes: ReadonlySet<string> | undefined,
): Refusal | undefined {
  for (const [name, check] of [['noop', trueOrFalse] as const, ['loglevel', logLevel] as const]) {
    const value = parameters.get(name);
    const complaint = value !== undefined && check(value);
    if (complaint) return parameterFailed(reference, name, complaint);
  }
  const audited = listOf(parameters.get('audit')).map(rubyToS);
  const unknown =
    audited.join() === 'all' ? undefined : audited.find((name) => name !== 'name' && !attributes?.has(name));
  if (unknown === undefined) return undefined;
  return parameterFailed(reference, 'audit', `Cannot audit ${unknown}: not a valid attribute for ${reference}`);
}
