// What `=`, `~`, `<` and their like mean for each type of field, down to PuppetDB's refusals.
import { Hash, isNumeric, keyOf, type Value } from '../../values/value.js';
import { anyOf, type Condition, type Planner, type Truth } from './condition.js';
import type { ColumnType, Entity } from './entity.js';
import { queryError } from './errors.js';
import { type Field, queryableField } from './fields.js';
import { compareJson, contains, dig, equalityKey, jsonText, searchText } from './jsonb.js';
import { regexTest } from './regex.js';

type Read = (row: unknown) => Value | undefined;
type Path = readonly (string | number)[];

export const ORDERINGS: ReadonlyMap<Value, (order: number) => boolean> = new Map<Value, (order: number) => boolean>([
  ['<', (order) => order < 0],
  ['<=', (order) => order <= 0],
  ['>', (order) => order > 0],
  ['>=', (order) => order >= 0],
]);

const LITERAL_TYPES: Readonly<Partial<Record<ColumnType, (value: Value) => boolean>>> = {
  string: (value) => typeof value === 'string',
  tags: (value) => typeof value === 'string',
  boolean: (value) => typeof value === 'boolean',
  number: isNumeric,
  path: Array.isArray,
};

/** `clause` is `[operator, field, value]`. */
export function comparison(planner: Planner, entity: Entity, clause: Value[]): Condition {
  const [operator, name, written] = clause;
  const field = queryableField(entity, name, clause);
  const { type, read } = field.column;
  if (operator === '=' && written === null) return nullTest(field, true);
  if (operator === '~>') return pathMatch(planner, field, clause);
  if (type === 'document') return anyOf(pathsOf(planner, field, clause).map((path) => inDocument(field, path, clause)));

  const value = name === 'tag' && typeof written === 'string' ? written.toLowerCase() : written;
  if (operator === '~') {
    if (type !== 'string' && type !== 'json' && type !== 'tags') throw incompatible(clause);
    const matches = regexTest(value, clause);
    if (type === 'tags') return where(read, (tags) => (tags as string[]).some(matches));
    const partitions =
      entity.partitionedBy === name && name === 'name' ? planner.facts.factNames().filter(matches) : undefined;
    return { ...where(read, (found) => (found === null ? undefined : matches(searchText(found)))), partitions };
  }
  if (operator === '=') return oneOf(entity, field, [value], clause);

  const accepts = ORDERINGS.get(operator) as (order: number) => boolean;
  if (type === 'timestamp') {
    const time = timestampOf(value, clause);
    return where(read, (found) => accepts(compareJson(found, time)));
  }
  if (type !== 'number' && type !== 'json')
    throw queryError(clause, `Query operators >,>=,<,<= are not allowed on field ${name}`);
  if (!isNumeric(value)) throw incompatible(clause);
  return where(read, (found) => isNumeric(found) && accepts(compareJson(found, value)));
}

/** Equality with any of some values, on a whole column. */
export function oneOf(entity: Entity, { name, column }: Field, values: readonly Value[], clause: Value[]): Condition {
  const wrong = values.find((value) => LITERAL_TYPES[column.type]?.(value) === false);
  if (wrong !== undefined) {
    const kind = column.type === 'number' ? 'numeric' : column.type;
    throw queryError(clause, `Argument "${searchText(wrong)}" is incompatible with ${kind} field "${name}".`);
  }
  const keys = new Set(
    values.map((value) => equalityKey(column.type === 'timestamp' ? timestampOf(value, clause) : value)),
  );
  const keysOf = (row: unknown): string[] => {
    const found = column.read(row);
    if (found === undefined) return [];
    return column.type === 'tags' ? (found as Value[]).map(equalityKey) : [equalityKey(found)];
  };
  const fixesName = column.type === 'path' && entity.partitionedBy === 'name';
  const partitions = values.map((value) => String(Array.isArray(value) ? value[0] : value));
  return {
    test: (row) => (column.read(row) === undefined ? undefined : keysOf(row).some((key) => keys.has(key))),
    narrow: (table) => table.having(`${entity.name} ${name}`, keysOf, keys),
    partitions: fixesName || name === entity.partitionedBy ? partitions : undefined,
  };
}

export function nullTest({ column, steps }: Field, wanted: boolean): Condition {
  // Inside JSON only an explicit null is null. A key that is absent is neither null nor not null.
  if (column.type === 'json' || column.type === 'document') {
    return where(
      (row) => dig(column.read(row), steps.map(String)),
      (found) => (found === null) === wanted,
    );
  }
  return { test: (row) => (column.read(row) === undefined) === wanted };
}

