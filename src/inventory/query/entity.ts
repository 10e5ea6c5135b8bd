import type { Value } from '../../values/value.js';
import type { Table } from './table.js';

export type ColumnType =
  'string' | 'boolean' | 'number' | 'timestamp' | 'tags' | 'path' | 'json' | 'document' | 'children';

export interface Column<Row> {
  /** `json` holds any value, `document` a hash that dotted fields reach into, and `children` cannot be queried. */
  readonly type: ColumnType;
  /** Undefined is SQL's NULL, and null is JSON's. */
  readonly read: (row: Row) => Value | undefined;
}

/** One of the things that a query selects from. */
export interface Entity<Row = unknown> {
  readonly name: string;
  /** In the order of a whole row's keys. */
  readonly columns: ReadonlyMap<string, Column<Row>>;
  /** For each entity that a bare subquery may name, the columns that join the two: ours, then theirs. */
  readonly joins: ReadonlyMap<string, readonly [ours: string[], theirs: string[]]>;
  /** A query that fixes this column to some values is given a table of only those rows. */
  readonly partitionedBy: string | undefined;
  table(partitions: readonly string[] | undefined): Table<Row>;
}

export type Joins = Readonly<Record<string, string>>;

export interface EntityDefinition<Row> {
  readonly columns: Readonly<Record<string, readonly [ColumnType, Column<Row>['read']]>>;
  /** Such as `certname name`, or `environment=name` where the two sides differ. */
  readonly joins: Joins;
  readonly partitionedBy?: string;
}

const BY_CERTNAME = 'nodes inventory factsets facts fact_contents catalogs resources edges reports events';

export const CERTNAME_JOINS: Joins = Object.fromEntries(BY_CERTNAME.split(' ').map((name) => [name, 'certname']));

export function defineEntity<Row>(
  name: string,
  { columns, joins, partitionedBy }: EntityDefinition<Row>,
  build: (partitions: readonly string[] | undefined) => Table<Row>,
): Entity {
  const tables = new Map<string, Table<Row>>();
  const side = (text: string, index: number): string[] =>
    text.split(' ').map((pair) => pair.split('=').at(index) as string);
  const entity: Entity<Row> = {
    name,
    columns: new Map(Object.entries(columns).map(([field, [type, read]]) => [field, { type, read }])),
    joins: new Map(Object.entries(joins).map(([other, text]) => [other, [side(text, 0), side(text, -1)]])),
    partitionedBy,
    table(partitions) {
      const key = JSON.stringify(partitions ?? null);
      const table = tables.get(key) ?? build(partitions);
      tables.set(key, table);
      return table;
    },
  };
  return entity as Entity;
}
