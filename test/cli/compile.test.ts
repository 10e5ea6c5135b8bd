import { describe, expect, test } from 'vitest';
import { pupc, scratch } from './run.js';

const NEEDS_NTP = '{"name": "a-b", "dependencies": [{"name": "puppetlabs/ntp"}]}';

const notices = (cwd, ...args) => {
  const { status, stderr } = pupc(['compile', ...args], { cwd });
  return status === 0 ? stderr.trim() : `failed: ${stderr}`;
};

describe('what DIR is', () => {
  test('a module, under the name in its metadata and with its fixtures', () => {
    const cwd = scratch({
      'metadata.json':
        '{"name": "acme-web", "version": "1.0.0", "author": "", "license": "", "source": "", "dependencies": []}',
      'manifests/init.pp': 'class web { notice($module_name, helper::greet()) }',
      'spec/fixtures/modules/helper/functions/greet.pp': 'function helper::greet() { hello }',
    });
    expect(notices(cwd, '--class', 'web')).toBe('notice: web hello');
  });

  test('an environment, with globs in its module path', () => {
    const cwd = scratch({
      'environment.conf': '# comment\nmodulepath = teams/*:$basemodulepath\nmanifest = "site.pp"\n',
      'site.pp': 'include web',
      'teams/a/web/manifests/init.pp': 'class web { notice($environment) }',
    });
    expect(notices(cwd, '--environment', 'staging')).toBe('notice: staging');
  });

  test('a folder that is not there', () => {
    expect(notices(scratch(), 'nowhere')).toMatch(/^failed: error: There is no folder .*nowhere/);
  });
});

describe('the node', () => {
  test('takes its name from its facts, and overrides by path', () => {
    const cwd = scratch({ 'facts.json': '{"networking": {"fqdn": "a.example.com", "mtu": 1500}, "gone": 1}' });
    const code =
      "notice($trusted[certname], $networking[mtu] + 1, $release =~ String, defined('$gone'), $trusted[extensions])";
    const flags = ['--fact', 'networking.mtu=9000', '--fact', 'release=22.04', '--fact', 'gone=null'];
    expect(notices(cwd, '--facts', 'facts.json', ...flags, '--trusted-extension', 'pp_role=web', '-e', code)).toBe(
      'notice: a.example.com 9001 true false {pp_role => web}',
    );
  });

  test('gets legacy facts on request', () => {
    expect(notices(scratch(), '--os', 'rocky-9', '-e', 'notice($osfamily)')).toContain('--legacy-facts');
    expect(notices(scratch(), '--os', 'rocky-9', '--legacy-facts', '-e', 'notice($osfamily)')).toBe('notice: RedHat');
  });

  test('gets a suggestion where the inventory lacks it', () => {
    expect(notices('.', 'fixtures/example', '-n', 'wbe1.example.com')).toContain("Did you mean 'web1.example.com'?");
  });
});

describe('a classifier', () => {
  const site = { 'manifests/site.pp': 'class web($port) { notice($role, $port, $environment) }' };
  const output = 'classes: {web: {port: 81}}\nparameters: {role: front}\n';

  test.skipIf(process.platform === 'win32')('is run with the certname', () => {
    const cwd = scratch({ ...site, enc: `#!/bin/sh\n[ "$2" = a.example.com ] || exit 3\necho '${output}'` });
    expect(notices(cwd, '--enc', './enc --flag', '-n', 'a.example.com')).toBe('notice: front 81 production');
    expect(notices(cwd, '--enc', './enc --flag', '-n', 'b.example.com')).toContain('returned 3');
  });

  test('is read from a file or a folder', () => {
    const cwd = scratch({ ...site, 'saved/a.yaml': output });
    expect(notices(cwd, '--enc', 'saved/a.yaml')).toBe('notice: front 81 production');
    expect(notices(cwd, '--enc', 'saved', '-n', 'a')).toBe('notice: front 81 production');
    expect(notices(cwd, '--enc', 'saved', '-n', 'b')).toContain('There is no classifier output for b');
  });

  test('that names another environment is an error until the caller names one', () => {
    const cwd = scratch({ ...site, 'enc.yaml': `${output}environment: canary\n` });
    expect(notices(cwd, '--enc', 'enc.yaml')).toContain("in the environment 'canary'");
    expect(notices(cwd, '--enc', 'enc.yaml', '--environment', 'canary')).toBe('notice: front 81 canary');
    expect(notices(cwd, '--enc', 'enc.yaml', '--environment', 'production')).toBe('notice: front 81 production');
  });
});

describe('pupc.yaml', () => {
  test('gives options, under those of the command line', () => {
    const cwd = scratch({
      'pupc.yaml': `version: 1
settings: {vardir: /v}
server_facts: {servername: ca}
stubs: {one: 1.0, two: b}
path_map: {/etc/private: private}`,
      'private/key': 'k',
      'manifests/site.pp': 'notice($settings::statedir, $servername, one(), two(), file("/etc/private/key"))',
    });
    expect(notices(cwd, '--stub', 'two="c"')).toBe('notice: /v/state ca 1.0 c k');
  });

  test.each([
    ['version: 2', 'This pupc reads version 1'],
    ['modulpath: [a]', "Did you mean 'modulepath'?"],
    ['allow_exec: true', "Only the command line can set 'allow_exec'"],
    ['modulepath: [../other]', 'which is outside'],
    ['seed: 1\nstrict: sometimes', 'pupc.yaml:2:1'],
  ])('refuses %j', (text, message) => {
    expect(notices(scratch({ 'pupc.yaml': text }))).toContain(message);
  });
});

