// What r10k, librarian-puppet and puppetlabs_spec_helper do with the same lists.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { scratch } from '../cli/run.js';
import { forgeWith, runner } from './run.js';
import { commit, git, release } from './servers.js';

vi.setConfig({ testTimeout: 120_000 });

const RELEASES = [
  ...['1.0.0', '1.1.0', '2.0.0'].map((version) => release('acme-lib', version, { v: version })),
  { ...release('acme-old', '1.0.0'), module: { deprecated_at: '2024-01-01', superseded_by: { slug: 'acme-lib' } } },
];
const text = (path) => readFileSync(path, 'utf8');

async function setUp(files) {
  const run = runner({ PUPC_FORGE: (await forgeWith(RELEASES)).url });
  const code = scratch(files);
  return { code, run, install: (variables = {}) => run(code, ['install'], variables) };
}

test('installs revisions from a SHA-256 remote, and again through a damaged mirror', async () => {
  const remote = scratch();
  git(remote, 'init', '-q', '-b', 'main', '--object-format=sha256');
  commit(remote, { v: '1' });
  commit(remote, { v: '2' }, 'v2');
  commit(remote, { v: '3' });
  const refs = { a: 'main~1', b: 'v2^', c: 'HEAD~2' };
  const lines = Object.entries(refs).map(([name, ref]) => `mod '${name}', git: '${remote}', ref: '${ref}'`);
  const { code, run, install } = await setUp({ Puppetfile: lines.join('\n') });
  const versions = () => Object.keys(refs).map((name) => text(`${code}/modules/${name}/v`));
  expect((await install()).stderr).toBe('');
  expect(versions()).toEqual(['2', '1', '1']);
  for (const damaged of [/\/objects\//, /\/refs\//, /./]) {
    const files = readdirSync(run.cache, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
    for (const path of files.map((one) => `${one.parentPath}/${one.name}`).filter((one) => damaged.test(one))) {
      rmSync(path);
      writeFileSync(path, 'damaged');
    }
    rmSync(`${code}/modules`, { recursive: true });
    expect((await install()).stderr).toBe('');
    expect(versions()).toEqual(['2', '1', '1']);
  }
});

test("on a detached HEAD, :control_branch is CI's branch, or the default with a warning", async () => {
  const remote = scratch();
  git(remote, 'branch', 'feature', commit(remote, { v: 'feature' }));
  commit(remote, { v: 'main' });
  const { code, install } = await setUp({});
  commit(code, { Puppetfile: `mod 'm', git: '${remote}', branch: :control_branch, default_branch: 'main'` });
  git(code, 'checkout', '-q', '--detach');
  expect((await install({ GITHUB_HEAD_REF: 'feature', GITHUB_REF: 'refs/pull/1/merge' })).stderr).toBe('');
  expect(text(`${code}/modules/m/v`)).toBe('feature');
  expect((await install({ GITHUB_HEAD_REF: '', GITHUB_REF: 'refs/tags/v1' })).stderr).toContain("so 'main' is used");
  expect(text(`${code}/modules/m/v`)).toBe('main');
});

test('warns of a deprecated module whenever it is installed', async () => {
  const { code, install } = await setUp({ Puppetfile: "mod 'acme/old', '1.0.0'" });
  const warning = 'acme-old has been deprecated in favour of acme-lib';
  expect((await install()).stderr).toContain(warning);
  expect((await install()).stderr).toBe('');
  rmSync(`${code}/modules`, { recursive: true });
  expect((await install()).stderr).toContain(warning);
});

test("follows librarian-puppet's metadata, and the dependencies of its git modules", async () => {
  const remote = scratch();
  commit(remote, { 'metadata.json': JSON.stringify(release('acme-app', '1.0.0', {}, { 'acme/lib': '1.x' }).metadata) });
  const { code, install } = await setUp({
    'metadata.json': JSON.stringify(release('acme-own', '1.0.0', {}, { 'acme/app': '*', 'acme/lib': '*' }).metadata),
    Puppetfile: `metadata\nmod 'acme/app', git: '${remote}'`,
  });
  expect((await install()).stderr).toBe('');
  expect([readdirSync(`${code}/modules`), text(`${code}/modules/lib/v`)]).toEqual([['app', 'lib'], '1.1.0']);
});

test('fixtures take a range, a subdir, and a release in the place of a clone of another version', async () => {
  const remote = scratch();
  commit(remote, { 'code/v': 'git', v: 'root', 'metadata.json': '{"version": "1.0.0"}' });
  const { code, install } = await setUp({});
  const lib = `${code}/spec/fixtures/modules/lib`;
  const installed = async (ref) => {
    const sections = `repositories: {lib: {repo: ${remote}, subdir: code}}, forge_modules: {lib: {repo: acme/lib, ref: ${ref}}}`;
    writeFileSync(`${code}/.fixtures.yml`, `fixtures: {${sections}}`);
    await install();
    return text(`${lib}/v`);
  };
  expect(await installed('1.0.0')).toBe('git');
  expect([existsSync(`${lib}/metadata.json`), existsSync(`${lib}/code`)]).toEqual([true, false]);
  expect(await installed('1.x')).toBe('1.1.0');
});
