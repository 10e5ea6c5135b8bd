import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { FleetDatabase, readFacts, readInventory } from '../../src/inventory/index.js';
import { toPlain } from '../../src/values/plain.js';

const FACTS = { role: 'café', os: { family: 'Debian' } };
const BARE = JSON.stringify(FACTS, null, 2);
const ROWS = Object.entries(FACTS).map(([name, value]) => ({ name, value }));
const CATALOG = JSON.stringify({
  certname: 'a',
  edges: [],
  resources: [{ type: 'Host', title: 'h', exported: true, parameters: { ip: '192.0.2.1' } }],
});

const read = (name, content, options?) => readFacts(new MemoryFiles({ [`/${name}`]: content }), `/${name}`, options);
const inventory = (files, path = '/i') =>
  readInventory(
    new MemoryFiles(Object.fromEntries(Object.entries(files).map(([name, text]) => [`/i/${name}`, text]))),
    path,
  );

function tar(members) {
  const blocks = members.flatMap(([name, text, type = '0']) => {
    const header = Buffer.alloc(512);
    const content = Buffer.from(text);
    header.write(name.slice(0, 100));
    header.write(content.length.toString(8).padStart(11, '0'), 124);
    header.write(type, 156);
    return [header, content, Buffer.alloc(-content.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

describe('a facts file', () => {
  test.each([
    ['bare JSON', 'a.json', BARE, undefined],
    ['facterdb', 'a.facts', BARE, undefined],
    ['a byte order mark and CRLF', 'a.JSON', `\ufeff${BARE.replaceAll('\n', '\r\n')}`, undefined],
    ['UTF-16', 'a.json', Buffer.from(`\ufeff${BARE}`, 'utf16le'), undefined],
    ['big-endian UTF-16 with no mark', 'a.json', Buffer.from(BARE, 'utf16le').swap16(), undefined],
    ['warnings above', 'a.txt', `[DEPRECATION] x {y}\n\x1b[1;33mWarning: z\n\x1b[0m${BARE}`, undefined],
    ['bare YAML', 'a.YML', 'role: café\nos:\n  family: Debian\n', undefined],
    ['puppet facts find', 'a.json', JSON.stringify({ name: 'n', values: FACTS, timestamp: 't' }), 'n'],
    ['the wire format', 'a.json', JSON.stringify({ certname: 'n', values: { ...FACTS, trusted: {} } }), 'n'],
    ['factsets', 'a.json', JSON.stringify([{ certname: 'n', facts: { data: ROWS, href: '/' } }]), 'n'],
    ['inventory rows', 'a.json', JSON.stringify([{ certname: 'n', facts: FACTS }]), 'n'],
    ['facts rows', 'a.json', JSON.stringify(ROWS.map((row) => ({ certname: 'n', ...row }))), 'n'],
    [
      "a server's cache",
      'a.yaml',
      `Warning: x\n--- !ruby/object:Puppet::Node::Facts\n  name: n\n  values:\n    role: café\n    os: {family: Debian}\n    !ruby/sym _timestamp: 2015-01-01 10:00:00 +00:00\n`,
      'n',
    ],
  ])('as %s', (_, name, content, certname) => {
    const saved = read(name, content);
    expect([saved.certname, toPlain(saved.facts)]).toEqual([certname, FACTS]);
  });

  test('keeps trusted extensions apart', () => {
    const whole = { name: 'n', values: { trusted: { certname: 'n', extensions: { pp_role: 'db' } } } };
    for (const data of [whole, { name: 'n', values: {}, trusted: { pp_role: 'db' } }]) {
      const { facts, trustedExtensions } = read('a.json', JSON.stringify(data));
      expect([facts.size, toPlain(trustedExtensions)]).toEqual([0, { pp_role: 'db' }]);
    }
  });

  test.each([
    ['a.json', '', 'it is empty'],
    ['a.json', '[1]', 'it is a list'],
    ['a.json', CATALOG, 'it is a catalog'],
    ['a.yaml', 'classes: [ntp]', "a node classifier's output"],
    ['a.txt', 'kernel => Linux', 'no hash of facts'],
    ['a.json', JSON.stringify(['m', 'n'].map((certname) => ({ certname, facts: {} }))), 'those of 2 nodes'],
  ])('is not %s with %s', (name, content, phrase) => {
    expect(() => read(name, content)).toThrow(phrase);
  });

  test('names the line of a mistake below warnings', () => {
    const atLine3 = expect.objectContaining({ location: expect.objectContaining({ file: '/a.json', line: 3 }) });
    expect(() => read('a.json', 'Warning: x\n{\n"a" 1}')).toThrow(atLine3);
  });

  test('gains legacy facts on request, and keeps those that it has', () => {
    const networking = { fqdn: 'a.b', interfaces: { lo: { mtu: 1 }, eth0: { ip: '192.0.2.1' } } };
    const text = JSON.stringify({ ...FACTS, networking, fqdn: 'kept', memory: { system: { total_bytes: 1572864 } } });
    expect(toPlain(read('a.json', text, { legacyFacts: true }).facts)).toMatchObject({
      osfamily: 'Debian',
      fqdn: 'kept',
      interfaces: 'eth0,lo',
      ipaddress_eth0: '192.0.2.1',
      memorysize_mb: 1.5,
    });
    expect(read('a.json', text).facts.has('osfamily')).toBe(false);
  });
});

describe('an inventory', () => {
  test('mixes shapes, with catalogs and classifier output', () => {
    const found = inventory({
      'z.yaml': 'role: x',
      'east/other.json': JSON.stringify({ name: 'a', values: FACTS }),
      'catalogs/a.json': CATALOG,
      'enc/z.yaml': 'classes: {ntp: {servers: [s]}, base: null}\n:parameters: {site: east}',
      'README.md': 'Ours',
      '.git/config': '',
    });
    expect(found.nodes.map(({ certname }) => certname)).toEqual(['a', 'z']);
    expect(found.catalog('a').resources).toMatchObject([{ title: 'h', parameters: '{"ip":"192.0.2.1"}' }]);
    const { classes, parameters } = found.classification('z');
    expect([[...classes.keys()], toPlain(parameters)]).toEqual([['ntp', 'base'], { site: 'east' }]);
    expect([found.catalog('z'), found.classification('a')]).toEqual([undefined, undefined]);
  });

  test('is an export archive', () => {
    const long = `${'n'.repeat(120)}.example.org`;
    const archive = gzipSync(
      tar([
        ['puppetdb-bak/export-metadata.json', '{}'],
        ['puppetdb-bak/facts/a.json', JSON.stringify({ certname: 'a', values: FACTS })],
        ['././@LongLink', `puppetdb-bak/facts/${long}.json`, 'L'],
        [`puppetdb-bak/facts/${long}.json`, BARE],
        [`puppetdb-bak/catalogs/a-${'0f'.repeat(20)}.json`, CATALOG],
        ['puppetdb-bak/reports/a-1.json', '[1]'],
      ]),
    );
    const found = inventory({ 'x.tgz': archive }, '/i/x.tgz');
    expect(found.nodes.map(({ certname }) => certname)).toEqual(['a', long]);
    expect(found.catalog('a').resources).toHaveLength(1);
    expect(() => inventory({ 'x.tgz': archive.subarray(0, 60) }, '/i/x.tgz')).toThrow('cut short');
  });

  test.each([
    [{ 'a.json': BARE, 'a.yaml': 'role: x' }, 'Two files hold the facts of a: /i/a.json and /i/a.yaml'],
    [{ 'a.json': BARE, 'notes.txt': '' }, '/i/notes.txt is not a facts file'],
    [{ 'a.json': JSON.stringify({ name: '../b', values: {} }) }, 'not a valid node name'],
    [{ 'README.md': '' }, 'it holds no facts'],
    [{}, 'no such folder'],
  ])('refuses %j', (files, phrase) => {
    expect(() => inventory(files)).toThrow(phrase);
  });
});

test('a no-break space in saved facts is named', () => {
  const files = new MemoryFiles({ '/i/a.yaml': 'role:\u00a0web\nsite: north\n' });
  expect(() => readInventory(files, '/i')).toThrow(
    expect.objectContaining({ hint: expect.stringContaining('U+00A0') }),
  );
});

describe('inactive nodes', () => {
  const factsOf = (certname, day, more = {}) =>
    JSON.stringify({ certname, producer_timestamp: `2025-03-${day}T00:00:00Z`, values: { a: 1 }, ...more });
  const fleet = {
    'facts/fresh.json': factsOf('fresh', 19),
    'facts/old.json': factsOf('old', 10),
    'facts/kept.json': factsOf('kept', 10),
    'facts/gone.json': factsOf('gone', 19, { deactivated: '2025-03-19T12:00:00Z' }),
    'catalogs/old.json': CATALOG.replace('"a"', '"old"'),
  };
  const marks = {
    'export-metadata.json': '{"timestamp": "2025-03-20T00:00:00Z"}',
    'configure_expiration/kept.json': '{"certname": "kept", "expire": {"facts": false}}',
  };
  const ask = (files, query) =>
    new FleetDatabase(inventory(files), { environment: 'production', now: 0 })
      .query(query)
      .map((row) => row.get('certname'));

  test('are left out of the answers from an export, which names them', () => {
    expect(ask({ ...fleet, ...marks }, 'nodes[certname] {}')).toEqual(['fresh', 'kept']);
    expect(ask({ ...fleet, ...marks }, 'resources[certname] {}')).toEqual([]);
    expect(inventory({ ...fleet, ...marks }).doubt).toContain('leave out gone and old');
    expect(inventory({ ...fleet, ...marks }).has('old')).toBe(true);
  });

  test('are not judged by their age in any other inventory', () => {
    expect(ask(fleet, 'nodes[certname] {}')).toEqual(['fresh', 'kept', 'old']);
    expect(inventory(fleet).doubt).toBeUndefined();
  });
});

test("reads PuppetDB's null for a catalog without edges", () => {
  const catalog = JSON.stringify({ certname: 'a', resources: { data: [] }, edges: { href: 'x', data: null } });
  expect(inventory({ 'a.json': BARE, 'catalogs/a.json': catalog }).catalog('a').edges).toEqual([]);
});