/** `["parameter", name]`, which compares serialised values: 2 is not 2.0, and a regex sees a string's quotes. */
export function parameterComparison(entity: Entity, name: string, clause: Value[]): Condition {
  const [operator, , value] = clause;
  const { read } = queryableField(entity, 'parameters', clause).column;
  if (operator === '=') {
    const key = keyOf(value);
    const parameter: Read = (row) => dig(read(row), [name]);
    const test = (row: unknown): boolean => parameter(row) !== undefined && keyOf(parameter(row) ?? null) === key;
    return { test, narrow: byIndex(['parameters', name], parameter, value) };
  }
  if (operator !== '~') {
    throw queryError(
      clause,
      `PuppetDB does not allow ${operator} on a parameter here`,
      `In PQL: parameters.${name} ${operator} ...`,
    );
  }
  const [matchesName, matchesValue] = [regexTest(name, clause), regexTest(jsonText(value), clause)];
  return where(read, (all) =>
    [...(all as Hash)].some(([key, found]) => matchesName(String(key)) && matchesValue(jsonText(found))),
  );
}

function where(read: Read, accepts: (found: Value) => Truth): Condition {
  return {
    test(row) {
      const found = read(row);
      return found === undefined ? undefined : accepts(found);
    },
  };
}

function byIndex(path: Path, read: Read, value: Value): Condition['narrow'] {
  if (Array.isArray(value) || value instanceof Hash) return undefined;
  const keysOf = (row: unknown): string[] => [equalityKey(read(row) ?? null)];
  return (table) => table.having(JSON.stringify(path), keysOf, new Set([equalityKey(value)]));
}

function inDocument({ name, column }: Field, path: Path, clause: Value[]): Condition {
  const [operator, , value] = clause;
  const read: Read = (row) => dig(column.read(row), path);
  if (operator === '~') {
    const matches = regexTest(value, clause);
    const { test } = where(read, (found) => (found === null ? undefined : matches(searchText(found))));
    // PuppetDB also asks whether the first key is there. Without it the match is false, and so `!~` is true.
    const lacksFirstKey = (row: unknown): boolean => path.length > 0 && dig(column.read(row), [path[0]]) === undefined;
    return { test: (row) => !lacksFirstKey(row) && test(row) };
  }
  const accepts = ORDERINGS.get(operator);
  if (accepts) return where(read, (found) => accepts(compareJson(found, value)));

  const equals = (found: Value): boolean => compareJson(found, value) === 0;
  if (path.some((step) => typeof step === 'number')) return where(read, equals);
  if (path.some((step) => /^\d+$/.test(String(step))))
    return where((row) => digLoosely(column.read(row), path), equals);
  // A plain path is a test of containment, so an absent key is false, and `!=` is true of it.
  return {
    test: (row) => read(row) !== undefined && contains(read(row) ?? null, value),
    narrow: byIndex([name.split('.', 1)[0], ...path], read, value),
  };
}

/** A key made of digits also indexes an array. */
function digLoosely(root: Value | undefined, path: Path): Value | undefined {
  return path.reduce((value, step) => dig(value, [Array.isArray(value) ? Number(step) : step]), root);
}

/** A field with `match()` stands for every path of any node's facts that it matches. */
function pathsOf(planner: Planner, { name, steps }: Field, clause: Value[]): Path[] {
  if (steps.every((step) => typeof step !== 'object')) return [steps];
  if (name.startsWith('parameters')) throw queryError(clause, 'PuppetDB takes match() only in facts and trusted');
  const root = name.startsWith('trusted') ? ['trusted'] : [];
  // PuppetDB joins the steps into one regex, which it does not anchor.
  const matches = regexTest(
    [...root, ...steps.map((step) => (typeof step === 'object' ? step.pattern : step))].join('#~'),
    clause,
  );
  const paths = planner.facts.distinctPaths().map(({ path }) => path.map(String));
  const found = paths.filter((path) => matches(path.join('#~')) && (root.length === 0 || path[0] === 'trusted'));
  if (found.length === 0)
    throw queryError(clause, `No fact of any node has a path that matches ${name}`, 'PuppetDB fails such a query.');
  return found.map((path) => path.slice(root.length));
}

function pathMatch(planner: Planner, { name, column }: Field, clause: Value[]): Condition {
  const patterns = clause[2];
  if (column.type !== 'path') throw queryError(clause, `Query operator ~> is not allowed on field ${name}`);
  if (!Array.isArray(patterns) || patterns.length === 0) throw incompatible(clause);
  const tests = patterns.map((pattern) => regexTest(String(pattern), clause));
  const accepts = (path: Value[]): boolean =>
    path.length === tests.length && path.every((step, i) => tests[i](String(step)));
  return {
    ...where(column.read, (path) => accepts(path as Value[])),
    partitions: planner.facts.factNames().filter(tests[0]),
  };
}

function timestampOf(value: Value, clause: Value[]): string {
  const text = String(value).replace(' ', 'T');
  // JavaScript would read a time without a zone as local.
  const time = /^\d{4}-\d\d/.test(text) ? Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text) : Number.NaN;
  if (!Number.isNaN(time)) return new Date(time).toISOString();
  throw queryError(clause, `'${value}' is not a valid timestamp value`, 'Write it as "2024-01-31T12:00:00Z".');
}

function incompatible(clause: Value[]): Error {
  return queryError(clause, `Argument "${searchText(clause[2])}" and operator "${clause[0]}" have incompatible types.`);
}
