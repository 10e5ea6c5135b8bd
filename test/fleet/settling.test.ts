import { describe, expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { Batch } from '../../src/compiler/batch.js';
import { openProject as openLibrary } from '../../src/index.js';
import { openProject, realMachine } from '../../src/system/machine.js';

function filesOf(site, names = 'a b c', more = {}) {
  const facts = names.split(' ').map((name, rank) => [`/env/facts/${name}.json`, JSON.stringify({ rank })]);
  return new MemoryFiles({ '/env/manifests/site.pp': site, ...Object.fromEntries(facts), ...more });
}

function fleetOf(files, options = {}) {
  const project = openProject({ directory: '/env', inventory: '/env/facts', ...options }, realMachine(files));
  const compiled = [];
  const compileMember = project.compileMember.bind(project);
  project.compileMember = (certname) => compiled.push(certname) && compileMember(certname);
  const compile = (node, extra = {}) => project.compile({ ...project.requestFor({ node }), ...extra });
  return { project, compiled, compile };
}

const notifies = ({ catalog }) => catalog.resources.filter(({ type }) => type === 'Notify').map(({ title }) => title);
const messages = ({ logs }) => logs.map(({ message }) => message);
const EXPORT_AND_COLLECT = `@@notify { "from \${clientcert}": } if $clientcert == 'a' { Notify <<| |>> }`;

test('only the nodes whose answers changed are compiled again, and only once for all later requests', () => {
  const { compile, compiled } = fleetOf(filesOf(EXPORT_AND_COLLECT));
  expect(notifies(compile('a'))).toEqual(['from a', 'from b', 'from c']);
  expect(notifies(compile('a'))).toEqual(['from a', 'from b', 'from c']);
  expect(compiled).toEqual(['a', 'b', 'c', 'a']);
});

test('a query on facts compiles no other node', () => {
  const { compile, compiled } = fleetOf(filesOf(`notice(query_nodes('rank>0'), $settings::storeconfigs)`));
  expect(messages(compile('a'))).toEqual(['[b, c] true']);
  expect(compiled).toEqual([]);
});

test('news crosses a chain that is longer than the spare rounds', () => {
  const names = Array.from({ length: 15 }, (_, rank) => `n${rank}`);
  const { compile, project } = fleetOf(
    filesOf(
      `if $rank == 0 or puppetdb_query("resources[title] { title = 'link \${$rank - 1}' }") != [] { notify { "link \${rank}": } }`,
      names.join(' '),
    ),
  );
  expect(notifies(compile('n14'))).toEqual(['link 14']);
  expect(project.fleet.settle().rounds).toBe(15);
});

test('a node that fails until it has an answer is no failure', () => {
  const { compile } = fleetOf(
    filesOf(`
      $seen = puppetdb_query('resources[title] { type = "Notify" }').map |$row| { $row['title'] }
      case $clientcert {
        'a': { notify { 'first': } }
        'b': { unless 'first' in $seen { fail('too early') } notify { 'second': } }
        'c': { notice($seen) }
      }`),
  );
  expect(messages(compile('c'))).toEqual(['[first, second]']);
});

test('a node that fails is named on those that ask about resources, with its secrets hidden', () => {
  const site = `if $clientcert == 'b' { fail("no \${Sensitive('hunter22').unwrap}") } ${EXPORT_AND_COLLECT}`;
  const { compile } = fleetOf(filesOf(site));
  expect(notifies(compile('a'))).toEqual(['from a', 'from c']);
  expect(messages(compile('a'))).toEqual(['Resources of b may be missing, as it failed to compile: no [redacted]']);
  expect(messages(compile('c'))).toEqual([]);
});

test('nodes that collect each other into a duplicate fail with that, and do not go round in a circle', () => {
  const { compile } = fleetOf(filesOf(`@@notify { 'same': } Notify <<| |>>`, 'a b'));
  expect(compile('a').error.message).toMatch(/duplicate|already/i);
});

describe('a fleet that never settles', () => {
  test.each([
    [`if puppetdb_query($query) == [] { notify { 'x': } }`, 'go round in a circle'],
    [`notify { "x\${puppetdb_query($query).map |$row| { $row['title'] }[0]}": }`, 'are still changing after 13 rounds'],
  ])('%s', (body, how) => {
    const query = 'resources[title] { type = "Notify" }';
    const { compile } = fleetOf(filesOf(`$query = '${query}' if $rank < 2 { ${body} }`));
    expect(compile('a').error.message).toBe(
      `The fleet never settles: on a and b, the answers to the query \`${query}\` ${how}`,
    );
    expect(compile('c').error).toBeUndefined();
  });

  test('names a collector as it was written', () => {
    const { compile } = fleetOf(
      filesOf(
        `define relay(Integer $n) { if $title != $clientcert { @@relay { $clientcert: n => $n + 1, tag => 't' } } }
         if $rank == 0 and puppetdb_query('resources { type = "Relay" and title = "b" }') == [] { @@relay { 'seed': n => 0, tag => 't' } }
         Relay <<| tag == 't' and title != $clientcert and title != "\${['seed', 'none'][$rank]}" |>>`,
        'a b',
      ),
    );
    expect(compile('a').error.message).toMatch(
      /never settles: on a and b, .*the collector `Relay <<\| .*tag == "t" and title != "[ab]"/,
    );
  });
});

test('a compile gives its final questions, its files, and whether it read the clock', () => {
  const { compile, project } = fleetOf(filesOf(`${EXPORT_AND_COLLECT} if $clientcert == 'b' { notice(Timestamp()) }`));
  const { asked, files, usesClock } = compile('a').dependencies;
  expect(asked.map(({ digest }) => digest)).toEqual([project.fleet.digestOf(asked[0].question)]);
  expect(files.reads()).toContainEqual(expect.objectContaining({ kind: 'content', path: '/env/manifests/site.pp' }));
  expect([usesClock, compile('b').dependencies.usesClock]).toEqual([false, true]);
});

test('records made elsewhere spare their nodes a compile', () => {
  const first = fleetOf(filesOf(EXPORT_AND_COLLECT));
  first.compile('a');
  const { project, compile, compiled } = fleetOf(filesOf(EXPORT_AND_COLLECT));
  for (const name of ['a', 'c']) project.fleet.record(name, first.project.compileMember(name));
  expect(notifies(compile('a'))).toEqual(['from a', 'from b', 'from c']);
  expect(compiled).toEqual(['b']);
});

test("an inventory's own catalogs count only when they are asked for, and nodes without one are compiled", () => {
  const old = { name: 'b', resources: [{ type: 'Notify', title: 'old', exported: true }], edges: [] };
  const files = filesOf(EXPORT_AND_COLLECT, 'a b c', { '/env/facts/catalogs/b.json': JSON.stringify(old) });
  expect(notifies(fleetOf(files).compile('a'))).toEqual(['from a', 'from b', 'from c']);
  expect(notifies(fleetOf(files, { catalogs: '/env/facts' }).compile('a'))).toEqual(['from a', 'old', 'from c']);
});

test('PuppetDB makes a list of an alias, except where the type has several namevars', () => {
  const { compile } = fleetOf(
    filesOf(
      `package { 'p': alias => 'q' } file { 'f': path => '/f', alias => 'g' }
       notice(puppetdb_query('resources[parameters] { title in ["p", "f"] }').map |$row| { $row['parameters']['alias'] })`,
      'a',
    ),
  );
  expect(messages(compile('a'))).toEqual(['[q, [/f, g]]']);
});

test("the batch protocol compiles the other nodes with the request's stubs", () => {
  const batch = new Batch(realMachine(filesOf('@@notify { "${clientcert} ${site()}": }', 'a b')), (path) => path);
  const titles = (site) => {
    const request = {
      environment: '/env',
      inventory: '/env/facts',
      node: 'a',
      code: 'Notify <<| |>>',
      stubs: { site },
    };
    return notifies(JSON.parse(batch.answer(JSON.stringify(request))));
  };
  expect([titles('east'), titles('west')]).toEqual([['b east'], ['b west']]);
});

test('the library settles', () => {
  const catalog = openLibrary({ directory: 'fixtures/fleet' }).compile({ node: 'mon1.example.com' });
  expect(catalog.resource('notify', 'check lb1').parameters.message).toBe('2 backends');
});

test.each([
  ['role=web', ['w1', 'w2']],
  [
    ['role=web', 'net.ip'],
    ['9', '1'],
  ],
  [
    ['role=web', 'net.ip', true],
    ['1', '9'],
  ],
  [{ query: 'role~"."', fact: 'role', sort: true }, ['db', 'web', 'web']],
  [{ query: 'role=db' }, ['x']],
  ['role=none', []],
])('puppetdb_lookup_key answers %j', (query, value) => {
  const files = new MemoryFiles({
    '/env/manifests/site.pp': `notice(lookup('found') == ${JSON.stringify(value)}, lookup('other'))`,
    '/global/hiera.yaml':
      'version: 5\nhierarchy: [{name: q, lookup_key: puppetdb_lookup_key}, {name: c, path: common.yaml}]',
    '/global/data/common.yaml': JSON.stringify({ 'found::_nodequery': query, found: 'hidden', other: 1 }),
    '/env/facts/w1.json': '{"role": "web", "net": {"ip": "9"}}',
    '/env/facts/w2.json': '{"role": "web", "net": {"ip": "1"}}',
    '/env/facts/x.json': '{"role": "db"}',
  });
  expect(messages(fleetOf(files, { hieraConfig: '/global/hiera.yaml' }).compile('x'))).toEqual(['true 1']);
});
