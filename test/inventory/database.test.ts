import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { MemoryFiles } from '../../src/base/files.js';
import { textOf } from '../../src/base/source.js';
import { compactCatalog, FleetDatabase, parseAnyQuery, readInventory } from '../../src/inventory/index.js';
import { toPlain } from '../../src/values/plain.js';

const NOW = Date.UTC(2024, 0, 10);
const files = new MemoryFiles({
  '/i/a.json': '{"name": "a", "timestamp": "2024-01-01T00:00:00Z", "values": {"role": "web", "disks": ["sda"]}}',
  '/i/b.json': '{"role": "db", "rack": 2}',
});
const fleet = (supplier?) =>
  new FleetDatabase(readInventory(files, '/i'), { environment: 'production', now: NOW }, supplier);

function catalog(certname, ...ports) {
  const resources = ports.map((port) => {
    const parameters = JSON.stringify({ port });
    return { type: 'Check', title: `${certname}-${port}`, tags: [certname], exported: true, parameters };
  });
  return compactCatalog({ certname, environment: 'production', version: '1', uuid: null, edges: [], resources });
}

function failure(text) {
  try {
    fleet().query(parseAnyQuery(text, NOW));
  } catch (error) {
    return error;
  }
}

test('catalogs are asked for once, and only by a query that needs them', () => {
  const supplier = vi.fn(() => [catalog('a', 80)]);
  const asked = [];
  const queries = fleet(supplier).queriesFor('b', ({ usesCatalogs }) => asked.push(usesCatalogs));
  expect(queries.query('nodes { facts { name = "role" } }')).toHaveLength(2);
  expect(supplier).not.toHaveBeenCalled();
  expect(queries.query('nodes { resources { type = "Check" } }')).toHaveLength(1);
  expect(queries.exportedResources('Check', undefined)).toHaveLength(1);
  expect(supplier).toHaveBeenCalledOnce();
  expect(asked).toEqual([false, true, true]);
});

test('a supplier that throws is asked again', () => {
  const supplier = vi.fn(() => [catalog('a', 80)]);
  supplier.mockImplementationOnce(() => {
    throw new Error('not yet');
  });
  const database = fleet(supplier);
  expect(() => database.query('nodes { resources { type = "Check" } }')).toThrow('not yet');
  expect(database.query('nodes { resources { type = "Check" } }')).toHaveLength(1);
});

test('a collector sees other nodes only, by title, tag and parameter', () => {
  const queries = fleet(() => [catalog('c', 80), catalog('b', 80), catalog('a', 80, 443)]).queriesFor('b');
  const titles = (filter) => queries.exportedResources('Check', filter).map(({ title }) => title);
  const is = (attribute, value, operator = '==') => ({ operator, attribute, value });
  expect(titles(undefined)).toEqual(['a-80', 'a-443', 'c-80']);
  expect(titles({ operator: 'or', left: is('tag', 'C'), right: is('port', 443) })).toEqual(['a-443', 'c-80']);
  expect(titles({ operator: 'and', left: is('port', 80), right: is('title', 'a-80', '!=') })).toEqual(['c-80']);
  expect(titles(is('port', '80'))).toEqual([]);
});

test('a question can be asked again of other catalogs', () => {
  const first = fleet(() => [catalog('a', 80), catalog('b', 80)]);
  const asked = [];
  const queries = first.queriesFor('b', (one) => asked.push(JSON.parse(JSON.stringify(one))));
  queries.exportedResources('Check', undefined);
  queries.query('resources[title] { certname = "b" }');
  queries.query(['from', 'resources', ['=', ['parameter', 'port'], 443]]);
  const changed = (...catalogs) => {
    const next = first.withCatalogs(() => catalogs);
    return asked.map(({ question, digest }) => next.digestOf(question) !== digest);
  };
  expect(changed(catalog('a', 80), catalog('b', 80))).toEqual([false, false, false]);
  expect(changed(catalog('a', 80), catalog('b', 81))).toEqual([false, true, false]);
  expect(changed(catalog('a', 443), catalog('b', 80))).toEqual([true, false, true]);
});

