// sandbox.test.ts tries each way out of a compile. These are the further ways that each command's own input offers.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pupc, scratch } from '../cli/run.js';

const SECRET = 'outside-the-sandbox';
const OUTSIDE = /outside|leads out/;

/** `code` is the repository, and `private` lies beside it. ROOT in a file stands for the folder that holds both. */
function layout(files, links = {}) {
  const root = scratch({
    'private/key': SECRET,
    'private/files/key': SECRET,
    'private/data.yaml': `key: ${SECRET}`,
    'private/broken.pp': `${SECRET} {{`,
    'private/conditions/a.pp': `fail('${SECRET}')`,
    'private/touch': '#!/bin/sh\ntouch "$(dirname "$0")/ran"',
  });
  const cwd = `${root}/code`;
  const place = (path) => {
    mkdirSync(dirname(`${cwd}/${path}`), { recursive: true });
    return `${cwd}/${path}`;
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(place(path), text.replaceAll('ROOT', root));
  for (const [path, target] of Object.entries(links)) symlinkSync(target.replace('ROOT', root), place(path));

  /** Runs a command, and checks that it showed, ran and wrote nothing private. */
  const run = (...args) => {
    const before = readdirSync(`${root}/private`);
    const { status, stdout, stderr } = pupc(args, { cwd, env: { PRIVATE: SECRET } });
    expect(stdout + stderr).not.toContain(SECRET);
    expect(readdirSync(`${root}/private`)).toEqual(before);
    return [status, stdout + stderr];
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd });
  const commit = () => [git('init', '-q'), git('add', '-A'), git('commit', '-qm', 'code')];
  return { cwd, run, commit };
}

const refused = (pattern = OUTSIDE) => [1, expect.stringMatching(pattern)];

