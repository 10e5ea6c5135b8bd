import { interned } from '../../base/interning.js';
import type { Shape } from '../../base/name-map.js';
import type { Assignment, Expression, Variable } from '../../syntax/index.js';
import { ClassType } from '../../types/index.js';
import { rubyToS } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { Hash, type Value } from '../../values/value.js';
import { type Code, failure } from '../code.js';
import { RESERVED_VARIABLES, type Scope } from '../scope.js';
import { findVariable, isPlainName, readerOf, unknownVariable } from '../variables.js';
import { compileExpression } from './compile.js';

export function compileVariable(node: Variable): Code {
  const name = interned(node.name);
  const reader = readerOf(name);
  const isGroup = /^\d+$/.test(name);
  const read: Code = (scope) => {
    const value = reader(scope);
    if (!isGroup) scope.run.reuse?.noteVariable(scope, name, 'code', value);
    return value === undefined ? unknownVariable(scope, name, node) : value;
  };
  if (!isPlainName(name)) return read;
  let shape: Shape | undefined;
  let slot = -1;
  return (scope) => {
    const { variables, slotsWatched } = scope.frame;
    if (variables.shape !== shape) {
      shape = variables.shape;
      slot = shape.slotOf(name);
    }
    const value = slot < slotsWatched ? undefined : variables.values[slot];
    return value === undefined ? read(scope) : value;
  };
}

export function compileAssignment(node: Assignment): Code {
  const right = compileExpression(node.right);
  const { left } = node;
  if (left.kind !== 'variable' || RESERVED_VARIABLES.has(left.name)) {
    return (scope) => {
      const value = right(scope);
      assign(scope, left, value, node);
      return value;
    };
  }
  const name = interned(left.name);
  return (scope) => {
    const value = right(scope);
    if (!scope.frame.variables.add(name, value)) throw reassignment(name, node);
    return value;
  };
}

function reassignment(name: string, node: Assignment): Error {
  const kind = name === 'name' || name === 'title' ? 'built in (or already assigned) ' : '';
  return failure(`Cannot reassign ${kind}variable '$${name}'`, node);
}

function assign(scope: Scope, target: Expression, value: Value, node: Assignment): void {
  if (target.kind === 'array') {
    const values = spread(scope, target.items, value, node);
    for (const [i, item] of target.items.entries()) assign(scope, item, values[i], node);
    return;
  }
  const { name } = target as Variable;
  const { variables } = scope.frame;
  if (RESERVED_VARIABLES.has(name)) {
    const dollar = name === 'server_facts' || variables.has(name) ? '$' : '';
    throw failure(`Attempt to assign to a reserved variable name: '${dollar}${name}'`, node);
  }
  if (!variables.add(name, value)) throw reassignment(name, node);
}

/** One value for each variable of `[$a, $b] = ...`. */
function spread(scope: Scope, targets: readonly Expression[], value: Value, node: Assignment): Value[] {
  if (value instanceof Hash) {
    return targets.map((target) => {
      const key = namesOf(target);
      if (value.has(key)) return value.get(key) as Value;
      throw failure(`No value for required key '${rubyToS(key)}' in assignment to variables from hash`, node);
    });
  }
  if (value instanceof ClassType) {
    const className = value.className ?? '';
    if (!scope.run.draft.find(new ResourceReference('Class', className))) {
      throw failure(`Resource not found: Class['${className}']`, node.right);
    }
    return targets.map((target) => {
      const name = `${className.toLowerCase()}::${namesOf(target)}`;
      const found = findVariable(scope, name);
      if (found !== undefined) return found;
      // Puppet finds that a variable of the enclosing scope exists, and then fails to read it.
      if (scope.run.top.find(String(namesOf(target))) !== undefined) return unknownVariable(scope, name, node);
      throw failure(
        `No value for required variable '$${name}' in assignment to variables from class reference`,
        target,
      );
    });
  }
  const values = Array.isArray(value) ? value : [value];
  if (values.length === targets.length) return values;
  throw failure(
    `Mismatched number of assignable entries and values, expected ${targets.length}, got ${values.length}`,
    node,
  );
}

function namesOf(target: Expression): Value {
  return target.kind === 'array' ? target.items.map(namesOf) : (target as Variable).name;
}
