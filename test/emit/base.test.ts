import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratch } from '../cli/run.js';
import { layer, skipsOf, textAt } from './planning.js';

const ACCOUNTS = {
  'etc/passwd': 'root:x:0:0::/root:/bin/sh\nweb:x:33:33::/var/www:/bin/false\nold:x:1000:1000::/home/old:/bin/sh\n',
  'etc/shadow': 'root:*:1::::::\nweb:*:1::::::\nold:*:1::::::\n',
  'etc/group': 'root:x:0:\nadm:x:4:old\nweb:x:33:\nold:x:1000:\n',
  'etc/gshadow': 'root:*::\nadm:*::old\nweb:*::\nold:*::\n',
  'etc/subuid': 'old:100000:65536\n',
  'etc/subgid': 'old:100000:65536\n',
  'etc/login.defs': 'USERGROUPS_ENAB yes\nUMASK 027\nPASS_MAX_DAYS 90\nGID_MAX 2000\n',
  'etc/default/useradd': 'SHELL=/bin/sh\n',
};
const TABLES = ['passwd', 'shadow', 'group', 'gshadow', 'subuid', 'subgid'].map((name) => `/etc/${name}`);

/** `+` is new, `~` changed and `-` removed. */
const changesOf = ({ entries }) =>
  [...entries.values()].flatMap(({ path, inBase, removes }) =>
    inBase === 'same' ? [] : removes ? `-${removes}` : `${inBase ? '~' : '+'}${path}`,
  );

function machine(files = {}) {
  const base = scratch({
    ...ACCOUNTS,
    'etc/hosts': '127.0.0.1 localhost\n192.0.2.9 stale\n',
    'etc/app.d/a': 'a\n',
    'etc/app.d/sub/b': 'b\n',
    'etc/skel/.profile': 'p\n',
    'usr/lib/systemd/system/on.service': '[Install]\nWantedBy=multi-user.target\n',
    ...files,
  });
  mkdirSync(`${base}/tmp`);
  chmodSync(`${base}/tmp`, 0o1777);
  symlinkSync('/usr/lib', `${base}/lib`);
  return base;
}

