// The names and literals in one manifest or EPP template.

import { compileExpression } from '../evaluator/expressions/compile.js';
import { isConstant } from '../evaluator/expressions/type-names.js';
import { hintForType } from '../evaluator/loading/hints.js';
import { type Access, type Node, type Parameter, type TypeName, walk } from '../syntax/index.js';
import { plainName } from '../syntax/names.js';
import { describeMismatch, TypeReference, typeFromReference } from '../types/index.js';
import { Type } from '../values/rich.js';
import { checkCall } from './calls.js';
import type { FileContext } from './context.js';
import { checkClassReferences, checkResource, checkSettings, findClass } from './declarations.js';
import { quietly } from './finding.js';

export function checkReferences(file: FileContext, root: Node): void {
  walk(root, (node, parent) => {
    switch (node.kind) {
      case 'typeName':
        return checkTypeName(file, node);
      case 'access':
        return checkAccess(file, node);
      case 'call':
      case 'methodCall':
        return checkCall(file, node);
      case 'resource':
        return checkResource(file, node);
      case 'resourceDefaults':
      case 'collector':
        return checkSettings(file, node.type, node.operations);
      case 'resourceOverride':
        return checkSettings(file, node.resources.target, node.operations);
      case 'relationship':
        checkClassReferences(file, node.left);
        return checkClassReferences(file, node.right);
      case 'classDefinition':
        return node.parent && findClass(file, node.parent, node, `Could not find parent class ${node.parent}`);
      case 'parameter':
        return parent?.kind === 'lambda' || checkDefault(file, node);
      default:
        return node.kind !== 'typeMapping';
    }
  });
}

/** True where the name is that of a type which loads. */
function checkTypeName(file: FileContext, node: TypeName): boolean {
  const type = quietly(() => typeFromReference(node.value, file.run.types));
  if (!(type instanceof TypeReference)) return type !== undefined;
  const name = plainName(node.value);
  file.absent({
    rule: 'unknown-type',
    message: `Resource type not found: ${node.value}`,
    name,
    namesModule: name.includes('::'),
    span: node,
    hint: () => hintForType(file.run, node.value),
  });
  return false;
}

/** False where nothing below the node is left to check. */
function checkAccess(file: FileContext, node: Access): boolean {
  // The names inside a type set are its own.
  if (node.target.kind === 'typeName' && node.target.value === 'TypeSet') return false;
  if (!isConstant(node) || (node.target.kind === 'typeName' && node.target.value === 'Object')) return true;
  let isKnown = true;
  walk(node, (inner) => {
    if (inner.kind === 'typeName' && !checkTypeName(file, inner)) isKnown = false;
  });
  if (isKnown) file.findings.attempt('wrong-type', node, () => compileExpression(node)(file.run.top));
  return false;
}

/** `String $name = undef` is left alone: it is a common way to make a parameter required. */
function checkDefault(file: FileContext, { name, type, defaultValue, capturesRest }: Parameter): void {
  if (!type || !defaultValue || capturesRest) return;
  const value = file.valueOf(defaultValue) ?? null;
  const expected = value === null ? undefined : file.valueOf(type);
  if (!(expected instanceof Type) || quietly(() => expected.isInstance(value)) !== false) return;
  const message = quietly(() => describeMismatch(`The default of parameter '${name}'`, expected, value));
  if (message && !message.includes('unresolved type')) file.findings.add('wrong-default', message, defaultValue);
}
