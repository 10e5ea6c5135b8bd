import { describeNode } from '../labels.js';
import type * as N from '../tree.js';
import { walk } from '../walk.js';
import { illegalExpression, type Rule, rule } from './rule.js';

const onlyResourcesAreVirtual = rule(['resource', 'resourceDefaults', 'resourceOverride'], (node, around) => {
  if (node.form === 'regular') return;
  if (node.kind !== 'resource') around.error(node, 'Resource Defaults are not virtualizable');
  else if (node.type.kind === 'name' && node.type.value === 'class')
    around.error(node, 'Classes are not virtualizable');
});

const onlyOverridesAppend = rule(['attribute'], (node, around) => {
  if (node.operator !== '+>') return;
  const { parent } = around;
  if (parent.kind === 'collector' || parent.kind === 'resourceOverride') return;
  const reason = `This operator can not be used in ${describeNode(parent)}`;
  around.error(node, `Illegal +> operation on attribute ${node.name}. ${reason}`);
});

const oneSplatAtMost = rule(['attributeSplat'], (node, around) => {
  const { parent } = around;
  if (parent.kind !== 'resourceBody' || parent.operations.find(({ kind }) => kind === node.kind) === node) return;
  around.error(node, 'Unfolding of attributes from Hash can only be used once per resource body');
});

const QUERY_CONNECTIVES: readonly N.NodeKind[] = ['and', 'or', 'parenthesized'];
const QUERY_OPERANDS: readonly N.NodeKind[] = ['variable', 'name', 'integer', 'float', 'string', 'boolean'];

const collectorsAreSimple = rule(['collector'], (node, around) => {
  if (node.type.kind !== 'typeName') around.error(node.type, illegalExpression(node.type, 'type name', node));
  if (!node.query) return;
  walk(node.query, (term) => {
    if (QUERY_CONNECTIVES.includes(term.kind)) return true;
    const isEquality = term.kind === 'comparison' && (term.operator === '==' || term.operator === '!=');
    if (isEquality || QUERY_OPERANDS.includes(term.kind)) return false;
    const hint = "A collector's query has only ==, !=, 'and' and 'or'.";
    around.error(term, `Illegal query expression. ${describeNode(term, 'A')} cannot be used in a query`, hint);
    return false;
  });
});

export const RESOURCE_RULES: readonly Rule[] = [
  onlyResourcesAreVirtual,
  onlyOverridesAppend,
  oneSplatAtMost,
  collectorsAreSimple,
];
