import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../cli/run.js';
import { plan, skipsOf, textAt, write } from './planning.js';

function run(context, program, ...args) {
  const { error, status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (error) context.skip(`${program} is not installed`);
  expect(status, stderr).toBe(0);
  return stdout + stderr;
}

function linksIn(root) {
  const links = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
  const paths = links.map((link) => `${link.parentPath ?? link.path}/${link.name}`).sort();
  return paths.map((path) => `${path.slice(root.length)} -> ${readlinkSync(path)}`);
}

const UNITS = readFileSync('fixtures/emit/units.pp', 'utf8');
const ACCOUNTS = `
  group { 'app': gid => 900, members => ['bob'] }
  user { 'ann': uid => 1500, gid => 'app', comment => 'Ann "A" 100%', groups => ['adm'], shell => '/bin/bash', password => 'x' }
  user { 'bob': uid => 1501, gid => 900, home => '/srv/b o b', managehome => true }
  user { 'cy': gid => 'staff' }
  user { 'gone': ensure => absent; 'not allowed': }
  file { '/srv/a [1]*%.txt': content => '', owner => 'ann', group => 'staff', mode => '0640' }`;

test('the links are those of systemctl --root', (context) => {
  const [ours, theirs] = [scratch(), scratch()];
  const names = [
    'plain.service',
    'vendor.service',
    'worker@a.service',
    'console@.service',
    'changed.service',
    'linked.service',
  ];
  write(`${UNITS} service { ${JSON.stringify(names)}: enable => true; 'hidden': enable => mask }`, ours);
  write(UNITS, theirs);
  run(context, 'systemctl', `--root=${theirs}`, 'enable', ...names);
  run(context, 'systemctl', `--root=${theirs}`, 'mask', 'hidden.service');
  expect(linksIn(ours)).toEqual(linksIn(theirs));
});

const WANTED = 'WantedBy=multi-user.target';
const BY_HAND = { 'graphical.target.wants/a.service': '../a.service' };

// The links are those that Puppet 8.10 left with systemd 252.
test.each([
  ['a link made by hand counts as enabled', WANTED, BY_HAND, 'a: enable => true', ['graphical.target.wants/a.service']],
  ['disabling removes any link', WANTED, { ...BY_HAND, 'nick.service': 'a.service' }, 'a: enable => false', []],
  [
    'a link of another name makes it indirect',
    WANTED,
    { 'nick.service': 'a.service' },
    'a: enable => true',
    ['nick.service'],
  ],
  ['an indirect unit is left alone', 'Also=b.service', {}, 'a: enable => true', []],
  ['even by a mask', 'Also=b.service', {}, 'a: enable => mask', []],
  ['an alias counts as enabled', WANTED, { 'nick.service': 'a.service' }, 'nick: enable => true', ['nick.service']],
  ['an alias disables its unit', WANTED, { ...BY_HAND, 'nick.service': 'a.service' }, 'nick: enable => false', []],
  [
    'an alias may be a dependency',
    'Alias=b.target.wants/a.service',
    {},
    'a: enable => true',
    ['b.target.wants/a.service'],
  ],
  ['but of no other unit', 'Alias=b.target.wants/c.service', {}, 'a: enable => true', [], 'fails a'],
  [
    'an alias has the same type',
    `Alias=b.socket\n${WANTED}`,
    {},
    'a: enable => true',
    ['multi-user.target.wants/a.service'],
    'fails a',
  ],
  ['and takes no name that is in use', 'Alias=b.service', {}, 'a: enable => true', [], 'fails a'],
])('%s', (_, install, links, service, expected, skip = []) => {
  const folder = '/etc/systemd/system/';
  const files = [
    ...Object.entries({ a: install, b: WANTED }).map(
      ([name, text]) => `'${folder}${name}.service': content => '[Install]\n${text}\n'`,
    ),
    ...Object.entries(links).map(([name, target]) => `'${folder}${name}': ensure => link, target => '${target}'`),
  ];
  const planned = plan(`file { ${files.join('; ')} } service { ${service} }`);
  const made = [...planned.entries.values()].flatMap(({ kind, path }) =>
    kind === 'link' ? path.slice(folder.length) : [],
  );
  expect([made, skipsOf(planned)]).toEqual([expected, [skip].flat()]);
});

test("a package's unit goes in a preset, which systemctl follows", (context) => {
  const unit = '[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n';
  const root = scratch(
    Object.fromEntries(['on', 'off', 'each@'].map((name) => [`usr/lib/systemd/system/${name}.service`, unit])),
  );
  write("service { ['on', 'each@a', 'each@b']: enable => true; 'off': enable => false }", root);
  run(context, 'systemctl', `--root=${root}`, 'preset-all');
  expect(readdirSync(`${root}/etc/systemd/system/multi-user.target.wants`)).toEqual([
    'each@a.service',
    'each@b.service',
    'on.service',
  ]);
});

test('systemd-analyze verify accepts a timer with its service', (context) => {
  const root = scratch();
  const service = 'file { \'/etc/systemd/system/vendor.service\': content => "[Service]\\nExecStart=/bin/sh\\n" }';
  write(`${UNITS} ${service} service { 'vendor.timer': enable => true }`, root);
  expect(run(context, 'systemd-analyze', 'verify', `${root}/etc/systemd/system/vendor.timer`)).not.toContain('vendor');
});

test('what sysusers.d cannot hold is listed', () => {
  const planned = plan(ACCOUNTS);
  expect(skipsOf(planned)).toEqual(['partly ann', 'unsupported not allowed']);
  expect(planned.entries.get('/srv/b o b')).toMatchObject({ kind: 'directory', uid: 1501, gid: 900 });
});

test('systemd-sysusers makes the accounts, and systemd-tmpfiles sets the owners', (context) => {
  if (process.getuid?.() !== 0) context.skip('setting owners needs root');
  const root = scratch();
  write(ACCOUNTS, root);
  run(context, 'systemd-sysusers', `--root=${root}`);
  const [passwd, group] = ['passwd', 'group'].map((name) => readFileSync(`${root}/etc/${name}`, 'utf8'));
  expect(passwd).toContain('ann:x:1500:900:Ann "A" 100%:/home/ann:/bin/bash\nbob:x:1501:900::/srv/b o b:/bin/sh\n');
  expect(group).toMatch(/^app:x:900:bob$.*^adm:x:\d+:ann$/ms);
  run(context, 'systemd-tmpfiles', `--root=${root}`, '--create');
  const staff = Number(/^staff:x:(\d+)/m.exec(group)[1]);
  expect(statSync(`${root}/srv/a [1]*%.txt`)).toMatchObject({ uid: 1500, gid: staff });
});

test('a node without systemd gets none of its files', () => {
  const planned = plan("user { 'ann': } service { 'a': enable => true }", {}, { facts: { kernel: 'FreeBSD' } });
  expect(skipsOf(planned)).toEqual(['unsupported ann', 'unsupported a']);
  expect(textAt(planned, '/etc/sysusers.d/pupc.conf')).toBeUndefined();
});
