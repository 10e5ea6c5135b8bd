import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { catalogToJson } from '../../src/catalog/json.js';
import { openProject, realMachine } from '../../src/system/machine.js';

const FILES = {
  '/env/hiera.yaml': 'version: 5',
  '/env/data/common.yaml': 'web::hosts: [c, a, b]',
  '/env/manifests/site.pp': 'node a { include web } node b { include web, web::vandal }',
  '/env/modules/web/types/hosts.pp': 'type Web::Hosts = Array[Web::Host]',
  '/env/modules/web/types/host.pp': 'type Web::Host = Variant[String, Web::Hosts]',
  '/env/modules/web/manifests/init.pp':
    'class web(Web::Hosts $hosts) { file { "/hosts": content => template("web/hosts.erb") } }',
  '/env/modules/web/manifests/vandal.pp': 'class web::vandal { notice(template("web/vandal.erb")) }',
  '/env/modules/web/templates/hosts.erb': '<%= @hosts.join(" ").upcase %> <%= $seen.inspect %> <%= rand(1000) %>',
  '/env/modules/web/templates/vandal.erb':
    '<% scope["web::hosts"].sort!; $seen = 1; String.class_eval { def upcase; "x"; end } %>',
};

const open = () => openProject({ directory: '/env' }, realMachine(new MemoryFiles(FILES)));

function contentsRead(project, node) {
  const reads = project.compile(project.requestFor({ node })).dependencies.files.reads();
  return reads.filter(({ kind }) => kind === 'content').map(({ path }) => path);
}

function compile(project, node) {
  const outcome = project.compile(project.requestFor({ node }));
  if (outcome.error) throw outcome.error;
  return catalogToJson(outcome.catalog);
}

test('what one node does to data, globals and core classes never reaches another', () => {
  const project = open();
  const first = compile(project, 'a');
  compile(project, 'b');
  expect(first).toMatch(/"content":"C A B nil \d+"/);
  expect(compile(project, 'a')).toBe(first);
});

test('a compile is seen to read the same files whether or not caches answer', () => {
  const read = (project) =>
    contentsRead(project, 'a')
      .filter((path) => path in FILES)
      .sort();
  const warm = open();
  compile(warm, 'b');
  const expected = Object.keys(FILES).filter((path) => !path.includes('vandal'));
  expect(read(open())).toEqual(expected.sort());
  expect(read(warm)).toEqual(expected);
  expect(read(warm)).toEqual(expected);
});

test('an alias rests on the file of one that an earlier compile had already resolved', () => {
  const files = new MemoryFiles({
    '/env/manifests/site.pp': 'node a { notice(Web::Port, Web::Ports) } node b { notice(Web::Ports) }',
    '/env/modules/web/types/port.pp': 'type Web::Port = Integer',
    '/env/modules/web/types/ports.pp': 'type Web::Ports = Array[Web::Port]',
  });
  const project = openProject({ directory: '/env' }, realMachine(files));
  compile(project, 'a');
  expect(contentsRead(project, 'b')).toContain('/env/modules/web/types/port.pp');
});

test.each([
  ['Web::Site', '/env/modules/web/manifests/site.pp'],
  ['Web::Sites', '/env/modules/web/manifests/site.pp'],
  ['Vhost', '/env/modules/web/lib/puppet/type/vhost.rb'],
])('%s rests on the file of a resource type that an earlier compile had already loaded', (type, path) => {
  const files = new MemoryFiles({
    '/env/manifests/site.pp': `node a { web::site { a: } vhost { a: } notice(${type}) } node b { notice(${type}) }`,
    '/env/modules/web/manifests/site.pp': 'define web::site {}',
    '/env/modules/web/types/sites.pp': 'type Web::Sites = Array[Web::Site]',
    '/env/modules/web/lib/puppet/type/vhost.rb': 'Puppet::Type.newtype(:vhost) { newparam(:name) }',
  });
  const project = openProject({ directory: '/env' }, realMachine(files));
  compile(project, 'a');
  expect(contentsRead(project, 'b')).toContain(path);
});

test('each compile is warned of an outside path that a cached resource type asked about', () => {
  const files = new MemoryFiles({
    '/env/manifests/site.pp': 'vhost { a: }',
    '/env/modules/web/lib/puppet/type/vhost.rb':
      "Puppet::Type.newtype(:vhost) { newparam(:name); newparam(:tls) if File.exist?('/opt/tls') }",
  });
  const project = openProject({ directory: '/env' }, realMachine(files));
  for (const node of ['a', 'b'])
    expect(project.compile(project.requestFor({ node })).logs[0].message).toMatch(/^\/opt\/tls counts as absent/);
});

test('a compile rests on a path that it only found to be outside the sandbox', () => {
  const files = new MemoryFiles({ '/env/environment.conf': 'modulepath = /opt/modules', '/env/manifests/site.pp': '' });
  const project = openProject({ directory: '/env' }, realMachine(files));
  const reads = project.compile(project.requestFor({})).dependencies.files.reads();
  expect(reads.map(({ path }) => path)).toContain('/opt/modules');
});
