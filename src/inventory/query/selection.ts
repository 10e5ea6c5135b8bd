// A whole query: its entity, condition, projection, grouping, order and paging.

import { spellingHint } from '../../base/spelling.js';
import { appendTo } from '../../base/tables.js';
import { compareStrings } from '../../text/compare.js';
import type { Value } from '../../values/value.js';
import { functionOutput, type Output } from './aggregates.js';
import { conditionOf } from './clauses.js';
import type { Condition, Planner } from './condition.js';
import type { Entity } from './entity.js';
import { queryError, quotedList } from './errors.js';
import { extractableField } from './fields.js';
import { compareJson, dig, equalityKey, inStoredOrder } from './jsonb.js';

export interface Selection {
  readonly names: readonly string[];
  /** A list of values for each row, where undefined is SQL's NULL. */
  run(): (Value | undefined)[][];
}

type Group = readonly unknown[];

const PAGING: readonly Value[] = ['limit', 'offset', 'order_by'];

/** `parts` is what follows the entity in `["from", entity, ...]`, and `query` is where they are written. */
export function selectionOf(planner: Planner, entity: Entity, parts: readonly Value[], query: Value[]): Selection {
  const clauses = parts.filter((part) => !Array.isArray(part) || part.length > 0);
  const paging = new Map<Value, Value[]>();
  for (const clause of clauses) {
    if (!Array.isArray(clause) || !PAGING.includes(clause[0])) continue;
    if (paging.has(clause[0])) throw queryError(clause, `Multiple '${clause[0]}' clauses are not permitted`);
    paging.set(clause[0], clause);
  }
  const [main, extra] = clauses.filter((clause) => !(Array.isArray(clause) && PAGING.includes(clause[0])));
  if (extra !== undefined)
    throw queryError(
      Array.isArray(extra) ? extra : query,
      'Your `from` query accepts an optional query only as a second argument.',
    );

  const extract = Array.isArray(main) && main[0] === 'extract' ? main : undefined;
  const rest = extract?.slice(2) ?? [main ?? null];
  const groupBy = rest.find((part): part is Value[] => Array.isArray(part) && part[0] === 'group_by');
  const filter = rest.find((part) => part !== groupBy && part !== null);
  const outputs = outputsOf(entity, extract);
  const condition = filter === undefined ? undefined : conditionOf(planner, entity, filter, extract ?? query);
  const order = orderOf(entity, paging.get('order_by'));
  const keys = groupKeys(entity, outputs, groupBy);
  if (keys) refuseUngrouped([...outputs, ...order.map(([key]) => key)], keys, groupBy ?? extract);
  const offset = countOf(paging.get('offset'), 0) ?? 0;
  const limit = countOf(paging.get('limit'), 1) ?? Number.POSITIVE_INFINITY;
  return {
    names: outputs.map(({ name }) => name),
    run() {
      const rows = matchingRows(entity, condition);
      const groups = sorted(keys ? grouped(rows, keys) : rows.map((row) => [row]), order);
      return groups.slice(offset, offset + limit).map((group) => outputs.map((output) => output.read(group)));
    },
  };
}

export function matchingRows(entity: Entity, condition: Condition | undefined): unknown[] {
  const partitions = entity.partitionedBy === undefined ? undefined : condition?.partitions;
  const table = entity.table(partitions && [...new Set(partitions)].sort(compareStrings));
  return (condition?.narrow?.(table) ?? table).filter(condition?.test ?? (() => true));
}

function fieldOutput(entity: Entity, name: Value, clause: Value[]): Output {
  const { column, steps } = extractableField(entity, name, clause);
  const reorders = column.type === 'json' || column.type === 'document';
  const read = ([row]: Group): Value | undefined => {
    const value = dig(column.read(row), steps);
    return reorders && value !== undefined ? inStoredOrder(value) : value;
  };
  return { name: String(name), aggregates: false, read };
}

/** Functions come first, whatever the order in the query. */
function outputsOf(entity: Entity, extract: Value[] | undefined): Output[] {
  const written = extract?.[1] ?? [];
  const wanted = Array.isArray(written) ? written : [written];
  const calls = wanted.filter((item) => Array.isArray(item)).map((call) => functionOutput(entity, call));
  const names = wanted.length > 0 ? wanted.filter((item) => !Array.isArray(item)) : [...entity.columns.keys()];
  return [...calls, ...names.map((name) => fieldOutput(entity, name, extract ?? []))];
}

/** Undefined where each row stands alone. An aggregate with no `group by` makes one group of all. */
function groupKeys(entity: Entity, outputs: readonly Output[], groupBy: Value[] | undefined): Output[] | undefined {
  if (!groupBy) return outputs.some(({ aggregates }) => aggregates) ? [] : undefined;
  return groupBy.slice(1).map((item) => {
    const name = Array.isArray(item) ? item[1] : item;
    return outputs.find((output) => output.name === name && !output.aggregates) ?? fieldOutput(entity, name, groupBy);
  });
}

function refuseUngrouped(used: readonly Output[], keys: readonly Output[], clause: Value[] | undefined): void {
  const loose = used.find(({ name, aggregates }) => !aggregates && !keys.some((key) => key.name === name));
  if (!loose) return;
  const message = `column "${loose.name}" must appear in the GROUP BY clause or be used in an aggregate function`;
  throw queryError(clause, message, `Add 'group by ${loose.name}'.`);
}

function grouped(rows: Group, keys: readonly Output[]): Group[] {
  if (keys.length === 0) return [rows];
  const groups = new Map<string, unknown[]>();
  for (const row of rows) {
    const key = equalityKey(keys.map((output) => output.read([row]) ?? null));
    appendTo(groups, key, row);
  }
  return sorted(
    [...groups.values()],
    keys.map((key) => [key, 1]),
  );
}

function orderOf(entity: Entity, clause: Value[] | undefined): [key: Output, sign: number][] {
  if (!clause) return [];
  if (!Array.isArray(clause[1])) throw queryError(clause, "'order_by' takes an array of fields");
  return clause[1].map((item) => {
    const [name, direction = 'asc'] = Array.isArray(item) ? item : [item];
    if (!entity.columns.has(String(name))) {
      const known = [...entity.columns.keys()];
      const message = `Unrecognized column '${name}' specified in :order_by; Supported columns are ${quotedList(known)}`;
      throw queryError(clause, message, spellingHint(String(name), known));
    }
    if (direction !== 'asc' && direction !== 'desc')
      throw queryError(clause, `The order must be 'asc' or 'desc', not '${direction}'`);
    return [fieldOutput(entity, name, clause), direction === 'asc' ? 1 : -1];
  });
}

/** NULL sorts after every value. */
function sorted(groups: Group[], order: readonly [key: Output, sign: number][]): Group[] {
  if (order.length === 0) return groups;
  const keyed = groups.map((group) => ({ group, values: order.map(([key]) => key.read(group)) }));
  keyed.sort((a, b) => {
    for (const [index, [, sign]] of order.entries()) {
      const [left, right] = [a.values[index], b.values[index]];
      const result =
        left === undefined || right === undefined
          ? Number(left === undefined) - Number(right === undefined)
          : compareJson(left, right);
      if (result !== 0) return sign * result;
    }
    return 0;
  });
  return keyed.map(({ group }) => group);
}

function countOf(clause: Value[] | undefined, least: number): number | undefined {
  if (!clause) return undefined;
  const [name, count] = clause;
  if (typeof count === 'number' && count >= least) return count;
  throw queryError(clause, `Illegal value '${count}' for :${name}; expected an integer of at least ${least}`);
}
