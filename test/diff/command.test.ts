import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pupc, scratch } from '../cli/run.js';

const FILES = {
  '.gitignore': '/modules\n/inventory\n',
  'pupc.yaml': 'inventory: inventory',
  'environment.conf': 'modulepath = site:modules',
  Puppetfile: "mod 'acme/lib', '1.0.0'\n",
  'hiera.yaml': "version: 5\nhierarchy: [{name: a, paths: ['nodes/%{trusted.hostname}.yaml', common.yaml]}]",
  'data/common.yaml': 'port: 80',
  'manifests/site.pp': `include lib, app notify { "cores \${facts['cores']}": }`,
  'site/app/manifests/init.pp': `class app { file { '/app': content => "\${lookup('port')}"; '/link': links => follow, source => 'puppet:///modules/app/link' } }`,
  'site/app/files/real': 'real\n',
  'modules/lib/manifests/init.pp': "class lib { notify { 'lib 2': } }",
  'inventory/a.example.com.json': '{"cores": 1}',
  'inventory/b.example.com.json': '{"cores": 2}',
};

function repository() {
  const cwd = scratch(FILES);
  const cache = scratch();
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=pupc', '-c', 'user.email=pupc@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd, encoding: 'utf8', stdio: 'pipe' },
    );
  symlinkSync('real', `${cwd}/site/app/files/link`);
  git('init', '--initial-branch=main');
  git('add', '.');
  git('commit', '--message=Start');
  const write = (path, text) => {
    mkdirSync(dirname(`${cwd}/${path}`), { recursive: true });
    writeFileSync(`${cwd}/${path}`, text);
  };
  const diff = (...args) => pupc(['diff', ...args], { cwd, env: { PUPC_CACHE_DIR: cache } });
  return { cwd, cache, git, write, diff };
}

describe('pupc diff', { timeout: 120_000 }, () => {
  test('compares a ref with the working tree, and with another ref', () => {
    const { git, write, diff, cache } = repository();
    expect(diff('-f', 'main')).toMatchObject({ status: 0, stdout: expect.stringContaining('2 nodes: 2 unchanged') });
    write('data/nodes/a.yaml', 'port: 81');
    const before = git('status', '--porcelain');
    const one = diff('-f', 'main', '--stats');
    expect([one.status, git('status', '--porcelain')]).toEqual([2, before]);
    expect(one.stdout).toContain('+ content: "81"');
    expect(one.stderr).toContain('1 compile for 2 nodes');

    write('site/app/files/real', 'other\n');
    git('add', '.');
    git('commit', '--message=Next');
    write('data/common.yaml', 'port: [');
    const refs = diff('-f', 'HEAD~1', '-t', 'HEAD', '--jobs', '2');
    expect(refs.stdout).toMatch(/These 2 nodes[^~]*~ File\[\/link\][^~]*- +real\n +\+ +other/);
    expect(diff('-f', 'HEAD~1', '-t', 'HEAD', '--no-cache').stdout).toBe(refs.stdout);
    for (const name of readdirSync(`${cache}/diff`, { recursive: true }).filter((one) => one !== 'catalogs'))
      expect(readFileSync(`${cache}/diff/${name}`, 'latin1')).not.toContain('example');
    expect(diff('-f', 'HEAD')).toMatchObject({ status: 1, stdout: expect.stringContaining('newly broken') });
  });

  test('never passes what it could not compare', () => {
    const { cwd, write, diff } = repository();
    const refusal = (text) => ({ status: 1, stdout: '', stderr: expect.stringContaining(text) });
    expect(diff('-f', 'mian')).toMatchObject(refusal("'mian' is not a git ref"));
    expect(diff('--from=--output=made')).toMatchObject(refusal('is not a git ref'));
    expect(diff('-f', 'main; touch made')).toMatchObject(refusal('is not a git ref'));
    expect(existsSync(`${cwd}/made`)).toBe(false);
    expect(diff('-f', 'main', '--nodes', 'c*')).toMatchObject(refusal('No node of the inventory matches'));
    expect(diff('-f', 'main', '-n', 'c.example.com')).toMatchObject(refusal('has no node'));
    write('Puppetfile', "mod 'acme/lib', '2.0.0'\n");
    expect(diff('-f', 'main')).toMatchObject(refusal('Puppetfile'));
    const older = scratch({ 'lib/manifests/init.pp': "class lib { notify { 'lib 1': } }" });
    expect(diff('-f', 'main', '--from-modulepath', older).stdout).toMatch(/- Notify\[lib 1\].*\n.*\+ Notify\[lib 2\]/);
  });

  test('takes folders, catalogs and overridden facts as sides', () => {
    const { cwd, write, diff } = repository();
    const [copy, catalogs] = [scratch(), scratch()];
    cpSync(cwd, copy, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => !/\/(\.git|modules|inventory)$/.test(path),
    });
    pupc(['compile', '--all', '--out', catalogs, '--jobs', '1'], { cwd });
    expect(diff('-f', catalogs).status).toBe(0);
    expect(diff('-f', '.', '-n', 'a.example.com', '--to-fact-override', 'cores=(fixnum)8').stdout).toContain(
      '+ Notify[cores 8]',
    );
    write('data/common.yaml', 'port: 81');
    expect(diff('-f', copy).stdout).toContain('2 nodes: 2 changed');
    const { stdout } = diff('-f', `${catalogs}/b.example.com.json`, '--format', 'octocatalog');
    expect(JSON.parse(stdout).diff).toMatchObject([
      {
        diff_type: '~',
        type: 'File',
        title: '/app',
        structure: ['parameters', 'content'],
        old_value: '80',
        new_value: '81',
        new_line: 1,
      },
    ]);
    const files = diff(
      '-f',
      `${catalogs}/a.example.com.json`,
      '-t',
      `${catalogs}/b.example.com.json`,
      '--format',
      'catalog-diff',
    );
    expect(JSON.parse(files.stdout)['b.example.com']).toMatchObject({
      only_in_old: ['notify[cores 1]'],
      node_differences: 2,
    });
  });

  test('merges the reports of shards', () => {
    const { write, diff } = repository();
    const out = scratch();
    write('data/common.yaml', 'port: 81');
    for (const index of [1, 2])
      diff(
        '-f',
        'main',
        '--shard',
        `${index}/2`,
        '--format',
        'json',
        index === 1 ? '--out' : '--output',
        `${out}/${index}.json`,
      );
    expect(diff('--merge', `${out}/1.json`, `${out}/2.json`)).toMatchObject({
      status: 2,
      stdout: diff('-f', 'main').stdout,
    });
  });

  test("reads a submodule at each side's own commit", () => {
    const { cwd, git, write, diff } = repository();
    const commitInner = (text) => {
      write('site/lib/manifests/init.pp', `class lib { notify { '${text}': } }`);
      git('-C', 'site/lib', 'add', '.');
      git('-C', 'site/lib', 'commit', '--message=Step');
      git('add', 'site/lib');
    };
    git('init', `${cwd}/site/lib`);
    commitInner('first');
    git('commit', '--message=Add');
    commitInner('second');
    expect(diff('-f', 'main').stdout).toMatch(/- Notify\[first\].*\n.*\+ Notify\[second\]/);
  });
});
