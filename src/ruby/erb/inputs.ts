// What a tag of a template may depend on, read from its code.
import type { Location } from '@ruby/prism/src/location.js';
import * as N from '@ruby/prism/src/nodes.js';
import type { Span } from '../../base/source.js';
import { appendTo } from '../../base/tables.js';
import { argumentsOf, everyNode, literalText } from '../reading.js';

/** What some code mentions, with what the locals in it were made from. */
export interface ErbReads {
  /** Instance variables, without the `@`. */
  readonly variables: readonly string[];
  /** Its strings and symbols: keys of hashes, and names given to `scope`. */
  readonly words: readonly string[];
  /** Where each string or number stands that an assignment in the template gave it. */
  readonly literals: readonly { readonly text: string; readonly span: Span }[];
}

export interface ErbCondition extends ErbReads {
  readonly span: Span;
  /** Undefined for `case`. */
  readonly isTrue: boolean | undefined;
}

export interface ErbInputs extends ErbReads {
  /** The innermost first. */
  readonly conditions: readonly ErbCondition[];
}

const CHANGES = /^(<<|\[\]=|push|append|unshift|insert|concat|store|update|merge!)$/;
const WRITES = [
  N.LocalVariableWriteNode,
  N.LocalVariableOrWriteNode,
  N.LocalVariableOperatorWriteNode,
  N.InstanceVariableWriteNode,
  N.InstanceVariableOrWriteNode,
  N.InstanceVariableOperatorWriteNode,
];

function nameRead(node: N.Node | null): string | undefined {
  return node instanceof N.LocalVariableReadNode || node instanceof N.InstanceVariableReadNode ? node.name : undefined;
}

function namesBoundBy(node: N.Node | null): string[] {
  return everyNode(node ? [node] : []).flatMap((one) => ('name' in one ? String(one.name) : []));
}

export class Outline {
  private readonly parents = new Map<N.Node, N.Node>();
  /** The expressions that are assigned or added to each local and instance variable. */
  private readonly assigned = new Map<string, N.Node[]>();

  constructor(
    private readonly root: N.Node,
    private readonly spanOf: (location: Location) => Span,
  ) {}

  inputsOf(write: N.CallNode): ErbInputs {
    if (this.parents.size === 0) this.survey();
    const conditions: ErbCondition[] = [];
    for (const [inner, outer] of this.wayUp(write)) {
      const isTest = outer instanceof N.IfNode || outer instanceof N.UnlessNode;
      if (!(isTest || outer instanceof N.CaseNode) || !outer.predicate || inner === outer.predicate) continue;
      const isTrue = isTest ? (inner === outer.statements) === outer instanceof N.IfNode : undefined;
      conditions.push({ ...this.readsOf([outer.predicate]), span: this.spanOf(outer.predicate.location), isTrue });
    }
    return { ...this.readsOf(argumentsOf(write)), conditions };
  }

  private survey(): void {
    for (const node of everyNode([this.root])) {
      for (const child of node.compactChildNodes()) this.parents.set(child, node);
      if (WRITES.some((type) => node instanceof type)) {
        const { name, value } = node as N.LocalVariableWriteNode;
        appendTo(this.assigned, name, value);
      } else if (node instanceof N.MultiWriteNode) {
        for (const name of node.lefts.flatMap(namesBoundBy)) appendTo(this.assigned, name, node.value);
      } else if (node instanceof N.ForNode) {
        for (const name of namesBoundBy(node.index)) appendTo(this.assigned, name, node.collection);
      } else if (node instanceof N.CallNode && CHANGES.test(node.name)) {
        const name = nameRead(node.receiver);
        for (const argument of name ? argumentsOf(node) : []) appendTo(this.assigned, name as string, argument);
      }
    }
  }

  private *wayUp(node: N.Node): Generator<[inner: N.Node, outer: N.Node]> {
    for (let inner = node, outer = this.parents.get(node); outer; inner = outer, outer = this.parents.get(outer))
      yield [inner, outer];
  }

  private readsOf(written: readonly N.Node[]): ErbReads {
    const own = new Set(everyNode(written));
    const nodes = new Set(own);
    const reads = { variables: [] as string[], words: [] as string[], literals: [] as ErbReads['literals'][0][] };
    for (const node of nodes) {
      const text = literalText(node);
      if (text !== undefined) reads.words.push(text);
      const literal = node instanceof N.IntegerNode ? String(node.value) : text;
      if (literal && !own.has(node)) reads.literals.push({ text: literal, span: this.spanOf(node.location) });
      const name = nameRead(node);
      if (name === undefined || name === '_erbout') continue;
      if (name.startsWith('@')) reads.variables.push(name.slice(1));
      for (const source of everyNode(this.givenToBlock(node, name) ?? this.assigned.get(name) ?? [])) nodes.add(source);
    }
    return reads;
  }

  /** What the call takes whose block has the local for a parameter. */
  private givenToBlock(read: N.Node, name: string): N.Node[] | undefined {
    for (const [block, call] of this.wayUp(read)) {
      if (!(block instanceof N.BlockNode && call instanceof N.CallNode)) continue;
      if (namesBoundBy(block.parameters).includes(name))
        return call.receiver ? [call.receiver, ...argumentsOf(call)] : argumentsOf(call);
    }
    return undefined;
  }
}
