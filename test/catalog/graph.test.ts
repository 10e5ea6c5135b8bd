import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Source } from '../../src/base/source.js';
import { referenceOf } from '../../src/catalog/catalog.js';
import { describeCycles, RelationshipGraph } from '../../src/catalog/graph.js';
import { cyclePaths, lowestFirstOrder } from '../../src/catalog/graph-walks.js';
import { catalogFromJson, catalogToJson } from '../../src/catalog/json.js';
import { compile } from '../emit/planning.js';

/** Through JSON, which has no aliases. */
const graphOf = (code, options) =>
  new RelationshipGraph(catalogFromJson(new Source('', catalogToJson(compile(code).catalog))), options);
const titles = (resources) => resources.map(({ title }) => title).join(' ');

test.each([
  ['notify { [a, b, c]: }', 'a b c'],
  ['notify { a: require => Notify[c]; [b, c, d]: }', 'b c a d'],
  [
    "notify { a: require => [File['/x'], Service[nick]] } file { f: path => '/x' } service { s: alias => nick }",
    'f s a',
  ],
  ['class k { notify { [a, b]: } } include k notify { c: before => Class[k] }', 'c a b'],
  ["file { '/a/b/c': owner => u; '/a': } user { u: gid => 5 } group { g: gid => 5 }", '/a g u /a/b/c'],
  ["exec { e: command => '/bin/x -v', cwd => '/w' } file { ['/bin/x', '/w']: }", '/bin/x /w e'],
  ["file { '/a': require => File['/a/b']; '/a/b': }", '/a/b /a'],
  ["file_line { l: path => '/c' } concat_file { c: path => '/c' }", 'c l'],
])('%s is applied as %s', (code, order) => {
  expect(titles(graphOf(code).order())).toBe(order);
});

test('a caller adds automatic relationships', () => {
  const automatic = ({ title }) => (title === 'a' ? [{ kind: 'require', type: 'Notify', name: 'b' }] : []);
  const graph = graphOf('notify { [a, b]: }', { automatic });
  expect(titles(graph.order())).toBe('b a');
  expect(graph.precedes(graph.resolve('Notify[b]'), graph.resolve('Notify[a]'))).toBe(true);
});

test('without generated resources, a concat target is no file', () => {
  expect(
    titles(graphOf("file_line { l: path => '/c' } concat_file { c: path => '/c' }", { generated: false }).order()),
  ).toBe('l c');
});

test('a cycle through a class is a path', () => {
  const graph = graphOf('class k { notify { a: require => Notify[b] } } include k notify { b: require => Class[k] }');
  expect(describeCycles(graph.cycles())).toBe(
    'Found 1 dependency cycle:\n(Class[K] => Notify[b] => Notify[a] => Class[K])',
  );
});

test('a refresh passes through classes and other refreshes, but not through a file', () => {
  const graph =
    graphOf(`class config { file { '/c': } } class run { service { s: } file { '/r': notify => Service[never] } }
    include config, run
    Class[config] ~> Class[run]
    exec { '/e': subscribe => Service[s] }
    service { never: require => File['/c'] }`);
  expect(graph.refreshedBy(graph.resolve('File[/c]')).map(referenceOf)).toEqual(['Service[s]', 'Exec[/e]']);
});

test('the order takes the lowest ready vertex, and is whole exactly when there is no cycle', () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(graphs, (successors) => {
    const expected = [];
    const isReady = (vertex) =>
      !expected.includes(vertex) && successors.every((next, from) => expected.includes(from) || !next.includes(vertex));
    while ([...successors.keys()].some(isReady)) expected.push([...successors.keys()].find(isReady));
    expect(lowestFirstOrder(successors)).toEqual(expected);
    const cycles = cyclePaths(successors);
    expect(cycles.length === 0).toBe(expected.length === 8);
    for (const path of cycles) expect(path.slice(1).every((to, at) => successors[path[at]].includes(to))).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('each link of a long chain refreshes the services after it', () => {
  const { catalog } =
    compile(`exec { '/0': } service { middle: subscribe => Exec['/30']; last: subscribe => Exec['/60'] }
    Integer[1, 60].each |$i| { exec { "/\${$i}": subscribe => Exec["/\${$i - 1}"] } }`);
  const graph = new RelationshipGraph(catalog);
  const found = catalog.resources
    .filter(({ type }) => type === 'Exec')
    .map((resource) => titles(graph.servicesRefreshedBy(resource)).split(' ').sort().join(' '));
  expect(found).toEqual([...Array(31).fill('last middle'), ...Array(30).fill('last')]);
});
