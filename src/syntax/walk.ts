import type { Span } from '../base/source.js';
import type { Node } from './tree.js';

type Visit = (child: Node) => void;

function each(nodes: readonly Node[], visit: Visit): void {
  for (let i = 0; i < nodes.length; i++) visit(nodes[i]);
}

/** Visits the nodes directly below one, in the order of the source. */
export function forEachChild(node: Node, visit: Visit): void {
  switch (node.kind) {
    case 'interpolation':
      each(node.parts, visit);
      break;
    case 'heredoc':
      visit(node.text);
      break;
    case 'array':
      each(node.items, visit);
      break;
    case 'hash':
      each(node.entries, visit);
      break;
    case 'hashEntry':
      visit(node.key);
      visit(node.value);
      break;
    case 'parenthesized':
    case 'not':
    case 'negate':
    case 'splat':
      visit(node.operand);
      break;
    case 'arithmetic':
    case 'comparison':
    case 'match':
    case 'in':
    case 'and':
    case 'or':
    case 'relationship':
    case 'assignment':
      visit(node.left);
      visit(node.right);
      break;
    case 'access':
      visit(node.target);
      each(node.keys, visit);
      break;
    case 'call':
    case 'methodCall':
      visit(node.kind === 'call' ? node.callee : node.receiver);
      each(node.args, visit);
      if (node.lambda) visit(node.lambda);
      break;
    case 'lambda':
    case 'functionDefinition':
      each(node.parameters, visit);
      if (node.returnType) visit(node.returnType);
      each(node.body, visit);
      break;
    case 'parameter':
      if (node.type) visit(node.type);
      if (node.defaultValue) visit(node.defaultValue);
      break;
    case 'if':
    case 'unless':
      visit(node.test);
      each(node.body, visit);
      each(node.otherwise, visit);
      break;
    case 'case':
    case 'selector':
      visit(node.test);
      each(node.options, visit);
      break;
    case 'caseOption':
      each(node.values, visit);
      each(node.body, visit);
      break;
    case 'selectorOption':
      visit(node.match);
      visit(node.value);
      break;
    case 'resource':
      visit(node.type);
      each(node.bodies, visit);
      break;
    case 'resourceBody':
      visit(node.title);
      each(node.operations, visit);
      break;
    case 'resourceDefaults':
    case 'resourceOverride':
      visit(node.kind === 'resourceDefaults' ? node.type : node.resources);
      each(node.operations, visit);
      break;
    case 'attribute':
    case 'attributeSplat':
      visit(node.value);
      break;
    case 'collector':
      visit(node.type);
      if (node.query) visit(node.query);
      each(node.operations, visit);
      break;
    case 'classDefinition':
    case 'defineDefinition':
    case 'epp':
      if (node.parameters) each(node.parameters, visit);
      each(node.body, visit);
      break;
    case 'nodeDefinition':
      each(node.matches, visit);
      if (node.parent) visit(node.parent);
      each(node.body, visit);
      break;
    case 'typeAlias':
      visit(node.type);
      break;
    case 'typeMapping':
      visit(node.type);
      visit(node.mapping);
      break;
    case 'typeDefinition':
    case 'render':
    case 'program':
      each(node.body, visit);
      break;
  }
}

/** Visits a node and all below it, parents first. Returning false skips a node's children. */
export function walk(root: Node, visit: (node: Node, parent: Node | undefined) => unknown): void {
  const descend = (node: Node, parent: Node | undefined): void => {
    if (visit(node, parent) !== false) forEachChild(node, (child) => descend(child, node));
  };
  descend(root, undefined);
}

/** The whole text of a node, since Puppet's `start` for one such as `a + b` lies inside it or before it. */
export function extentOf(node: Node): Span {
  let head = node;
  for (let inner = leadingChild(head); inner; inner = leadingChild(head)) head = inner;
  return { source: node.source, start: 'first' in head ? head.first : head.start, end: node.end };
}

/** The child with which a node's text begins, where it has no token of its own before that. */
function leadingChild(node: Node): Node | undefined {
  switch (node.kind) {
    case 'access':
      return node.target;
    case 'call':
      return node.callee;
    case 'methodCall':
      return node.receiver;
    case 'hash':
      return node.entries[0]?.start === node.start ? node.entries[0] : undefined;
    case 'hashEntry':
      return node.key;
    case 'caseOption':
      return node.values[0];
    case 'selector':
      return node.test;
    case 'selectorOption':
      return node.match;
    case 'resourceBody':
      return node.title;
    case 'collector':
      return node.type;
    case 'resource':
    case 'resourceDefaults':
      return node.form === 'regular' ? node.type : undefined;
    case 'resourceOverride':
      return node.form === 'regular' ? node.resources : undefined;
    default:
      return 'left' in node ? node.left : undefined;
  }
}
