import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pupc, scratch } from './run.js';

const padding = (size) => `#${' '.repeat(size)}\n`;
const site = (code) => padding(30_000) + code;

const FILES = {
  'manifests/site.pp': site(
    "notify { a: message => [lookup(word), epp('m/t.epp', { n => 0x10 }), template('m/t.erb')] }\ninclude m",
  ),
  'hiera.yaml': 'version: 5',
  'data/common.yaml': `${padding(1000)}word: a-word-from-hiera`,
  'modules/m/manifests/init.pp': 'class m { notify { from_the_module: } }',
  'modules/m/templates/t.epp': '<% |Integer $n| %><%= $n %>',
  'modules/m/templates/t.erb': `<%- folder = File.dirname(file) -%>
<%= %w[shared binary empty].map { |name| YAML.safe_load(File.read("#{folder}/#{name}.yaml"), aliases: true) }.then { |shared, binary, empty|
  [shared['a'].equal?(shared['b']), binary.encoding.name, empty].inspect } -%>`,
  'modules/m/templates/shared.yaml': `${padding(1000)}a: &a [1]\nb: *a`,
  'modules/m/templates/binary.yaml': `${padding(1000)}!binary YQ==`,
  'modules/m/templates/empty.yaml': padding(1000),
};

function project(files = FILES) {
  const [cwd, cache] = [scratch(files), scratch()];
  const saved = () => `${cache}/parsed/${readdirSync(`${cache}/parsed`)[0]}`;
  const run = (...args) => pupc(args, { cwd, env: { PUPC_CACHE_DIR: cache } });
  return { cwd, cache, saved, run, compile: (...args) => run('compile', '--seed', 'same', ...args) };
}

test('a second compile gives the same catalog, and has nothing to add to the cache', () => {
  const { compile, saved } = project();
  const first = compile().stdout;
  const { ino } = statSync(saved());
  expect(JSON.parse(first).resources.find(({ title }) => title === 'a').parameters.message).toEqual([
    'a-word-from-hiera',
    '16',
    '[true, "ASCII-8BIT", nil]',
  ]);
  expect(compile().stdout).toBe(first);
  expect(statSync(saved()).ino).toBe(ino);
});

test('an edit of the same length shows at once', () => {
  const { cwd, compile } = project();
  const first = compile().stdout;
  const edit = (text) => text.replaceAll('from-hiera', 'from-there').replaceAll('the_module', 'the_nodule');
  for (const [path, text] of Object.entries(FILES)) writeFileSync(`${cwd}/${path}`, edit(text));
  expect(compile().stdout).toBe(edit(first));
});

test('errors and warnings keep their places', () => {
  const { compile, saved } = project({ 'manifests/site.pp': site("notice({ a => 1, a => 2 })\nfail('no')") });
  const first = compile('--no-strict').stderr;
  expect(first).toMatch(/declared more than once.*site\.pp:2:.*site\.pp:3:1/s);
  expect(existsSync(saved())).toBe(true);
  expect(compile('--no-strict').stderr).toBe(first);
});

test('a lower limit holds for a file that was saved under a higher one', () => {
  const { compile } = project({ 'manifests/site.pp': site('$a = [[[[[[1]]]]]]') });
  expect(compile().status).toBe(0);
  expect(compile('--limit', 'nesting=3').stderr).toContain('nested too deeply');
});

test('a tree too deep to save is parsed each time', () => {
  const { compile } = project({ 'manifests/site.pp': `notice(${Array(50_000).fill(1).join(' + ')})` });
  for (const { status, stderr } of [compile(), compile()])
    expect([status, stderr]).toEqual([0, expect.stringContaining('50000')]);
});

test.each([
  ['cut short', (bytes) => bytes.subarray(0, 100)],
  ['changed', (bytes) => bytes.map((byte, at) => (at % 97 === 96 ? byte ^ 1 : byte))],
  ['of something else', () => 'x'.repeat(500)],
])('a cache file that is %s is a miss', (_, damage) => {
  const { compile, saved } = project();
  const first = compile().stdout;
  writeFileSync(saved(), damage(readFileSync(saved())));
  expect(compile()).toMatchObject({ status: 0, stdout: first, stderr: '' });
});

test('a cache folder that cannot be made is passed over', () => {
  const cwd = scratch(FILES);
  const env = { PUPC_CACHE_DIR: `${cwd}/hiera.yaml/cache` };
  expect(pupc(['compile'], { cwd, env })).toMatchObject({ status: 0, stderr: '' });
});

test('the cache shows none of the code or data', () => {
  const { compile, saved } = project();
  compile();
  expect(readFileSync(saved(), 'latin1')).not.toMatch(/a-word-from-hiera|from_the_module|site\.pp/);
});

test('a small project, a diff without its cache, and YAML that came from no file leave nothing', () => {
  const small = project({
    'manifests/site.pp': `notice(inline_template('<%= YAML.load("a: " + "b" * 50_000).size %>'))`,
  });
  expect(small.compile().status).toBe(0);
  expect(readdirSync(small.cache)).toEqual([]);
  const { cwd, cache, run } = project();
  expect(run('diff', '--from', cwd, '--node', 'a', '--no-cache').status).toBe(0);
  expect(readdirSync(cache)).toEqual([]);
});
