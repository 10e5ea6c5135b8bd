import { describeNode, labelOfNode } from '../labels.js';
import type * as N from '../tree.js';
import { DEFINITION_KINDS, illegalExpression, type Rule, rule, typeNameOf } from './rule.js';

const VARIABLE_NAME = /^(?:(?:::)?(?:[a-z]\w*::)*[a-z_]\w*|0|[1-9]\d*)$/;

const variablesAreWellNamed = rule(['variable'], (node, around) => {
  if (VARIABLE_NAME.test(node.name)) return;
  const [subject, requirement] = /^\d/.test(node.name)
    ? ['numeric variable', 'must be a decimal value if it starts with a digit 0-9']
    : ['variable', 'does not conform to the naming rule /^((::)?[a-z]\\w*)*((::)?[a-z_]\\w*)$/'];
  around.error(node, `Illegal ${subject} name, The given name '${node.name}' ${requirement}`);
});

const valuesAreGiven = rule(['collector', ...DEFINITION_KINDS], (node, around) => {
  if (!usesValueOf(around.parent, node)) return;
  around.error(node, `Invalid use of expression. ${describeNode(node, 'A')} does not produce a value`);
});

const OPERATIONS: ReadonlySet<N.NodeKind> = new Set<N.NodeKind>([
  ...(['attribute', 'attributeSplat', 'interpolation', 'array', 'hashEntry', 'parenthesized'] as const),
  ...(['not', 'negate', 'splat', 'arithmetic', 'comparison', 'match', 'in', 'and', 'or'] as const),
]);

/** As far as Puppet looks: it lets an argument, a key or a title pass. */
function usesValueOf(parent: N.Node, child: N.Expression): boolean {
  if ('test' in parent) return child === parent.test;
  switch (parent.kind) {
    case 'relationship':
      return child.kind !== 'collector';
    case 'assignment':
      return child === parent.right;
    case 'methodCall':
      return child === parent.receiver;
    case 'caseOption':
      return parent.values.includes(child);
    case 'selectorOption':
      return child === parent.match;
    case 'render':
      return parent.body.length === 1;
    default:
      return OPERATIONS.has(parent.kind);
  }
}

const onlyLocalVariablesAreAssigned = rule(['assignment'], (node, around) => {
  if (node.operator !== '=') {
    const link = 'http://links.puppet.com/remove-plus-equals';
    const hint = `A variable is assigned once: give the result a new name, as in $b = $a ${node.operator[0]} [1].`;
    around.error(node, `The operator '${node.operator}' is no longer supported. See ${link}`, hint);
    return;
  }
  for (const target of targetsIn(node.left)) {
    const refusal = refusalOf(target);
    const hint = target.kind === 'name' ? `Did you mean '$${target.value}'?` : undefined;
    if (refusal) around.error(target, `Illegal attempt to assign ${refusal}`, hint);
  }
});

function targetsIn(left: N.Expression): N.Expression[] {
  return left.kind === 'array' ? left.items.flatMap(targetsIn) : [left];
}

function refusalOf(target: N.Expression): string | false {
  if (target.kind !== 'variable') {
    return `${target.kind === 'access' ? 'via [index/key]' : `to '${describeNode(target)}'`}. Not an assignable reference`;
  }
  const { name } = target;
  if (name.includes('::')) return `to '${name}'. Cannot assign to variables in other namespaces`;
  return (
    /^(?:0|[1-9]\d*)$/.test(name) &&
    `to the numeric match result variable '$${name}'. Numeric variables are not assignable`
  );
}

const onlyNamesAreCalled = rule(['call'], (node, around) => {
  const { callee } = node;
  if (callee.kind === 'name' || typeNameOf(callee)) return;
  const advice = "Probably missing '<%-' before parameters to remove leading whitespace";
  if (callee.kind === 'renderText') around.error(node, `Ambiguous EPP parameter expression. ${advice}`);
  else around.error(callee, illegalExpression(callee, 'function name', node));
});

const oneDefaultAtMost = rule(['case', 'selector'], (node, around) => {
  const matches = node.options.flatMap((option) => ('match' in option ? option.match : option.values));
  for (const extra of matches.filter(({ kind }) => kind === 'default').slice(1)) {
    around.error(extra, `This ${labelOfNode(node)} already has a 'default' entry - this is a duplicate`);
  }
});

export const EXPRESSION_RULES: readonly Rule[] = [
  variablesAreWellNamed,
  valuesAreGiven,
  onlyLocalVariablesAreAssigned,
  onlyNamesAreCalled,
  oneDefaultAtMost,
];
