import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scratch } from '../cli/run.js';
import { repository } from './repository.js';

const SITE = { 'manifests/site.pp': '' };
const ROT13 = { 'filter.crypt.clean': 'tr a-z n-za-m', 'filter.crypt.smudge': 'tr a-z n-za-m' };
const notices = (...titles) => titles.map((title) => `notify { '${title}': }`).join('\n');
const titlesIn = ({ groups }) =>
  groups.flatMap(({ changes }) => changes.map(({ action, title }) => `${action} ${title}`));
const saidOf = ({ unproved }, kind) => unproved.filter((one) => one.kind === kind);

describe.skipIf(process.platform === 'win32')('a commit as a side', { timeout: 120_000 }, () => {
  test('goes through filters and line-end conversion, by its own attributes', async () => {
    const many = Object.fromEntries([...'abcdefgh'].map((name) => [`data/${name}.yaml`, `old ${name}`]));
    const files = {
      ...SITE,
      ...many,
      '.gitattributes': '*.bat eol=crlf',
      'data/.gitattributes': '*.yaml filter=crypt',
    };
    const { cwd, git, write, commit, open } = repository(
      { ...files, 'run.bat': 'old\r\n', 'kept.bat': 'a\r\n' },
      ROT13,
    );
    git('tag', 'start');
    for (const path of Object.keys(many)) write(path, 'new');
    write('run.bat', 'new\r\n');
    const edited = await open('start');
    expect(Object.keys(many).map((path) => edited.texts(path)[0])).toEqual(Object.values(many));
    expect(edited.texts('run.bat')).toEqual(['old\r\n', 'new\r\n']);

    rmSync(`${cwd}/data`, { recursive: true });
    commit({ '.gitattributes': '' });
    rmSync(`${cwd}/kept.bat`);
    git('checkout', '-f', 'HEAD', '--', 'kept.bat');
    const removed = await open('start');
    expect(removed.texts('data/a.yaml')).toEqual(['old a', undefined]);
  });

  test('differs where only its attributes do', async () => {
    const { commit, open } = repository({ ...SITE, 'run.bat': 'a\n' });
    commit({ '.gitattributes': '*.bat eol=crlf' });
    commit({ '.gitattributes': '' });
    const { changed, texts } = await open('HEAD~1', 'HEAD');
    expect([changed, texts('run.bat')]).toEqual([
      ['.gitattributes', 'run.bat'],
      ['a\r\n', 'a\n'],
    ]);
  });

  test('is an error, and no fix, where it cannot be read', () => {
    const { git, write, diff } = repository(
      { 'manifests/site.pp': notices('a'), '.gitattributes': '*.pp filter=crypt' },
      ROT13,
    );
    git('config', 'filter.crypt.smudge', 'false');
    write('manifests/site.pp', notices('b'));
    expect(diff('-f', 'main')).toMatchObject({ status: 1, stderr: expect.stringContaining('git cannot give') });
    git('config', '--remove-section', 'filter.crypt');
    expect(diff('-f', 'main')).toMatchObject({
      status: 1,
      nodes: [{ failures: [{ hint: expect.stringContaining('filter') }] }],
    });
  });

  test.each([
    ['the sandbox', { 'manifests/site.pp': "generate('/bin/true')" }, 1],
    ['a limit', { 'manifests/site.pp': 'function f() { f() } f()' }, 1],
    [
      'a module that is not installed',
      { 'manifests/site.pp': 'include lib', Puppetfile: "mod 'acme/lib', '1.0.0'" },
      1,
    ],
    ['its own mistake', { 'manifests/site.pp': 'include lib' }, 2],
  ])('is fixed only where the code was at fault: %s', (_, files, status) => {
    const { write, diff } = repository(files);
    write('manifests/site.pp', notices('a'));
    expect(diff('-f', 'main')).toMatchObject({ status, summary: { fixed: status === 2 ? 1 : 0 } });
  });

  test('has a submodule that was since removed or moved, and says which is not at its commit', () => {
    const inner = repository({ 'manifests/init.pp': `class lib { ${notices('first')} }` });
    inner.commit({ 'manifests/init.pp': `class lib { ${notices('second')} }` });
    const { git, commit, diff } = repository({ 'manifests/site.pp': 'include lib' });
    git('submodule', 'add', inner.cwd, 'modules/lib');
    commit();
    git('tag', 'start');
    git('-C', 'modules/lib', 'checkout', 'HEAD~1');
    const stray = diff('-f', 'start');
    expect([stray.status, saidOf(stray, 'shared')]).toMatchObject([2, [{ files: ['modules/lib'] }]]);
    git('rm', '--force', 'modules/lib');
    commit({ 'manifests/site.pp': notices('own') });
    expect(titlesIn(diff('-f', 'start'))).toEqual(expect.arrayContaining(['removed second', 'added own']));
    expect(titlesIn(diff('-f', 'start', '-t', 'HEAD'))).toContain('removed second');
  });

  test('against another takes no tracked file from the disk', async () => {
    const { git, write, commit, open } = repository({ ...SITE, 'data/common.yaml': 'a: 1', 'site/m/files/f': '' });
    git('rm', '--cached', 'data/common.yaml');
    commit({ '.gitignore': 'data/' });
    write('data/local.yaml', 'b: 1');
    write('site/m/files/stray', '');
    write('pupc.yaml', 'version: 1');
    const { texts } = await open('HEAD~1', 'HEAD');
    expect(['data/common.yaml', 'data/local.yaml', 'site/m/files/stray'].map(texts)).toEqual([
      ['a: 1', undefined],
      ['b: 1', 'b: 1'],
      [undefined, undefined],
    ]);
  });

  test('follows the control branch of the other side', () => {
    const module = repository({ 'manifests/init.pp': `class lib { ${notices('main')} }` });
    module.git('checkout', '-b', 'production');
    module.commit({ 'manifests/init.pp': `class lib { ${notices('production')} }` });
    const Puppetfile = `mod 'lib', :git => '${module.cwd}', :branch => :control_branch, :default_branch => 'main'`;
    const { git, commit, run, diff } = repository({
      'manifests/site.pp': 'include lib',
      '.gitignore': 'modules',
      Puppetfile,
    });
    git('checkout', '-b', 'production');
    commit();
    run('install');
    expect(diff('-f', 'HEAD~1')).toMatchObject({ status: 0, unproved: [] });
    git('checkout', 'main');
    expect(diff('-f', 'production~1', '-t', 'production').status).toBe(0);
  });

  test('may be a merge base, and says where the branch is behind', () => {
    const { git, commit, write, diff } = repository(SITE);
    git('branch', 'topic');
    commit({ 'manifests/theirs.pp': notices('theirs') });
    git('checkout', 'topic');
    commit({ 'manifests/own.pp': notices('own') });
    write('manifests/draft.pp', notices('draft'));
    expect(saidOf(diff('-f', 'main'), 'behind')).toMatchObject([
      { message: expect.stringContaining('1 commit behind main') },
    ]);
    const based = diff('-f', 'main...');
    expect([titlesIn(based), based.unproved]).toEqual([['added draft', 'added own'], []]);
    git('checkout', 'main');
    expect(titlesIn(diff('-f', 'main...topic'))).toEqual(['added own']);
    expect(diff('-f', 'main..topic')).toMatchObject({ status: 1, stderr: expect.stringContaining('three dots') });
  });
});

