import { describeNode } from '../labels.js';
import type { Expression, Node, NodeKind, SyntaxWarning } from '../tree.js';
import { Findings } from './findings.js';

/** What a rule may know besides its node, and where it reports. */
export class Surroundings extends Findings {
  /** From the root down to the node's parent. */
  readonly ancestors: Node[] = [];

  constructor(
    /** The calls that stand for a resource without a title. */
    readonly untitled: ReadonlySet<Node>,
    warnings: SyntaxWarning[],
  ) {
    super(warnings);
  }

  get parent(): Node {
    return this.ancestors[this.ancestors.length - 1];
  }
}

export interface Rule {
  readonly kinds: readonly NodeKind[];
  readonly check: (node: Node, around: Surroundings) => void;
}

export function rule<Kind extends NodeKind>(
  kinds: readonly Kind[],
  check: (node: Node & { readonly kind: Kind }, around: Surroundings) => void,
): Rule {
  return { kinds, check: check as Rule['check'] };
}

export const DEFINITION_KINDS = [
  ...(['classDefinition', 'defineDefinition', 'nodeDefinition', 'functionDefinition'] as const),
  ...(['typeAlias', 'typeMapping', 'typeDefinition'] as const),
];

/** `Array` of both `Array` and `Array[String]`. */
export function typeNameOf(node: Expression): string | undefined {
  const name = node.kind === 'access' ? node.target : node;
  return name.kind === 'typeName' ? name.value : undefined;
}

export function illegalExpression(node: Node, role: string, container: Node): string {
  return `Illegal expression. ${describeNode(node, 'A')} is unacceptable as ${role} in ${describeNode(container)}`;
}
