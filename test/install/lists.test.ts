import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { isWithin, joinPath } from '../../src/base/paths.js';
import { readArchive, readRelease } from '../../src/install/archive.js';
import { confined, digestOf, pack, unpack } from '../../src/install/contents.js';
import { readWanted } from '../../src/install/read.js';
import { forgeAddress, PUBLIC_FORGE } from '../../src/system/modules/forge.js';
import { bypassesProxy } from '../../src/system/modules/no-proxy.js';
import { withTimeLimit } from '../../src/system/time-limit.js';
import { tarball } from './servers.js';

function read(name, text, more = {}) {
  const files = new MemoryFiles({ [`/code/${name}`]: text, '/secret': 'x', ...more });
  const surroundings = {
    directory: '/code',
    env: { V: '3.0.0' },
    withheld: ['REF'],
    hostname: 'builder',
    controlBranch: () => 'feature',
    machine: { files, withTimeLimit },
  };
  return readWanted(surroundings, `/code/${name}`);
}

const brief = ({ modules }) =>
  modules.map(({ folder, source }) => [folder, source.version ?? source.refs ?? source.sha256]);

describe('a Puppetfile', () => {
  test('is Ruby', () => {
    const wanted = read(
      'Puppetfile',
      `forge 'https://forge.example.com'
      mod 'acme/a', '1.0.0'
      moduledir 'vendor'
      %w[b c].each { |name| mod "acme-#{name}", :latest }
      def ours(name, **rest) = mod(name, git: "https://git.example.com/#{name}", **rest)
      ours 'd', tag: 'v1'
      ours 'e', branch: :control_branch, default_branch: 'main'
      ours 'f', install_path: 'data'
      mod 'acme/g', type: 'forge', version: ENV['V']
      mod 'h', :local => true
      instance_eval(File.read(File.join(File.dirname(__FILE__), 'more')))`,
      { '/code/more': "mod 'acme/i'" },
    );
    expect(brief(wanted)).toEqual([
      ['/code/modules/a', '1.0.0'],
      ['/code/vendor/b', 'latest'],
      ['/code/vendor/c', 'latest'],
      ['/code/vendor/d', ['v1']],
      ['/code/vendor/e', ['feature', 'main']],
      ['/code/data/f', ['HEAD']],
      ['/code/vendor/g', '3.0.0'],
      ['/code/vendor/i', undefined],
    ]);
    expect(wanted.local.map(({ folder }) => folder)).toEqual(['/code/vendor/h']);
    expect(wanted.modules.filter((module) => !module.excludesSpec).map(({ name }) => name)).toEqual(['f']);
    expect(wanted.modules[0].source.forge).toBe('https://forge.example.com');
  });

  test.each([
    ["mod '../x', git: '/r'", 'must match either'],
    ["mod 'x'", "Forge module names must match 'owner/modulename'"],
    ["mod 'a/x', '1.2'", 'not a valid Forge module version'],
    ["mod 'a/x', 'newest'", 'not a valid Forge module version'],
    ["mod 'a/x'; mod 'b/x'", 'duplicate module names'],
    ["mod 'a/x', version: '1.0.0'", 'does not say where it comes from'],
    ["mod 'x', git: '--upload-pack=touch y'", 'not the address of a git repository'],
    ["mod 'x', git: 'ext::sh -c y'", 'not the address of a git repository'],
    ["mod 'x', git: 'ssh://-oProxyCommand=y/r'", 'not the address of a git repository'],
    ["mod 'x', git: '/r', ref: '--output=y'", 'not the name of a branch'],
    ["mod 'x', git: '/r', ref: 'main:file'", 'not the name of a branch'],
    ["mod 'x', git: '/r', tag: 'a', branch: nil", 'its last, :branch, is nil'],
    ["mod 'x', git: '/r', brnach: 'a'", 'has :brnach, and no ref'],
    ["mod 'x', git: '/r', tag: 'a', link: true", 'both :link and :tag'],
    ["mod 'x', git: '/r', branch: 'a', fallback: 'b'", 'both :branch and :fallback'],
    ["mod 'a/x', '1.0.0', github_tarball: 'a/x'", "does not install from GitHub's tarballs"],
    ['metadata', 'Metadata file does not exist'],
    ["mod 'x', git: '/r', install_path: '../code2'", 'not a part of /code'],
    ["mod 'hooks', git: '/r', install_path: '.git'", 'not a part of /code'],
    ["moduledir '/etc'", 'not a part of /code'],
    ["mod 'a/x'; mod 'y', git: '/r', install_path: 'modules/x'", 'within the folder of another'],
    ["mod 'x', svn: 'svn://h/r'", 'does not install from Subversion'],
    ["system('true')", 'is not allowed'],
    ["File.read('/secret')", 'outside the folders'],
    ["mdo 'a/x'", 'undefined method'],
  ])('refuses %s', (text, message) => expect(() => read('Puppetfile', text)).toThrow(message));

  test.each([
    ["tag: 'a', branch: 'b'", ['b'], ':tag and :branch conflict'],
    ["ref: 'dev~1^2'", ['dev~1^2']],
    ["ref: File.exist?('marker') ? 'yes' : 'no'", ['yes']],
    ["ref: File.basename(Dir.pwd) + Dir.glob('m*').join", ['codemarker']],
    ["ref: File.exist?('/secret') ? 'yes' : 'no'", ['no'], '/secret is outside /code'],
    ["ref: ENV['REF'] || 'main'", ['main'], 'pass --env REF'],
    ["ref: ENV.fetch('REF', 'main')", ['main'], 'pass --env REF'],
    ['ref: Socket.gethostname', ['builder']],
    ['ref: @librarian.environment.ref', ['feature']],
    ["ref: 'a', default_branch: 'c', default_branch_override: 'b'", ['a', 'b', 'c']],
    ["link: 'true', fallback: 'a|b'", ['feature', 'a', 'b']],
    ["link: 'false'", ['HEAD']],
    ["branch: 'control_branch', use_ssh_agent: true", ['feature']],
  ])('reads %s', (options, refs, warning = undefined) => {
    const { modules, warnings } = read('Puppetfile', `mod 'x', git: '/r', ${options}`, { '/code/marker': '' });
    expect(modules[0].source.refs).toEqual(refs);
    expect([...new Set(warnings)]).toEqual(warning ? [expect.stringContaining(warning)] : []);
  });

  test("takes g10k's settings and digests, and explains those that are not Ruby", () => {
    const sha256 = 'a'.repeat(64);
    const text = `forge.baseUrl 'https://f.example.com'\nforge.cacheTtl '4h'\nmod 'a/x', '1.0.0', :sha256sum => '${sha256}'`;
    expect(read('Puppetfile', text).modules[0].source).toMatchObject({ forge: 'https://f.example.com', sha256 });
    for (const line of ['forge.cacheTtl 4h', "mod 'x', :git => '/r', :ignore-unreachable => 'true'"])
      expect(() => read('Puppetfile', line)).toThrow(
        expect.objectContaining({ hint: expect.stringContaining('g10k') }),
      );
  });

  test("with a range is librarian-puppet's", () => {
    const lock = `FORGE\n  remote: x\n  specs:\n    a-x (1.3.0)\n      a-y (>= 1.0.0)\n\nGIT\n  remote: /r\n  ref: dev\n  sha: abc1234\n`;
    const text = "mod 'a/x', '~> 1.2', '< 1.9'\nmod 'g', git: '/r', ref: 'dev', path: 'g'\nexclusion 'a-z'";
    const { modules, needs } = read('Puppetfile', text, { '/code/Puppetfile.lock': lock });
    expect(modules.map(({ source }) => source)).toMatchObject([{ refs: ['abc1234'], subdir: 'g' }]);
    expect(needs).toMatchObject({
      requirements: [{ slug: 'a-x', range: '>= 1.2.0 < 2.0.0 < 1.9' }],
      provided: ['z', 'g'],
      locked: new Map([['a-x', '1.3.0']]),
    });
  });

  test('names the public Forge by any of its addresses', () => {
    expect(['http://forge.puppetlabs.com', 'forge.puppet.com', undefined].map(forgeAddress)).toEqual(
      Array(3).fill(PUBLIC_FORGE),
    );
  });
});

