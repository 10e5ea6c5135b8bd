// Reading and setting variables while one file is gone through.
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import type * as Tree from '../../syntax/index.js';
import { ANY, OptionalType, STRING, UNDEF } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { ownerAndLeaf, spanOfName } from '../symbols.js';
import type { Binding, Elsewhere, FileAnalysis, Joins } from './analysis.js';
import { mayOverlap } from './overlap.js';
import { type Example, Flow, Frame, type State, type Variable } from './scope.js';
import { NEVER, union } from './values.js';

const OPAQUE: Binding = { kind: 'opaque' };
const MATCH_GROUP = new OptionalType(STRING);

export class Variables {
  frame: Frame;
  flow = new Flow();
  /** The frames of the body in hand. Any other is whole by now. */
  private readonly unfinished = new Set<Frame>();

  constructor(
    readonly analysis: FileAnalysis,
    readonly joins: Joins,
    readonly elsewhere: Elsewhere,
    root: Tree.Node,
  ) {
    this.frame = new Frame(root, undefined, analysis.summary.file.place === 'site' ? '' : undefined);
    this.unfinished.add(this.frame);
    analysis.frames.push(this.frame);
  }

  /** Nothing that the work learns holds after it. */
  within<T>(frame: Frame, work: () => T): T {
    const { frame: outer, flow } = this;
    this.frame = frame;
    this.flow = new Flow(flow);
    this.analysis.frames.push(frame);
    this.unfinished.add(frame);
    const result = work();
    this.unfinished.delete(frame);
    this.frame = outer;
    this.flow = flow;
    return result;
  }

  frameOfClass(name: string): Frame | undefined {
    const { analysis } = this;
    const defined = this.joins.definitions.find('classDefinition', name, analysis.summary);
    if (!defined) return undefined;
    const own = this.frame.chain().find(({ node }) => node === defined.node);
    return own ?? analysis.classes.get(defined.node) ?? this.elsewhere.frameOf(defined);
  }

  read(node: Tree.Variable): Type {
    const [binding, type] = this.resolve(node.name);
    this.analysis.bindings.set(node, binding);
    const state = binding.kind === 'variable' ? this.flow.get(binding.variable) : undefined;
    if (state?.presence === 'possible' && state.setIn === this.flow && state.hasGap && !this.hasOuter(node.name))
      this.analysis.uncertain.add(node);
    return type;
  }

  /** For a parameter, or for a variable that Puppet sets. */
  bind(subject: Tree.Parameter | string, type: Type, examples: readonly Example[] = []): void {
    const { frame, flow } = this;
    const variable =
      typeof subject === 'string'
        ? frame.declare(subject).assign(undefined, type, examples)
        : frame.declare(subject.name).bind(subject, type, examples);
    flow.set(variable, { type, examples, presence: 'certain', setIn: flow });
  }

  assign(node: Tree.Variable, type: Type, examples: readonly Example[]): void {
    const { flow, analysis } = this;
    const variable = this.frame.declare(node.name);
    const earlier = flow.get(variable);
    if (earlier && (earlier.presence === 'certain' || earlier.setIn === flow)) {
      analysis.reassignments.push({ node, earlier: variable.definitions.at(-1) });
    }
    variable.assign(spanOfName(node, node.name), type, examples);
    flow.set(variable, { type, examples, presence: 'certain', setIn: flow });
    analysis.bindings.set(node, { kind: 'variable', variable, examples });
    analysis.types.set(node, type);
  }

  /** From here on in a stretch of code, the variable that a node reads is of this type. */
  narrow(flow: Flow, node: Tree.Expression, type: Type): void {
    const binding = node.kind === 'variable' ? this.analysis.bindings.get(node) : undefined;
    if (binding?.kind !== 'variable') return;
    const state = flow.get(binding.variable) ?? outsideState(binding.variable);
    // A test that teaches nothing of the type may still rule out an example.
    const examples =
      type === state.type || type === NEVER ? [] : state.examples.filter((example) => mayOverlap(type, example.type));
    flow.set(binding.variable, { ...state, type, examples });
  }

  private hasOuter(name: string): boolean {
    const { assigned, facts } = this.joins.top;
    return this.frame.outer?.find(name) !== undefined || assigned.has(name) || facts.variables.has(name);
  }

  private resolve(written: string): [Binding, Type] {
    if (/^\d/.test(written)) return [OPAQUE, MATCH_GROUP];
    if (!written.includes('::')) return this.inFrames(written, this.frame) ?? this.atTop(written, this.frame);
    const [owner, leaf] = ownerAndLeaf(written);
    if (owner === 'settings') return [OPAQUE, ANY];
    if (owner === '') {
      const [top] = this.analysis.frames;
      const isTopLevel = top.node.kind === 'program' && this.frame.chain().includes(top);
      return (isTopLevel ? this.inFrames(leaf, top) : undefined) ?? this.atTop(leaf, undefined);
    }
    const frame = this.frameOfClass(owner);
    if (!frame) return [{ kind: 'no-class', name: owner }, ANY];
    return this.inFrames(leaf, frame) ?? [frame.seesUnknown ? OPAQUE : { kind: 'missing', frame }, ANY];
  }

  private inFrames(name: string, innermost: Frame): [Binding, Type] | undefined {
    for (let frame: Frame | undefined = innermost; frame; frame = frame.outer) {
      const variable = frame.variables.get(name);
      const state =
        variable && (this.flow.get(variable) ?? (this.unfinished.has(frame) ? undefined : outsideState(variable)));
      if (!variable || !state) continue;
      const binding = { kind: 'variable', variable, examples: state.examples } as const;
      if (state.presence === 'certain') return [binding, state.type];
      // Where it was not set, the name stands for whatever lies further out.
      const { assigned, facts } = this.joins.top;
      const isGlobal = state.presence === 'possible' && (assigned.has(name) || facts.variables.has(name));
      if (isGlobal || (!variable.parameter && frame.outer?.find(name))) return [binding, ANY];
      return [binding, state.presence === 'outside' || this.joins.isStrict ? state.type : union([state.type, UNDEF])];
    }
    return undefined;
  }

  private atTop(name: string, frame: Frame | undefined): [Binding, Type] {
    const { top } = this.joins;
    const [{ node, variables }] = this.analysis.frames;
    const isLoose = this.analysis.summary.file.place === 'loose' && node.kind === 'program';
    const variable = (isLoose ? variables.get(name) : undefined) ?? top.assigned.get(name);
    // A metaparameter that a declaration gives is a variable too.
    if (METAPARAMETERS.has(name) && frame?.chain().some(({ prefix }) => prefix)) return [OPAQUE, ANY];
    if (frame?.seesUnknown && name !== 'facts' && name !== 'trusted') return [OPAQUE, ANY];
    if (variable) return [{ kind: 'variable', variable, examples: [] }, this.flow.get(variable)?.type ?? variable.type];
    return [{ kind: 'top', frame }, top.facts.variables.get(name) ?? ANY];
  }
}

function outsideState({ type, examples }: Variable): State {
  return { type, examples, presence: 'outside', setIn: undefined };
}
