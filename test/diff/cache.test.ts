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
const startOf = (versions) =>
  edited({}, Object.fromEntries(Object.entries(versions).map(([path, [first]]) => [path, first])));
const START = startOf(VERSIONS);

/** What describes the nodes, for code that shows all of it and asks about no other node. */
const DESCRIPTIONS = {
  'manifests/site.pp': ['a', 'b'].map(
    (mark) => `notify { 'all': message => [$facts, $trusted, getvar('zone'), fqdn_rand(99), lookup('port')] }
      if $facts['role'] == 'db' { notify { '${mark}': } }
      if $facts['cores'] == 0 { fail('no cores') }
      class extra { notify { 'extra': } }`,
  ),
  'hiera.yaml': VERSIONS['hiera.yaml'],
  'data/common.yaml': ['port: 1', 'port: 2'],
  'data/web1.yaml': [undefined, 'port: 3'],
  'data/web3.yaml': [undefined, 'port: 4'],
  'pupc.yaml': [undefined, 'enc: classifier', 'enc: classifier/web1.example.com.yaml', 'legacy_facts: true', 'seed: x'],
  'classifier/web1.example.com.yaml': ['parameters: {zone: a}', 'parameters: {zone: b}', 'classes: ['],
  'classifier/web2.example.com.yaml': ['classes: []', 'classes: [extra]', undefined],
  'other.json': ['{"cores": 7}', '{"cores": 8}'],
  'inventory/web2.example.com.json': [
    '{"role": "web", "cores": 1}',
    '{"role": "web", "cores": 1.0}',
    '{"role": "web", "cores": 0}',
    '{"cores": 1, "role": "web"}',
    '{"role": "web", "os": {"family": "Debian"}}',
    '{"name": "web3.example.com", "values": {"role": "web", "cores": 1}}',
    '{"name": "web2.example.com", "values": {"role": "web"}, "trusted": {"pp_role": "x"}}',
    '{"role": ',
    null,
  ],
  'inventory/more.json': [
    undefined,
    '[{"certname": "x1.example.com", "facts": {"cores": 1}}, {"certname": "x2.example.com", "facts": {"cores": 2}}]',
    '[{"certname": "x2.example.com", "facts": {"cores": 1}}, {"certname": "x1.example.com", "facts": {"cores": 2}}]',
    '{"name": "web1.example.com", "values": {}}',
  ],
  'inventory/enc/db1.example.com.yaml': [undefined, 'parameters: {zone: c}', 'classes: [extra]', 'environment: other'],
};

const ADJUSTMENTS = [
  {},
  { facts: [{ name: 'cores', value: 4 }] },
  { facts: [{ name: 'cores', value: 0 }] },
  { parameters: [{ name: 'zone', value: 'z' }] },
  { node: { facts: '/code/other.json' } },
  { node: { code: "notify { 'given': }" } },
];

/** Runs histories of edits, each diff with and without one cache that is now and then damaged. Counts the compiles. */
async function compareHistories(versions, adjustment, numRuns) {
  const edit = fc.constantFrom(...Object.entries(versions).flatMap(([path, all]) => all.map((text) => [path, text])));
  const step = fc.record({
    edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
    adjustments: adjustment,
    left: fc.option(fc.constantFrom(...NODES), { freq: 2 }),
    damaged: fc.option(fc.integer({ min: 0, max: 99 }), { freq: 2 }),
    isMerged: fc.boolean(),
  });
  const store = memoryStore();
  const compiles = { cached: 0, plain: 0 };
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 5 }), async (steps) => {
    // A diff in memory never leaves the event loop free, and the test runner must be heard from.
    await new Promise(setImmediate);
    let old = startOf(versions);
    for (const { edits, adjustments, left, damaged, isMerged } of steps) {
      const current = edited(old, Object.fromEntries(edits));
      const options = { names: NODES, adjustments, isChosen: (name) => name !== left };
      const outcome = (to, cache) =>
        diff(old, to, { ...options, store: cache }).catch(({ message }) => ({ report: message, compiles: 0 }));
      // The run on the main branch comes first, and the same change is pushed twice.
      for (const to of [old, current, current]) {
        const [cached, plain] = [await outcome(to, store), await outcome(to)];
        expect([cached.report, cached.nodes]).toEqual([plain.report, plain.nodes]);
        compiles.cached += cached.compiles;
        compiles.plain += plain.compiles;
        const name = damaged === null ? undefined : store.opened.at(-1 - (damaged % store.opened.length));
        if (store.files.has(name)) store.files.set(name, store.files.get(name).subarray(1));
      }
      if (isMerged) old = current;
    }
  });
  await fc.assert(property, { seed: 6, numRuns, endOnFailure: true });
  return compiles;
}

