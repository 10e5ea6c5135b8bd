// The rules for definitions and their parameters.
import { describeNode, labelOfNode } from '../labels.js';
import type * as N from '../tree.js';
import { walk } from '../walk.js';
import { isDefinition, literalText } from './effects.js';
import { Findings } from './findings.js';

type Named = N.ClassDefinition | N.DefineDefinition | N.FunctionDefinition;

const LOWER_CASE_NAME = /^[a-z]\w*(?:::[a-z]\w*)*$/;
const CAPITALISED_NAME = /^[A-Z]\w*(?:::[A-Z]\w*)*$/;
const RESERVED_TYPE_NAMES: ReadonlySet<string> = new Set(
  `any array boolean collection enum float hash init integer numeric object optional pattern regexp runtime scalar
   semver semverrange sensitive string struct timespan timestamp tuple type typeset unit variant`.split(/\s+/),
);

export function illegalExpression(node: N.Node, role: string, container: N.Node): string {
  return `Illegal expression. ${describeNode(node, 'A')} is unacceptable as ${role} in ${describeNode(container)}`;
}

export function checkDefinition(findings: Findings, node: N.Definition, parent: N.Node): void {
  if (node.kind === 'nodeDefinition') for (const match of node.matches) checkHost(findings, match, node);
  checkPlacement(findings, node, parent);
  switch (node.kind) {
    case 'classDefinition':
    case 'defineDefinition':
      checkName(findings, node);
      refuseCapture(findings, node.parameters, node);
      checkUnique(findings, node.parameters);
      checkResourceParameters(findings, node);
      break;
    case 'functionDefinition':
      checkName(findings, node);
      if (node.returnType) checkTypeReference(findings, node.returnType, node);
      checkUnique(findings, node.parameters);
      break;
    case 'nodeDefinition':
      if (node.parent) {
        const link = 'http://links.puppet.com/puppet-node-inheritance-deprecation';
        findings.error(node.parent, `Node inheritance is not supported in Puppet >= 4.0.0. See ${link}`);
      }
      break;
    case 'typeAlias':
      if (!CAPITALISED_NAME.test(node.name)) refuseName(findings, node);
      checkTypeReference(findings, node.type, node);
      break;
    case 'typeMapping':
      checkMapping(findings, node);
      break;
    case 'typeDefinition':
      refuseUnsupported(findings, node);
  }
}

function checkPlacement(findings: Findings, node: N.Definition, parent: N.Node): void {
  if (parent.kind === 'program') return;
  const onlyAtTop = node.kind === 'functionDefinition' || node.kind === 'typeAlias' || node.kind === 'typeDefinition';
  if (onlyAtTop && standsInBlock(node, parent)) {
    findings.error(node, `${describeNode(node, 'A')} may only appear at toplevel`);
  } else if (parent.kind !== 'classDefinition') {
    findings.error(node, 'Classes, definitions, and nodes may only appear at toplevel or inside other classes');
  }
}

/** The only statement of a branch is not in a block, as Puppet sees it. */
function standsInBlock(node: N.Expression, parent: N.Node): boolean {
  if (!('body' in parent)) return false;
  const isBranch = parent.kind === 'if' || parent.kind === 'unless';
  const block = isBranch && parent.otherwise.includes(node) ? parent.otherwise : parent.body;
  return block.includes(node) && (block.length > 1 || !(isBranch || parent.kind === 'render'));
}

function checkName(findings: Findings, node: Named): void {
  if (!LOWER_CASE_NAME.test(node.name)) refuseName(findings, node);
  if (RESERVED_TYPE_NAMES.has(node.name)) {
    const rule = `is already defined by Puppet and can not be used as the name of ${describeNode(node)}.`;
    findings.error(node, `The name: '${node.name}' ${rule}`);
  }
  if (node.name === 'plan') findings.warn(node, "Use of future reserved word: 'plan'", 'deprecation');
}

function refuseName(findings: Findings, node: Named | N.TypeAlias): void {
  const message = `Unacceptable name. The name '${node.name}' is unacceptable as the name of ${describeNode(node)}`;
  const first = node.kind === 'typeAlias' ? 'a capital' : 'a lower-case';
  findings.error(node, message, `Each segment starts with ${first} letter, and holds only letters, digits and '_'.`);
}

function refuseUnsupported(findings: Findings, node: N.Node): void {
  findings.error(node, `Expressions of type ${describeNode(node)} are not supported in this version of Puppet`);
}

export function refuseCapture(findings: Findings, parameters: readonly N.Parameter[], owner: N.Node): void {
  for (const parameter of parameters) {
    if (!parameter.capturesRest) continue;
    const message = `Parameter $${parameter.name} has 'captures rest' - not supported in ${describeNode(owner)}`;
    findings.error(parameter, message);
  }
}