describe.skipIf(process.platform === 'win32')('what both sides share', { timeout: 120_000 }, () => {
  const hiera = (folder) => `version: 5\nhierarchy: [{name: a, path: common.yaml, datadir: ${folder}}]`;
  const LOOKUP = { 'manifests/site.pp': "notify { lookup('title'): }" };

  test('is named, also where the cache answers', () => {
    const data = scratch({ 'common.yaml': 'title: one' });
    const { cwd, diff } = repository({
      'manifests/site.pp': "include lib notify { lookup('title'): }",
      'hiera.yaml': hiera(data),
      '.gitignore': '/modules\n/.editor',
      '.editor/settings': '',
      'modules/lib/manifests/init.pp': 'class lib { }',
      'enc.sh': '#!/bin/sh\necho "classes: []"',
    });
    const named = (...args) => saidOf(diff('-f', 'main', '--allow-read', data, ...args), 'shared');
    const expected = [{ files: ['modules/lib'] }, { files: [`../${data.split('/').at(-1)}`] }];
    expect(named()).toMatchObject(expected);
    expect(named()).toMatchObject(expected);
    expect(named('--enc', './enc.sh', `--allow-exec=${cwd}/enc.sh`).slice(2)).toMatchObject([
      { message: expect.stringContaining('--enc') },
      { files: ['enc.sh'] },
    ]);
  });

  test('is named where a data file is gone, and is never the code itself', () => {
    const [data, other] = [scratch(), scratch()];
    const { cwd, diff } = repository({
      'manifests/site.pp': "notify { lookup('title', undef, undef, 'none'): }",
      'hiera.yaml': hiera(data),
    });
    const shared = (...args) => saidOf(diff(...args, '--allow-read', data), 'shared').map(({ files }) => files.length);
    expect(shared('-f', 'main')).toEqual([1]);
    expect(shared('-f', '.', '--from-path-map', `${data}=${other}`, '--allow-read', `${cwd}/..`)).toEqual([]);
  });

  test('leaves out new code that is not added yet', async () => {
    const { write, open } = repository({
      ...SITE,
      'environment.conf': 'modulepath = site:modules',
      'site/a/files/f': '',
      'modules/b/files/f': '',
    });
    const own = ['data/common.yaml', 'modules/a/files/f', 'site/a/files/app/lib/x', 'site/c/lib/facter/role.rb'];
    for (const path of [...own, 'modules/d/files/f', 'keys/private.pem']) write(path, '');
    expect((await open('main')).changed).toEqual(own);
  });

  test('can be told apart with a path map for each side', () => {
    const [old, current] = ['one', 'two'].map((title) => scratch({ 'common.yaml': `title: ${title}` }));
    const { diff } = repository({ ...LOOKUP, 'hiera.yaml': hiera('/srv/data') });
    const both = diff('-f', '.', '--from-path-map', `/srv/data=${old}`, '--to-path-map', `/srv/data=${current}`);
    expect([titlesIn(both), both.nodes[0].changedFiles, both.unproved]).toEqual([
      ['removed one', 'added two'],
      ['/srv/data/common.yaml'],
      [],
    ]);
    const one = diff('-f', 'main', '--path-map', `/srv/data=${current}`, '--from-path-map', `/srv/data=${old}`);
    expect([titlesIn(one), one.unproved]).toEqual([['removed one', 'added two'], []]);
    expect(diff('-f', '.', '--from-path-map', '/srv/data=missing')).toMatchObject({ status: 1, stdout: '' });
  });
});
