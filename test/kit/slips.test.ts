import { describe, expect, test } from 'vitest';
import { openTestProject } from '../../src/library/testing.js';

const project = openTestProject({ directory: 'fixtures/typed', os: 'debian-12' });
const catalog = project.compileCode(`
  define site ($port, $root = undef) { }
  site { 'a': port => [80, { 'tls' => Sensitive('yes!') }] }
  service { 'web': enable => true }
  notify { "'quoted'": }
  file { '/a': content => inline_epp('debug on <%= $p %>', { p => Sensitive('hunter22') }) }
  file { '/c': content => inline_epp('pin <%= $q %>', { q => Sensitive(123) }) }
  file { '/b': content => Sensitive('all of this') }
`);

describe('a name that does not exist is no pass', () => {
  test.each([
    [() => catalog.assertNoResource('Servcie[web]'), 'There is no resource type Servcie. Did you mean'],
    [() => catalog.assertNoResource('Shop::Absent[web]'), 'There is no resource type Shop::Absent'],
    [() => catalog.assertNoResource('Class[shpo]'), 'There is no class'],
    [() => catalog.resource('servcie', 'web'), 'There is no resource type Servcie'],
    [() => catalog.assertResource('Service[web]', { enabel: null }), "no parameter named 'enabel'. Did you mean"],
    [() => catalog.assertResource('Site[a]', { rot: null }), "no parameter named 'rot'"],
    [() => project.compileClass('shop').assertResource('Class[shop]', { prot: null }), "no parameter named 'prot'"],
  ])('%s', (assertion, message) => {
    expect(assertion).toThrow(TypeError);
    expect(assertion).toThrow(message);
  });
});

test('what exists may be absent or unset', () => {
  for (const reference of ['Package[web]', 'Site[b]', 'Class[shop]', 'Node[a]']) catalog.assertNoResource(reference);
  catalog.assertResource('Service[web]', { ensure: null, require: null });
  catalog.assertResource('Site[a]', { root: null });
});

test('a title may be in quotes', () => {
  for (const reference of ["Service['web']", 'Service["web"]', "Notify['quoted']"]) {
    catalog.assertResource(reference);
    expect(() => catalog.assertNoResource(reference)).toThrow('Expected no');
  }
});

test('fileText hides only the secret parts', () => {
  expect(catalog.fileText('/a')).toBe('debug on [redacted]');
  expect(() => catalog.fileText('/c')).toThrow('too short to hide');
  expect(catalog.fileText('/b')).not.toContain('this');
});

test("assertions take the runner's asymmetric matchers", () => {
  const tls = expect.objectContaining({ tls: expect.stringMatching(/^yes/) });
  catalog.assertResource('Site[a]', { port: expect.arrayContaining([tls]) });
  catalog.assertResource('Site[a]', { port: [expect.any(Number), expect.anything()] });
  expect(() => catalog.assertResource('Site[a]', { root: expect.anything() })).toThrow(
    'expected "Anything", got undef',
  );
  expect(() => catalog.assertResource('Service[web]', { enable: expect.stringContaining('x') })).toThrow(
    'expected {"StringContaining":"x"}, got true',
  );
});

describe('missing facts are named as the cause', () => {
  const bare = openTestProject({ directory: 'fixtures/typed' });
  test.each([
    [bare, "notice($facts['os']['family'])", /no facts, and the code asked for os\. /],
    [bare, "if $facts['kernel'] != 'Linux' { fail('Unsupported') }", /asked for kernel/],
    [bare, 'notice($kernel)', /The node has no facts\./],
    [bare, "fail('Other')", /^Other$/],
    [project, "notice($facts['os']['tier']['name'])", /lacks: os\.tier\./],
    [project, "notice($facts['role'])\nfail('Other')", /^Other$/],
  ])('%#: %s', (where, code, message) => {
    expect(() => where.compileCode(code)).toThrow(message);
  });
});