export function checkCaptureIsLast(findings: Findings, parameters: readonly N.Parameter[]): void {
  for (const parameter of parameters.slice(0, -1)) {
    if (!parameter.capturesRest) continue;
    findings.error(parameter, `Parameter $${parameter.name} is not last, and has 'captures rest'`);
  }
}

export function checkUnique(findings: Findings, parameters: readonly N.Parameter[]): void {
  const seen = new Set<string>();
  for (const parameter of parameters) {
    const { name } = parameter;
    if (seen.has(name)) {
      findings.error(parameter, `The parameter '${name}' is declared more than once in the parameter list`);
    }
    seen.add(name);
  }
}

function checkResourceParameters(findings: Findings, node: N.ClassDefinition | N.DefineDefinition): void {
  for (const parameter of node.parameters) {
    const { name, type } = parameter;
    if (name === 'name' || name === 'title') {
      findings.error(parameter, `The parameter $${name} redefines a built in parameter in the ${labelOfNode(node)}`);
    }
    if (node.kind === 'classDefinition' && type?.kind === 'access' && literalText(type) === undefined) {
      const message = `The parameter '$${name}' must be a literal type, not a Puppet::Pops::Model::AccessExpression`;
      findings.warn(parameter, message, 'deprecation');
    }
  }
}

export function checkParameter(findings: Findings, node: N.Parameter): void {
  const { name, defaultValue } = node;
  if (!/^[a-z_]\w*$/.test(name)) {
    if (/^(?:0x)?\d+$/.test(name)) {
      const reason = '(clashes with numeric match result variables)';
      findings.error(node, `The numeric parameter name '$${name}' cannot be used ${reason}`);
    }
    const rule = 'does not conform to the naming rule /^[a-z_]\\w*$/';
    findings.error(node, `Illegal parameter name. The given name '${name}' ${rule}`);
  }
  if (!defaultValue) return;
  walk(defaultValue, (part) => {
    if (part.kind === 'assignment') findings.error(part, 'Assignment not allowed here');
    return part.kind !== 'assignment' && part.kind !== 'lambda';
  });
}

function checkTypeReference(findings: Findings, type: N.Expression, owner: N.Node): void {
  if (!typeNameOf(type)) findings.error(type, illegalExpression(type, 'a type reference', owner));
}

export function typeNameOf(node: N.Expression): string | undefined {
  const name = node.kind === 'access' ? node.target : node;
  return name.kind === 'typeName' ? name.value : undefined;
}

function checkMapping(findings: Findings, node: N.TypeMapping): void {
  const { type, mapping } = node;
  if (type.kind !== 'access' || typeNameOf(type) !== 'Runtime') refuseUnsupported(findings, node);
  else if (type.keys.length === 2 && isSubstitution(type.keys[1])) {
    if (!isSubstitution(mapping)) refuseMapping(findings, node, 'Tuple[Regexp,String]');
  } else if (!typeNameOf(mapping)) refuseMapping(findings, node, 'Type');
}

function refuseMapping(findings: Findings, node: N.TypeMapping, expected: string): void {
  findings.error(node, `Illegal type mapping. Expected a ${expected} on the left side, got ${describeNode(node)}`);
}

function isSubstitution(node: N.Expression): boolean {
  return node.kind === 'array' && node.items.map((item) => item.kind).join() === 'regex,string';
}

function checkHost(findings: Findings, host: N.Expression, node: N.NodeDefinition): void {
  if (host.kind === 'string' && /[^-\w.]/.test(host.value)) {
    const rule = "(only letters, digits, '_', '-', and '.' are allowed)";
    findings.error(host, `The hostname '${host.value}' contains illegal characters ${rule}`);
  } else if (host.kind === 'interpolation') {
    const expression = host.parts.find((part) => part.kind !== 'string') ?? host;
    findings.error(expression, 'An interpolated expression is not allowed in a hostname of a node');
  } else if (host.kind === 'heredoc') findings.error(host, illegalExpression(host, 'hostname', node));
}

/**
 * Puppet's rule for a file in a module: it holds only definitions, and each class, define and function has a name
 * that starts with the one that the file's path stands for.
 */
export function checkModuleManifest(program: N.Program, expectedName: string): void {
  const findings = new Findings();
  for (const statement of program.body) {
    if (isDefinition(statement) && statement.kind !== 'nodeDefinition') continue;
    const message = `This ${labelOfNode(statement)} is unacceptable as a top level construct in this location`;
    findings.error(statement, message, "A module's manifest holds only definitions. Move this into a class.");
  }
  const namespace = expectedName.toLowerCase();
  for (const node of program.definitions) {
    if (!('parameters' in node) || node.name.toLowerCase().startsWith(namespace)) continue;
    const message = `Unacceptable location. The name '${node.name}' is unacceptable in file '${program.source.path}'`;
    findings.error(node, message, `This file is for '${namespace}' and the names below it.`);
  }
  findings.throwErrors();
}
