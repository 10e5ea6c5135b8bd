import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { catalogToJson } from '../../src/catalog/json.js';
import { openProject, realMachine } from '../../src/system/machine.js';
import { HIDDEN_STATE, PURE } from './reuse-cases.js';

const CLASS = { 'manifests/c.pp': 'class m::c { $x = 7 if find_template("m/t.erb") { notice(template("m/t.erb")) } }' };

const inModule = (files) =>
  Object.fromEntries(Object.entries({ ...CLASS, ...files }).map(([path, text]) => [`/env/modules/m/${path}`, text]));

const open = (tree, reuse) =>
  openProject({ directory: '/env', strict: false, seed: 's', reuse }, realMachine(new MemoryFiles(tree)));

/** All that a user can learn of a compile. */
function compile(project, id, code) {
  const facts = { id, kernel: 'Linux', list: [1], os: { name: `os${id % 2}` }, ...(id % 3 === 0 && { 'a-b': id }) };
  const request = project.requestFor({ node: `n${id}`, facts, code });
  const { catalog, error, logs, secrets, dependencies } = project.compile({ ...request, now: id * 1000 });
  return {
    result: error ? error.message : catalogToJson(catalog),
    logs,
    secrets: [...secrets],
    usesClock: dependencies.usesClock,
    reads: dependencies.files
      .reads()
      .map(({ kind, path }) => `${kind} ${path}`)
      .sort(),
  };
}

test.each(Object.entries(HIDDEN_STATE))('reuse changes nothing for %s', async (_, [files, statements]) => {
  // Compiles never leave the event loop free, and the test runner must be heard from.
  await new Promise(setImmediate);
  const node = fc.tuple(fc.array(fc.constantFrom(...statements), { minLength: 1, maxLength: 5 }), fc.boolean());
  const check = (nodes) => {
    const [anew, reusing, checking] = [false, true, 'check'].map((mode) => open(inModule(files), mode));
    for (const [id, [lines, isInNode]] of nodes.entries()) {
      const code = isInNode ? `node default { ${lines.join('\n')} }` : lines.join('\n');
      const expected = compile(anew, id, code);
      // These calls are too few to pay, and must be reused all the same.
      reusing.codebase.records.saved = Number.POSITIVE_INFINITY;
      expect(expected.result).toMatch(/^\{/);
      expect(compile(reusing, id, code)).toEqual(expected);
      expect(compile(checking, id, code)).toEqual(expected);
    }
  };
  fc.assert(fc.property(fc.array(node, { minLength: 10, maxLength: 10 }), check), {
    seed: 1,
    numRuns: 3,
    endOnFailure: true,
  });
});

test.each(Object.entries(PURE))('%s runs once for many nodes', (_, [files, code]) => {
  const project = open(inModule(files), true);
  const logs = [1, 2, 4, 5].map((id) => compile(project, id, code).logs);
  expect(logs[3]).toEqual(logs[0]);
  expect(project.reuseCounts.get('answered')).toBe(2 * project.reuseCounts.get('recorded'));
});

test('nothing is recorded in a first compile, with reuse off, or for coverage', () => {
  const [files, code] = PURE['a function in Ruby'];
  const [once, off, covered] = [true, false, true].map((mode) => open(inModule(files), mode));
  compile(once, 1, code);
  for (const id of [1, 2, 3]) {
    compile(off, id, code);
    covered.compile({ ...covered.requestFor({ code }), onStep: () => {} });
  }
  expect([once, off, covered].map(({ reuseCounts }) => reuseCounts.size)).toEqual([0, 0, 0]);
});

test('the check fails on a record that is wrong', () => {
  const [files, code] = PURE['a function in Ruby'];
  const project = open(inModule(files), 'check');
  const { records } = project.codebase;
  const add = records.add.bind(records);
  records.add = (key, steps, outcome, size) => add(key, steps, { ...outcome, result: 'wrong' }, size);
  compile(project, 1, code);
  expect(compile(project, 2, code).result).toBe('A reused result of f is wrong: the call gives another');
});

test('a call that does little is not recorded', () => {
  const project = open(inModule({ 'functions/f.pp': 'function m::f() { 1 }' }), true);
  for (const id of [1, 2, 3]) compile(project, id, 'm::f()');
  expect([...project.reuseCounts]).toEqual([['refused: too little work', 2]]);
});

test('a codebase whose calls save little stops reusing', () => {
  const [files, code] = PURE['a function in Ruby'];
  const project = open(inModule(files), true);
  for (let id = 0; id < 10; id++) compile(project, id, code);
  expect(project.reuseCounts.get('answered')).toBe(3);
});

test('a place that never hits stops recording', () => {
  const project = open(inModule(PURE['a function in Ruby'][0]), true);
  for (let id = 0; id < 5; id++) compile(project, id, 'Integer[1, 50].each |$n| { f($id * 100 + $n) }');
  expect(project.reuseCounts.get('recorded')).toBeLessThan(150);
});
