import type * as N from '../tree.js';

/** Whether Puppet takes an expression to do nothing but give a value. It does not look inside most of them. */
export function hasNoEffect(node: N.Expression, untitled: ReadonlySet<N.Node>): boolean {
  const all = (nodes: N.Block): boolean => nodes.every((one) => hasNoEffect(one, untitled));
  switch (node.kind) {
    case 'call':
      return untitled.has(node);
    case 'parenthesized':
      return hasNoEffect(node.operand, untitled);
    case 'if':
    case 'unless':
      return hasNoEffect(node.test, untitled) && all(node.body) && all(node.otherwise);
    case 'case':
      return hasNoEffect(node.test, untitled) && node.options.every(({ values, body }) => all(values) && all(body));
    default:
      return PURE_KINDS.has(node.kind);
  }
}

const PURE_KINDS: ReadonlySet<N.NodeKind> = new Set<N.NodeKind>([
  ...(['string', 'integer', 'float', 'boolean', 'undef', 'default', 'regex', 'name', 'typeName', 'reserved'] as const),
  ...(['variable', 'interpolation', 'heredoc', 'array', 'hash', 'access', 'selector'] as const),
  ...(['not', 'negate', 'splat', 'arithmetic', 'comparison', 'in', 'and', 'or'] as const),
]);

export function isDefinition(node: N.Node): node is N.Definition {
  return DEFINITION_KINDS.has(node.kind);
}

const DEFINITION_KINDS: ReadonlySet<N.NodeKind> = new Set<N.NodeKind>([
  ...(['classDefinition', 'defineDefinition', 'nodeDefinition', 'functionDefinition'] as const),
  ...(['typeAlias', 'typeMapping', 'typeDefinition'] as const),
]);

/** A literal as Ruby would inspect it, near enough to tell literals apart; undefined for any other expression. */
export function literalText(node: N.Expression): string | undefined {
  switch (node.kind) {
    case 'string':
    case 'name':
      return JSON.stringify(node.value);
    case 'typeName':
      return JSON.stringify(node.value.toLowerCase());
    case 'integer':
    case 'boolean':
      return String(node.value);
    case 'float':
      return Number.isInteger(node.value) ? node.value.toFixed(1) : String(node.value);
    case 'undef':
      return 'nil';
    case 'default':
      return ':default';
    case 'regex':
      return `/${node.pattern}/`;
    case 'negate': {
      const operand = literalText(node.operand);
      return operand && `-${operand}`;
    }
    case 'array':
      return listText(node.items);
    // Puppet takes `Type[a]` for the literal `[a]`, so that two references with one title count as one key.
    case 'access':
      return node.keys.length === 1 && node.keys[0].kind === 'array' ? undefined : listText(node.keys);
    case 'hash': {
      const entries = node.entries.map(({ key, value }) => [literalText(key), literalText(value)]);
      return entries.flat().includes(undefined) ? undefined : `{${entries.map((pair) => pair.join('=>')).join(', ')}}`;
    }
    default:
      return undefined;
  }
}

function listText(items: N.Block): string | undefined {
  const texts = items.map(literalText);
  return texts.includes(undefined) ? undefined : `[${texts.join(', ')}]`;
}
