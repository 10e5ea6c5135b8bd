import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff, memoryStore, NODES, outline } from './world.js';

/** The versions of each file. The first is where every history starts, and undefined is a missing file. */
const VERSIONS = {
  'manifests/site.pp': ['include base, $role', 'include $role', '# moved\ninclude base, $role'],
  'manifests/more.pp': [undefined, "notify { 'more': }"],
  'hiera.yaml': [
    "version: 5\nhierarchy: [{name: a, paths: ['%{trusted.hostname}.yaml', common.yaml]}, {name: b, glob: 'extra/*.yaml'}]",
  ],
  'data/common.yaml': ['port: 1', 'port: 2', 'port: [', 'other: 1'],
  'data/web1.yaml': [undefined, 'port: 3', 'limit: 5'],
  'data/extra/a.yaml': [undefined, 'limit: 9'],
  'modules/base/manifests/init.pp': [
    "class base { file { '/motd': content => template('base/motd.erb') } notify { \"${lookup('limit', undef, undef, 0)}\": } }",
    "class base { file { '/motd': source => ['puppet:///modules/base/own', 'puppet:///modules/base/motd'] } }",
    'class base { base::thing { base::name(): } }',
  ],
  'modules/base/manifests/thing.pp': [
    'define base::thing { notify { "t ${title}": } }',
    'define base::thing (Base::Size $n = 2) {}',
  ],
  'modules/base/types/size.pp': ['type Base::Size = Integer', 'type Base::Size = Integer[0, 1]'],
  'modules/base/lib/puppet/functions/base/name.rb': ['a', 'b'].map(
    (name) => `Puppet::Functions.create_function(:'base::name') { def name() = '${name}' }`,
  ),
  'modules/base/templates/motd.erb': ['<%= @role %>\n', 'hello\n', undefined],
  'modules/base/files/motd': ['one\n', 'two\n'],
  'modules/base/files/own': [undefined, 'own\n'],
  'modules/web/manifests/init.pp': [
    "class web { @@host { $trusted['certname']: ip => \"192.0.2.${lookup('port')}\" } }",
    "class web { file { '/www': source => 'puppet:///modules/web/www', recurse => true } }",
  ],
  'modules/web/files/www/a': ['a', 'b'],
  'modules/web/files/www/b': [undefined, 'b'],
  'modules/db/manifests/init.pp': [
    'class db { Host <<| |>> }',
    'class db {}',
    'class db { notify { String(puppetdb_query(\'resources[title] { type = "File" and certname ~ "web" }\')): } }',
    'class db { notify { String(puppetdb_query(\'inventory[certname] { facts.role = "web" }\')): } }',
  ],
  'inventory/web2.example.com.json': ['{"role": "web"}', '{"role": "db"}'],
};

const edited = (tree, edits) =>
  Object.fromEntries(Object.entries({ ...tree, ...edits }).filter(([, text]) => text !== undefined));
const START = edited({}, Object.fromEntries(Object.entries(VERSIONS).map(([path, [first]]) => [path, first])));

test('with a cache, any history of edits gives what it gives without one', { timeout: 120_000 }, async () => {
  const edit = fc.constantFrom(
    ...Object.entries(VERSIONS).flatMap(([path, texts]) => texts.map((text) => [path, text])),
  );
  const history = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 5, maxLength: 5 });
  const store = memoryStore();
  const compiles = { cached: 0, plain: 0 };
  const property = fc.asyncProperty(history, async (steps) => {
    let old = START;
    for (const step of steps) {
      const current = edited(old, Object.fromEntries(step));
      const [cached, plain] = [
        await diff(old, current, { names: NODES, store }),
        await diff(old, current, { names: NODES }),
      ];
      expect(cached.report).toEqual(plain.report);
      compiles.cached += cached.compiles;
      compiles.plain += plain.compiles;
      old = current;
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 15, endOnFailure: true });
  expect(compiles.cached).toBeLessThan(compiles.plain / 2);
});

test('only the nodes that read a changed file are compiled', async () => {
  const old = edited(START, { 'modules/db/manifests/init.pp': 'class db {}' });
  const options = { names: NODES, store: memoryStore() };
  expect((await diff(old, old, options)).compiles).toBe(3);
  expect((await diff(old, edited(old, { README: '' }), options)).compiles).toBe(0);
  const result = await diff(old, edited(old, { 'data/web1.yaml': 'port: 7' }), options);
  expect([result.compiles, outline(result)]).toEqual([2, ['changed @@Host[web1.example.com] ip']]);
});

test('a change in an export shows on the node that collects it', async () => {
  const { report } = await diff(START, edited(START, { 'data/web1.yaml': 'port: 7' }), {
    names: NODES,
    store: memoryStore(),
  });
  expect(report.nodes.map(({ status }) => status)).toEqual(['changed', 'changed', 'unchanged']);
});

test('a damaged cache is a miss, and is mended', async () => {
  const options = { names: NODES, store: memoryStore() };
  const current = edited(START, { 'data/common.yaml': 'port: 2' });
  const { report } = await diff(START, current, options);
  for (const [index, [name, bytes]] of [...options.store.files].entries())
    options.store.files.set(
      name,
      index % 2 ? bytes.subarray(0, index) : bytes.map((byte, at) => byte ^ Number(at === 30)),
    );
  expect((await diff(START, current, options)).report).toEqual(report);
  expect((await diff(START, START, options)).compiles).toBe(0);
});

test('a compile that reads the clock is not kept', async () => {
  const options = { store: memoryStore() };
  const site = 'notify { String(Timestamp()): }';
  expect((await diff(site, site, options)).report.summary.unchanged).toBe(1);
  expect(options.store.files.size).toBe(0);
});
