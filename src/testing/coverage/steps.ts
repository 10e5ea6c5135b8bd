import { type Block, type Expression, type Node, walk } from '../../syntax/index.js';

/** Plain data, so that it can leave a worker thread. */
export type StepCount = readonly [path: string, step: string, count: number];

/** The same in every thread that parses the file. */
export function stepKey({ kind, start, end }: Expression, branch?: number): string {
  return `${kind} ${start} ${end} ${branch ?? ''}`;
}

export interface Fork {
  readonly node: Expression;
  readonly branches: number;
}

function blocksOf(node: Node): Block[] {
  if (node.kind === 'if' || node.kind === 'unless') return [node.body, node.otherwise];
  if (node.kind === 'selectorOption') return [[node.value]];
  return 'body' in node ? [node.body] : [];
}

/** A `case` with no default has one more branch, which does nothing. In a selector that would be an error. */
function branchesOf(node: Node): number {
  if (node.kind === 'if' || node.kind === 'unless') return 2;
  if (node.kind === 'selector') return node.options.length;
  if (node.kind !== 'case') return 0;
  const hasDefault = node.options.some(({ values }) => values.some(({ kind }) => kind === 'default'));
  return node.options.length + (hasDefault ? 0 : 1);
}

/** All that could run in a file. A definition is no statement, and neither is a parameter's default. */
export function stepsOf(root: Node): { statements: Expression[]; forks: Fork[] } {
  const statements: Expression[] = [];
  const forks: Fork[] = [];
  walk(root, (node) => {
    for (const statement of blocksOf(node).flat()) {
      if (!/Definition$|^type(Alias|Mapping)$/.test(statement.kind)) statements.push(statement);
    }
    const branches = branchesOf(node);
    if (branches > 0) forks.push({ node: node as Expression, branches });
  });
  return { statements, forks };
}
