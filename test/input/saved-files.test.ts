// Files that only pupc reads, and bytes that are not text.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withConfigFile } from '../../src/compiler/config-file.js';
import { DISK } from '../../src/system/disk.js';
import { pupc, scratch } from '../cli/run.js';

/** As `command > file` leaves it in Windows PowerShell. */
function fromPowerShell(text) {
  return Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
}

test.each([
  ['a byte order mark', '\ufeffenvironment: staging\nseed: é\n'],
  ['UTF-16 and CRLF', fromPowerShell('environment: staging\nseed: é\n')],
])('pupc.yaml may have %s', (_, content) => {
  const directory = scratch({ 'pupc.yaml': content });
  expect(withConfigFile({ directory }, DISK)).toEqual({ directory, environment: 'staging', seed: 'é' });
});

test('a catalog may be UTF-16, with warnings above it', () => {
  const cwd = scratch({ 'manifests/site.pp': "file { '/etc/é': content => 'café' }" });
  const { stdout } = pupc(['compile'], { cwd });
  writeFileSync(`${cwd}/clean.json`, stdout);
  writeFileSync(
    `${cwd}/Saved é.JSON`,
    fromPowerShell(`\x1b[mNotice: Compiled catalog in 0.01 seconds\x1b[0m\n${stdout}`),
  );
  expect(pupc(['emit', '--catalog', 'Saved é.JSON', '--print', '/etc/é'], { cwd }).stdout).toBe('café');
  expect(pupc(['diff', '--from', 'Saved é.JSON', '--to', 'clean.json'], { cwd })).toMatchObject({ status: 0 });
});

test('bytes that are not UTF-8 survive compile, emit and diff', () => {
  const bytes = Buffer.from([0x63, 0xe9, 0x0d, 0x0a, 0x00, 0xff, 0xed, 0xb3, 0xa9, 0xc3]);
  const side = (name, content) => ({
    [`${name}/modules/m/files/raw`]: content,
    [`${name}/modules/m/templates/raw.erb`]: Buffer.from('caf\xe9 <%= 1 %>', 'latin1'),
    [`${name}/manifests/site.pp`]: `
      file { '/binary': content => binary_file('m/raw') }
      file { '/source': source => 'puppet:///modules/m/raw' }`,
  });
  // Both are the same once decoded with replacement characters.
  const cwd = scratch({ ...side('old', bytes), ...side('new', bytes.with(1, 0xe8)) });
  const contents = (out) => ['binary', 'source'].map((name) => readFileSync(`${cwd}/${out}/${name}`));
  const expected = [bytes, bytes];

  expect(pupc(['emit', 'old', '--out', 'direct'], { cwd })).toMatchObject({ status: 0 });
  expect(contents('direct')).toEqual(expected);

  const compiled = pupc(['compile', 'old', '--no-strict'], { cwd, encoding: 'buffer' });
  writeFileSync(`${cwd}/catalog.json`, compiled.stdout);
  expect(pupc(['emit', 'old', '--catalog', 'catalog.json', '--out', 'saved'], { cwd })).toMatchObject({ status: 0 });
  expect(contents('saved')).toEqual(expected);

  const { status, stdout } = pupc(['diff', '--from', 'old', '--to', 'new', '--os', 'debian-12'], { cwd });
  expect([status, stdout.match(/File\[.*?\]/g)?.sort()]).toEqual([2, ['File[/binary]', 'File[/source]']]);

  // Puppet cannot write a catalog that holds them as text.
  for (const call of ["file('m/raw')", "template('m/raw.erb')"]) {
    const refused = pupc(['compile', 'old', '-e', `file { '/a': content => ${call} }`], { cwd });
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/malformed utf-8.*binary_file/s)]);
  }
});
