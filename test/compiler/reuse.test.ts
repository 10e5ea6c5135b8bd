import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { catalogToJson } from '../../src/catalog/json.js';
import { openProject, realMachine } from '../../src/system/machine.js';
import { diff, NODES } from '../diff/world.js';
import { BODIES, EDITS, HIDDEN_STATE, PURE, REUSED_BODIES } from './reuse-cases.js';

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
  const reads = new Set(dependencies.files.reads().map(({ kind, path }) => `${kind} ${path}`));
  return {
    result: error ? error.message : catalogToJson(catalog),
    logs,
    secrets: [...secrets],
    usesClock: dependencies.usesClock,
    // To have read a file is also to know what kind it is.
    reads: [...reads].filter((read) => !reads.has(read.replace(/^kind/, 'content')) || !read.startsWith('kind')).sort(),
  };
}

/** Compiles each piece of code as a node of its own, in all three modes. */
function expectNoChange(files, codes) {
  const [anew, reusing, checking] = [false, true, 'check'].map((mode) => open(inModule(files), mode));
  return codes.map((code, id) => {
    const expected = compile(anew, id, code);
    // These units are too few to pay, and must be reused all the same.
    reusing.codebase.records.saved = Number.POSITIVE_INFINITY;
    // A search may load what stands after the statement that fails.
    const reads = expected.result.startsWith('{') ? expected.reads : expect.arrayContaining(expected.reads);
    for (const project of [reusing, checking]) expect(compile(project, id, code)).toEqual({ ...expected, reads });
    return expected;
  });
}

const WORK = 'Integer[1, 10].each |$w| { abs($w) }';

/** The same statements as a class and as a define. `show` stands in for `notice`, which no record holds. */
function bodiesOf(statements) {
  const body = statements.map((one) => `${WORK};\n${one.replaceAll('notice(', 'm::show(')}`).join(';\n');
  return {
    'manifests/b.pp': `class m::b($p = $::id % 2) {\n${body}\n}`,
    'manifests/d.pp': `define m::d($p = $::id % 2) {\n${body}\n}`,
    'functions/show.pp': 'function m::show($v) { unless defined(Notify["=${v}"]) { notify { "=${v}": } } }',
  };
}

test.each([
  ...Object.entries(HIDDEN_STATE).map(([name, [files, statements]]) => [name, files, statements, statements, 3]),
  ...Object.entries(BODIES).map(([name, { files = {}, body, before = [] }]) => [name, files, body, before, 6]),
])('reuse of a body changes nothing for %s', async (_, files, statements, before, numRuns) => {
  await new Promise(setImmediate);
  const uses = fc.constantFrom(
    'include m::b',
    'm::d { [a, b]: }',
    'm::d { a: p => [1] }',
    'node default { include m::b }',
  );
  const node = fc.tuple(fc.shuffledSubarray(before), uses).map(([lines, use]) => [...lines, use].join('\n'));
  const check = (body, codes) => {
    const results = expectNoChange({ ...files, ...bodiesOf(body) }, codes).map(({ result }) => result);
    expect(results.filter((result) => /Syntax error|Unknown function/.test(result))).toEqual([]);
  };
  const body = fc.shuffledSubarray(statements, { minLength: Math.ceil(statements.length / 2) });
  fc.assert(fc.property(body, fc.array(node, { minLength: 14, maxLength: 14 }), check), {
    seed: 1,
    numRuns,
    endOnFailure: true,
  });
});

