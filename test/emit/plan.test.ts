import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Source } from '../../src/base/source.js';
import { catalogFromJson, catalogToJson } from '../../src/catalog/json.js';
import { manifestOf, manifestText } from '../../src/emit/manifest.js';
import { planForProject } from '../../src/emit/project-plan.js';
import { Skip } from '../../src/emit/skip.js';
import { Tree } from '../../src/emit/tree.js';
import { emit } from '../../src/library/emit.js';
import { absolutePath } from '../../src/system/disk.js';
import { compile, plan, project, skipsOf, textAt } from './planning.js';

describe('what cannot become a file', () => {
  const code = `
    exec { '/bin/true': }
    augeas { 'lens': }
    selboolean { 'other': }
    file { '/deferred': content => Deferred('join', [['a']]) }
    ini_setting { 'on deferred': path => '/deferred', setting => 'a', value => 'b' }
    concat_file { '/joined': }
    concat_fragment { 'late': target => '/joined', content => Deferred('join', [['a']]) }
    file { '/remote': source => 'https://user:hunter2@example.com/a?token=hunter3' }
    file { '/mounted': source => ['puppet:///private/key', 'puppet:///modules/assets/hello.txt'] }
    file { '/no-module': source => 'puppet:///modules/absent/a' }
    file { '/on-node': source => '/etc/passwd' }
    file { '/climbing': source => 'puppet:///modules/assets/../../../README.md' }
    file_line { 'on package': path => '/etc/nginx.conf', line => 'a' }
    file { '/idle': content => 'a', noop => true }
    file { '/gone': ensure => absent }
    package { 'nginx': ensure => '1.2' }
    service { 'nginx': ensure => running }`;

  test('is listed with its kind, and leaves no file', () => {
    const planned = plan(code);
    expect([...planned.entries.keys()]).toEqual([]);
    expect(skipsOf(planned)).toEqual([
      'action /bin/true',
      'action lens',
      'unsupported other',
      'deferred /deferred',
      'missing on deferred',
      'deferred /joined',
      'deferred late',
      'source /remote',
      'source /mounted',
      'source /no-module',
      'source /on-node',
      'fails /climbing',
      'missing on package',
      'noop /idle',
    ]);
  });

  test('the manifest has the rest, and no password of a URL', () => {
    const manifest = manifestOf(plan(code), undefined);
    expect(manifest.packages).toEqual([{ name: 'nginx', ensure: '1.2', resource: 'Package[nginx]', line: 17 }]);
    expect(manifest.services).toMatchObject([{ name: 'nginx', ensure: 'running' }]);
    expect(manifest.withoutEffect).toEqual([{ resource: 'File[/gone]', line: 16 }]);
    expect(manifestText(manifest)).not.toMatch(/hunter/);
  });

  test('a cycle stops everything, as on an agent', () => {
    expect(() => plan("file { '/a': ensure => file } -> file { '/b': ensure => file } -> File['/a']")).toThrow(
      'Found 1 dependency cycle:\n(File[/a] => File[/b] => File[/a])',
    );
  });
});