describe.skipIf(process.platform === 'win32')('the sandbox holds', () => {
  test.each([
    "source => 'ROOT/private/key'",
    "source => 'file://ROOT/private/key'",
    "source => 'puppet:///modules/m/../../../../private/key'",
    "source => 'puppet:///modules/m/%2e%2e/%2e%2e/%2e%2e/%2e%2e/private/key'",
    "source => 'puppet:///modules/m/link', links => follow",
    "source => 'puppet:///modules/m', recurse => true, links => follow",
  ])('in emit, for %s', (attributes) => {
    const { cwd, run } = layout(
      { 'manifests/site.pp': `file { '/a': ${attributes} } file { '/b': content => own }` },
      { 'modules/m/files/link': 'ROOT/private/key' },
    );
    const [, said] = run('emit', '--tar', 'out.tar');
    expect(said).toMatch(/outside|skipped|source/i);
    if (existsSync(`${cwd}/out.tar`)) expect(readFileSync(`${cwd}/out.tar`, 'latin1')).not.toContain(SECRET);
  });

  test('in lookup', () => {
    const files = { 'hiera.yaml': "version: 5\nhierarchy: [{name: a, path: '%{facts.level}.yaml'}]" };
    const { run } = layout(files, { 'data/link.yaml': 'ROOT/private/data.yaml' });
    for (const level of ['link', '../../private/data'])
      expect(run('lookup', 'key', '--explain', '--fact', `level=${level}`)).toEqual(refused());
  });

  test('in check', () => {
    const { run } = layout(
      {
        'manifests/site.pp': 'm_type { a: } m::f()',
        'modules/m/lib/puppet/type/m_type.rb': "system('ROOT/private/touch'); Puppet::Type.newtype(:m_type) {}",
        'modules/m/lib/puppet/functions/m/f.rb': "raise File.read('ROOT/private/key')",
      },
      { 'modules/m/manifests/init.pp': 'ROOT/private/broken.pp', 'modules/far': 'ROOT/private' },
    );
    expect(run('check')[1]).toMatch(OUTSIDE);
  });

  test.each(['ROOT/private/key', '../../../../private/key'])('in diff, for a commit with a link to %s', (target) => {
    const files = { 'manifests/site.pp': "file { '/a': content => file('m/link') }" };
    const { cwd, run, commit } = layout(files, { 'modules/m/files/link': target });
    commit();
    rmSync(`${cwd}/modules/m/files/link`);
    writeFileSync(`${cwd}/modules/m/files/link`, 'own');
    expect(run('diff', '--from', '.', '--to', 'HEAD', '--os', 'debian-12')).toEqual(refused(/outside|Could not find/));
  });

  test.each([
    ['allow_read: [ROOT]', /Only the command line/],
    ['path_map: {/p: ROOT/private}', OUTSIDE],
    ['enc: ROOT/private/touch', OUTSIDE],
  ])("in diff, for another side's pupc.yaml with %s", (config, pattern) => {
    const { cwd, run, commit } = layout({ 'pupc.yaml': config, 'manifests/site.pp': "fail(file('/p/key'))" });
    commit();
    rmSync(`${cwd}/pupc.yaml`);
    expect(run('diff', '--from', '.', '--to', 'HEAD', '--os', 'debian-12')).toEqual(refused(pattern));
  });

  test('in test, for a spec', () => {
    const attempts = [
      "raise File.read('ROOT/private/key')",
      "system('ROOT/private/touch')",
      "File.write('ROOT/private/new', ''); raise ENV.fetch('PRIVATE')",
    ];
    const { run } = layout({
      'manifests/init.pp': 'class m { fail(lookup(key)) }',
      'spec/classes/m_spec.rb': `describe 'm' do
        ${attempts.map((code) => `it { ${code} }`).join('\n')}
        context('hiera') { let(:hiera_config) { 'spec/hiera.yaml' }; it { is_expected.to compile } }
        context('path') { let(:module_path) { 'ROOT' }; let(:pre_condition) { "fail(file('ROOT/private/key'))" }; it { is_expected.to compile } }
      end`,
      'spec/hiera.yaml': 'version: 5\nhierarchy: [{name: a, datadir: ROOT/private, path: data.yaml}]',
    });
    expect(run('test')).toEqual(refused(/5 examples, 5 failures/));
  });

  test('in test, for .fixtures.yml', () => {
    const { run } = layout({
      'manifests/init.pp': "class m { fail(file('far/key')) }",
      '.fixtures.yml': 'fixtures:\n  symlinks:\n    far: ROOT/private\n    own: "#{`ROOT/private/touch`}"',
      'spec/classes/m_spec.rb': "describe('m') { it { is_expected.to compile } }",
    });
    expect(run('test')[0]).toBe(1);
  });

  test.each(['opts: {manifest: ROOT/private/conditions}', 'before: ["system(\'ROOT/private/touch\')"]'])(
    'in test, for onceover.yaml with %s',
    (more) => {
      const { run } = layout({
        'environment.conf': 'modulepath = site',
        'site/role/manifests/init.pp': 'class role {}',
        'spec/factsets/a.json': '{"values": {"kernel": "Linux"}}',
        'spec/onceover.yaml': `classes: [role]\nnodes: [a]\ntest_matrix: [{a: {classes: role, tests: spec}}]\n${more}`,
      });
      expect(run('test')).toEqual(refused(/sandbox/));
    },
  );

  test.each([
    ["system('ROOT/private/touch')", /not allowed|does not support/],
    ["mod File.read('ROOT/private/key')", OUTSIDE],
    ["mod ENV.fetch('PRIVATE')", /key not found/],
    ["moduledir 'ROOT/private'\nmod 'a-b', '1.0.0'", /not a part of/],
    ["mod 'b', git: 'ext::ROOT/private/touch'", /ext::/],
  ])('in install, for a Puppetfile with %s', (text, pattern) => {
    const { run } = layout({ Puppetfile: text });
    expect(run('install', ...(text.includes('git:') ? [] : ['--offline']))).toEqual(refused(pattern));
  });
});
