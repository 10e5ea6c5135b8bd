// Watches one compile. It only takes notes: all the work of following a value is done when someone asks.
import type { Source } from '../../base/source.js';
import { appendTo, entryOf } from '../../base/tables.js';
import type { NodeData } from '../../compiler/top-scope.js';
import type { Code } from '../../evaluator/code.js';
import type { Observer } from '../../evaluator/observer.js';
import type { Run } from '../../evaluator/run.js';
import type { Frame, Scope } from '../../evaluator/scope.js';
import type { Explanation } from '../../hiera/index.js';
import type { Resource } from '../../resources/resource.js';
import type { ErbListener } from '../../ruby/index.js';
import type { Expression, Node, Parameter } from '../../syntax/index.js';
import type { Value } from '../../values/value.js';
import { Evaluation, Intake, type Invocation, Rendering } from './evaluation.js';

export class Recording implements Observer {
  readonly assignments = new Map<Frame, Evaluation[]>();
  /** The calls by which Ruby set variables, by name. */
  readonly setByCalls = new Map<Frame, Map<string, Evaluation>>();
  /** The defaults of parameters that were worked out. */
  readonly defaults = new Map<Frame, Evaluation[]>();
  readonly invocations = new Map<Frame, Invocation>();
  /** Resource defaults, overrides and collectors. */
  readonly amendments: Evaluation[] = [];
  /** Automatic parameter lookups, by key. */
  readonly parameterLookups = new Map<string, Explanation>();
  /** The calls that asked Hiera. */
  readonly lookupCalls = new Set<Evaluation>();
  private readonly declarations = new Map<Resource, Evaluation | undefined>();
  private readonly roots: Evaluation[] = [];
  private every: Evaluation[] | undefined = undefined;
  private readonly scopes = new Map<Resource, Scope>();
  private byPath: Map<string, Evaluation[]> | undefined = undefined;
  private open: Evaluation | undefined = undefined;
  private rendering: Rendering | undefined = undefined;
  private serial = 0;

  constructor(
    readonly run: Run,
    readonly node: NodeData,
  ) {
    run.observer = this;
    run.lookups.observer = (explanation, isParameter) => this.lookedUp(explanation, isParameter);
  }

  static of(scope: Scope): Recording {
    return scope.run.observer as Recording;
  }

  evaluate(node: Expression, scope: Scope, code: Code): Value {
    const parent = this.open;
    const evaluation = new Evaluation(node, scope, parent);
    const { frame } = evaluation;
    this.noteDeclarations();
    if (parent) parent.add(evaluation);
    else this.roots.push(evaluation);
    if (frame !== parent?.frame) {
      this.scopes.set(scope.resource, scope);
      const invocation = this.invocations.get(frame);
      if (invocation) invocation.last = evaluation;
      else if (frame.pending) appendTo(this.defaults, frame, evaluation);
    }
    this.open = evaluation;
    try {
      evaluation.value = code(scope);
      this.file(evaluation);
      return evaluation.value;
    } finally {
      this.noteDeclarations();
      evaluation.serial = this.serial++;
      this.open = parent;
    }
  }

  chose(branch: number): void {
    if (this.open) this.open.branch = branch;
  }

  entered(parameters: readonly Parameter[], { frame }: Scope): void {
    const call = this.open;
    if (!call) return;
    const { invocations } = intakeOf(call);
    const invocation = { frame, parameters, call, turn: invocations.length, last: undefined };
    invocations.push(invocation);
    this.invocations.set(frame, invocation);
  }

  read(name: string, scope: Scope, value: Value): void {
    const { open, rendering } = this;
    if (!open) return;
    const { reads } = rendering?.call === open ? rendering : intakeOf(open);
    reads.push({ name, value, scope, frame: scope.frame, serial: this.serial });
  }

  wrote(name: string, { frame }: Scope): void {
    if (this.open) entryOf(this.setByCalls, frame, () => new Map()).set(name, this.open);
  }

  render<T extends Value>(source: Source, work: (listener: ErbListener) => T): T {
    const { open, rendering: outer } = this;
    if (!open) return work(() => {});
    const rendering = new Rendering(source, open);
    (outer?.call === open ? outer.inner : intakeOf(open).renderings).push(rendering);
    this.rendering = rendering;
    try {
      const value = work((write, end) => rendering.writes.push({ write, end }));
      rendering.value = value;
      return value;
    } finally {
      this.rendering = outer;
    }
  }

  /** The resource expression or the call that put a resource in the catalog. */
  declarationOf(resource: Resource): Evaluation | undefined {
    return this.declarations.get(resource);
  }

  /** Undefined for a define that ran no code at all. */
  scopeOf(resource: Resource): Scope | undefined {
    return resource.type === 'Class'
      ? this.run.classScopes.get(resource.title.toLowerCase())
      : this.scopes.get(resource);
  }

  everyScope(): Set<Scope> {
    return new Set([...this.run.classScopes.values(), ...this.scopes.values()]);
  }

  /** In the order in which they began. */
  everyEvaluation(): readonly Evaluation[] {
    if (!this.every) {
      this.every = [];
      const pending = this.roots.toReversed();
      for (let next = pending.pop(); next; next = pending.pop()) {
        this.every.push(next);
        for (let i = next.children.length - 1; i >= 0; i--) pending.push(next.children[i]);
      }
    }
    return this.every;
  }

  evaluationsIn(path: string): readonly Evaluation[] {
    if (!this.byPath) {
      this.byPath = new Map();
      for (const evaluation of this.everyEvaluation()) appendTo(this.byPath, evaluation.node.source.path, evaluation);
    }
    return this.byPath.get(path) ?? [];
  }

  /** The node may come from another parse of the same text. */
  evaluationsOf({ source, start, kind }: Node): Evaluation[] {
    return this.evaluationsIn(source.path).filter(({ node }) => node.start === start && node.kind === kind);
  }

  private file(evaluation: Evaluation): void {
    switch (evaluation.node.kind) {
      case 'assignment':
        appendTo(this.assignments, evaluation.frame, evaluation);
        break;
      case 'resourceDefaults':
      case 'resourceOverride':
      case 'collector':
        this.amendments.push(evaluation);
        break;
      case 'render':
      case 'renderText':
        this.rendering?.outputs.push(evaluation);
    }
  }

  private lookedUp(explanation: Explanation, isParameter: boolean): void {
    if (isParameter) this.parameterLookups.set(explanation.subject, explanation);
    else if (this.open) {
      intakeOf(this.open).lookups.push(explanation);
      this.lookupCalls.add(this.open);
    }
  }

  /** A resource that has just appeared was declared by the innermost expression under way. */
  private noteDeclarations(): void {
    const { all } = this.run.draft.table;
    while (this.declarations.size < all.length) this.declarations.set(all[this.declarations.size], this.open);
  }
}

function intakeOf(call: Evaluation): Intake {
  call.intake ??= new Intake();
  return call.intake;
}