test.each(Object.entries(REUSED_BODIES))('a body with %s runs once for many nodes', (_, [files, statements]) => {
  const project = open(inModule({ ...files, ...bodiesOf(statements) }), true);
  for (const id of [2, 4, 6]) compile(project, id, 'include m::b');
  const before = new Map(project.reuseCounts);
  expect(compile(project, 8, 'include m::b').result).toMatch(/^\{/);
  const changed = [...project.reuseCounts].filter(([what, count]) => count !== before.get(what));
  expect(changed).toEqual([['answered', (before.get('answered') ?? 0) + 1]]);
});

test.each(Object.entries(HIDDEN_STATE))('reuse changes nothing for %s', async (_, [files, statements]) => {
  // Compiles never leave the event loop free, and the test runner must be heard from.
  await new Promise(setImmediate);
  const node = fc.tuple(fc.array(fc.constantFrom(...statements), { minLength: 1, maxLength: 5 }), fc.boolean());
  const check = (nodes) => {
    const codes = nodes.map(([lines, isInNode]) =>
      isInNode ? `node default { ${lines.join('\n')} }` : lines.join('\n'),
    );
    for (const { result } of expectNoChange(files, codes)) expect(result).toMatch(/^\{/);
  };
  fc.assert(fc.property(fc.array(node, { minLength: 10, maxLength: 10 }), check), {
    seed: 1,
    numRuns: 3,
    endOnFailure: true,
  });
});

/** On one node the expression runs first at the top, so that the body finds its code loaded already. */
const editCase = (version, expression, n) => ({
  files: { ...version(n), ...bodiesOf(['notice(0)', ...[expression].flat().map((one) => `notice(${one})`)]) },
  code: `if $id == 4 { $loaded = [${expression}] } include m::b`,
});

test.each(Object.entries(EDITS))('an edit to %s shows in spite of the records', (_, [version, expression]) => {
  const [before, after] = [1, 2].map((n) => editCase(version, expression, n));
  const { code } = before;
  const files = new MemoryFiles(inModule(before.files));
  const project = openProject({ directory: '/env', strict: false, seed: 's' }, realMachine(files));
  const old = [2, 2, 4, 2].map((id) => compile(project, id, code))[3];
  const edited = Object.entries(inModule(after.files)).filter(([path, text]) => inModule(before.files)[path] !== text);
  for (const [path, text] of edited) files.write(path, text);
  project.forget(edited.map(([path]) => path));
  const answered = project.reuseCounts.get('answered');
  const current = compile(project, 2, code);
  expect(answered).toBeGreaterThan(0);
  expect(current.result).not.toBe(old.result);
  expect(current).toEqual(compile(open(inModule({ ...before.files, ...after.files }), false), 2, code));
});

test.each(Object.entries(EDITS))(
  'the sides of a diff share records, and differ in %s',
  async (_, [version, expression]) => {
    const [from, to] = [1, 2].map((n) => {
      const { files, code } = editCase(version, expression, n);
      const tree = { ...files, 'manifests/same.pp': `class m::same { ${WORK} }` };
      const paths = Object.entries(tree).map(([path, text]) => [`modules/m/${path}`, text]);
      return { ...Object.fromEntries(paths), 'manifests/site.pp': `$id = 0 ${code} include m::same` };
    });
    const { nodes, sides } = await diff(from, to, { names: NODES });
    expect(nodes.map(({ status }) => status)).toEqual(NODES.map(() => 'changed'));
    expect(sides[0].reuseCounts).toBe(sides[1].reuseCounts);
    expect(sides[0].reuseCounts.get('answered')).toBeGreaterThan(1);
  },
);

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

test.each([
  ['f', ...PURE['a function in Ruby'], { values: ['wrong'] }],
  ['Class[M::B]', bodiesOf(['notify { a: }']), 'include m::b', { effects: [] }],
])('the check fails on a record of %s that is wrong', (name, files, code, wrong) => {
  const project = open(inModule(files), 'check');
  const { records } = project.codebase;
  const add = records.add.bind(records);
  records.add = (place, path, outcome) => add(place, path, Object.assign(outcome, wrong));
  compile(project, 1, code);
  expect(compile(project, 3, code).result).toBe(`A reused result of ${name} is wrong: the code gives another`);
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
  for (let id = 0; id < 12; id++) {
    project.codebase.records.saved = Number.POSITIVE_INFINITY;
    compile(project, id, 'Integer[1, 50].each |$n| { f($id * 100 + $n) }');
  }
  expect(project.reuseCounts.get('recorded')).toBe(4 * 50);
});
