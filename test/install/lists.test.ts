import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { isWithin, joinPath } from '../../src/base/paths.js';
import { readArchive, readRelease } from '../../src/install/archive.js';
import { confined, digestOf, pack, unpack } from '../../src/install/contents.js';
import { requirementsOf, resolveDependencies } from '../../src/install/dependencies.js';
import { readWanted } from '../../src/install/read.js';
import { forgeAddress, PUBLIC_FORGE } from '../../src/system/modules/forge.js';
import { withTimeLimit } from '../../src/system/time-limit.js';
import { tarball } from './servers.js';

function read(name, text, more = {}) {
  const files = new MemoryFiles({ [`/code/${name}`]: text, '/secret': 'x', ...more });
  const surroundings = {
    directory: '/code',
    env: { V: '3.0.0' },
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
    ["mod 'a/x', '>= 1'", 'not a valid Forge module version'],
    ["mod 'a/x'; mod 'b/x'", 'duplicate module names'],
    ["mod 'a/x', version: '1.0.0'", 'does not say where it comes from'],
    ["mod 'x', git: '--upload-pack=touch y'", 'not the address of a git repository'],
    ["mod 'x', git: 'ext::sh -c y'", 'not the address of a git repository'],
    ["mod 'x', git: 'ssh://-oProxyCommand=y/r'", 'not the address of a git repository'],
    ["mod 'x', git: '/r', ref: '--output=y'", 'not the name of a branch'],
    ["mod 'x', git: '/r', tag: 'a', branch: 'b'", 'both :tag and :branch'],
    ["mod 'x', git: '/r', install_path: '../code2'", 'not a part of /code'],
    ["mod 'hooks', git: '/r', install_path: '.git'", 'not a part of /code'],
    ["moduledir '/etc'", 'not a part of /code'],
    ["mod 'a/x'; mod 'y', git: '/r', install_path: 'modules/x'", 'within the folder of another'],
    ["mod 'x', svn: 'svn://h/r'", 'does not install from Subversion'],
    ["system('true')", 'is not allowed'],
    ["File.read('/secret')", 'outside the folders'],
    ["mdo 'a/x'", 'undefined method'],
  ])('refuses %s', (text, message) => expect(() => read('Puppetfile', text)).toThrow(message));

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

describe('dependencies', () => {
  const needs = (ranges, by) =>
    requirementsOf(
      Object.entries(ranges).map(([name, version_requirement]) => ({ name, version_requirement })),
      by,
    );
  const releases = [
    ['a-lib', '1.0.0', {}],
    ['a-lib', '2.0.0', {}],
    ['a-lib', '3.0.0-rc1', {}],
    ['a-app', '1.0.0', { 'a/lib': '1.x', 'a/own': '*' }],
    ['a-app', '2.0.0', { 'a/lib': '>= 2.0.0' }],
  ].map(([slug, version, ranges]) => ({ slug, version, requirements: needs(ranges, `${slug} ${version}`) }));
  const resolve = async (ranges) =>
    (
      await resolveDependencies('own', needs(ranges, 'own'), async (slug) =>
        releases.filter((one) => one.slug === slug),
      )
    ).map(({ slug, version }) => `${slug} ${version}`);

  test('are the newest stable releases', async () =>
    expect(await resolve({ 'a/app': '*' })).toEqual(['a-app 2.0.0', 'a-lib 2.0.0']));
  test('go back on a choice', async () =>
    expect(await resolve({ 'a/app': '*', 'a/lib': '< 2.0.0' })).toEqual(['a-app 1.0.0', 'a-lib 1.0.0']));
  test('name a conflict', () =>
    expect(resolve({ 'a/app': '2.x', 'a/lib': '1.x' })).rejects.toThrow('No release of lib'));
});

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
