import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { describe, expect, test } from 'vitest';
import { scratch } from '../cli/run.js';
import { write } from './planning.js';

/** Lets some renames pass. One failure then stands for a fault of the disk, and failures for good leave what a kill would. */
function withFailingRenames(passing, forGood, work) {
  const real = fs.renameSync;
  let count = 0;
  fs.renameSync = (from, to) => {
    const fails = forGood ? count++ >= passing : count++ === passing;
    if (fails) throw Object.assign(new Error('ENOSPC: no space left on device, rename'), { syscall: 'rename' });
    real(from, to);
  };
  syncBuiltinESMExports();
  try {
    work();
  } finally {
    fs.renameSync = real;
    syncBuiltinESMExports();
  }
}

function contents(root, folder = '') {
  const entries = fs.readdirSync(root + folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isSymbolicLink()) return [[path, `-> ${fs.readlinkSync(root + path)}`]];
    return entry.isDirectory()
      ? [[path, '/'], ...Object.entries(contents(root, path))]
      : [[path, fs.readFileSync(root + path, 'utf8')]];
  });
  return Object.fromEntries(entries);
}

const withoutManifest = (root) =>
  Object.fromEntries(Object.entries(contents(root)).filter(([path]) => !path.startsWith('/.pupc')));
const modeOf = (path) => fs.statSync(path).mode & 0o7777;

const FIRST =
  "file { '/etc/a': content => '1'; '/etc/same': content => 's'; '/etc/d/x': content => 'x'; '/opt/old': content => 'o'; '/var/l': target => '/a' }";
const SECOND =
  "file { '/etc/a': content => '2'; '/etc/same': content => 's'; '/etc/d': content => 'd'; '/srv/new': content => 'n'; '/var/l/f': content => 'f' }";

