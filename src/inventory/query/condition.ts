import type { Value } from '../../values/value.js';
import type { Entity } from './entity.js';
import type { FactEntities } from './fact-entities.js';
import type { Table } from './table.js';

/** As in SQL, a comparison with a missing value is neither true nor false, and `not` leaves it so. */
export type Truth = boolean | undefined;

export interface Condition {
  test(row: unknown): Truth;
  /** By an index, a part of the table that holds every row that passes. */
  readonly narrow?: ((table: Table<unknown>) => Table<unknown>) | undefined;
  /** The values to which it fixes the column that the entity is partitioned by. */
  readonly partitions?: readonly string[] | undefined;
}

/** The distinct rows of a subquery. */
export interface RowSet {
  readonly keys: ReadonlySet<string>;
  readonly hasNull: boolean;
}

/** What a condition may ask while it is prepared. */
export interface Planner {
  readonly facts: FactEntities;
  /** Checks the subquery at once, and runs it when its result is first wanted. */
  subquery(query: Value[], width: number, entity: Entity): () => RowSet;
}

export function allOf(parts: readonly Condition[]): Condition {
  const narrowing = parts.flatMap(({ narrow }) => narrow ?? []);
  return {
    test: (row) => combine(parts, row, false),
    narrow: narrowing.length > 0 ? (table) => narrowing.reduce((part, narrow) => narrow(part), table) : undefined,
    partitions: parts.find(({ partitions }) => partitions)?.partitions,
  };
}

export function anyOf(parts: readonly Condition[]): Condition {
  const narrowing = parts.flatMap(({ narrow }) => narrow ?? []);
  const partitions = parts.every((part) => part.partitions)
    ? parts.flatMap((part) => part.partitions ?? [])
    : undefined;
  return {
    test: (row) => combine(parts, row, true),
    narrow:
      narrowing.length === parts.length ? (table) => table.union(narrowing.map((narrow) => narrow(table))) : undefined,
    partitions,
  };
}

export function negation(condition: Condition): Condition {
  return {
    test(row) {
      const truth = condition.test(row);
      return truth === undefined ? undefined : !truth;
    },
  };
}

function combine(parts: readonly Condition[], row: unknown, decisive: boolean): Truth {
  let result: Truth = !decisive;
  for (const part of parts) {
    const truth = part.test(row);
    if (truth === decisive) return decisive;
    if (truth === undefined) result = undefined;
  }
  return result;
}