describe('errors', () => {
  test('show the line, and the classes and defines that led there', () => {
    const cwd = scratch({
      'manifests/site.pp': 'include web\n',
      'modules/web/manifests/init.pp': 'class web {\n  web::site { "a": }\n}\n',
      'modules/web/manifests/site.pp': 'define web::site($port = 1) {\n  notice($prot)\n}\n',
    });
    expect(notices(cwd)).toBe(`failed: error: Unknown variable: 'prot'.
 --> modules/web/manifests/site.pp:2:10
2 |   notice($prot)
  |          ^^^^^
  in Web::Site[a], from modules/web/manifests/init.pp:2:3
  in Class[Web], from manifests/site.pp:1:1
hint: Did you mean '$port'?
`);
  });

  test('name the Hiera file that gave a bad value', () => {
    const cwd = scratch({
      'hiera.yaml': 'version: 5',
      'data/common.yaml': 'other: 1\nweb::port: http\n',
      'manifests/site.pp': 'class web(Integer $port) {} include web',
    });
    expect(notices(cwd)).toContain("note: the value of 'port' comes from here\n --> data/common.yaml:2:1");
  });

  test.each([
    [{ Puppetfile: "mod 'puppetlabs-ntp', '9.0.0'" }, 'the Puppetfile'],
    [{ 'metadata.json': '{"name": "a-b", "dependencies": [{"name": "puppetlabs/ntp"}]}' }, "b's metadata.json"],
    [
      { 'metadata.json': '{"name": "a-b"}', '.fixtures.yml': 'fixtures:\n  forge_modules:\n    ntp: puppetlabs/ntp' },
      '.fixtures.yml',
    ],
  ])('say that a module is not installed: %j', (files, source) => {
    expect(notices(scratch(files), '--class', 'ntp')).toContain(`'ntp' is named in ${source}, but it is not installed`);
  });

  test.each([
    [{ 'metadata.json': NEEDS_NTP }, 'Run `pupc install`'],
    [{ 'metadata.json': NEEDS_NTP, '.fixtures.yml': 'fixtures: {}' }, 'Add it to .fixtures.yml and run'],
    [
      { 'environment.conf': '', Puppetfile: "mod 'a-b'", 'modules/b/metadata.json': NEEDS_NTP },
      'Add it to the Puppetfile and run',
    ],
  ])('advise an install only where it would fetch a dependency: %j', (files, remedy) => {
    expect(notices(scratch(files), '--class', 'ntp')).toContain(`not installed. ${remedy}`);
  });

  test("show debug and info only where Puppet's log_level asks for them", () => {
    expect(notices(scratch(), '-e', 'info("chatter")')).toBe('');
    expect(notices(scratch(), '-e', 'info("chatter")', '--setting', 'log_level=info')).toContain('info: chatter');
  });

  test('hide secrets', () => {
    const shown = notices(scratch(), '-e', '$s = Sensitive("hunter2")\nnotice($s.unwrap)\nfail("got ${s.unwrap}")');
    expect(shown).toContain('got [redacted]');
    expect(shown).not.toContain('hunter2');
  });

  test('become annotations under GitHub Actions', () => {
    const cwd = scratch({ 'manifests/site.pp': '\nfail("a\\nb")' });
    const { stderr } = pupc(['compile'], { cwd, env: { GITHUB_ACTIONS: 'true' } });
    expect(stderr).toContain('::error file=manifests/site.pp,line=2,col=1::a%0Ab\n');
  });

  test('suggest a command and an option', () => {
    expect(pupc(['compiel']).stderr).toContain('Did you mean compile?');
    expect(pupc(['compile', '--fatcs', 'x']).stderr).toContain('Did you mean --facts?');
  });
});

test('a batch goes on after a request that is not JSON, or has a wrong field', () => {
  const input = 'nonsense\n{"id": 2, "modulepath": 3}\n{"id": 3, "code": "notice(1)"}\n';
  const replies = pupc(['compile', '--batch'], { input })
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies.map(({ id, error, logs }) => [id, error?.kind ?? logs[0].message])).toEqual([
    [null, 'input'],
    [2, 'input'],
    [3, '1'],
  ]);
});

test("a batch honours a limit on calls that is beyond the main thread's stack", () => {
  const code = 'function down($n) { if $n > 0 { down($n - 1) } else { "deep" } } notice(down(2500))';
  const input = `${JSON.stringify({ code })}\n{"code": "notice(1)"}\n`;
  const { stdout, status } = pupc(['compile', '--batch', '--limit', 'call-depth=3000'], { input });
  const replies = stdout.trim().split('\n');
  expect([status, ...replies.map((line) => JSON.parse(line).logs[0]?.message)]).toEqual([0, 'deep', '1']);
});

test('a batch for a whole site answers each request in turn, whatever becomes of the one before', () => {
  const environment = scratch({ 'manifests/site.pp': 'node a { notify { "é": } } node b { fail("no") }' });
  const requests = [
    { id: 1, node: 'a' },
    { id: 2, node: 'b' },
    { id: 3, code: 'notify { own: }' },
  ];
  const input = `${requests.map((one) => JSON.stringify({ ...one, environment })).join('\n')}\nnonsense\n`;
  const { stdout, status } = pupc(['compile', '--batch'], { input });
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies.map(({ id, error, catalog }) => [id, error?.kind ?? catalog.resources.at(-1).title])).toEqual([
    [1, 'é'],
    [2, 'evaluation'],
    [3, 'own'],
    [null, 'input'],
  ]);
  expect(status).toBe(0);
});