describe.skipIf(process.platform === 'win32')('writing a tree', () => {
  test.each([
    ['/etc/same', (path) => fs.writeFileSync(path, 'mine')],
    ['/opt/old', (path) => fs.writeFileSync(path, 'mine')],
    ['/var/l', (path) => fs.rmSync(path) ?? fs.symlinkSync('/mine', path)],
    ['/etc/a', (path) => fs.rmSync(path) ?? fs.symlinkSync('/mine', path)],
  ])('an edit of %s stops the next run, unless that is forced', (path, edit) => {
    const [root, fresh] = [scratch(), scratch()];
    write(FIRST, root);
    edit(root + path);
    const before = contents(root);
    for (const dryRun of [true, false])
      expect(() => write(SECOND, root, {}, dryRun)).toThrow(`by hand: ${root}${path}`);
    expect(contents(root)).toEqual(before);
    write(SECOND, root, { force: true });
    write(SECOND, fresh);
    expect(contents(root)).toEqual(contents(fresh));
  });

  test('an edit that the catalog has caught up with stops nothing', () => {
    const root = scratch();
    write(FIRST, root);
    fs.writeFileSync(`${root}/etc/a`, '2');
    expect(write(SECOND, root).updated).not.toContain('/etc/a');
  });

  test('a second run updates, removes, and keeps what is the same', () => {
    const root = `${scratch()}/root`;
    write(FIRST, root);
    const { ino } = fs.statSync(`${root}/etc/same`);
    const expected = {
      created: ['/srv', '/srv/new', '/var/l/f'],
      updated: ['/etc/a', '/etc/d', '/var/l'],
      removed: ['/etc/d/x', '/opt/old', '/opt'],
    };
    const before = contents(root);
    expect(write(SECOND, root, {}, true)).toMatchObject(expected);
    expect(contents(root)).toEqual(before);
    expect(write(SECOND, root)).toMatchObject(expected);
    const fresh = scratch();
    write(SECOND, fresh);
    expect(contents(root)).toEqual(contents(fresh));
    expect(fs.statSync(`${root}/etc/same`).ino).toBe(ino);
    expect(write(SECOND, root)).toEqual({ created: [], updated: [], removed: [], leftAlone: [] });
  });

  test('modes are exact, and a read-only folder can still be updated', () => {
    const root = scratch();
    const code = (text, mode) =>
      `file { '/d': ensure => directory, mode => '${mode}'; '/d/f': content => '${text}', mode => '0440' }`;
    write(code('1', '0555'), root);
    write(code('2', '0555'), root);
    expect([modeOf(`${root}/d`), modeOf(`${root}/d/f`), contents(root)['/d/f']]).toEqual([0o555, 0o440, '2']);
    write(code('2', '1777'), root);
    expect(modeOf(`${root}/d`)).toBe(0o1777);
  });

  test('a file whose owner cannot be set is not setuid', () => {
    const root = scratch();
    write("file { '/f': content => '', mode => '4755', owner => 'ann' }", root);
    expect(modeOf(`${root}/f`)).toBe(0o755);
    expect(contents(root)['/etc/tmpfiles.d/pupc.conf']).toContain('z /f 4755 ann root\n');
  });

  test("others' files and folders stay", () => {
    const root = scratch({ 'etc/mine': 'm' });
    fs.mkdirSync(`${root}/var`, 0o700);
    expect(write(`${FIRST} file { '/var': ensure => directory }`, root).leftAlone).toEqual(['/var']);
    fs.writeFileSync(`${root}/opt/note`, 'n');
    write('notify { a: }', root);
    expect(withoutManifest(root)).toEqual({
      '/etc': '/',
      '/etc/mine': 'm',
      '/opt': '/',
      '/opt/note': 'n',
      '/var': '/',
    });
    expect(modeOf(`${root}/var`)).toBe(0o700);
  });

  test("it refuses to overwrite another's file, and changes nothing", () => {
    const root = scratch({ 'etc/a': 'mine' });
    expect(() => write(FIRST, root)).toThrow(`Refusing to overwrite what pupc did not write: ${root}/etc/a`);
    expect(contents(root)).toEqual({ '/etc': '/', '/etc/a': 'mine' });
  });

  test('no link leads a write or a removal outside', () => {
    const [root, outside] = [scratch(), scratch({ old: 'theirs' })];
    write(
      `file { '/l': target => '${outside}'; '/l/x': content => 'x'; '/up': target => '../../..'; '/up/y': content => 'y' }`,
      root,
    );
    expect(contents(root)).toMatchObject({ [`${outside}/x`]: 'x', '/y': 'y' });
    write(FIRST, root);
    fs.rmSync(`${root}/opt`, { recursive: true });
    fs.symlinkSync(outside, `${root}/opt`);
    expect(() => write(FIRST, root)).toThrow('Refusing to overwrite');
    write(SECOND, root);
    expect(contents(outside)).toEqual({ '/old': 'theirs' });
  });

  test('an edited manifest removes nothing outside, and a broken one is refused', () => {
    const manifest = JSON.stringify({ version: 1, paths: [{ path: '/../kept', kind: 'file' }] });
    const folder = scratch({ kept: 'k', 'root/.pupc/manifest.json': manifest, 'broken/.pupc/manifest.json': '{' });
    write(FIRST, `${folder}/root`);
    expect(contents(folder)['/kept']).toBe('k');
    expect(() => write(FIRST, `${folder}/broken`)).toThrow('manifest.json is not JSON');
  });

  test.each([0, 1, 2, 3, 4, 5, 6, 7])('a failure of rename %i leaves the earlier tree', (count) => {
    const root = scratch();
    write(FIRST, root);
    const before = contents(root);
    expect(() => withFailingRenames(count, false, () => write(SECOND, root))).toThrow('no space left on device');
    expect(contents(root)).toEqual(before);
  });

  test.each([1, 2, 3, 4, 5, 6, 7])('the next run undoes a kill at rename %i', (count) => {
    const root = scratch();
    write(FIRST, root);
    const before = contents(root);
    expect(() => withFailingRenames(count, true, () => write(SECOND, root))).toThrow();
    expect(write(FIRST, root)).toMatchObject({ created: [], updated: [], removed: [] });
    expect(contents(root)).toEqual(before);
  });

  test('it refuses a tree that another process is writing', () => {
    const root = scratch({ '.pupc/work/pid': String(process.ppid) });
    expect(() => write(FIRST, root)).toThrow(`Process ${process.ppid} is writing`);
  });
});
