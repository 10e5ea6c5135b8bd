import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '../../src/install/contents.js';
import { scratch } from '../cli/run.js';
import { forgeWith, runner } from './run.js';
import { commit, git, release, startProxy, tarball } from './servers.js';

vi.setConfig({ testTimeout: 120_000 });

const RELEASES = [
  release('acme-lib', '1.0.0', { 'manifests/init.pp': 'one', 'spec/x.rb': 'x' }),
  release('acme-lib', '1.1.0', { 'manifests/init.pp': 'one point one' }),
  release('acme-lib', '2.0.0', { 'manifests/init.pp': 'two' }),
  release('acme-app', '1.0.0', {}, { 'acme/lib': '1.x' }),
];
const text = (path) => readFileSync(path, 'utf8');

async function setUp(puppetfile, options = {}) {
  const forge = await forgeWith(RELEASES, options);
  const code = scratch({ Puppetfile: puppetfile });
  const run = runner({ PUPC_FORGE: forge.url });
  return {
    forge,
    code,
    run,
    name: (list) => writeFileSync(`${code}/Puppetfile`, list),
    install: (...args) => run(code, ['install', ...args]),
  };
}

test('installs from the Forge, then from the cache, then updates and removes', async () => {
  const { forge, code, run, install, name } = await setUp("mod 'acme/lib', '1.0.0'\nmod 'acme/app', :latest");
  expect(await install()).toEqual({
    status: 0,
    stdout: '+ lib 1.0.0\n+ app 1.0.0\nModules in modules: 2 fetched.\n',
    stderr: '',
  });
  expect(readdirSync(`${code}/modules/lib`)).toEqual(['.pupc-install.json', 'manifests', 'metadata.json']);
  rmSync(`${code}/modules`, { recursive: true });
  forge.requests.length = 0;
  expect((await install('--offline')).stdout).toContain('2 from the cache');
  expect(forge.requests).toEqual([]);

  name("mod 'acme/lib', '2.0.0'");
  mkdirSync(`${code}/modules/mine`);
  expect((await install('--offline')).stderr).toContain('lib: acme-lib 2.0.0 is not in the cache');
  expect((await install()).stdout).toBe(
    '~ lib 1.0.0 -> 2.0.0\n- app 1.0.0\nModules in modules: 1 fetched, 1 removed.\n',
  );
  expect(readdirSync(`${code}/modules`)).toEqual(['lib', 'mine']);

  const contents = `${run.cache}/modules/v1/contents`;
  for (const file of readdirSync(contents)) writeFileSync(`${contents}/${file}`, 'damaged');
  name("mod 'acme/lib', '1.0.0'");
  expect((await install()).stdout).toContain('1 fetched');
  expect(text(`${code}/modules/lib/manifests/init.pp`)).toBe('one');
});

test('installs from git by tag, commit, branch and control branch', async () => {
  const remote = `${scratch()}/it's a $(repository)`;
  const first = commit(remote, { v: '1', 'files/run': '#!/bin/sh', '.gitattributes': 'v export-ignore' }, 'v1');
  symlinkSync('v', `${remote}/link`);
  commit(remote, { v: '2' });
  git(remote, 'branch', 'next', first);
  const refs = {
    a: "tag: 'v1'",
    b: `commit: '${first.slice(0, 9)}'`,
    c: "branch: 'main'",
    d: "branch: :control_branch, default_branch: 'main'",
    e: '',
  };
  const { code, install } = await setUp(
    Object.entries(refs)
      .map(([name, ref]) => `mod '${name}', { git: "${remote}", ${ref} }`)
      .join('\n'),
  );
  const versions = () =>
    Object.keys(refs)
      .map((name) => text(`${code}/modules/${name}/v`))
      .join('');
  expect((await install('--control-branch', 'next')).stderr).toBe('');
  expect(versions()).toBe('11212');
  expect(statSync(`${code}/modules/a/files/run`).mode & 0o100).toBe(0o100);
  expect(realpathSync(`${code}/modules/c/link`)).toBe(`${code}/modules/c/v`);
  commit(remote, { v: '3' });
  expect((await install('--control-branch', 'other')).stdout).toContain('3 fetched, 2 up to date');
  expect(versions()).toBe('11333');
  rmSync(remote, { recursive: true });
  expect((await install()).stderr).toContain('c: Cannot fetch');
  expect(versions()).toBe('11333');
});

test('keeps local changes, and folders that it did not fill', async () => {
  const { code, install, name } = await setUp("mod 'acme/lib', '1.0.0'");
  await install();
  writeFileSync(`${code}/modules/lib/manifests/init.pp`, 'own');
  expect(await install()).toMatchObject({
    status: 0,
    stderr: 'warning: lib has local changes, which stay: manifests/init.pp\n',
  });
  name("mod 'acme/lib', '2.0.0'\nmod 'acme/app'");
  expect(await install()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('has local changes: manifests/init.pp'),
  });
  rmSync(`${code}/modules/lib/.pupc-install.json`);
  expect((await install()).stderr).toContain('pupc did not install it');
  expect([text(`${code}/modules/lib/manifests/init.pp`), readdirSync(`${code}/modules`)]).toEqual(['own', ['lib']]);
  await install('--force');
  expect(text(`${code}/modules/lib/manifests/init.pp`)).toBe('two');
});