describe.skipIf(process.platform === 'win32')('a layer', () => {
  test.each([
    ["file { '/etc/app.d/a': content => \"a\\n\", mode => '0644', owner => root; '/none': ensure => absent }", []],
    ["file { '/etc/app.d/a': mode => '0600' }", ['~/etc/app.d/a']],
    ["file { '/etc/app.d/a': content => new, replace => false }", []],
    ["file { '/lib/x': content => x }", ['+/usr/lib/x']],
    ["file { '/lib': ensure => directory, links => follow, mode => '0700' }", ['~/usr/lib']],
    ["file { '/etc/app.d': ensure => absent, force => true }", ['-/etc/app.d']],
    ["file { '/etc/app.d': ensure => link, target => '/tmp', force => true }", ['~/etc/app.d']],
    ["file { '/etc/app.d': recurse => true, purge => true }", ['-/etc/app.d/a', '-/etc/app.d/sub/b']],
    ["file { '/etc/app.d': recurse => true, purge => true, force => true; '/etc/app.d/a': }", ['-/etc/app.d/sub']],
    ["file { '/copy': source => ['/none', '/etc/app.d/a'] }", ['+/copy']],
    ['service { on: enable => false }', []],
    ["user { old: ensure => present, uid => 1000, groups => ['adm'] } group { adm: }", []],
  ])('of %s is %j', (code, expected) => {
    const planned = layer(machine(), code);
    expect([changesOf(planned), skipsOf(planned)]).toEqual([expected, []]);
  });

  test.each([
    ['service { nowhere: enable => true }', 'fails nowhere'],
    ["user { a: comment => 'x:y' }", 'fails a'],
    ['user { a: comment => "x\\nroot" }', 'fails a'],
    ['user { a: uid => 33 }', 'fails a'],
    ['user { a: groups => [none] }', 'fails a'],
    ['group { web: ensure => absent }', 'fails web'],
    ['group { web: members => [old] }', 'partly web'],
    ["file { '/etc/.wh.passwd': content => '' }", 'unsupported /etc/.wh.passwd'],
    ["file { '/etc/hosts': owner => nobody }", 'fails /etc/hosts'],
    ['package { here: ; virtual: ; elsewhere: }', 'missing elsewhere'],
  ])('has nothing of %s', (code, skip) => {
    const status = 'Package: here\nStatus: install ok installed\nProvides: virtual (= 1)\n';
    const planned = layer(machine({ 'var/lib/dpkg/status': status }), code);
    expect([changesOf(planned), skipsOf(planned)]).toEqual([[], [skip]]);
  });

  test("starts its edits from the base's files, and keeps the modes of its folders", () => {
    const planned = layer(
      machine(),
      `file_line { a: path => '/etc/app.d/a', line => more } file { '/tmp/x': ensure => file }
      host { localhost: ip => '127.0.0.1' } resources { host: purge => true } service { on: enable => true }`,
    );
    expect(textAt(planned, '/etc/app.d/a')).toBe('a\nmore\n');
    expect(textAt(planned, '/etc/hosts')).toMatch(/recommended.\n127.0.0.1\tlocalhost\n$/);
    expect(planned.entries.get('/tmp').mode).toBe(0o1777);
    expect(planned.entries.get('/tmp/x').partial).toBe(false);
    const { target } = planned.entries.get('/etc/systemd/system/multi-user.target.wants/on.service');
    expect(target).toBe('/lib/systemd/system/on.service');
  });

  test('leaves out what --exclude names, removals too', () => {
    const code = "file { '/etc/app.d/a': ensure => absent; '/srv/a/x': content => x; '/y': content => y }";
    expect([...layer(machine(), code, { exclude: ['/etc/app.d/a', 'x'] }).entries.keys()]).toEqual(['/y']);
  });

  test('gives a new user a home from the skeleton, with her keys', () => {
    const planned = layer(
      machine(),
      `user { ann: ensure => present, managehome => true, password => 'hash', expiry => '2031-02-03' }
      ssh_authorized_key { k: user => ann, type => rsa, key => 'AAAA' }`,
    );
    expect(textAt(planned, '/etc/shadow')).toContain('\nann:hash:19675::90:::22313:\n');
    const home = [...planned.entries.values()].filter(({ path }) => path.startsWith('/home/'));
    expect(home.map(({ path, mode, owner, group }) => `${path} ${mode.toString(8)} ${owner}:${group}`)).toEqual([
      '/home/ann 750 1001:1001',
      '/home/ann/.profile 644 1001:1001',
      '/home/ann/.ssh 700 1001:1001',
      '/home/ann/.ssh/authorized_keys 600 1001:1001',
    ]);
  });

  test('keeps accounts as useradd, groupadd and userdel do', (context) => {
    if (process.getuid?.() !== 0 || spawnSync('useradd', ['--help']).error) context.skip('useradd needs root');
    const account = fc.record({
      type: fc.constantFrom('user', 'user', 'group'),
      system: fc.boolean(),
      id: fc.option(fc.constantFrom(101, 500, 999, 1005, 2000, 60000)),
    });
    const property = fc.property(fc.array(account, { minLength: 1, maxLength: 6 }), (accounts) => {
      const base = scratch(ACCOUNTS);
      const declarations = accounts.map(({ type, system, id }, at) => {
        const own = type === 'user' ? `uid => ${id ?? 'undef'}, groups => [adm]` : `gid => ${id ?? 'undef'}`;
        return `${type} { a${at}: ensure => present, system => ${system}, ${own} }`;
      });
      const planned = layer(base, `${declarations.join('\n')} user { old: ensure => absent }`);
      const ours = TABLES.map((path) => planned.onMachine(path).content.toString());
      const run = (tool, ...args) =>
        spawnSync(tool, ['--root', base, ...args], { env: { ...process.env, SOURCE_DATE_EPOCH: '1700000000' } });
      for (const [at, { type, system, id }] of accounts.entries()) {
        const own = type === 'user' ? ['-M', '-G', 'adm', ...(id ? ['-u', id] : [])] : id ? ['-g', id] : [];
        run(`${type}add`, ...own, ...(system ? ['-r'] : []), `a${at}`);
      }
      run('userdel', 'old');
      expect(ours).toEqual(TABLES.map((path) => readFileSync(base + path, 'utf8')));
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  }, 60_000);
});
