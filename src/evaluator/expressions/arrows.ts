import { Collector } from '../../resources/collectors.js';
import type { Operand } from '../../resources/relationships.js';
import type { Relationship } from '../../syntax/index.js';
import { ClassType, parseType, ResourceType } from '../../types/index.js';
import { uniqueValues } from '../../values/equality.js';
import { labelOf, withArticle } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { Type } from '../../values/rich.js';
import { flatten, type Value } from '../../values/value.js';
import { type Code, failure, located } from '../code.js';
import { referenceOfType } from '../declare.js';
import type { Scope } from '../scope.js';
import { compileExpression } from './compile.js';

export function compileRelationship(node: Relationship): Code {
  const leftCode = compileExpression(node.left);
  const rightCode = compileExpression(node.right);
  const parameter = node.operator.includes('~') ? 'notify' : 'before';
  const reversed = node.operator.startsWith('<');
  return located(node, (scope) => {
    const [left, right] = [leftCode(scope), rightCode(scope)].map((side) =>
      uniqueValues(flatten([side]).map((value) => catalogEntry(value, node, scope))),
    );
    const [sources, targets] = (reversed ? [right, left] : [left, right]).map((side) => side.map(operandOf));
    const { relationships } = scope.run.draft;
    for (const source of sources)
      for (const target of targets) relationships.push({ source, target, parameter, span: node });
    // An empty link does not break a chain: `a -> [] -> b` still puts a before b.
    if (right.length === 0) return left;
    if (right.length === 1 && right[0] instanceof Collector) right[0].whenEmpty = left.map(operandOf);
    return right;
  });
}

function catalogEntry(value: Value, node: Relationship, scope: Scope): Value {
  if (value instanceof ResourceReference) return new ResourceType(value.type, value.title);
  const entry = typeof value === 'string' ? parseType(value, scope.run.types) : value;
  if (entry instanceof ResourceType || entry instanceof ClassType || entry instanceof Collector) return entry;
  const given = entry instanceof Type ? `something of type ${entry}` : withArticle(labelOf(entry));
  throw failure(
    `Illegal relationship operand, can not form a relationship with ${given}. A Catalog type is required.`,
    node,
  );
}

function operandOf(entry: Value): Operand {
  return entry instanceof Collector ? entry : referenceOfType(entry as Type);
}
