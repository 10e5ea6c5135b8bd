import { PupcError } from '../base/errors.js';
import { NameMap } from '../base/name-map.js';
import { Defaults } from '../resources/defaults.js';
import type { Origin } from '../resources/parameter.js';
import type { Declarer, Resource } from '../resources/resource.js';
import type { Sensitive } from '../values/rich.js';
import type { Text } from '../values/strings.js';
import type { Value } from '../values/value.js';
import type { Run } from './run.js';

export const RESERVED_VARIABLES: ReadonlySet<string> = new Set(['facts', 'trusted', 'server_facts']);

/** The variables that the body of a class or define starts with. */
export const SET_BEFORE_PARAMETERS: readonly string[] = ['module_name', 'caller_module_name', 'title', 'name'];

/** The parameter whose default is being evaluated. */
export interface PendingDefault {
  readonly callee: string | Resource;
  readonly parameter: string;
}

/** The variables of one body, or of one call of a lambda within it. */
export class Frame {
  pending: PendingDefault | undefined = undefined;
  /** While statements are recorded, how many variables came before them. A read of those must be noted. */
  slotsWatched = 0;

  constructor(
    readonly outer: Frame | undefined,
    /** A parameter that has no value yet is present and undefined. */
    readonly variables = new NameMap<Value | undefined>(),
  ) {}

  find(name: string): Value | undefined {
    for (let frame: Frame | undefined = this; frame; frame = frame.outer) {
      const value = frame.variables.get(name);
      if (value !== undefined) return value;
      if (frame.pending && frame.variables.has(name)) throw frame.notYetEvaluated(frame.pending, name);
    }
    return undefined;
  }

  /** While a default is evaluated, Puppet holds the parameters apart, and a template's `@name` passes over them. */
  hidesFromTemplates(name: string): boolean {
    return this.pending !== undefined && (this.outer !== undefined || !SET_BEFORE_PARAMETERS.includes(name));
  }

  private notYetEvaluated({ callee, parameter }: PendingDefault, name: string): PupcError {
    const names = this.variables.keys();
    if (names.indexOf(name) < names.indexOf(parameter)) {
      return new PupcError(`${callee}: expects a value for parameter $${name}`);
    }
    return new PupcError(
      `${callee}: default expression for $${parameter} tries to illegally access not yet evaluated $${name}`,
    );
  }
}

/**
 * The body of one class, define instance or node, or the top scope.
 * As in Puppet, lambdas and functions do not get a scope: they push a frame on one that exists.
 */
export class Scope implements Declarer {
  readonly own = new Frame(undefined);
  frame: Frame = this.own;
  /** The groups of the last match, for `$0`, `$1` and so on. */
  match: readonly (Text | undefined)[] | undefined = undefined;
  /** While statements are recorded, the match that came before them. */
  earlierMatch: Scope['match'] = undefined;
  /** What the template that is running here has rendered so far. */
  output: (Text | Sensitive)[] | undefined = undefined;
  readonly defaults: Defaults;
  /** The node scope or top scope that this one was declared under. */
  readonly enclosing: Scope | undefined;
  /** Where a variable that is not here is looked for. */
  readonly next: Scope | undefined;

  constructor(
    readonly run: Run,
    readonly resource: Resource,
    readonly origin: Origin,
    /** The scope that declared this one, or that of the class it inherits. */
    readonly parent: Scope | undefined,
    readonly inherited: Scope | undefined = undefined,
  ) {
    this.defaults = new Defaults(parent?.defaults);
    this.enclosing = parent?.isGlobal ? parent : parent?.enclosing;
    this.next = inherited ?? this.enclosing;
  }

  get isGlobal(): boolean {
    return this.parent === undefined || this.resource.type === 'Node';
  }

  get global(): Scope {
    return this.isGlobal ? this : (this.next as Scope).global;
  }

  /** For a name without `::`. */
  find(name: string): Value | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.next) {
      const value = scope.frame.find(name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  matchGroup(index: number): Value {
    const { match, run } = this;
    if (!match || match === this.earlierMatch) run.reuse?.refuse('an earlier match');
    if (!match) return this.next?.matchGroup(index) ?? null;
    return run.secrecy.groupOf(match, run.identities.fresh(match[index] ?? null));
  }

  /** Runs code in a frame, and forgets the matches that it makes. */
  within<T>(frame: Frame, code: (scope: Scope) => T): T {
    const { frame: outer, match } = this;
    this.frame = frame;
    try {
      return code(this);
    } finally {
      this.frame = outer;
      this.match = match;
    }
  }

  /** Hides the frames and matches of whatever is under way here, as a function or template must. */
  afresh<T>(code: (scope: Scope) => T): T {
    const { frame, match } = this;
    this.frame = this.own;
    this.match = undefined;
    try {
      return code(this);
    } finally {
      this.frame = frame;
      this.match = match;
    }
  }
}
