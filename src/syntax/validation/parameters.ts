import { describeNode, labelOfNode } from '../labels.js';
import type * as N from '../tree.js';
import { literalText } from './literals.js';
import { type Rule, rule } from './rule.js';

const OWNERS = ['classDefinition', 'defineDefinition', 'functionDefinition', 'lambda', 'epp'] as const;

const namesAreWellFormed = rule(['parameter'], (node, around) => {
  const { name } = node;
  if (/^[a-z_]\w*$/.test(name)) return;
  around.error(
    node,
    /^(?:0x)?\d+$/.test(name)
      ? `The numeric parameter name '$${name}' cannot be used (clashes with numeric match result variables)`
      : `Illegal parameter name. The given name '${name}' does not conform to the naming rule /^[a-z_]\\w*$/`,
  );
});

/** Puppet lets a lambda repeat a name, and a function capture the rest anywhere. */
const listsAreSound = rule(OWNERS, (owner, around) => {
  const { kind, parameters = [] } = owner;
  const isOfResource = kind === 'classDefinition' || kind === 'defineDefinition';
  const earlier = new Set<string>();
  for (const parameter of parameters) {
    const { name } = parameter;
    const refusal = parameter.capturesRest && refusalOfCapture(owner, parameter === parameters.at(-1));
    if (refusal) around.error(parameter, `Parameter $${name} ${refusal}`);
    if (earlier.has(name) && kind !== 'lambda') {
      around.error(parameter, `The parameter '${name}' is declared more than once in the parameter list`);
    }
    if (isOfResource && (name === 'name' || name === 'title')) {
      around.error(parameter, `The parameter $${name} redefines a built in parameter in the ${labelOfNode(owner)}`);
    }
    earlier.add(name);
  }
});

function refusalOfCapture(owner: N.Node, isLast: boolean): string | false {
  if (owner.kind === 'functionDefinition') return false;
  if (!isLast && (owner.kind === 'lambda' || owner.kind === 'epp')) return "is not last, and has 'captures rest'";
  return owner.kind !== 'lambda' && `has 'captures rest' - not supported in ${describeNode(owner)}`;
}

const classesHaveLiteralTypes = rule(['parameter'], (node, around) => {
  const { name, type } = node;
  if (around.parent.kind !== 'classDefinition' || type?.kind !== 'access' || literalText(type) !== undefined) return;
  const message = `The parameter '$${name}' must be a literal type, not a Puppet::Pops::Model::AccessExpression`;
  around.warn(node, message, 'deprecation');
});

/** A lambda inside the default may assign what it likes. */
const defaultsAssignNothing = rule(['assignment'], (node, around) => {
  const holder = around.ancestors.findLast(
    ({ kind }) => kind === 'parameter' || kind === 'lambda' || kind === node.kind,
  );
  const isInDefault = holder?.kind === 'parameter' && node.start > holder.start;
  if (isInDefault) around.error(node, 'Assignment not allowed here');
});

export const PARAMETER_RULES: readonly Rule[] = [
  namesAreWellFormed,
  listsAreSound,
  classesHaveLiteralTypes,
  defaultsAssignNothing,
];
