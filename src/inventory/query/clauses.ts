// From a clause of the AST form to a test of rows.
import { isNumeric, type Value } from '../../values/value.js';
import { comparison, nullTest, ORDERINGS, oneOf, parameterComparison } from './comparisons.js';
import { allOf, anyOf, type Condition, negation, type Planner } from './condition.js';
import type { Entity } from './entity.js';
import { placedLike, queryError } from './errors.js';
import { queryableField } from './fields.js';
import { equalityKey, jsonText } from './jsonb.js';

/** Only a list has a place of its own, so a mistake in anything else points at `outer`. */
export function conditionOf(planner: Planner, entity: Entity, clause: Value, outer?: Value[]): Condition {
  if (!Array.isArray(clause) || typeof clause[0] !== 'string') {
    const message = `${jsonText(clause)} is not well-formed: queries must contain at least one operator`;
    throw queryError(Array.isArray(clause) ? clause : outer, message);
  }
  const [operator, ...operands] = clause;
  const parts = (): Condition[] => operands.map((operand) => conditionOf(planner, entity, operand, clause));
  if (operator === 'and' || operator === 'or') {
    if (operands.length === 0)
      throw queryError(clause, `'${operator}' takes at least one argument, but none were supplied`);
    return operator === 'and' ? allOf(parts()) : anyOf(parts());
  }
  if (operator === 'not') {
    if (operands.length === 1) return negation(parts()[0]);
    throw queryError(clause, `'not' takes exactly one argument, but ${operands.length} were supplied`);
  }
  if (operator === 'subquery') return joined(planner, entity, clause);
  if (!['=', '~', '~>', 'in', 'null?'].includes(operator) && !ORDERINGS.has(operator)) {
    throw queryError(clause, `${jsonText(clause)} is not a valid expression: there is no operator '${operator}'`);
  }
  if (operands.length !== 2) throw queryError(clause, `${operator} requires exactly two arguments`);
  const [field, value] = operands;
  if (operator === 'null?') return nullTest(queryableField(entity, field, clause), value === true);
  if (Array.isArray(field) && field[0] === 'fact') return onFact(planner, entity, String(field[1]), clause);
  if (operator === 'in') return membership(planner, entity, clause);
  if (Array.isArray(field) && field[0] === 'parameter') return parameterComparison(entity, String(field[1]), clause);
  // Queries see only the active nodes of an inventory.
  if (Array.isArray(field) && field.join() === 'node,active') return { test: () => value === true };
  if (field === 'node_state') return { test: () => /^(?:active|any)$/i.test(String(value)) };
  return comparison(planner, entity, clause);
}

/** `["fact", name]`: true of any row of a node whose fact passes. */
function onFact(planner: Planner, entity: Entity, name: string, clause: Value[]): Condition {
  const [operator, , value] = clause;
  if (ORDERINGS.has(operator) && !isNumeric(value))
    throw queryError(clause, `Operator '${operator}' not allowed on value '${value}'`);
  const select: Value[] =
    operator === 'in'
      ? ['select_facts', ['and', ['=', 'name', name], ['in', 'value', value]]]
      : ['select_inventory', [operator, `facts.${name}`, value]];
  return among(planner, entity, ['certname'], ['extract', 'certname', select], clause);
}

function joined(planner: Planner, entity: Entity, clause: Value[]): Condition {
  const [, other, filter] = clause;
  const join = entity.joins.get(String(other));
  if (!join) {
    const hint = entity.columns.has('certname') ? `Write: certname in ${other}[certname] { ... }` : undefined;
    throw queryError(clause, `No implicit relationship for entity '${other}'`, hint);
  }
  if (filter === undefined) throw queryError(clause, `The subquery on ${other} needs a condition`);
  return among(planner, entity, join[0], ['extract', join[1], [`select_${other}`, filter]], clause);
}

function membership(planner: Planner, entity: Entity, clause: Value[]): Condition {
  const [, names, source] = clause;
  if (!Array.isArray(source)) throw queryError(clause, "'in' takes a subquery or an array");
  if (source[0] !== 'array') return among(planner, entity, Array.isArray(names) ? names : [names], source, clause);
  const values = source[1];
  if (!Array.isArray(values)) throw queryError(clause, "Operator 'array' requires a vector argument");
  const field = queryableField(entity, names, clause);
  const { type } = field.column;
  if (type === 'string') return oneOf(entity, field, values.map(String), clause);
  if (type === 'json' || type === 'path' || type === 'timestamp') return oneOf(entity, field, values, clause);
  throw queryError(
    clause,
    `PuppetDB does not allow 'in' with an array on ${names}`,
    `Write: ${names} = a or ${names} = b`,
  );
}

function among(planner: Planner, entity: Entity, names: readonly Value[], query: Value[], clause: Value[]): Condition {
  const fields = names.map((name) => queryableField(entity, name, clause));
  const dotted = fields.find(({ steps }) => steps.length > 0);
  if (dotted) throw queryError(clause, `Can't match on unknown '${entity.name}' field '${dotted.name}' for 'in'`);
  const rowSet = planner.subquery(placedLike(clause, query), fields.length, entity);
  const keysOf = (row: unknown): string[] => {
    const values = fields.map(({ column }) => column.read(row));
    return values.includes(undefined) ? [] : [equalityKey(values as Value[])];
  };
  return {
    test(row) {
      const { keys, hasNull } = rowSet();
      const [key] = keysOf(row);
      if (key === undefined) return keys.size > 0 || hasNull ? undefined : false;
      return keys.has(key) || (hasNull ? undefined : false);
    },
    narrow: (table) => table.having(`${entity.name} in ${names}`, keysOf, rowSet().keys),
  };
}
