// What a traced compile leaves behind: a tree of all that was evaluated.
import type { Source } from '../../base/source.js';
import type { Frame, Scope } from '../../evaluator/scope.js';
import type { Explanation } from '../../hiera/index.js';
import type { ErbWrite } from '../../ruby/index.js';
import type { Expression, Parameter } from '../../syntax/index.js';
import type { Value } from '../../values/value.js';

/** A moment of the compile, from which names can be resolved afterwards. */
export interface Moment {
  readonly scope: Scope;
  readonly frame: Frame;
  /** Rises as evaluations end. */
  readonly serial: number;
}

/** A variable that Ruby or a built-in read by name. */
export interface Read extends Moment {
  readonly name: string;
  readonly value: Value;
}

/** One run of a lambda, a function or an EPP template. */
export interface Invocation {
  readonly frame: Frame;
  readonly parameters: readonly Parameter[];
  readonly call: Evaluation;
  /** Its position among the runs that the call made. */
  readonly turn: number;
  /** The statement that ran last. */
  last: Evaluation | undefined;
}

export class Rendering {
  value: Value | undefined = undefined;
  readonly reads: Read[] = [];
  /** The templates that it rendered from Ruby. */
  readonly inner: Rendering[] = [];
  /** Of ERB, each write with the length of the output after it. */
  readonly writes: { readonly write: ErbWrite; readonly end: number }[] = [];
  /** Of EPP, each tag and stretch of text. */
  readonly outputs: Evaluation[] = [];

  constructor(
    readonly source: Source,
    readonly call: Evaluation,
  ) {}
}

/** What a call took in beside its arguments. */
export class Intake {
  readonly lookups: Explanation[] = [];
  readonly reads: Read[] = [];
  readonly invocations: Invocation[] = [];
  readonly renderings: Rendering[] = [];
}

const NO_CHILDREN: Evaluation[] = [];

export class Evaluation implements Moment {
  /** Undefined where a jump or an error cut it short. */
  value: Value | undefined = undefined;
  serial = 0;
  /** The position of the branch that a conditional took. */
  branch = -1;
  /** They include the bodies of the lambdas, functions and classes that it ran. */
  children = NO_CHILDREN;
  intake: Intake | undefined = undefined;
  readonly frame: Frame;

  constructor(
    readonly node: Expression,
    readonly scope: Scope,
    readonly parent: Evaluation | undefined,
  ) {
    this.frame = scope.frame;
  }

  add(child: Evaluation): void {
    if (this.children === NO_CHILDREN) this.children = [child];
    else this.children.push(child);
  }

  /** Undefined for a part that did not run, or that is a literal whose value was taken as it is written. */
  childFor(node: Expression): Evaluation | undefined {
    return this.children.find((child) => child.node === node);
  }

  /** Those above it, as far as the body of its class, define or node. */
  *enclosing(): Generator<[inner: Evaluation, outer: Evaluation]> {
    for (let inner: Evaluation = this; inner.parent; inner = inner.parent) {
      if (inner.scope !== inner.parent.scope && inner.frame === inner.scope.own) return;
      yield [inner, inner.parent];
    }
  }
}
