// All that a reusable call may learn beside its arguments and files. Each question can be asked again in another compile.

import type { Span } from '../../base/source.js';
import { unboxed } from '../../values/strings.js';
import { Hash, type Value } from '../../values/value.js';
import { hasStarted } from '../declare.js';
import type { Frame, Scope } from '../scope.js';
import { findVariable, oddlyNamed, visibleVariable } from '../variables.js';
import { UNKNOWN } from './inputs.js';

/** The scopes that a call can see. Functions and EPP put frames of their own on the last two. */
export type ScopeRole = 'caller' | 'global' | 'top';

/** `template` is the way that ERB's `@name` reads. */
export type Sight = 'code' | 'template';

export type Question =
  | { kind: 'variable'; name: string; role: ScopeRole; sight: Sight; path: readonly Value[] }
  | { kind: 'function' | 'constant' | 'started class' | 'odd name' | 'missing file' | 'cached'; name: string }
  | { kind: 'warned'; name: string; key: string | Span }
  | { kind: 'ruby'; name: '' };

export function idOf(question: Question): string {
  if (question.kind !== 'variable') return `${question.kind} ${question.name}`;
  const { role, sight, name, path } = question;
  return `${role} ${sight} ${name.length} ${name}${path.length === 0 ? '' : JSON.stringify(path)}`;
}

/** The part of a value under the keys, where each step is into a hash. */
export function follow(value: Value | undefined, path: readonly Value[]): Value | undefined | typeof UNKNOWN {
  let part = value;
  for (let i = 0; i < path.length; i++) {
    if (!(part instanceof Hash)) return UNKNOWN;
    part = part.get(unboxed(path[i])) ?? null;
  }
  return part;
}

/** Whether a lambda, function or template that runs in the scope has the name. */
function isInFrames(innermost: Frame, name: string): boolean {
  for (let frame = innermost; frame.outer; frame = frame.outer) if (frame.variables.has(name)) return true;
  return false;
}

/** Where a call starts. */
export class Situation {
  readonly global: Scope;
  readonly top: Scope;
  private readonly globalFrame: Frame;
  private readonly topFrame: Frame;

  constructor(
    readonly caller: Scope,
    readonly span: Span | undefined,
    /** That of a Hiera backend. */
    private readonly cache: Hash | undefined,
  ) {
    this.global = caller.global;
    this.top = caller.run.top;
    this.globalFrame = this.global.frame;
    this.topFrame = this.top.frame;
  }

  /** Which of the three scopes are one. A role means the same only where this does. */
  get shape(): number {
    return (this.caller === this.global ? 1 : 0) + (this.global === this.top ? 2 : 0);
  }

  roleOf(scope: Scope): ScopeRole | undefined {
    return scope === this.top ? 'top' : scope === this.global ? 'global' : scope === this.caller ? 'caller' : undefined;
  }

  /** Whether the scope finds the variable in a frame that the call itself has made. */
  hasMade(scope: Scope, name: string, sight: Sight): boolean {
    if (scope.frame === (scope === this.top ? this.topFrame : this.globalFrame) || !scope.isGlobal) return false;
    for (let { frame } = scope; frame.outer; frame = frame.outer) {
      if (sight === 'template' && frame.pending) return false;
      if (frame.variables.get(name) !== undefined) return true;
    }
    return false;
  }

  /** A function hides the frames under way in the global scopes and Ruby does not, so their names have no one answer. */
  isAmbiguous(name: string): boolean {
    const { global, top, globalFrame, topFrame } = this;
    if (!globalFrame.outer && !topFrame.outer && !global.frame.outer && !top.frame.outer) return false;
    const leaf = name.slice(name.lastIndexOf(':') + 1);
    if (name.length === leaf.length + 2 && name.startsWith('::')) return false;
    return [globalFrame, topFrame, global.frame, top.frame].some((frame) => isInFrames(frame, leaf));
  }

  /** Asks as the call would, so that any call around it is seen to have asked too. */
  ask(question: Question): Value | undefined | typeof UNKNOWN {
    const { run } = this.top;
    const { name } = question;
    switch (question.kind) {
      case 'variable':
        return this.variable(this[question.role], name, question.sight, question.path);
      case 'function': {
        const found = run.functions.find(name, this.span);
        return found && (found.identity ?? UNKNOWN);
      }
      case 'started class':
        return hasStarted(run, name);
      case 'constant':
        run.reuse?.noteConstant(name);
        return run.plugins.describeConstant(name) ?? UNKNOWN;
      case 'ruby':
        return run.reuse?.askAboutRuby();
      case 'odd name':
        return oddlyNamed(run, name);
      case 'missing file':
        return run.plugins.isMissing(name);
      case 'cached':
        return this.cache?.has(name) ?? UNKNOWN;
      case 'warned':
        return run.hasWarned(question.key);
    }
  }

  private variable(
    scope: Scope,
    name: string,
    sight: Sight,
    path: readonly Value[],
  ): Value | undefined | typeof UNKNOWN {
    if (this.isAmbiguous(name)) return UNKNOWN;
    const { accumulator, reuse } = scope.run;
    accumulator.expose();
    const value = follow(sight === 'code' ? findVariable(scope, name) : visibleVariable(scope, name), path);
    if (value !== UNKNOWN) reuse?.noteVariable(scope, name, sight, value, path);
    return value;
  }
}
