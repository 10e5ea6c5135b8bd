import { unsupported } from '../../base/errors.js';
import { childrenOf, type RegexNode, type RegexTree, type Repeat, type Target } from './tree.js';

/** A `to` is the index of another step. */
export type Step =
  | { readonly op: 'leaf'; readonly pattern: RegExp }
  /** Goes on, and comes back to `to` on failure; `skip` tries them the other way round. */
  | { readonly op: 'try' | 'skip' | 'jump' | 'call'; to: number }
  /** `mark` pushes the position. `endRound` pops it, and leaves the loop if the round matched nothing. */
  | { readonly op: 'endRound'; to: number }
  | { readonly op: 'mark' | 'return' | 'keep' | 'searchStart' | 'accept' }
  | { readonly op: 'close'; readonly group: number }
  | { readonly op: 'backreference'; readonly groups: readonly number[]; readonly foldCase: boolean }
  | { readonly op: 'unlessSet'; readonly groups: readonly number[]; to: number }
  /** The steps up to `to` are a program of their own. */
  | { readonly op: 'ahead' | 'behind' | 'atomic' | 'absent'; readonly negated: boolean; to: number };

const MOST_STEPS = 200_000;

export function compileProgram(tree: RegexTree): readonly Step[] {
  return new Assembler(tree).program();
}

class Assembler {
  private readonly steps: Step[] = [];
  private readonly leaves = new Map<string, RegExp>();
  private readonly calls: [step: { to: number }, group: number][] = [];

  constructor(private readonly tree: RegexTree) {}

  program(): Step[] {
    this.node(this.tree.root);
    this.add({ op: 'accept' });
    const entries = new Map<number, number>();
    for (const [step, group] of this.calls) {
      step.to = entries.get(group) ?? this.steps.length;
      if (entries.has(group)) continue;
      entries.set(group, step.to);
      this.node(findGroup(this.tree.root, group) ?? this.tree.root);
      this.add({ op: 'return' });
    }
    return this.steps;
  }

  private add<S extends Step>(step: S): S {
    if (this.steps.push(step) > MOST_STEPS)
      throw unsupported('pupc cannot run a regular expression of so many repeats');
    return step;
  }

  private groupsOf(target: Target): readonly number[] {
    return typeof target === 'number' ? [target] : (this.tree.names.get(target) ?? []).toReversed();
  }

  /** Points the step past the node. */
  private around(step: { to: number }, node: RegexNode | undefined, last?: Step): void {
    if (node) this.node(node);
    if (last) this.add(last);
    step.to = this.steps.length;
  }

  private node(node: RegexNode): void {
    switch (node.kind) {
      case 'character':
      case 'anchor': {
        const pattern = this.leaves.get(node.source) ?? new RegExp(node.source, 'uy');
        this.leaves.set(node.source, this.add({ op: 'leaf', pattern }).pattern);
        break;
      }
      case 'sequence':
        for (const part of node.parts) this.node(part);
        break;
      case 'choice': {
        const exits = node.parts.slice(0, -1).map((part) => {
          const exit = { op: 'jump' as const, to: 0 };
          this.around(this.add({ op: 'try', to: 0 }), part, exit);
          return exit;
        });
        this.node(node.parts[exits.length]);
        for (const exit of exits) exit.to = this.steps.length;
        break;
      }
      case 'condition': {
        const exit = { op: 'jump' as const, to: 0 };
        this.around(this.add({ op: 'unlessSet', groups: this.groupsOf(node.target), to: 0 }), node.parts[0], exit);
        this.around(exit, node.parts[1]);
        break;
      }
      case 'capture':
        this.add({ op: 'mark' });
        this.node(node.body);
        this.add({ op: 'close', group: node.number });
        break;
      case 'look':
        this.around(this.add({ op: node.behind ? 'behind' : 'ahead', negated: node.negated, to: 0 }), node.body, {
          op: 'accept',
        });
        break;
      case 'atomic':
      case 'absent':
        this.around(this.add({ op: node.kind, negated: false, to: 0 }), node.body, { op: 'accept' });
        break;
      case 'repeat':
        this.repeat(node);
        break;
      case 'backreference':
        this.add({ op: 'backreference', groups: this.groupsOf(node.target), foldCase: node.foldCase });
        break;
      case 'call':
        this.calls.push([this.add({ op: 'call', to: 0 }), this.groupsOf(node.target)[0]]);
        break;
      default:
        this.add({ op: node.kind });
    }
  }

  private repeat({ body, least, most, lazy }: Repeat): void {
    for (let round = 0; round < least; round++) this.node(body);
    const start = this.steps.length;
    const exits: { to: number }[] = [];
    for (let round = Number.isFinite(most) ? most - least : 1; round > 0; round--) {
      exits.push(this.add({ op: lazy ? 'skip' : 'try', to: 0 }));
      this.add({ op: 'mark' });
      this.node(body);
      exits.push(this.add({ op: 'endRound', to: 0 }));
    }
    if (!Number.isFinite(most)) this.add({ op: 'jump', to: start });
    for (const exit of exits) exit.to = this.steps.length;
  }
}

function findGroup(node: RegexNode, number: number): RegexNode | undefined {
  if (node.kind === 'capture' && node.number === number) return node;
  return childrenOf(node).reduce<RegexNode | undefined>((found, child) => found ?? findGroup(child, number), undefined);
}
