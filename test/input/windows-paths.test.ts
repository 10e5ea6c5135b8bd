// Windows itself is not at hand, so these compile from files in memory whose paths start with a drive.
import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { openProject, realMachine } from '../../src/system/machine.js';

const ROOT = 'C:/Users/Zoë/code';
const FILES = {
  'environment.conf': 'modulepath = site:modules',
  'pupc.yaml': 'inventory: nodes',
  'nodes/a.json': '{"role": "web"}',
  'hiera.yaml': "version: 5\nhierarchy: [{name: a, path: '%{facts.role}.yaml'}, {name: b, glob: 'more/*.yaml'}]",
  'data/web.yaml': 'one: 1',
  'data/more/b.yaml': 'two: 2',
  'site/m/files/f': 'file',
  'site/m/templates/t.erb': 'erb',
  'site/m/templates/t.epp': 'epp',
  'site/m/lib/puppet_x/helper.rb': "HELPER = 'helper'",
  'site/m/lib/puppet/parser/functions/old.rb':
    'Puppet::Parser::Functions.newfunction(:old, type: :rvalue) { |args| "old" }',
};

function noticed(code, more = {}) {
  const files = Object.entries({ ...FILES, ...more }).map(([path, text]) => [`${ROOT}/${path}`, text]);
  const all = new MemoryFiles({ ...Object.fromEntries(files), 'C:/secret': 'secret' });
  const project = openProject({ directory: ROOT }, realMachine(all));
  const { error, logs } = project.compile(project.requestFor({ node: 'a', code: `notice(${code})` }));
  return error?.message ?? logs.map(({ message }) => message).join('\n');
}

test.each([
  ['lookup(one), lookup(two)', '1 2'],
  ["file('m/f'), template('m/t.erb'), epp('m/t'), old()", 'file erb epp old'],
  ["file(find_file('m/f')), template(find_template('m/t.erb')), epp(find_template('m/t.epp'))", 'file erb epp'],
  ['file("${module_directory(m)}/files/f")', 'file'],
  ["file('C:/secret')", 'Could not find any files from C:/secret'],
  [`inline_template('<%= scope.function_old([]) %>')`, 'old'],
])('%s', (code, expected) => {
  expect(noticed(code)).toBe(expected);
});

test.each([
  "require 'puppet_x/helper'",
  "require_relative '../../puppet_x/helper'",
  "require File.expand_path('../../../puppet_x/helper', __FILE__)",
  "require File.expand_path(File.join(File.dirname(__FILE__), '..', '..', 'puppet_x', 'helper'))",
  "require File.join(File.realpath(__dir__), '../../puppet_x/helper.rb')",
  "require 'pathname'; require((Pathname.new(__FILE__).dirname + '../../puppet_x/helper').expand_path.to_s)",
  "$LOAD_PATH.unshift(File.expand_path('../../puppet_x', __dir__)); require 'helper'",
  "Dir[File.join(__dir__, '../../puppet_x/*.rb')].each { |path| require path }",
])('a plugin finds its library by %s', (line) => {
  const plugin = `${line}\nPuppet::Functions.create_function(:f) { def f = HELPER }`;
  expect(noticed('f()', { 'site/m/lib/puppet/functions/f.rb': plugin })).toBe('helper');
});
