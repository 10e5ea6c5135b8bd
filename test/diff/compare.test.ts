import { applyPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editsBetween, unifiedDiff } from '../../src/diff/compare/lines.js';
import { exitCodeOf } from '../../src/diff/report.js';
import { renderReport } from '../../src/diff/reports/formats.js';
import { Redactor } from '../../src/text/secrets.js';
import { splitLines } from '../../src/text/trimming.js';
import { diff, NODES, outline } from './world.js';

const TWO = "notify { ['a', 'b']: }";
const withFiles = (site, files) => ({
  'manifests/site.pp': site,
  ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`modules/m/${path}`, content])),
});
const CONCAT = {
  'lib/puppet/type/concat_file.rb': 'Puppet::Type.newtype(:concat_file) { newparam(:path, namevar: true) }',
  'lib/puppet/type/concat_fragment.rb':
    'Puppet::Type.newtype(:concat_fragment) { %i[name target content source order].each { |p| newparam(p) } }',
  'files/b': 'b\n',
};
const fragments = (order) =>
  `concat_file { '/c': } concat_fragment { 'a': target => '/c', content => "a\\n", order => '${order}';
   'b': target => '/c', source => 'puppet:///modules/m/b', order => '2' }`;
const SOURCED = "file { '/a': source => ['puppet:///modules/m/no', 'puppet:///modules/m/a'] }";
const RECURSIVE = "file { '/a': source => 'puppet:///modules/m/d', recurse => true, ignore => '*.bak' }";
const moved = (a, b, rest) => `class a { ${a} } class b { ${b} } include a, b ${rest}`;

test.each([
  ['lines and tags', "notify { 'a': }", "\n\nnotify { 'a': tag => 'x' }", []],
  ['a one-element array', "exec { '/a': path => '/bin' }", "exec { '/a': path => ['/bin'] }", []],
  [
    'the order of references',
    `${TWO} notify { 'c': require => Notify['a', 'b'] }`,
    `${TWO} notify { 'c': require => Notify['b', 'a'] }`,
    [],
  ],
  [
    'a relationship written from its other end',
    `${TWO} Notify['a'] -> Notify['b']`,
    "notify { 'a': ; 'b': require => Notify['a'] }",
    [],
  ],
  ["a file's title", "file { '/a': }", "file { 'a': path => '/a' }", []],
  ['source for the same content', "file { '/a': content => 'x' }", withFiles(SOURCED, { 'files/a': 'x' }), []],
  ['a move between classes in no order', moved("notify { 'x': }", '', ''), moved('', "notify { 'x': }", ''), []],
  [
    'a move between ordered classes',
    moved("notify { 'x': }", "notify { 'y': }", "Class['a'] -> Class['b']"),
    moved('', "notify { ['x', 'y']: }", "Class['a'] -> Class['b']"),
    ['changed Notify[x] contained in'],
  ],
  [
    'a relationship of classes',
    moved("notify { 'x': }", "notify { 'y': }", ''),
    moved("notify { 'x': }", "notify { 'y': }", "Class['a'] -> Class['b']"),
    ['changed Class[A] before'],
  ],
  ['added and removed', "notify { 'a': }", "notify { 'b': }", ['removed Notify[a]', 'added Notify[b]']],
  [
    'a refresh in place of an order',
    "notify { 'a': } -> service { 's': }",
    "notify { 'a': } ~> service { 's': }",
    ['changed Notify[a] notify,before'],
  ],
  [
    'the order of an array',
    "exec { '/a': path => ['/b', '/c'] }",
    "exec { '/a': path => ['/c', '/b'] }",
    ['changed Exec[/a] path'],
  ],
  [
    'a key of a hash',
    "notify { 'a': message => {a => 1, b => 2} }",
    "notify { 'a': message => {b => 3, a => 1} }",
    ['changed Notify[a] message.b'],
  ],
  ['a data type', "notify { 'a': message => 1 }", "notify { 'a': message => 1.0 }", ['changed Notify[a] message:type']],
  [
    'line ends',
    'file { "/a": content => "a\\nb\\n" }',
    'file { "/a": content => "a\\r\\nb\\r\\n" }',
    ['changed File[/a] content:line-ends'],
  ],
  [
    'white space',
    'file { "/a": content => "a b\\n" }',
    'file { "/a": content => "a\\tb\\n" }',
    ['changed File[/a] content:white-space'],
  ],
  [
    'a binary source',
    withFiles(SOURCED, { 'files/a': Uint8Array.of(255, 1) }),
    withFiles(SOURCED, { 'files/a': Uint8Array.of(255, 2) }),
    ['changed File[/a] content:binary'],
  ],
  [
    'a folder of sources',
    withFiles(RECURSIVE, { 'files/d/e/f': '1', 'files/d/x.bak': '1' }),
    withFiles(RECURSIVE, { 'files/d/e/f': '2', 'files/d/g': '' }),
    ['changed File[/a] content.e/f,content.g'],
  ],
  [
    'a concat target',
    withFiles(fragments(1), CONCAT),
    withFiles(fragments(3), CONCAT),
    ['changed Concat_file[/c] content'],
  ],
  ['an export', "@@host { 'a': ip => '192.0.2.1' }", "@@host { 'a': ip => '192.0.2.2' }", ['changed @@Host[a] ip']],
  [
    'a deferred call',
    "notify { 'a': message => Deferred('upcase', ['a']) }",
    "notify { 'a': message => Deferred('upcase', ['b']) }",
    ['changed Notify[a] message.arguments'],
  ],
])('%s', async (_, from, to, expected) => {
  expect(outline(await diff(from, to), true)).toEqual(expected);
});