test('a .fixtures.yml has defaults, conditions and Ruby strings', () => {
  const wanted = read(
    '.fixtures.yml',
    `defaults:
  forge_modules: { flags: '--module_repository=https://forge.example.com' }
fixtures:
  repositories:
    a: https://git.example.com/a
    b: { repo: https://git.example.com/b, branch: next, target: other }
    old: { repo: https://git.example.com/old, puppet_version: '< 6.0.0' }
  forge_modules:
    c: { repo: acme/c, ref: 1.2.3 }
  symlinks:
    helper: "#{source_dir}/spec/helper"`,
    { '/code/metadata.json': '{"name": "acme-own"}' },
  );
  expect(brief(wanted)).toEqual([
    ['/code/spec/fixtures/modules/a', ['HEAD']],
    ['/code/other/b', ['next']],
    ['/code/spec/fixtures/modules/c', '1.2.3'],
  ]);
  expect(wanted.modules[2].source.forge).toBe('https://forge.example.com');
  expect(wanted.links.map(({ name, target }) => [name, target])).toEqual([
    ['helper', '/code/spec/helper'],
    ['own', '/code'],
  ]);
  expect(() => read('.fixtures.yml', 'fixtures: {repositories: {../../x: /r}}')).toThrow('cannot be the name');
});

