import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { referenceOf } from '../../src/catalog/catalog.js';
import { publish } from '../../src/compiler/compile.js';
import { evaluateNode } from '../../src/compiler/phases.js';
import {
  assertValid,
  automaticRelationships,
  resolveDeferred,
  validateCatalog,
} from '../../src/compiler/validate/index.js';
import { openProject } from '../../src/system/machine.js';

const project = openProject({ modulepath: [resolve('fixtures/validation/modules')] });

function afterCompile(node, work) {
  return project.run(project.requestFor({ os: 'debian-12', ...node }), (run, site, input) => {
    evaluateNode(run, site, input.node);
    return work(run, publish(run, input).catalog);
  });
}

const failureOf = (node) => afterCompile(node, assertValid).error;

test.each(parse(readFileSync('fixtures/validation/cases.yaml', 'utf8')))('$code', ({ code, verdict, automatic }) => {
  const { error, cycles, graph } = afterCompile({ code }, (run, catalog) =>
    validateCatalog(run, resolveDeferred(run, catalog), { normalizePaths: true }),
  );
  expect(error?.message.replace(/ ?\(line: \d+\)/g, '') ?? (cycles.length > 0 ? 'cycle' : 'valid')).toBe(verdict);
  if (!automatic) return;
  const added = graph.relationships.filter((one) => one.automatic);
  expect(added.map(({ source, target }) => `${referenceOf(source)} -> ${referenceOf(target)}`).sort()).toEqual(
    automatic,
  );
});

test('a cycle is shown as a path', () => {
  expect(failureOf({ code: "notify { 'a': } -> notify { 'b': } -> Notify['a']" })?.message).toBe(
    'Found 1 dependency cycle:\n(Notify[a] => Notify[b] => Notify[a])',
  );
});

test("paths and providers are those of the node's system", () => {
  const facts = { os: { family: 'windows', name: 'windows' } };
  expect(
    failureOf({ os: undefined, facts, code: "file { 'C:/a': } service { 'a': enable => manual }" }),
  ).toBeUndefined();
  expect(failureOf({ os: undefined, facts, code: "file { '/a': }" })?.message).toMatch('must be fully qualified');
  expect(failureOf({ code: "service { 'a': enable => manual }" })?.message).toMatch('Provider systemd must have');
});

test("the built-in stdlib's file_line is checked", () => {
  expect(failureOf({ code: "anchor { 'a': } file_line { 'a': path => '/a' }" })?.message).toBe(
    'Validation of File_line[a] failed: line is a required attribute',
  );
});

test('a type whose rules are not known does not pass', () => {
  expect(failureOf({ code: "zone { 'a': }" })?.kind).toBe('unsupported');
});

test("one resource's automatic relationships keep names that the catalog lacks", () => {
  const code = "gadget { 'a': config => '/a' } package { 'gadget-a': } file { 'refused': }";
  const { found } = afterCompile({ code }, (run, catalog) => ({
    found: automaticRelationships(
      run,
      catalog,
      catalog.resources.find(({ type }) => type === 'Gadget'),
    ),
  }));
  expect(found).toEqual([
    { kind: 'require', type: 'File', name: '/a' },
    { kind: 'require', type: 'Package', name: 'gadget-a' },
  ]);
});

test("a type's code finds the node's facts through Facter[]", () => {
  expect(failureOf({ code: "probe { 'kernel': }" })?.message).toMatch('kernel is "Linux"');
  expect(failureOf({ code: "probe { 'nosuch': }" })?.message).toMatch('nosuch is nil');
});
