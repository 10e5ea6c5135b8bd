import { expect, test } from 'vitest';
import { diff, memoryStore, NODES, outline } from './world.js';

const EXPORT = "@@host { $trusted['certname']: ip => '192.0.2.1' }";
const QUERY = `notify { String(puppetdb_query('resources[title] { type = "Host" and exported = true }').length): }`;

test.each([
  ['all collect', `${EXPORT} Host <<| |>>`],
  ['one collects', `${EXPORT} if $role == 'db' { Host <<| |>> }`],
  ['one collects what nobody exports', `${EXPORT} if $role == 'db' { File <<| |>> }`],
  ['the last queries', `${EXPORT} if $clientcert =~ /^web2/ { ${QUERY} }`],
  [
    'the first collects and the last queries',
    `${EXPORT} case $clientcert { /^db/: { Host <<| |>> } /^web2/: { ${QUERY} } }`,
  ],
])('a cold diff compiles a node at most twice a side where %s', async (_, site) => {
  for (const store of [undefined, memoryStore()]) {
    const { report, compilesOf } = await diff(site, site.replace('.2.1', '.2.2'), { names: NODES, store });
    expect(report.summary.changed).toBe(3);
    expect(Math.max(...compilesOf.values())).toBeLessThanOrEqual(2);
  }
});

test('a node whose answer changes only in the third round is compared with that answer', async () => {
  const site = (ip) => `case $clientcert {
    /^web1/: { @@host { 'a': ip => '${ip}', tag => 'first' } }
    /^web2/: { puppetdb_query('resources { tag = "first" }').each |$row| { @@host { 'b': ip => $row['parameters']['ip'], tag => 'second' } } }
    default: { Host <<| tag == 'second' |>> }
  }`;
  const options = { names: NODES, isChosen: (name) => name.startsWith('db') };
  for (const store of [undefined, memoryStore()])
    expect(outline(await diff(site('192.0.2.1'), site('192.0.2.2'), { ...options, store }))).toEqual([
      'changed Host[b] ip',
    ]);
});

test('every node has its guesses and the changed files that it read, even where the cache skips it', async () => {
  const old = {
    'manifests/site.pp': `$key = Sensitive('hunter22').unwrap notice(find_file("/opt/\${key}")) if $role == 'db' { include db }`,
    'modules/db/manifests/init.pp': 'class db {}',
    'modules/db/manifests/unread.pp': 'class db::unread {}',
  };
  const current = { ...old, 'modules/db/manifests/init.pp': 'class db { }', 'modules/db/manifests/unread.pp': '' };
  const store = memoryStore();
  for (const compiles of [4, 0, 0]) {
    const result = await diff(old, current, { names: NODES, store });
    expect(result.compiles).toBe(compiles);
    expect(result.nodes.map(({ changesRead }) => changesRead)).toEqual([
      ['/code/modules/db/manifests/init.pp'],
      [],
      [],
    ]);
    for (const { unproved } of result.nodes)
      expect(unproved).toMatchObject([
        { message: expect.stringMatching(/^\/opt\/\[redacted\] counts as absent/), files: ['manifests/site.pp'] },
      ]);
  }
});