test('a change names its line, the files read and the services that it restarts', async () => {
  const site = "class c { file { '/a': content => template('m/a.erb') } }\ninclude c\nClass['c'] ~> service { 's': }";
  const { report } = await diff(
    withFiles(site, { 'templates/a.erb': '1\n', x: '' }),
    withFiles(site, { 'templates/a.erb': '2\n' }),
  );
  expect(report.groups).toMatchObject([
    {
      changedFiles: ['modules/m/templates/a.erb'],
      changes: [
        {
          file: 'manifests/site.pp',
          line: 1,
          restarts: ['Service[s]'],
          attributes: [{ diff: '@@ -1,1 +1,1 @@\n-1\n+2\n' }],
        },
      ],
    },
  ]);
});

test.each([
  ['broken', '', "fail('no')", 1, /no/],
  ['still-broken', "fail('a')", "fail('b')", 1, /b/],
  ['fixed', "fail('a')", '', 2, /a/],
  [
    'broken',
    "file { ['/a', '/a/b']: }",
    "file { '/a/b': } -> notify { 'n': } -> file { '/a': }",
    1,
    /dependency cycle/,
  ],
  ['broken', withFiles(SOURCED, { 'files/a': '' }), withFiles(SOURCED, { 'files/b': '' }), 1, /Could not retrieve/],
])('a node is %s', async (status, from, to, code, message) => {
  const { report } = await diff(from, to);
  expect(report.nodes).toMatchObject([{ status, failures: [{ message: expect.stringMatching(message) }] }]);
  expect(exitCodeOf(report)).toBe(code);
});

test("nodes share a change that differs by their names, and keep one that names another's", async () => {
  const site = `file { "/etc/\${trusted['certname']}": content => "\${trusted['hostname']}\\n" } notify { 'ask web1': }`;
  const { report, changes } = await diff('', site, { names: NODES });
  expect(report.groups.map(({ nodes }) => nodes)).toEqual([NODES]);
  expect(changes.map(({ title }) => title)).toEqual(['/etc/<certname>', 'ask web1']);
});

