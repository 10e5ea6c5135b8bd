// Puppet's scopes without their values: which variables a place sees, and what is known of each on the way there.
import type { Span } from '../../base/source.js';
import type { Node, Parameter } from '../../syntax/index.js';
import type { Type } from '../../values/rich.js';
import { NEVER, union } from './values.js';

/** A value that a variable really takes on some way through the code, as against one that its type allows. */
export interface Example {
  readonly type: Type;
  readonly span: Span;
  /** True for a value of Hiera's data. */
  readonly isData?: true;
}

export const MOST_EXAMPLES = 16;

export class Variable {
  /** Each place that sets it. Empty for one that Puppet sets, such as `$title`. */
  readonly definitions: Span[] = [];
  parameter: Parameter | undefined = undefined;
  /** What holds of it wherever it is set. */
  type: Type = NEVER;
  examples: readonly Example[] = [];

  constructor(
    readonly name: string,
    /** Its name as a symbol. */
    readonly symbol: string,
  ) {}

  assign(span: Span | undefined, type: Type, examples: readonly Example[]): this {
    if (span) this.definitions.push(span);
    this.type = this.type === NEVER ? type : union([this.type, type]);
    this.examples = this.examples.length === 0 ? examples : joined([this.examples, examples]);
    return this;
  }

  bind(parameter: Parameter, type: Type, examples: readonly Example[]): this {
    const { source, start, name } = parameter;
    this.parameter = parameter;
    return this.assign({ source, start: start + 1, end: start + 1 + name.length }, type, examples);
  }
}

function joined(lists: readonly (readonly Example[])[]): readonly Example[] {
  return [...new Set(lists.flat())].slice(0, MOST_EXAMPLES);
}

/** The variables of one class, define, node, function, lambda or template, or of the top of a file. */
export class Frame {
  readonly variables = new Map<string, Variable>();
  /** True where there may be variables that no code shows, as in a template whose callers are not all known. */
  isOpen = false;

  constructor(
    readonly node: Node,
    /** The frame around a lambda, or that of the class which a class inherits. */
    readonly outer: Frame | undefined,
    /** What the symbols of its variables start with. Undefined where nothing outside can name them. */
    readonly prefix: string | undefined,
  ) {}

  declare(name: string): Variable {
    let variable = this.variables.get(name);
    if (!variable) {
      const { prefix, node } = this;
      variable = new Variable(
        name,
        prefix === undefined ? `${name}@${node.source.path}:${node.start}` : `${prefix}::${name}`,
      );
      this.variables.set(name, variable);
    }
    return variable;
  }

  /** This frame and those that it sees, innermost first. */
  chain(): Frame[] {
    const frames: Frame[] = [];
    for (let frame: Frame | undefined = this; frame; frame = frame.outer) frames.push(frame);
    return frames;
  }

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.outer?.find(name);
  }

  /** True where it, or a frame that it sees, is open. */
  get seesUnknown(): boolean {
    return this.isOpen || (this.outer?.seesUnknown ?? false);
  }
}

export interface State {
  readonly type: Type;
  readonly examples: readonly Example[];
  /** `outside` is a variable of another body, of which a test has taught something. */
  readonly presence: 'certain' | 'possible' | 'outside';
  /** True where a way that leaves it unset is one that the code plainly allows for. */
  readonly hasGap?: boolean | undefined;
  /** The stretch of code whose own statements set it. */
  readonly setIn: Flow | undefined;
}

/** What is known along one stretch of code: a body, or one branch. */
export class Flow {
  private readonly states = new Map<Variable, State>();
  /** True after a statement from which control never comes back. */
  hasEnded = false;
  /** True for the default of a `case` and the way past a chain of `elsif`, which may be meant never to be taken. */
  isRemainder = false;

  constructor(private readonly parent?: Flow) {}

  get(variable: Variable): State | undefined {
    return this.states.get(variable) ?? this.parent?.get(variable);
  }

  set(variable: Variable, state: State): void {
    this.states.set(variable, state);
  }

  /** Goes on after branches, of which exactly one was taken. */
  join(branches: readonly Flow[]): void {
    const live = branches.filter(({ hasEnded }) => !hasEnded);
    if (live.length === 0) this.hasEnded = true;
    for (const variable of new Set(live.flatMap(({ states }) => [...states.keys()]))) {
      const before = this.get(variable);
      const states = live.flatMap((branch) => branch.states.get(variable) ?? before ?? []);
      const isPartial = states.length < live.length;
      const isSetHere = states.some(({ setIn }) => setIn && live.includes(setIn));
      // What a test has taught lasts only where another branch has ended.
      if (!isSetHere && (isPartial || (live.length > 1 && live.length === branches.length))) continue;
      this.set(variable, {
        type: union(states.map(({ type }) => type)),
        examples: joined(states.map(({ examples }) => examples)),
        presence: isPartial || states.some(({ presence }) => presence === 'possible') ? 'possible' : states[0].presence,
        // Where two conditionals set it, each is most likely meant for the other's gap.
        hasGap: before
          ? before.hasGap && !isSetHere
          : states.some(({ hasGap }) => hasGap) || live.some((one) => !one.isRemainder && !one.states.has(variable)),
        setIn: isSetHere ? this : before?.setIn,
      });
    }
  }
}
