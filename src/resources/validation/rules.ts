// The terms in which the rules of Puppet's own types are written.

import { rubyInspect, rubyToS } from '../../values/printing.js';
import { noMethodMessage } from '../../values/ruby-errors.js';
import type { Value } from '../../values/value.js';

/** The node that would apply the catalog, and what its modules add to Puppet. */
export interface Agent {
  readonly isWindows: boolean;
  /** By dotted path, in lower case. Empty where the node has no such fact. */
  fact(path: string): string;
  /** Undefined where there is no such resource type. */
  attributesOf(type: string): ReadonlySet<string> | undefined;
  /** A provider that a module brings for one of Puppet's types. */
  moduleProvider(type: string, name: string): Provider | undefined;
}

export interface Provider {
  readonly name: string;
  has(feature: string): boolean;
}

/** The resource being checked. An attribute that its provider cannot manage counts as not given. */
export interface Subject {
  readonly reference: string;
  readonly agent: Agent;
  readonly provider: Provider;
  get(name: string): Value | undefined;
  /** The first value as text, or empty. */
  text(name: string): string;
}

/** Gives what is wrong in Puppet's words, or nothing. A property's check sees each item of a list in turn. */
export type Check = ((value: Value, subject: Subject, name: string) => string | false | undefined) & Listing;

interface Listing {
  /** The words that the attribute takes, which an editor can offer. */
  readonly words?: readonly string[];
}

export interface TypeRules {
  /** A key holds attributes' names, parted by spaces. */
  readonly attributes?: Readonly<Record<string, Check>>;
  /** The attributes that need each feature of a provider. */
  readonly features?: Readonly<Record<string, string>>;
  readonly together?: (subject: Subject) => string | false | undefined;
}

export function listOf(value: Value | undefined): Value[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

export function isAbsolute(path: Value, { isWindows }: Pick<Agent, 'isWindows'>): boolean {
  return typeof path === 'string' && (isWindows ? /^(?:[A-Z]:[\\/]|[\\/]{2}[^\\/]+[\\/][^\\/]+)/im : /^\//m).test(path);
}

export function all(...checks: Check[]): Check {
  const inTurn: Check = (value, subject, name) => {
    for (const check of checks) {
      const complaint = check(value, subject, name);
      if (complaint) return complaint;
    }
    return undefined;
  };
  return Object.assign(inTurn, { words: checks.flatMap(({ words = [] }) => words) });
}

export function eachItem(check: Check): Check {
  return (value, subject, name) =>
    listOf(value)
      .map((item) => check(item, subject, name))
      .find(Boolean);
}

/** The complaint about a value that is not among an attribute's words and patterns. */
export function invalidValue(inspected: string, words: readonly string[], patterns: readonly string[]): string {
  const listing = (verb: string, items: readonly string[]): string =>
    items.length > 0 ? ` Valid values ${verb} ${items.join(', ')}.` : '';
  return `Invalid value ${inspected}.${listing('are', words)}${listing('match', patterns)}`;
}

/** Words after a `|` are aliases, which the message leaves out. */
export function oneOf(words: string, ...patterns: RegExp[]): ((value: Value) => string | undefined) & Listing {
  const [listed, aliases = []] = words.split('|').map((part): string[] => part.match(/\S+/g) ?? []);
  const check = (value: Value): string | undefined => {
    const text = rubyToS(value);
    if (listed.includes(text) || aliases.includes(text) || patterns.some((pattern) => pattern.test(text)))
      return undefined;
    return invalidValue(
      rubyInspect(value),
      listed,
      patterns.map(({ source }) => `/${source}/`),
    );
  };
  return Object.assign(check, { words: listed });
}

export const trueOrFalse = oneOf('true false');
export const yesOrNo: Check = oneOf('true false yes no');

export function failedMunging(value: Value, name: string, detail: string): string {
  return `Munging failed for value ${rubyInspect(value)} in class ${name}: ${detail}`;
}

/** For attributes that convert a value to a boolean without first checking it against a list. */
export const coercible: Check = (value, _subject, name) =>
  !/^(true|false|yes|no)$/i.test(rubyToS(value)) && failedMunging(value, name, 'expected a boolean value');

/** Where Puppet calls a String method on the value, anything else fails with Ruby's complaint. */
export function onText(
  method: string,
  check: (text: string, subject: Subject, name: string) => ReturnType<Check>,
): Check {
  return (value, subject, name) =>
    typeof value === 'string'
      ? check(value, subject, name)
      : `Validate method failed for class ${name}: ${noMethodMessage(method, value)}`;
}

export function forbidding(pattern: RegExp, complaint: string): Check {
  return (value) => typeof value === 'string' && pattern.test(value) && complaint;
}

export const fullyQualified: Check = (value, { agent }) =>
  !isAbsolute(value, agent) && `File paths must be fully qualified, not '${rubyToS(value)}'`;

/** For a property of which some values need a feature of the provider. */
export function needing(featureFor: (text: string) => string | undefined): Check {
  return (value, { provider }, name) => {
    const feature = featureFor(rubyToS(value));
    if (!feature || provider.has(feature)) return undefined;
    return `Provider ${provider.name} must have features '${feature}' to set '${name}' to '${rubyToS(value)}'`;
  };
}