test('retries, and refuses what never matches its checksum', async () => {
  const faults = ['busy', 'cut', 'wrong'];
  const intercept = (request, response) => {
    const fault = request.url.includes('/files/') && (request.url.includes('2.0.0') ? 'wrong' : faults.shift());
    if (fault === 'cut') request.socket.destroy();
    else if (fault) response.writeHead(fault === 'busy' ? 503 : 200).end('other bytes');
    return fault;
  };
  const { code, install, name } = await setUp("mod 'acme/lib', '1.0.0'", {
    intercept,
    prefix: '/mirror',
    checksum: 'md5',
  });
  expect((await install()).status).toBe(0);
  name("mod 'acme/lib', '2.0.0'\nmod 'acme/none', '1.0.0'");
  const { stderr } = await install('--retries', '1');
  expect(stderr).toMatch(/lib: Cannot download .* its md5 checksum is .*tried 2 times/);
  expect(stderr).toContain('The module release acme-none-1.0.0 does not exist');
  expect(text(`${code}/modules/lib/manifests/init.pp`)).toBe('one');
});

test('goes through a proxy, unless NO_PROXY says otherwise', async () => {
  const { forge, code, run, name } = await setUp("mod 'acme/lib', '1.0.0'");
  const proxy = await startProxy(forge.url);
  onTestFinished(proxy.close);
  const HTTP_PROXY = proxy.url.replace('//', '//me:pw@');
  expect(await run(code, ['install'], { HTTP_PROXY, NO_PROXY: '127.0.0.1' })).toMatchObject({ status: 0 });
  expect(proxy.seen).toEqual([]);
  name("mod 'acme/lib', '2.0.0'");
  expect(await run(code, ['install'], { HTTP_PROXY })).toMatchObject({ status: 0, stderr: '' });
  expect(proxy.seen[0]).toBe(`Basic ${btoa('me:pw')}`);
});

test("gives the token to the caller's Forge alone, and shows no password", async () => {
  const files = await forgeWith(RELEASES);
  const intercept = (request, response) =>
    request.url.includes('/files/') && response.writeHead(302, { location: files.url + request.url }).end();
  const { forge, code, run, name } = await setUp("mod 'acme/lib', '1.0.0'", { intercept });
  await run(code, ['install'], { FORGE_API_KEY: 'key' });
  name(`forge '${files.url}'\nmod 'acme/lib', '2.0.0'`);
  await run(code, ['install'], { FORGE_API_KEY: 'key', PUPC_FORGE: '' });
  expect(forge.requests.map((request) => request.authorization)).toEqual(Array(3).fill('Bearer key'));
  expect(files.requests.map((request) => request.authorization)).toEqual(Array(4).fill(undefined));
  name(`mod 'x', git: '${files.url.replace('//', '//me:hunter2@')}/x.git'`);
  const { stderr } = await run(code, ['install']);
  expect(stderr).toContain('Cannot fetch');
  expect(stderr).not.toContain('hunter2');
});

test('a kill in mid-download or between two renames leaves the old modules whole', async () => {
  let running: ReturnType<typeof install>;
  const intercept = (request) => request.url.includes('acme-app') && running.child.kill('SIGKILL');
  const { code, install, name } = await setUp("mod 'acme/lib', '1.0.0'", { intercept });
  await install();
  name("mod 'acme/lib', '2.0.0'\nmod 'acme/app', '1.0.0'");
  running = install('--jobs', '1');
  expect((await running).status).toBe(null);
  expect(text(`${code}/modules/lib/manifests/init.pp`)).toBe('one');
  const aside = `${code}/modules/.pupc-staging-${running.child.pid}/old`;
  mkdirSync(aside, { recursive: true });
  renameSync(`${code}/modules/lib`, `${aside}/lib`);
  expect((await install('--offline')).status).toBe(1);
  expect([text(`${code}/modules/lib/manifests/init.pp`), readdirSync(`${code}/modules`)]).toEqual(['one', ['lib']]);
});

test('does not follow a link out of the repository', async () => {
  const { code, install } = await setUp("mod 'acme/lib', '1.0.0'");
  const elsewhere = scratch();
  symlinkSync(elsewhere, `${code}/modules`);
  expect((await install('--force')).stderr).toContain('a link that leads out');
  expect(readdirSync(elsewhere)).toEqual([]);
});

test('installs a tarball by its digest', async () => {
  const archive = tarball([['./manifests/init.pp', 'tar']]);
  const { code, install, name } = await setUp(
    `mod 'x', type: 'tarball', source: 'x.tgz', version: '${'0'.repeat(64)}'`,
  );
  writeFileSync(`${code}/x.tgz`, archive);
  expect((await install()).stderr).toContain('its sha256 checksum is');
  name(`mod 'x', type: 'tarball', source: 'x.tgz', version: '${sha256(archive)}'`);
  await install();
  expect(text(`${code}/modules/x/manifests/init.pp`)).toBe('tar');
});

test("installs a module's dependencies, or its fixtures", async () => {
  const { run } = await setUp('');
  const code = scratch({
    'metadata.json': JSON.stringify(release('acme-own', '1.0.0', {}, { 'acme/app': '>= 1.0.0' }).metadata),
  });
  const modules = `${code}/spec/fixtures/modules`;
  expect((await run(code, ['install'])).stdout).toContain('+ app 1.0.0\n+ lib 1.1.0\n');
  expect((await run(code, ['install', '--offline'])).stdout).toContain('2 up to date');
  const remote = scratch();
  commit(remote, { 'puppet/v': '1', other: '2' });
  writeFileSync(
    `${code}/.fixtures.yml`,
    `fixtures:\n  forge_modules: {lib: {repo: acme/lib, ref: 1.0.0}}\n  repositories: {sub: {repo: ${remote}, subdir: puppet}}`,
  );
  expect((await run(code, ['install'])).stderr).toBe('');
  expect([readdirSync(modules), realpathSync(`${modules}/own`), text(`${modules}/sub/v`)]).toEqual([
    ['lib', 'own', 'sub'],
    code,
    '1',
  ]);
  expect(existsSync(`${modules}/lib/spec/x.rb`)).toBe(true);
});
