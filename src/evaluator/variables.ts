// Variables by any name: plain, `::top`, `class::name`, `settings::name` and match groups.

import { BoundedCache } from '../base/bounded-cache.js';
import { PupcError } from '../base/errors.js';
import { interned } from '../base/interning.js';
import { oncePer } from '../base/once-per.js';
import type { Span } from '../base/source.js';
import { spellingHint } from '../base/spelling.js';
import { withoutRoot } from '../syntax/names.js';
import { Hash, type Value } from '../values/value.js';
import type { Run } from './run.js';
import { type Frame, RESERVED_VARIABLES, type Scope } from './scope.js';

export type VariableReader = (scope: Scope) => Value | undefined;

/** Puppet gives these as undef where they are not set. */
const ALWAYS_KNOWN: ReadonlySet<string> = new Set(['module_name', 'caller_module_name']);
const MATCH_GROUP = /^\d+$/;

/** True for a name that is looked for in the innermost frame first. */
export function isPlainName(name: string): boolean {
  return !name.includes('::') && !MATCH_GROUP.test(name);
}

export function readerOf(name: string): VariableReader {
  if (MATCH_GROUP.test(name)) return (scope) => scope.matchGroup(Number(name));
  if (ALWAYS_KNOWN.has(name)) return (scope) => scope.find(name) ?? null;
  if (!name.includes('::')) return (scope) => scope.find(name);
  const [className, leaf] = splitName(name).map(interned);
  if (className === '') return (scope) => scope.run.top.own.variables.get(leaf);
  if (className === 'settings') return (scope) => findSetting(scope.run, leaf);
  return (scope) => findInClass(scope.run.classScopes.get(className), leaf);
}

/** Hierarchies and templates ask for the same few qualified names over and over. */
const readers = new BoundedCache<string, VariableReader>(10_000);

export function findVariable(scope: Scope, name: string): Value | undefined {
  if (name.charCodeAt(0) <= 58 || name.includes('::')) {
    const reader = readers.get(name) ?? readers.set(name, readerOf(name));
    return reader(scope);
  }
  const value = scope.find(name);
  return value === undefined && ALWAYS_KNOWN.has(name) ? null : value;
}

/** The class, empty for the top scope, and the variable's own name. */
export function splitName(name: string): [className: string, leaf: string] {
  const qualified = withoutRoot(name);
  const cut = qualified.lastIndexOf('::');
  return cut < 0 ? ['', qualified] : [qualified.slice(0, cut).toLowerCase(), qualified.slice(cut + 2)];
}

function findInClass(classScope: Scope | undefined, name: string): Value | undefined {
  for (let scope = classScope; scope; scope = scope.inherited) {
    const own = scope.own.variables.get(name);
    const value = own === undefined ? scope.frame.find(name) : own;
    if (value !== undefined) return value;
  }
  return undefined;
}

function findSetting({ settings }: Run, name: string): Value | undefined {
  if (name !== 'all_local') return settings.get(name);
  return new Hash(settings.names().map((key) => [key, settings.get(key) ?? null]));
}

/** Why a class's variable cannot be read. Empty where the class is there and the variable is not. */
export function whyUndefined({ run }: Scope, name: string): string {
  const [className] = splitName(name);
  if (className === '' || run.classScopes.has(className)) return '';
  return `class ${className} ${run.definitions.findClass(className) ? 'has not been evaluated' : 'could not be found'}`;
}

/** An error, a warning or nothing, as the settings say. */
export function unknownVariable(scope: Scope, name: string, span: Span | undefined): null {
  const { run } = scope;
  const message = `Unknown variable: '${name}'.`;
  if (run.settings.strictVariables || run.settings.strict === 'error') {
    throw new PupcError(message, { span, hint: hintFor(scope, name) });
  }
  if (run.settings.strict === 'warning') run.warnAt(span, message);
  return null;
}

function hintFor(scope: Scope, name: string): string | undefined {
  const why = whyUndefined(scope, name);
  if (why) return `The ${why}.`;
  const [className, leaf] = splitName(name);
  const owner = name.includes('::') ? (scope.run.classScopes.get(className) ?? scope.run.top) : scope;
  const near = spellingHint(leaf, visibleVariables(owner).keys(), `$${name.slice(0, -leaf.length)}`);
  if (near || className !== '') return near;
  return 'If it is a fact, give it with --facts or --fact; --legacy-facts derives the old flat ones. --no-strict lets it be undef.';
}

/** What a template sees. A variable that is undef hides an outer one. */
export function visibleVariables(scope: Scope): Map<string, Value> {
  const visible = scope.enclosing ? visibleVariables(scope.enclosing) : new Map<string, Value>();
  if (scope.inherited) for (const [name, value] of visibleVariables(scope.inherited)) visible.set(name, value);
  return ownVariables(scope, visible);
}

/** One of `visibleVariables`. */
export function visibleVariable(scope: Scope, name: string): Value | undefined {
  for (let owner: Scope | undefined = scope; owner; owner = owner.next) {
    for (let frame: Frame | undefined = owner.frame; frame; frame = frame.outer) {
      const value = frame.variables.get(name);
      if (value !== undefined && !frame.hidesFromTemplates(name)) return value ?? undefined;
    }
  }
  return undefined;
}

const oddNames = oncePer(({ top }: Run) => {
  const names = [...visibleVariables(top).keys()].filter((name) => /\W/.test(name));
  return new Map(names.map((name) => [name.replace(/\W/g, '_'), name]));
});

/** The name of a fact such as `foo-bar`, by the one under which a template has it. */
export function oddlyNamed(run: Run, plainName: string): string | undefined {
  const name = oddNames(run).get(plainName);
  run.reuse?.note({ kind: 'odd name', name: plainName }, name);
  return name;
}

export function ownVariables(scope: Scope, visible = new Map<string, Value>()): Map<string, Value> {
  const frames = [scope.frame];
  while (frames[0].outer) frames.unshift(frames[0].outer);
  for (const frame of frames) {
    for (const [name, value] of frame.variables) {
      if (frame.hidesFromTemplates(name)) continue;
      if (value === null) visible.delete(name);
      else if (value !== undefined) visible.set(name, value);
    }
  }
  return visible;
}

/** For a variable that no assignment in the source makes: a parameter, a fact, or one that Ruby sets. */
export function bindVariable(scope: Scope, name: string, value: Value): void {
  if (MATCH_GROUP.test(name)) throw new PupcError(`Cannot assign to a numeric match result variable '$${name}'`);
  checkNotReserved(name);
  if (scope.frame.variables.has(name)) throw new PupcError(`Cannot reassign variable '$${name}'`);
  scope.frame.variables.set(name, value);
}

export function checkNotReserved(name: string): void {
  if (RESERVED_VARIABLES.has(name)) throw new PupcError(`Attempt to assign to a reserved variable name: '${name}'`);
}
