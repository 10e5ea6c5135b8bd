import type { Node, NodeKind } from './tree.js';

type Spelt = Extract<Node, { operator: string }>['kind'] | 'heredoc' | 'reserved' | 'collector';

const LABELS: Readonly<Record<Exclude<NodeKind, Spelt>, string>> = {
  string: 'String',
  integer: 'Literal Integer',
  float: 'Literal Float',
  boolean: 'Boolean',
  undef: "'undef' expression",
  default: "'default' expression",
  regex: 'Regular Expression',
  name: 'Name',
  typeName: 'Type-Name',
  variable: 'Variable',
  interpolation: 'Double Quoted String',
  array: 'Array Expression',
  hash: 'Hash Expression',
  hashEntry: 'Hash Entry',
  parenthesized: 'Parenthesized Expression',
  not: "'not' expression",
  negate: 'Unary Minus',
  splat: 'Unfold',
  access: "'[]' expression",
  call: 'Function Call',
  methodCall: 'Method call',
  lambda: 'Lambda',
  parameter: 'Parameter Definition',
  if: "'if' statement",
  unless: "'unless' Statement",
  case: "'case' statement",
  caseOption: 'Case Option',
  selector: 'Selector Expression',
  selectorOption: 'Selector Option',
  resource: 'Resource Statement',
  resourceBody: 'Resource Instance Definition',
  resourceDefaults: 'Resource Defaults Expression',
  resourceOverride: 'Resource Override',
  attributeSplat: 'Object',
  classDefinition: 'Host Class Definition',
  defineDefinition: "'define' expression",
  nodeDefinition: 'Node Definition',
  functionDefinition: 'Function Definition',
  typeAlias: 'Type Alias',
  typeMapping: 'Type Mapping',
  typeDefinition: 'Type Definition',
  renderText: 'Epp Text',
  render: 'Epp Interpolated Expression',
  program: 'Object',
  epp: 'Epp Template',
};

/** Puppet's name for a node in messages, such as `Literal Integer` or `'+' expression`. */
export function labelOfNode(node: Node): string {
  if ('operator' in node) return `'${node.operator}' expression`;
  if (node.kind === 'heredoc') return `'@(${node.syntax})' expression`;
  if (node.kind === 'reserved') return `Reserved Word '${node.word}'`;
  if (node.kind === 'collector') return node.exported ? 'Exported Query' : 'Virtual Query';
  return LABELS[node.kind];
}

/** The label after `a` or `an`. Puppet counts `y` as a vowel, and looks past a quote. */
export function describeNode(node: Node, article: 'a' | 'A' = 'a'): string {
  const label = labelOfNode(node);
  return `${article}${/^['"]?[aeiouy]/i.test(label) ? 'n' : ''} ${label}`;
}
