import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { stalenessOf } from '../../src/diff/verify/staleness.js';
import { pupc, scratch } from '../cli/run.js';

vi.setConfig({ testTimeout: 120_000 });

/** Each edit is `[file, from, to]`, in a copy of the fixture. */
function verify(against, edits = [], ...args) {
  const cwd = scratch();
  cpSync('fixtures/verify', cwd, { recursive: true });
  for (const [file, from, to] of edits) {
    const text = readFileSync(`${cwd}/${file}`, 'utf8');
    expect(text.replace(from, to)).not.toBe(text);
    writeFileSync(`${cwd}/${file}`, text.replace(from, to));
  }
  return pupc(['verify', 'code', '--against', against, '--inventory', 'pulled', ...args], { cwd });
}

const inCode = (from, to) => ['code/manifests/site.pp', from, to];
const reportOf = (...args) => JSON.parse(verify(...args, '--format', 'json').stdout);

describe.each(['pulled', 'puppet'])("against real Puppet's catalogs in %s", (against) => {
  test('the same code is equal', () => {
    expect(verify(against, [], '--jobs', '2')).toMatchObject({ status: 0, stdout: '2 nodes: 2 equal\n' });
  });

  test('even what a diff passes over is a difference, once for both nodes', () => {
    const { causes, summary } = reportOf(against, [
      inCode("['banner', 'aaa']", "['banner']"),
      inCode('[1, 1.0,', '[1, 1,'),
      inCode('contain second', 'include second'),
      inCode("groups => ['b', 'a']", "groups => ['a', 'b']"),
      inCode("holder { 'keys':", "holder { 'other':"),
      inCode("'hunter2hunter2'", "'another secret'"),
      inCode(
        "'z' => 1, 'a' => { 'long key' => undef, 'b' => [undef] }",
        "'a' => { 'long key' => undef, 'b' => [undef] }, 'z' => 1",
      ),
      inCode("holder { 'binary':", "holder { 'binary': tag => 'new',"),
      inCode(/(holder \{ 'deferred.*\n)(.*\n)/, '$2$1'),
    ]);
    const onlyInJson = [
      "File's content differs",
      "Holder's value has the keys of a hash in another order",
      'Holder comes at another place in the order',
    ];
    expect(summary.different).toBe(2);
    expect(causes.map(({ cause }) => cause).sort()).toEqual(
      [
        "File's alias differs",
        "Holder's value differs",
        'Class is contained elsewhere',
        "User's groups differs",
        "Holder is only in Puppet's catalog",
        "Holder is only in pupc's catalog",
        "Holder's tag differs",
        'A resource has other tags',
        ...(against === 'puppet' ? onlyInJson : []),
      ].sort(),
    );
    expect(causes.filter(({ nodes }) => nodes.length !== 2)).toEqual([]);
  });
});

test('an error is a difference, and a refusal is unsupported', () => {
  const failing = inCode('include first', "if $facts['role'] == 'one' { fail('no') } else { generate('/bin/true') }");
  const { status, stdout } = verify('pulled', [failing], '--format', 'markdown');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /2 nodes: 1 different, 1 unsupported.*```text\ndifferent: pupc stops: no\n.*unsupported: .*Running \/bin\/true/s,
  );
});

test("secrets on Puppet's side stay hidden, marked or not", () => {
  const theirs = (from, to) => ['puppet/one.example.org.json', from, to];
  const { stdout } = verify('puppet', [
    inCode("'hunter2hunter2'", "'our-secret-1'"),
    inCode("'swordfish1'", "'our-secret-2'"),
    theirs('port=80', 'port=81\\ndb_password = unmarked-1\\nurl=pg://me:unmarked-2@db\\nalso hunter2hunter2'),
    theirs('"command": "/bin/true"', '"command": "/bin/true", "environment": "A=unmarked-3"'),
  ]);
  expect(stdout).toContain('port=81');
  expect(stdout).not.toMatch(/hunter2|swordfish|our-secret|unmarked/);
  expect(verify('puppet', [theirs('port=80', 'port=81')], '--no-values').stdout).not.toContain('port=');
});

test('a catalog from another commit is stale, and fails only if it differs', () => {
  const dated = [
    'pulled/catalogs/one.example.org.json',
    /"version": "\d+"/,
    '"version": "puppet-production-abc1234def0"',
  ];
  const commit = ['--commit', 'f'.repeat(40)];
  expect(verify('pulled', [dated], ...commit)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/commit abc1234def, and is equal.*1 equal, 1 stale/s),
  });
  expect(verify('pulled', [dated, inCode('port=80', 'port=1')], ...commit)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 different, 1 stale'),
  });
});

test.each([
  ['1700000000', undefined],
  ['i-0abcdef12-production-1234567', undefined],
  ['(1234567a) A change', undefined],
  ['urn:puppet:code-id:1:bbbbbbbbbbbb;production', 'commit bbbbbbbbbb'],
])('the version %s', (version, expected) => {
  const environment = 'production';
  expect(stalenessOf({ environment, versions: [version] }, { environment, commit: `1234567${'a'.repeat(33)}` })).toBe(
    expected,
  );
});
