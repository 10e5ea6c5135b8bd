// Queries of the fleet: PuppetDB's own function, and those of the puppetdbquery module.

import { PupcError } from '../base/errors.js';
import type { CallContext } from '../calls/context.js';
import { type Builtin, builtin, legacyBuiltin, overload } from '../calls/declare.js';
import type { LookupContext } from '../hiera/index.js';
import { parseNodeQuery } from '../inventory/index.js';
import { compileRegex } from '../text/regex.js';
import { rubyInspect, rubyToS } from '../values/printing.js';
import { noMethodMessage } from '../values/ruby-errors.js';
import { Hash, isTruthy, type Value } from '../values/value.js';
import { groupByKey } from './core/iteration.js';

type Query = string | Value[];

/** An error keeps the place of the call, and its place in the query becomes a note. */
function inQuery<Result>(run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    const isInQuery = error instanceof PupcError && (error.kind === 'query' || error.kind === 'unsupported');
    if (isInQuery && error.span?.source.path === '') {
      error.notes.unshift({ message: 'In this query', span: error.span });
      error.span = undefined;
    }
    throw error;
  }
}

function ask(context: CallContext, query: Query): Hash[] {
  const { queries } = context.compile;
  if (queries) return inQuery(() => queries.query(query) as Hash[]);
  throw new PupcError('This query needs the facts of the other nodes, and there is no inventory', {
    kind: 'sandbox',
    hint: "Pass --inventory DIR, a folder of facts files, or give the function's result with --stub NAME=JSON.",
  });
}

function select(context: CallContext, entity: string, fields: string[], condition: Value[] | undefined): Hash[] {
  return ask(context, ['from', entity, ['extract', fields, condition ?? null]]);
}

function conditionOf(context: CallContext, query: Value | undefined, subject: 'facts' | 'bare'): Value[] | undefined {
  if (typeof query === 'string') return inQuery(() => parseNodeQuery(query, subject, context.compile.host.now()));
  return Array.isArray(query) && query.length > 0 ? query : undefined;
}

function both(first: Value[] | undefined, second: Value[]): Value[] {
  return first ? ['and', first, second] : second;
}

/** A fact's name between slashes is a regex. */
function patternOf(name: string): string | undefined {
  return /^\/(.+)\/$/.exec(name)?.[1];
}

function namedFacts(names: readonly string[]): Value[] {
  return ['or', ...names.map((name) => [patternOf(name) ? '~' : '=', 'name', patternOf(name) ?? name])];
}

/** An absent key gives undef. Stepping into anything but a hash fails, or looks for a substring, as Ruby would. */
function nestedValue(root: Value, keys: readonly string[]): Value {
  let value = root;
  for (const [index, key] of keys.entries()) {
    const isLast = index === keys.length - 1;
    if (value instanceof Hash) value = value.has(key) || isLast ? (value.get(key) ?? null) : new Hash();
    else if (isLast && typeof value === 'string') value = value.includes(key) ? key : null;
    else {
      const message = Array.isArray(value)
        ? 'no implicit conversion of String into Integer'
        : noMethodMessage(isLast ? '[]' : 'fetch', value);
      throw new PupcError(message, { hint: `A node's fact is not a hash where the path reaches '${key}'.` });
    }
  }
  return value;
}

function factValues([query, fact]: [Query, string], context: CallContext): Value {
  const [name, ...keys] = fact.split('.');
  const rows = select(context, 'facts', ['value'], both(conditionOf(context, query, 'facts'), namedFacts([name])));
  return rows.map((row) => nestedValue(row.get('value') ?? null, keys));
}

function factsByNode([query, facts]: [Query, string[]], context: CallContext): Value {
  const paths = facts.map((fact) => fact.split('.'));
  const nodes = conditionOf(context, query, 'facts');
  const condition = typeof query === 'string' ? both(nodes, namedFacts(paths.map(([name]) => name))) : nodes;
  const patterns = facts.flatMap((fact) => (fact.includes('.') ? [] : (patternOf(fact) ?? [])));
  const byNode = new Hash();
  for (const row of select(context, 'facts', ['certname', 'name', 'value'], condition)) {
    const [certname, name, value] = row.values() as Iterable<Value> as [string, string, Value];
    if (!byNode.has(certname)) byNode.set(certname, new Hash());
    const isWhole = facts.includes(name) || patterns.some((pattern) => compileRegex(pattern).test(name));
    // The module runs all paths into one fact together, so it can take only one for each.
    const path = isWhole ? [name] : paths.filter(([first]) => first === name).flat();
    (byNode.get(certname) as Hash).set(path.join('_'), nestedValue(value, path.slice(1)));
  }
  return byNode;
}

function resources([nodeQuery, resourceQuery, grouped]: Value[], context: CallContext): Value {
  const nodes = conditionOf(context, nodeQuery, 'facts');
  const condition = conditionOf(context, resourceQuery, 'bare');
  if (!condition) {
    const given = `nodequery: ${rubyInspect(nodes ?? null)} and requery: nil`;
    throw new PupcError(
      `PuppetDB resources query error: at least one argument must be non empty; arguments were: ${given}`,
    );
  }
  const rows = select(context, 'resources', [], nodes ? ['and', condition, nodes] : condition);
  return isTruthy(grouped) ? groupByKey(rows.map((row) => [row.get('certname') ?? null, row])) : rows;
}

function lookupKey([key, , lookup]: [string, Hash, LookupContext], context: CallContext): Value {
  const cached = lookup.entries.get(key);
  if (cached !== undefined) return cached;
  const suffix = '::_nodequery';
  const options = Hash.of({ merge: 'first', default_value: null });
  const found = key.endsWith(suffix) ? null : context.call('lookup', [key + suffix, options]);
  if (!isTruthy(found)) return lookup.notFound();
  const listed = Array.isArray(found) ? found : [found instanceof Hash ? null : rubyToS(found)];
  const [query, fact, sort] = found instanceof Hash ? ['query', 'fact', 'sort'].map((name) => found.get(name)) : listed;
  const result = context.call(
    'query_nodes',
    [query ?? null, fact ?? null].filter((argument) => argument !== null),
  );
  const value = isTruthy(sort) ? context.call('sort', [result]) : result;
  lookup.entries.set(key, value);
  return value;
}

export const PUPPETDB_FUNCTIONS: readonly Builtin[] = [
  builtin(
    'puppetdb_query',
    'Runs a query over the inventory, in PQL or the AST form, and returns its rows.',
    overload<[Query]>('Variant[String[1], Array[Data, 1]] $query', ([query], context) => ask(context, query)),
  ),
  builtin(
    'query_nodes',
    'Returns the certnames, or one fact, of the nodes that match a puppetdbquery query.',
    overload<[Query]>('Variant[String, Array] $query', ([query], context) =>
      select(context, 'nodes', ['certname'], conditionOf(context, query, 'facts')).map(
        (row) => row.get('certname') ?? null,
      ),
    ),
    overload('Variant[String, Array] $query, String $fact', factValues),
  ),
  builtin(
    'query_facts',
    'Returns some facts of the nodes that match a puppetdbquery query, by certname.',
    overload('Variant[String, Array] $query, Array[String, 1] $facts', factsByNode),
  ),
  legacyBuiltin(
    'query_resources',
    'Returns the matching resources of the matching nodes, as a list or by certname.',
    -3,
    resources,
  ),
  builtin(
    'puppetdb_lookup_key',
    'A Hiera backend that answers a key by running the query found under `key::_nodequery`.',
    overload('String[1] $key, Hash[String[1], Any] $options, Puppet::LookupContext $context', lookupKey),
  ),
];