describe('secrets', () => {
  const SECRETS = [
    'hunter2',
    'it\'s "a" \\ pass&word é',
    'line one of a key\n  line two of a key\n',
    `${'long words '.repeat(12)}end`,
  ];
  const WAYS = [
    '"pre ${s} post\\n"',
    'stdlib::to_yaml({a => {token => $s}})',
    'stdlib::to_json_pretty({token => $s})',
    'base64("encode", "user:${s}")',
    'inline_template("<%= ERB::Util.url_encode(@s) %>")',
    'md5($s)',
    'sha256($s)',
    'upcase($s)',
    'Sensitive($s)',
  ];
  const siteFor = (secret, way) =>
    `$s = Sensitive('${secret.replace(/['\\]/g, '\\$&')}').unwrap file { '/a': content => ${way} }`;

  test.each(WAYS)('nothing of a secret shows in %s', async (way) => {
    for (const secret of SECRETS) {
      const [one, other] = [secret, `${[...secret].reverse().join('')}!`].map((text) => siteFor(text, way));
      const { report, nodes, changes } = await diff(one, other, { withDetail: true });
      expect(changes).toHaveLength(1);
      const shown = JSON.stringify(nodes[0].detail.resources[0].attributes.map((one) => [one.old, one.new, one.diff]));
      const words = shown.replaceAll('\\n', ' ').match(/[A-Za-z0-9]{3,}/g);
      expect(
        words.filter((word) => !['redacted', 'pre', 'post', 'token', 'null', 'newline', 'end', 'file'].includes(word)),
      ).toEqual([]);
      for (const format of ['text', 'json', 'html', 'markdown', 'octocatalog', 'catalog-diff'])
        expect(renderReport(format, report, nodes)).not.toContain(secret);
    }
  });

  test('one in the context of a change, and one that was in the clear before, are hidden', async () => {
    const { changes } = await diff(
      'file { "/a": content => "pin: 42\\nport: 1420\\nkey: old-key\\n" }',
      '$p = Sensitive(42).unwrap $k = Sensitive("new-key").unwrap file { "/a": content => "pin: ${p}\\nport: 1421\\nkey: ${k}\\n" }',
    );
    expect(changes[0].attributes[0].diff).toBe(
      '@@ -1,3 +1,3 @@\n pin: [redacted]\n-port: 1420\n-key: [redacted]\n+port: 1421\n+key: [redacted]\n',
    );
  });

  test("a Sensitive template's own text shows, and is hidden in no other file", async () => {
    const site = (port, pass) => `
      file { '/own': content => inline_epp("[section header]\\nport = ${port}\\npass = <%= Sensitive('${pass}') %>\\n") }
      file { '/whole': content => Sensitive("[section header]\\npin = ${port}\\n") }
      file { '/other': content => "[section header]\\nlimit = ${port}\\n" }`;
    const { changes } = await diff(site(1, 'first-key'), site(2, 'second-key'));
    expect(changes.map(({ attributes: [{ diff, note }] }) => diff?.replace(/.*\n/, '') ?? note)).toEqual([
      ' [section header]\n-limit = 1\n+limit = 2\n',
      ' [section header]\n-port = 1\n-pass = [redacted]\n+port = 2\n+pass = [redacted]\n',
      'secret',
    ]);
  });

  test('one that another node exports is hidden on the node that collects it', async () => {
    const site = (secret) =>
      `if $role == 'db' { @@file { '/k': content => "k=\${Sensitive('${secret}').unwrap}" } } else { File <<| |>> }`;
    const { report } = await diff(site('first-key'), site('second-key'), { names: NODES });
    expect(report.summary.changed).toBe(3);
    expect(JSON.stringify(report)).not.toMatch(/-key/);
  });

  test('hiding keeps the lines of a text', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab \n\r"'), maxLength: 40 });
    const keepsLines = (shown, secret) =>
      splitLines(new Redactor([secret]).hide(shown)).length === splitLines(shown).length;
    fc.assert(
      fc.property(text, text, (around, secret) => keepsLines(around + secret + around, secret)),
      { seed: 1 },
    );
  });
});

test('a unified diff turns the old text into the new', () => {
  const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', 'c\n', 'd\n', 'e'), maxLength: 40, size: 'max' });
  const property = fc.property(text, text, (old, current) => {
    const [olds, news] = [splitLines(old), splitLines(current)];
    expect(applyPatch(old, unifiedDiff(olds, news, editsBetween(olds, news)))).toBe(current);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