test('an answer is a copy', () => {
  const queries = fleet().queriesFor('a');
  const disks = () => queries.query('inventory[facts.disks] { certname = "a" }')[0].get('facts.disks');
  disks().push('changed');
  expect(disks()).toEqual(['sda']);
});

test.each([
  ['role=web', 'a'],
  ['nodes[certname] { certname != "a" }', 'b'],
  ['["from", "nodes", ["extract", "certname", ["=", ["fact", "rack"], 2]]]', 'b'],
  ['#node.facts_timestamp < @"2 days ago"', 'a'],
])('the language of %s is found out', (text, certname) => {
  expect(toPlain(fleet().query(parseAnyQuery(text, NOW)))).toEqual([{ certname }]);
});

test.each([
  ['nodes { certname = web }', 'web', 'Expected a quoted string'],
  ['nodes { certnam = "a" }', 'certnam = "a"', "Did you mean 'certname'?"],
  ['nodez { }', 'nodez', "Did you mean 'nodes'?"],
  ['nodes[nope] { }', '[nope]', undefined],
  ['resources { facts { name = "a" } }', 'facts', 'certname in facts[certname]'],
  ['role=web-1', '-1', 'Quote a value'],
  ['a=1 and b~"("', 'b~"("', undefined],
])('the error in %s points into it', (text, pointedAt, hint) => {
  const error = failure(text);
  expect([error.kind, textOf(error.span)]).toEqual(['query', pointedAt]);
  if (hint) expect(error.hint).toContain(hint);
});

test('reports cannot be queried', () => {
  expect(failure('reports { }').kind).toBe('unsupported');
});

test('a mutated query gives rows or a clear error', () => {
  const queries = [
    'inventory [ certname , facts.rack ] { facts.disks[0] ~ "s" or ! ( facts.rack >= 1.5 ) order by certname desc limit 1 }',
    'facts [ name , count ( ) , max ( value ) ] { name in [ "rack" ] and value is not null group by name }',
    'fact_contents { path ~> [ "d" , ".*" ] and [ certname ] in resources [ certname ] { tag = "a" and nodes { expired is null } } }',
    'not role = web and ( @@ Check [ ~ "a" ] { port = 80 } or disks . * != 1 . 5 ) or # node . certname ~ a',
    '[ "from" , "resources" , [ "extract" , [ "title" ] , [ "and" , [ "=" , [ "parameter" , "port" ] , 80 ] , [ "in" , "certname" , [ "array" , [ "a" ] ] ] ] ] , [ "order_by" , [ [ "line" , "desc" ] ] ] ]',
  ].map((query) => query.split(' '));
  const database = fleet(() => [catalog('a', 80)]);
  const edits = fc.array(fc.tuple(fc.nat(99), fc.nat(1), fc.constantFrom('', 'null', '[]', ...queries.flat())), {
    maxLength: 2,
  });
  const holds = (words, changes) => {
    const edited = [...words];
    for (const [at, removed, added] of changes) edited.splice(at % edited.length, removed, added);
    try {
      return Array.isArray(database.query(parseAnyQuery(edited.join(' '), NOW)));
    } catch (error) {
      if (error instanceof PupcError) return true;
      throw error;
    }
  };
  fc.assert(fc.property(fc.constantFrom(...queries), edits, holds), { seed: 4, numRuns: 4000 });
});

test.each([
  ['["from", "nodes", "web"]', '["from", "nodes", "web"]'],
  ['["from", "nodes", ["and", "web"]]', '["and", "web"]'],
  ['["from", "nodes", ["extract", "certname", "web"]]', '["extract", "certname", "web"]'],
  ['["from", "nodes", ["=", "certname", "a"], "web"]', '["from", "nodes", ["=", "certname", "a"], "web"]'],
  ['["from", "nodes", ["subquery", "facts", "web"]]', '["subquery", "facts", "web"]'],
])('a bare word in %s points at the list around it', (query, pointedAt) => {
  expect(textOf(failure(query).span)).toBe(pointedAt);
});
