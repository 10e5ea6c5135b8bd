import { referenceOfType } from '../../calls/legacy.js';
import { Collector } from '../../resources/collectors.js';
import type { Operand, Relationship } from '../../resources/relationships.js';
import type { Relationship as Arrow } from '../../syntax/index.js';
import { ClassType, parseType, ResourceType } from '../../types/index.js';
import { uniqueValues } from '../../values/equality.js';
import { labelOf, withArticle } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { Type } from '../../values/rich.js';
import { isText, unboxed } from '../../values/strings.js';
import { flatten, type Value } from '../../values/value.js';
import { type Code, failure, located } from '../code.js';
import type { Scope } from '../scope.js';
import { compileExpression } from './compile.js';

export function compileRelationship(node: Arrow): Code {
  const leftCode = compileExpression(node.left);
  const rightCode = compileExpression(node.right);
  const parameter = node.operator.includes('~') ? 'notify' : 'before';
  const reversed = node.operator.startsWith('<');
  return located(node, (scope) => {
    const leftValue = leftCode(scope);
    const rightValue = rightCode(scope);
    const left = entriesOf(leftValue, node, scope);
    const right = entriesOf(rightValue, node, scope);
    const sources = (reversed ? right : left).map(operandOf);
    const targets = (reversed ? left : right).map(operandOf);
    const { recordedDraft, reuse } = scope.run;
    for (let i = 0; i < sources.length; i++) {
      for (let j = 0; j < targets.length; j++) {
        const relationship: Relationship = { source: sources[i], target: targets[j], parameter, span: node };
        recordedDraft.relationships.push(relationship);
        reuse?.noteArrow(relationship);
      }
    }
    // An empty link does not break a chain: `a -> [] -> b` still puts a before b.
    if (right.length === 0) return left;
    if (right.length === 1 && right[0] instanceof Collector) right[0].whenEmpty = left.map(operandOf);
    return right;
  });
}

type Entry = ResourceType | ClassType | Collector;

function entriesOf(side: Value, node: Arrow, scope: Scope): Entry[] {
  if (!Array.isArray(side)) return [catalogEntry(side, node, scope)];
  return uniqueValues(flatten(side).map((value) => catalogEntry(value, node, scope))) as Entry[];
}

function catalogEntry(value: Value, node: Arrow, scope: Scope): Entry {
  if (value instanceof ResourceReference) return new ResourceType(value.type, value.title);
  const entry = isText(value) ? parseType(unboxed(value), scope.run.types) : value;
  if (entry instanceof ResourceType || entry instanceof ClassType || entry instanceof Collector) return entry;
  const given = entry instanceof Type ? `something of type ${entry}` : withArticle(labelOf(entry));
  throw failure(
    `Illegal relationship operand, can not form a relationship with ${given}. A Catalog type is required.`,
    node,
  );
}

function operandOf(entry: Entry): Operand {
  return entry instanceof Collector ? entry : referenceOfType(entry);
}
