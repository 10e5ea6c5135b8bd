import { chmodSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scratch } from '../cli/run.js';
import { repository } from './repository.js';

const FILES = {
  '.gitignore': '/modules\n',
  'environment.conf': 'modulepath = site:modules',
  'manifests/site.pp': '',
  'site/app/files/edited': 'one',
  'site/app/files/program': 'one',
  'site/app/files/removed': 'one',
  'site/app/files/reverted': 'one',
  'site/app/files/unwatched': 'one',
  'modules/lib/manifests/init.pp': 'class lib { }',
  'modules/lib/files/same': 'one',
};

describe('the files that differ between two sides', { timeout: 60_000 }, () => {
  test('are the same for a commit as for the working tree that it was made from', async () => {
    const { cwd, git, write, commit, open } = repository(FILES);
    const folder = `${cwd}/site/app/files`;
    symlinkSync('edited', `${folder}/link`);
    commit();
    git('tag', 'start');
    expect((await open('start')).changed).toEqual([]);
    commit({ 'site/app/files/reverted': 'two' });
    write('site/app/files/reverted', 'one');
    write('site/app/files/edited', 'two');
    write('site/app/files/new/lib/added', 'one');
    chmodSync(`${folder}/program`, 0o755);
    rmSync(`${folder}/removed`);
    rmSync(`${folder}/link`);
    symlinkSync('program', `${folder}/link`);
    const expected = ['edited', 'link', 'new/lib/added', 'program', 'removed'].map((name) => `site/app/files/${name}`);
    expect((await open('start')).changed).toEqual(expected);
    commit();
    git('update-index', '--assume-unchanged', 'site/app/files/unwatched');
    write('site/app/files/unwatched', 'two');
    expect((await open('start', 'HEAD')).changed).toEqual(expected);
    expect((await open('HEAD')).changed).toEqual(['site/app/files/unwatched']);
  });

  test('are found in a folder, a module path and a path map of one side', async () => {
    const { open } = repository(FILES);
    const { 'site/app/files/removed': _, ...others } = FILES;
    const copy = scratch({ ...others, 'site/app/files/edited': 'zero', 'gone.txt': '' });
    expect((await open(copy)).changed).toEqual(['gone.txt', 'site/app/files/edited', 'site/app/files/removed']);
    const older = scratch({ 'lib/manifests/init.pp': '', 'lib/files/same': 'one', 'gone/files/a': '' });
    expect(new Set((await open({ named: 'main', modulepath: [older] })).changed)).toEqual(
      new Set([`${older}/gone/files/a`, 'modules/lib/manifests/init.pp']),
    );
    const [from, to] = ['1', '2'].map((text) => ({ pathMap: { '/srv/data': scratch({ a: text, b: '' }) } }));
    expect((await open(from, to)).changed).toEqual(['/srv/data/a']);
  });

  test.runIf(process.platform === 'linux')('may have names that are not UTF-8', async () => {
    const { cwd, commit, open } = repository(FILES);
    const path = Buffer.from(`${cwd}/site/app/files/caf\xe9`, 'latin1');
    writeFileSync(path, 'one');
    commit();
    expect((await open('main')).changed).toEqual([]);
    writeFileSync(path, 'two');
    const { changed, texts } = await open('main');
    expect([changed, texts(changed[0])]).toEqual([['site/app/files/caf\udce9'], ['one', 'two']]);
  });
});