test.each([
  ['repositories: {a: /r}, forge_modules: {a: acme/a}', ['a git']],
  ['repositories: {a: /r}, symlinks: {a: /code/x}', ['a git']],
  ['forge_modules: {a: acme/a}, symlinks: {a: /code/x}', ['a link']],
  ['forge_modules: {a: {repo: acme/a, ref: 1.0.0}}, symlinks: {a: /code/x}', ['a forge']],
  ['repositories: {a: /r, b: /r}', ['b git']],
])('the fixtures %s give %j, with a warning', (fixtures, expected) => {
  const { modules, links, warnings } = read('.fixtures.yml', `fixtures: {${fixtures}}`);
  const placed = [...modules, ...links].filter(({ name }) => name !== 'code');
  expect(placed.map(({ name, source }) => `${name} ${source?.kind ?? 'link'}`)).toEqual(expected);
  expect(warnings).toHaveLength(1);
});

test.each([
  ['http://forge.corp.test', 'other.test, corp.test', true],
  ['http://corp.test', '.corp.test', true],
  ['http://notcorp.test', 'corp.test', false],
  ['https://a.corp.test', 'CORP.test:443', true],
  ['http://a.corp.test:81', 'corp.test:80', false],
  ['http://192.0.2.9', '192.0.2.0/24', true],
  ['http://192.0.2.9', '2.9,192.0.3.0/24', false],
  ['http://[2001:db8::1]', '2001:db8::/32', true],
  ['http://a.test', '*', true],
  ['http://a.test', '', false],
])('%s with no_proxy=%s goes direct: %s', (url, noProxy, isDirect) =>
  expect(bypassesProxy(new URL(url), noProxy)).toBe(isDirect),
);

describe('an archive', () => {
  test.each([
    [[['../x', 'a']], 'leads out'],
    [[['/x', 'a']], 'leads out'],
    [[['m/..\\..\\x', 'a']], 'leads out'],
    [
      [
        ['l', { type: 'SymbolicLink', linkpath: '/tmp' }],
        ['l/x', 'a'],
      ],
      'which is not a folder',
    ],
    [[['h', { type: 'Link', linkpath: '/etc/hostname' }]], 'neither a file'],
    [[['d', { type: 'FIFO' }]], 'neither a file'],
  ])('cannot hold %j', (entries, message) => expect(readArchive(tarball(entries))).rejects.toThrow(message));

  test('must be whole', async () => {
    await expect(readArchive(Buffer.from('<html>'))).rejects.toThrow('not a sound');
    await expect(readArchive(tarball([['a', 'b']]).subarray(0, 40))).rejects.toThrow('not a sound');
  });

  test('of a release loses its top folder, its links and any repository', async () => {
    const entries = [
      ['m/metadata.json', '{}'],
      ['m/.git/config', 'x'],
      ['m/l', { type: 'SymbolicLink', linkpath: 'a' }],
      ['m/empty', {}],
    ];
    expect((await readRelease(tarball(entries))).map(({ path }) => path)).toEqual(['empty', 'metadata.json']);
  });

  test('stays in its folder whatever its names, and survives the cache', () => {
    const path = fc
      .array(fc.constantFrom('a', 'b', '..', '.', '', 'é\n'), { maxLength: 4 })
      .map((steps) => steps.join('/'));
    const item = fc.record({
      path,
      kind: fc.constantFrom('file', 'link', 'folder'),
      bytes: fc.string().map((text) => Buffer.from(text)),
    });
    const property = fc.property(fc.array(item, { maxLength: 3 }), (items) => {
      let kept: ReturnType<typeof confined>;
      try {
        kept = confined(items);
      } catch {
        return;
      }
      expect(kept.filter((one) => !isWithin('/m/', joinPath('/m', one.path)))).toEqual([]);
      expect(unpack(pack(kept))).toEqual(kept.map((one) => ({ ...one, digest: digestOf(one) })));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
