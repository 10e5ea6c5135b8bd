import { describeNode, labelOfNode } from '../labels.js';
import type * as N from '../tree.js';
import { Findings, throwFindings } from './findings.js';
import { DEFINITION_KINDS, illegalExpression, type Rule, rule, typeNameOf } from './rule.js';

const LOWER_CASE_NAME = /^[a-z]\w*(?:::[a-z]\w*)*$/;
const CAPITALISED_NAME = /^[A-Z]\w*(?:::[A-Z]\w*)*$/;

const RESERVED_TYPE_NAMES: ReadonlySet<string> = new Set(
  `any array boolean collection enum float hash init integer numeric object optional pattern regexp runtime scalar
  semver semverrange sensitive string struct timespan timestamp tuple type typeset unit variant`.split(/\s+/),
);

const definitionsAreOutermost = rule(DEFINITION_KINDS, (node, around) => {
  const { parent } = around;
  if (parent.kind === 'program') return;
  const onlyAtTop = node.kind === 'functionDefinition' || node.kind === 'typeAlias' || node.kind === 'typeDefinition';
  if (onlyAtTop && standsInBlock(node, parent)) {
    around.error(node, `${describeNode(node, 'A')} may only appear at toplevel`);
  } else if (parent.kind !== 'classDefinition') {
    around.error(node, 'Classes, definitions, and nodes may only appear at toplevel or inside other classes');
  }
});

/** The only statement of a branch is not in a block, as Puppet sees it. */
function standsInBlock(node: N.Expression, parent: N.Node): boolean {
  if (!('body' in parent)) return false;
  const isBranch = parent.kind === 'if' || parent.kind === 'unless';
  const block = isBranch && parent.otherwise.includes(node) ? parent.otherwise : parent.body;
  return block.includes(node) && (block.length > 1 || !(isBranch || parent.kind === 'render'));
}

const namesAreFree = rule(
  ['classDefinition', 'defineDefinition', 'functionDefinition', 'typeAlias'],
  (node, around) => {
    const { name } = node;
    const [shape, first] =
      node.kind === 'typeAlias' ? [CAPITALISED_NAME, 'a capital'] : [LOWER_CASE_NAME, 'a lower-case'];
    if (!shape.test(name)) {
      const message = `Unacceptable name. The name '${name}' is unacceptable as the name of ${describeNode(node)}`;
      around.error(node, message, `Each segment starts with ${first} letter, and holds only letters, digits and '_'.`);
    } else if (RESERVED_TYPE_NAMES.has(name)) {
      const reason = `is already defined by Puppet and can not be used as the name of ${describeNode(node)}.`;
      around.error(node, `The name: '${name}' ${reason}`);
    } else if (name === 'plan') around.warn(node, "Use of future reserved word: 'plan'", 'deprecation');
  },
);

const aliasesNameTypes = rule(['typeAlias'], (node, around) => {
  if (!typeNameOf(node.type)) around.error(node.type, illegalExpression(node.type, 'a type reference', node));
});

/** A Ruby class maps to a type, and a `[regex, replacement]` for classes to one for types. */
const onlyRuntimeTypesAreMapped = rule(['typeMapping', 'typeDefinition'], (node, around) => {
  if (node.kind === 'typeDefinition' || node.type.kind !== 'access' || typeNameOf(node.type) !== 'Runtime') {
    around.error(node, `Expressions of type ${describeNode(node)} are not supported in this version of Puppet`);
    return;
  }
  const { keys } = node.type;
  const wanted = (keys.length === 2 && mappedForm(keys[1])) || 'Type';
  if (mappedForm(node.mapping) === wanted) return;
  around.error(node, `Illegal type mapping. Expected a ${wanted} on the left side, got ${describeNode(node)}`);
});

function mappedForm(node: N.Expression): string | false {
  if (node.kind !== 'array') return typeNameOf(node) !== undefined && 'Type';
  return node.items.map(({ kind }) => kind).join() === 'regex,string' && 'Tuple[Regexp,String]';
}

const nodesArePlain = rule(['nodeDefinition'], (node, around) => {
  for (const host of node.matches) {
    if (host.kind === 'heredoc') around.error(host, illegalExpression(host, 'hostname', node));
    else if (host.kind === 'interpolation') {
      const expression = host.parts.find((part) => part.kind !== 'string') ?? host;
      around.error(expression, 'An interpolated expression is not allowed in a hostname of a node');
    } else if (host.kind === 'string' && /[^-\w.]/.test(host.value)) {
      const allowed = "(only letters, digits, '_', '-', and '.' are allowed)";
      around.error(host, `The hostname '${host.value}' contains illegal characters ${allowed}`);
    }
  }
  const link = 'http://links.puppet.com/puppet-node-inheritance-deprecation';
  if (node.parent) around.error(node.parent, `Node inheritance is not supported in Puppet >= 4.0.0. See ${link}`);
});

export const DEFINITION_RULES: readonly Rule[] = [
  definitionsAreOutermost,
  namesAreFree,
  aliasesNameTypes,
  onlyRuntimeTypesAreMapped,
  nodesArePlain,
];

/**
 * Puppet's rule for a file in a module: it holds only definitions, and each class, define and function has a name
 * that starts with the one that the file's path stands for.
 */
export function checkModuleManifest(program: N.Program, expectedName: string): void {
  const findings = new Findings();
  for (const statement of program.body) {
    if (DEFINITION_KINDS.some((kind) => kind === statement.kind && kind !== 'nodeDefinition')) continue;
    const message = `This ${labelOfNode(statement)} is unacceptable as a top level construct in this location`;
    findings.error(statement, message, "A module's manifest holds only definitions. Move this into a class.");
  }
  const namespace = expectedName.toLowerCase();
  for (const node of program.definitions) {
    if (!('parameters' in node) || node.name.toLowerCase().startsWith(namespace)) continue;
    const message = `Unacceptable location. The name '${node.name}' is unacceptable in file '${program.source.path}'`;
    findings.error(node, message, `This file is for '${namespace}' and the names below it.`);
  }
  throwFindings(findings.errors);
}
