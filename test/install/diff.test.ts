import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { scratch } from '../cli/run.js';
import { forgeWith, runner } from './run.js';
import { commit, release } from './servers.js';

vi.setConfig({ testTimeout: 120_000 });

const lib = (version) =>
  release('acme-lib', version, { 'manifests/init.pp': `class lib { notify { 'n': message => 'v${version}' } }` });

async function setUp(more = {}) {
  const forge = await forgeWith([lib('1.0.0'), lib('2.0.0')]);
  const code = scratch();
  commit(code, {
    Puppetfile: "mod 'acme/lib', '1.0.0'",
    '.gitignore': 'modules',
    'manifests/site.pp': 'include lib',
    ...more,
  });
  const run = runner({ PUPC_FORGE: forge.url });
  const diff = (...args) => run(code, ['diff', '--from', 'HEAD', '--os', 'debian-12', ...args]);
  return {
    code,
    diff,
    install: () => run(code, ['install']),
    name: (list) => writeFileSync(`${code}/Puppetfile`, list),
  };
}

const BUMPED = { status: 2, stdout: expect.stringMatching(/- message: .?v1\.0\.0.?\n.*\+ message: .?v2\.0\.0/) };

test('a bump is fetched with --allow-net, and is then in the cache', async () => {
  const { code, diff, name } = await setUp();
  name("mod 'acme/lib', '2.0.0'");
  expect(await diff()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/acme-lib 1.0.0 is not in the cache.*--allow-net/s),
  });
  expect(await diff('--allow-net')).toMatchObject(BUMPED);
  expect(await diff('--jobs', '2', '--no-cache')).toMatchObject(BUMPED);
  expect(existsSync(`${code}/modules`)).toBe(false);
});

test('what is installed stands only for the version that it is', async () => {
  const { code, diff, name, install } = await setUp();
  await install();
  expect(await diff()).toMatchObject({ status: 0, stderr: '' });
  name("mod 'acme/lib', '2.0.0'");
  expect((await diff()).stderr).toContain('acme-lib 2.0.0 is not in the cache');
  await install();
  expect(await diff()).toMatchObject(BUMPED);
  rmSync(`${code}/modules/lib/.pupc-install.json`);
  expect(await diff()).toMatchObject(BUMPED);
  name('');
  expect(await diff()).toMatchObject({ status: 1, stdout: expect.stringContaining('newly broken') });
});

test('a Puppetfile that cannot be run passes only where it has not changed', async () => {
  const { diff, name } = await setUp({ Puppetfile: "mod 'x', svn: 'a'", 'manifests/site.pp': "notify { 'n': }" });
  expect(await diff()).toMatchObject({ status: 0, stderr: expect.stringContaining('taken as they are installed') });
  name("mod 'x', svn: 'b'");
  expect((await diff()).status).toBe(1);
});