test('with a cache, any history of edits gives what it gives without one', { timeout: 120_000 }, async () => {
  const { cached, plain } = await compareHistories(VERSIONS, fc.constant([]), 10);
  expect(cached).toBeLessThan(plain / 2);
});

test('so does any history of facts, classifiers, options and overrides', { timeout: 120_000 }, async () => {
  const one = fc.constantFrom(...ADJUSTMENTS);
  const both = one.map((adjustment) => [adjustment, adjustment]);
  const { cached, plain } = await compareHistories(
    DESCRIPTIONS,
    fc.oneof({ arbitrary: fc.constant([]), weight: 2 }, both, fc.tuple(one, one)),
    30,
  );
  expect(cached).toBeLessThan(plain / 2);
});

test.each(Object.entries(DESCRIPTIONS))('each version of %s shows through a warm cache', async (path, versions) => {
  for (const config of [{}, { 'pupc.yaml': 'enc: classifier' }]) {
    const [start, store] = [edited(startOf(DESCRIPTIONS), config), memoryStore()];
    const adjustments = path === 'other.json' ? [ADJUSTMENTS[4], ADJUSTMENTS[4]] : [];
    const report = (from, to, cache) =>
      diff(from, to, { names: NODES, adjustments, store: cache }).then((result) => result.report, String);
    await report(start, start, store);
    for (const changed of versions.map((text) => edited(start, { [path]: text }))) {
      expect(await report(start, changed, store)).toEqual(await report(start, changed));
      expect(await report(changed, changed, store)).toEqual(await report(changed, changed));
    }
  }
});

test('untouched nodes cost no file of the cache each, and a touched one compiles on the new side alone', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `${index ? 'web' : 'db'}${index}.example.com`);
  const options = { names, store: memoryStore() };
  const old = edited(START, { 'modules/db/manifests/init.pp': 'class db {}' });
  await diff(old, old, options);
  options.store.opened.length = 0;
  const result = await diff(
    old,
    edited(old, { 'modules/db/manifests/init.pp': "class db { host { 'a': } }" }),
    options,
  );
  expect([result.compiles, outline(result)]).toEqual([1, ['added Host[a]']]);
  expect(options.store.opened.length).toBeLessThan(20);
});

test.each([
  ['1.0', '1'],
  ['-0.0', '0.0'],
  ['9007199254740993', '9007199254740992'],
  ['{ [1] => { 2.5 => undef } }', '{ [1] => { 2.5 => default } }'],
  ["[Sensitive('hunter22')]", "[Sensitive('hunter23')]"],
  ["Sensitive('hunter22').unwrap", "'hunter22 and more'"],
  ["Binary('AAE=')", "Binary('AAI=')"],
  ['[/a/, Integer[1], File[a]]', '[/b/, Integer[2], File[b]]'],
  ["Deferred('f', [Timestamp(1), SemVer('1.0.0')])", "Deferred('f', [Timestamp(2)])"],
  ['Base::Size', 'Integer'],
  ["{ '__ptype' => 'Regexp', '__pvalue' => 'a' }", '/a/'],
])('a cached catalog with %s compares as a fresh one does', async (...values) => {
  const [old, current] = values.map((value) =>
    edited(START, { 'manifests/site.pp': `notify { 'a': message => ${value} }` }),
  );
  const options = { store: memoryStore(), withDetail: true };
  await diff(old, old, options);
  const plain = await diff(old, current, { withDetail: true });
  for (const _ of ['old side cached', 'both cached'])
    expect((await diff(old, current, options)).nodes).toEqual(plain.nodes);
});

test('only the nodes that read a changed file are compiled', async () => {
  const old = edited(START, { 'modules/db/manifests/init.pp': 'class db {}' });
  const options = { names: NODES, store: memoryStore() };
  expect((await diff(old, old, options)).compiles).toBe(3);
  expect((await diff(old, edited(old, { README: '' }), options)).compiles).toBe(0);
  const result = await diff(old, edited(old, { 'data/web1.yaml': 'port: 7' }), options);
  expect([result.compiles, outline(result)]).toEqual([1, ['changed @@Host[web1.example.com] ip']]);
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
  expect((await diff(site, site, options)).compiles).toBe(2);
});
