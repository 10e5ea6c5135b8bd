import { resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expression, openTestProject, sensitive } from '../../src/library/testing.js';

const shop = openTestProject({ directory: 'fixtures/typed', os: 'debian-12' });
const site = openTestProject({ directory: 'fixtures/example', os: 'debian-12' });

test('any JSON value reaches a parameter unchanged', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 2 }), fc.string(), (value, text) => {
      const anything = JSON.parse(JSON.stringify([value, text]));
      const catalog = shop.compileClass('shop', { parameters: { anything } });
      expect(catalog.resource('Class', 'shop')?.parameters.anything).toEqual(anything);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('what is no Puppet value is refused', () => {
  expect(() => shop.compileClass('shop', { parameters: { anything: new Date() } })).toThrow(
    'A Date is not a Puppet value',
  );
  expect(() => shop.compileDefine("x { 'a': } y", 'b')).toThrow("is not a type's name");
});

test('inline Hiera data comes first, and lasts for one compile', () => {
  site
    .compileClass('web', { hiera: { 'web::port': 81 }, preCondition: "package { 'nginx': }" })
    .assertResource('Class[web]', { port: 81 });
  shop.compileClass('shop', { hiera: { 'shop::port': 81 } }).assertResource('Class[Shop]', { port: 81 });
  shop.compileClass('shop').assertResource('Class[Shop]', { port: 8080 });
});

test("inline Hiera data is laid over a global layer's own", () => {
  const project = openTestProject({ directory: 'fixtures/typed', hieraConfig: 'fixtures/example/hiera.yaml' });
  const code = "notify { 'n': message => [lookup('a'), lookup('web::port', undef, undef, 'unset')] }";
  const own = project.compileCode(code.replace("lookup('a')", '1'), { facts: { role: 'web' } }).resource('notify', 'n');
  project.compileCode(code, { hiera: { a: 1 }, facts: { role: 'web' } }).assertResource('Notify[n]', own?.parameters);
  expect(own?.parameters.message).not.toContain('unset');
});

test('stubs are values or functions', () => {
  const stubs = { 'vault::read': (path) => `at ${path}`, fqdn_rand: 7 };
  const catalog = shop.compileCode("notify { vault::read('x'): message => fqdn_rand(60) }", { stubs });
  catalog.assertResource('Notify[at x]', { message: 7 });
});

test('an inline fleet answers queries and collectors', () => {
  const nodes = {
    'a.example.com': { facts: { role: 'web', networking: { ip: '192.0.2.9' } } },
    'proxy1.example.com': { os: 'debian-12', facts: { role: 'proxy' } },
  };
  const project = openTestProject({ directory: 'fixtures/typed', os: 'debian-12' });
  const catalog = project.compileCode("Notify <<| |>> notify { 'all': message => query_nodes('role=web') }", {
    nodes: { ...nodes, 'b.example.com': { classes: ['shop::announce'] } },
  });
  catalog.assertResource('Notify[all]', { message: ['a.example.com'] });
  catalog.assertResource('Notify[b.example.com]');
});

test("a node has the inventory's facts, not the default ones", () => {
  expect(site.compileNode('proxy1.example.com').fileText('/etc/haproxy/haproxy.cfg')).toContain(
    'server web2 192.0.2.13:8080',
  );
  expect(site.compileNode('web1.example.com').resource('Class', 'web')?.parameters.port).not.toBe(80);
});

test('a catalog is checked as an agent would check it', () => {
  expect(() => shop.compileCode("file { 'a': }")).toThrow('File paths must be fully qualified');
  shop.compileCode("file { 'a': }", { validate: false }).assertResource('File[a]');
});

test('assertions fail, and say why', () => {
  const catalog = shop.compileClass('shop', { parameters: { password: sensitive('hunter22') } });
  const [folder, config] = ['File[/etc/shop]', 'File[/etc/shop/shop.conf]'] as const;
  catalog.assertOrder(folder, config, 'Service[shop]');
  catalog.assertResource(config, { content: /port = 8080/, mode: null });
  catalog.assertResource('File[/etc/shop/password]', { content: 'hunter22' });
  catalog.assertNoResource('Service[other]');
  expect(() => catalog.assertOrder('File[/etc/shop/password]', config)).toThrow('No relationship puts');
  expect(() => catalog.assertRefreshes(folder, 'Service[shop]')).toThrow('does not refresh');
  expect(() => catalog.assertResource('Service[shoop]')).toThrow(/has no Service\[shoop\]\. .*Service\[shop\]/);
  expect(() => catalog.assertResource('Class[Shop]', { port: '8080' })).toThrow('port: expected "8080", got 8080');
  expect(() => catalog.assertResource('File[/etc/shop/password]', { content: 'x' })).toThrow('got [redacted]');
  expect(() => catalog.assertNoResource(folder)).toThrow(/Expected no File.*init.pp, line: 9/);
  expect(() => catalog.assertNoResource('shop')).toThrow('is not a reference');
  expect(() => catalog.fileText('/etc/other')).toThrow('No file would be written');
  expect(catalog.fileText('/etc/shop/password')).not.toContain('hunter22');
  expect(catalog.fileText('/etc/shop/password', { showSecrets: true })).toBe('hunter22');
});

test('a snapshot holds no secret and no path of this machine', () => {
  const anything = expression(
    `[Sensitive('swordfish').unwrap, "\${module_directory('shop')}/x", Deferred('length', [[Sensitive('abc')]])]`,
  );
  const snapshot = shop.compileClass('shop', { parameters: { password: sensitive('hunter22'), anything } }).snapshot();
  expect(snapshot).not.toContain(resolve('.'));
  expect(snapshot).toBe(`Class[Shop]
  anything => ["[redacted]", "<module shop>/x", Deferred("length", [[[redacted]]])]
  items => []
  menu => {}
  password => [redacted]
  port => 8080
  state => "open"
File[/etc/shop/password]
  content => [redacted]
File[/etc/shop/shop.conf]
  content => |
    state = open
    port = 8080
  notify => ["Service[shop]"]
File[/etc/shop]
  ensure => "directory"
Service[shop]
  ensure => "running"
`);
});