describe('secrets', () => {
  const code = `
    $password = Sensitive('hunter2')
    file { '/whole': content => Sensitive('ab') }
    file { '/copy': source => '/whole' }
    file { '/unwrapped': content => "user=me\\npassword=\${password.unwrap}\\n" }
    file { "/by-\${password.unwrap}": ensure => link, target => "/to-\${password.unwrap}" }
    file { '/open': content => 'plain' }
    concat_file { '/joined': }
    concat_fragment { 'a': target => '/joined', content => "open\\n"; 'b': target => '/joined', content => $password }
    ini_setting { 'key': path => '/app.ini', setting => 'key', value => Sensitive('ab') }
    exec { "/bin/login \${password.unwrap}": }`;

  test('placeholders stand wherever one ended up, and the manifest says so', () => {
    const planned = plan(code);
    expect(['/whole', '/copy', '/unwrapped', '/joined', '/app.ini'].map((path) => textAt(planned, path))).toEqual([
      '[redacted]\n',
      '[redacted]\n',
      'user=me\npassword=[redacted]\n',
      'open\n[redacted]\n',
      'key = [redacted]\n',
    ]);
    const manifest = manifestOf(planned, undefined);
    expect(manifest.paths.filter(({ redacted }) => !redacted).map(({ path }) => path)).toEqual(['/open']);
    expect(manifestText(manifest)).not.toContain('hunter2');
  });

  test('are found quoted, encoded or folded, and text that is only like one stays', () => {
    const planned = plan(`
      $short = Sensitive('pass"word').unwrap
      $key = Sensitive("# Managed by Puppet\\nMIIEvQIBADANBgkqhkiG9w0B\\n").unwrap
      file { '/json': content => 'key: "pass\\"word"' }
      file { '/basic': content => "Basic \${String(Binary("me:\${short}", '%s'))}" }
      file { '/digest': content => "md5 \${md5($short)}" }
      file { '/folded': content => "key: |\\n\${key.regsubst('^', '  ', 'G')}" }
      file { '/alike': content => "# Managed by Puppet\\nPasswordAuthentication no" }`);
    expect(['/json', '/basic', '/digest', '/folded', '/alike'].map((path) => textAt(planned, path))).toEqual([
      'key: "[redacted]"',
      'Basic [redacted]',
      'md5 [redacted]',
      expect.stringMatching(/^key: \|\n {2}# \[redacted\]\s*$/),
      '# Managed by Puppet\nPasswordAuthentication no',
    ]);
  });

  test("are all that a Sensitive template's file lacks", () => {
    const planned = plan(`
      $text = inline_epp("[main]\\npass = <%= Sensitive('hunter22') %>\\n")
      file { '/parts': content => $text; '/whole': content => Sensitive("other hunter22"); '/open': content => "[main]\\n" }`);
    expect(textAt(planned, '/open')).toBe('[main]\n');
    expect(textAt(planned, '/whole')).toBe('[redacted]\n');
    expect(textAt(planned, '/parts')).toBe('[main]\npass = [redacted]\n');
  });

  test('are written when asked for', () => {
    const planned = plan(code, { showSecrets: true });
    expect(['/copy', '/joined', '/app.ini'].map((path) => textAt(planned, path))).toEqual([
      'ab',
      'open\nhunter2',
      'key = ab\n',
    ]);
    expect([...planned.entries.values()].some(({ redacted }) => redacted)).toBe(false);
  });
});

test.each(['files', 'concat', 'lines'])("%s.pp gives the same from a catalog's JSON", (name) => {
  const { catalog } = compile(readFileSync(`fixtures/emit/applied/${name}.pp`, 'utf8'));
  const reread = catalogFromJson(new Source('', catalogToJson(catalog)));
  const [direct, saved] = [catalog, reread].map((one) =>
    manifestOf(planForProject(project, { catalog: one }), undefined),
  );
  expect(saved).toEqual(direct);
});

test.each([
  ['/../../etc/x', '/etc/x'],
  ['c:\\Program Files\\..\\..\\App\\x.ini', '/C/App/x.ini'],
  ['D:/data/x', '/D/data/x'],
  ['\\\\\\\\server\\share\\x', '/UNC/server/share/x'],
])('%s lands at %s', (title, path) => {
  expect(textAt(plan(`file { '${title}': content => 'x' }`), path)).toBe('x');
});

test("a relative path fails, and pupc's own folder is refused", () => {
  const planned = plan("file { ['x', '/.pupc/manifest.json', '/.PUPC/x']: content => 'x' }");
  expect(skipsOf(planned)).toEqual(['fails x', 'unsupported /.pupc/manifest.json', 'unsupported /.PUPC/x']);
});

test('whatever the paths and links, every node is normalised and lies in a folder', () => {
  const path = fc.array(fc.constantFrom('a', 'b', '..', '.', ''), { maxLength: 5 }).map((names) => names.join('/'));
  const step = fc.tuple(path, fc.option(path));
  const property = fc.property(fc.array(step), (steps) => {
    const tree = new Tree();
    for (const [written, target] of steps) {
      try {
        tree.put(tree.resolve(`/${written}`, false), target ? 'link' : 'file').target = target || undefined;
      } catch (thrown) {
        if (!(thrown instanceof Skip)) throw thrown;
      }
    }
    for (const { path } of [...tree.all()].slice(1)) {
      expect(path).toMatch(/^(\/[ab])+$/);
      expect(tree.get(path.slice(0, -2) || '/').kind).toBe('directory');
    }
  });
  fc.assert(property, { seed: 5 });
});

test('a mount serves its folder', () => {
  const mounts = { private: absolutePath('fixtures/emit/modules/assets/files') };
  expect(textAt(plan("file { '/a': source => 'puppet://server/private/hello.txt' }", { mounts }), '/a')).toBe(
    'hello\n',
  );
});

test.each([
  [['/etc/*.conf'], ['/etc', '/etc/a.conf']],
  [['*.conf'], ['/etc', '/etc/a.conf', '/etc/d', '/etc/d/b.conf']],
  [
    ['/etc/d', '/opt/**'],
    ['/etc', '/etc/d', '/etc/d/b.conf', '/opt', '/opt/c'],
  ],
])('only %j', (only, paths) => {
  expect([
    ...plan("file { ['/etc/a.conf', '/etc/d/b.conf', '/opt/c']: ensure => file }", { only }).entries.keys(),
  ]).toEqual(paths);
});

test('cron and authorized keys land where the system keeps them', () => {
  const code = `cron { 'a': command => 'x' }
    user { 'ann': home => '/srv/ann' }
    ssh_authorized_key { 'k': user => 'ann', type => rsa, key => 'AAAA' }`;
  const { entries } = plan(code, {}, { facts: { os: { family: 'RedHat' } } });
  expect(entries.get('/var/spool/cron/root')).toMatchObject({ mode: 0o600, partial: true });
  expect(entries.get('/srv/ann/.ssh/authorized_keys')).toMatchObject({ mode: 0o600, owner: 'ann' });
});

test('the library takes an emitter for another type', () => {
  const selboolean = {
    type: 'selboolean',
    emit: (resource, workspace) =>
      workspace.write(`/booleans/${resource.name}`, resource.text('value'), { mode: 0o600 }),
  };
  const tree = emit({
    code: "selboolean { 'a': value => on } file { '/b': target => 'booleans' }",
    emitters: [selboolean],
  });
  expect(tree.text('/b/a')).toBe('on');
  expect(tree.manifest.paths.at(-1)).toMatchObject({ path: '/booleans/a', mode: '0600', resource: 'Selboolean[a]' });
});
