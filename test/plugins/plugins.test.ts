// What real Puppet cannot record: our refusals, and what one compile leaves for the next.
import { expect, test } from 'vitest';
import { MemoryFiles } from '../../src/base/files.js';
import { Batch } from '../../src/compiler/batch.js';
import { realMachine } from '../../src/system/machine.js';

const LIB = '/env/modules/m/lib';

function compiler(files = {}) {
  const batch = new Batch(realMachine(new MemoryFiles({ [`${LIB}/README`]: '', ...files })), (path) => path);
  return (code) => JSON.parse(batch.answer(JSON.stringify({ environment: '/env', code })));
}

const notices = ({ logs, error }) =>
  error ?? logs.filter(({ level }) => level === 'notice').map(({ message }) => message);

const rescuing = (body) => ({
  [`${LIB}/puppet/functions/attempt.rb`]: `Puppet::Functions.create_function(:attempt) do
    def attempt
      ${body}
    rescue Exception
      'rescued'
    end
  end`,
});

test.each([
  ["Etc.getpwnam('puppet')", 'puppet'],
  ['Enumerator.new { |y| y << 1 }.next', 'Enumerator#next'],
  ['Integer.class_eval { def <(other) = true }', 'Integer#<'],
  ["'ß' =~ /ss/i", 'ignore case'],
  ["'aa' =~ /(a|b\\1)+/", 'backreference'],
  ['Puppet::SSL::Host', 'Puppet::SSL'],
  ['closure_scope.new_ephemeral', 'new_ephemeral'],
  ['closure_scope.compiler.collections', 'collections'],
  ["require 'puppet/indirector/face'", 'puppet/indirector/face'],
])('%s is unsupported at its line, and cannot be rescued', (body, named) => {
  expect(compiler(rescuing(body))('attempt()').error).toMatchObject({
    kind: 'unsupported',
    message: expect.stringContaining(named),
    file: `${LIB}/puppet/functions/attempt.rb`,
    line: 3,
  });
});

test.each(['Puppet::Nonsense', 'closure_scope.nonsense', "require 'puppet/util/nonsense'"])(
  '%s, which Puppet lacks too, can be rescued',
  (body) => {
    expect(notices(compiler(rescuing(body))('notice(attempt())'))).toEqual(['rescued']);
  },
);

test('a command needs permission', () => {
  const { error } = compiler(rescuing("Puppet::Util::Execution.execute(['true', 'x'])"))('attempt()');
  expect(error.kind).toBe('sandbox');
});

test.each([
  'scope.catalog.respond_to?(:add_resource)',
  'Puppet::FileSystem.respond_to?(:replace_file)',
  'scope.resource.parameters.delete(:name)',
  'Puppet::Pops::Serialization::ToDataConverter.convert([/a/], rich_data: true, type_by_reference: false)',
  'Puppet::Pops::Serialization::ToDataConverter.convert([:a], rich_data: true)',
  'Puppet::Pops::Serialization::ToDataConverter.convert([[1]] * 2)',
  'Puppet[:strict] = :off',
  'Puppet[:strict] = :off; scope.call_function("join", [[]]); Puppet[:strict] = :error',
])('%s is unsupported, and gets no guess', (code) => {
  expect(compiler({})(`inline_template('<% ${code} %>')`).error.kind).toBe('unsupported');
});

test('a 3.x function may not define methods', () => {
  const files = {
    [`${LIB}/puppet/parser/functions/helped.rb`]:
      "Puppet::Parser::Functions.newfunction(:helped, doc: 'no def here') do |args|\n  def helper = 1\nend",
  };
  expect(compiler(files)('helped()').error.message).toMatch(
    /Illegal method definition of method 'helper' .* on line 6/,
  );
});

test.each([
  ['module PuppetX; module Thing; N = 7; end; end', 'PuppetX::Thing::N'],
  ['class Integer; def seven; 7; end; end', '1.seven'],
  ['def File.seven; 7; end', 'File.seven'],
  ['Array.include(Module.new { def seven; 7; end })', '[].seven'],
  ['require "shellwords"', '"7".shellescape'],
])("a template sees what a type's file has left: %s", (before, use) => {
  const compile = compiler({
    [`${LIB}/puppet/type/thing.rb`]: `${before}; Puppet::Type.newtype(:thing) { newparam(:name) }`,
  });
  expect(notices(compile(`thing { 'a': } notice(inline_template('<%= ${use} %>'))`))).toEqual(['7']);
});

test('what Ruby changes is gone in the next compile', () => {
  const compile = compiler({
    '/env/hiera.yaml': 'version: 5',
    '/env/data/common.yaml': 'list: [b, a]',
    [`${LIB}/puppet/type/thing.rb`]: '$loaded = true; Puppet::Type.newtype(:thing) { newparam(:name) }',
  });
  const code = `
    thing { 'a': }
    $list = lookup('list')
    notice(inline_template('<%= [@list.dup, $seen, $loaded].inspect %><% @list.sort!; $seen = 1 %>'))`;
  const first = notices(compile(code));
  expect(first).toEqual(['[["b", "a"], nil, true]']);
  expect(notices(compile(code))).toEqual(first);
});

test('a missing name in a template does not print the variables', () => {
  const { error } = compiler()("$password = 'hunter2' inline_template('<%= @password && nonsense %>')");
  expect(error.message).toContain('nonsense');
  expect(error.message).not.toContain('hunter2');
});

test.each([
  ['Facter.value(:memorysize)', "Facter.value('memorysize') is taken to be nil"],
  ["Facter.value('os.family')", `Facter.value('os.family') is taken to be "Debian"`],
  ['Facter[:kernel]', "Facter.fact('kernel') is taken to be nil"],
  ['Facter.to_hash', 'Facter.to_hash is taken to be {}'],
])('%s warns once that its answer is made up', (body, warning) => {
  const { logs } = compiler(rescuing(body))('attempt() attempt()');
  expect(logs).toMatchObject([{ level: 'warning', message: expect.stringContaining(warning) }]);
});

test("another module's broken metadata.json does not replace the error for an unknown name", () => {
  const { error } = compiler({ '/env/modules/m/metadata.json': '{bad' })('nosuch()');
  expect(error.message).toMatch("Unknown function: 'nosuch'");
});
