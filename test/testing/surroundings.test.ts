// A compile sees what its spec has done.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FileStore } from '../../src/base/file-store.js';
import { MemoryFiles } from '../../src/base/files.js';
import { DISK } from '../../src/system/disk.js';
import { realMachine } from '../../src/system/machine.js';
import { discover } from '../../src/testing/discovery.js';
import { SpecRunner } from '../../src/testing/runner.js';

const directory = resolve('fixtures/specs/surroundings');

function run(files, names = []) {
  const runner = new SpecRunner({ options: { directory } }, realMachine(files));
  return discover(new FileStore(files), directory, names, 1).specs.map((spec) => runner.run(spec));
}

function runSpec(body) {
  const spec = `require 'spec_helper'\ndescribe 'shop' do\n${body}\nend`;
  return run(new MemoryFiles({ [`${directory}/spec/classes/a_spec.rb`]: spec }, DISK), ['spec/classes/a_spec.rb'])[0];
}

const failuresOf = ({ examples, errors }) => [...errors, ...examples.flatMap(({ failure }) => failure ?? [])];

test('every example gets the verdict and the exception that rspec-puppet gives', () => {
  const verdicts = run(DISK).flatMap(({ file, examples }) =>
    examples.map(({ id, status, failure }) => [
      `.${file.slice(directory.length)}[${id}]`,
      failure?.className ?? status,
    ]),
  );
  expect(Object.fromEntries(verdicts)).toEqual(JSON.parse(readFileSync(`${directory}/expected.json`, 'utf8')));
});

/** Three examples ask for one catalog. The last makes a change first. */
const changing = (expression, change, expected) =>
  runSpec(`let(:pre_condition) { "notify { 'answer': message => ${expression} }" }
    2.times { it { catalogue } }
    it { ${change}; expect(answer).to eq ${expected} }`);

describe('a catalog is compiled again where something that it read has changed', () => {
  test.each([
    ["shop::ask('price')", "allow(Till).to receive(:price).and_return('fake')", "'fake'"],
    ["shop::ask('price')", "def Till.price = 'new'", "'new'"],
    ["shop::ask('price')", "Till.singleton_class.prepend(Module.new { def price = super + '!' })", "'real!'"],
    ["shop::ask('limit')", "stub_const('Till::LIMIT', 5)", '5'],
    ["shop::ask('tax')", "Till::RATES['tax'] = 2", '2'],
    ["shop::ask('owner')", "Till.owner = 'me'", "'me'"],
    ["shop::ask('global')", '$till = 7', '7'],
    ["shop::ask('variable')", "ENV['TILL'] = 'open'", "'open'"],
    ["shop::ask('setting')", "Puppet[:user] = 'clerk'", "'clerk'"],
    ['$settings::user', "Puppet[:user] = 'clerk'", "'clerk'"],
    ["shop::ask('feature')", 'allow(Puppet.features).to receive(:till?).and_return(true)', 'true'],
    ["shop::ask('feature')", 'Puppet.features.add(:till) { true }', 'true'],
    ['Integer(Timestamp())', 'allow(Time).to receive(:now).and_return(Time.at(5))', '5'],
    ['old_price()', 'Puppet::Parser::Functions.newfunction(:old_price, type: :rvalue) { |_| 1 }', '1'],
    ["md5('a')", 'Puppet::Parser::Functions.newfunction(:md5, type: :rvalue) { |_| 1 }', '1'],
    ["lookup('shop::greeting')", "File.write('data/all.yaml', 'shop::greeting: new')", "'new'"],
    ["lookup('shop::greeting', undef, undef, 'none')", "File.delete('data/all.yaml')", "'none'"],
    ["shop::ask('spec/fixtures/other/hiera.yaml')", "File.write('spec/fixtures/other/hiera.yaml', 'new')", "'new'"],
    [
      "getvar('site')",
      "FileUtils.mkdir_p('spec/fixtures/manifests'); File.write('spec/fixtures/manifests/site.pp', '$site = 1')",
      '1',
    ],
    ["defined('shop::extra')", "File.write('manifests/extra.pp', 'class shop::extra { }')", 'true'],
    ["inline_template('<%= rand(1000) %>')", 'srand(1)', "'37'"],
  ])('%s after %s', (expression, change, expected) => {
    const result = changing(expression, change, expected);
    expect(failuresOf(result)).toEqual([]);
    expect(result.compiles).toBe(2);
  });
});

describe('a change that a compile did not read costs no compile', () => {
  test.each([
    "allow(Till).to receive(:owner).and_return('fake')",
    "stub_const('Other', 1)",
    "Till::RATES['tax'] = 2",
    "Puppet[:environmentpath] = Dir.mktmpdir; File.write('spec/notes', 'a')",
    "File.write('data/all.yaml', File.read('data/all.yaml')); File.write('spec/notes', 'a')",
  ])('%s', (change) => {
    const result = runSpec(`let(:pre_condition) { "notify { 'answer': message => shop::ask('price') }" }
      before { ${change} }
      3.times { it { expect(answer).to eq 'real' } }`);
    expect(failuresOf(result)).toEqual([]);
    expect(result.compiles).toBe(1);
  });
});

test("a method of the spec may read the spec's variables, so its catalog is not reused", () => {
  const result = runSpec(`price = 0
    Till.define_singleton_method(:price) { price }
    let(:pre_condition) { "notify { 'answer': message => shop::ask('price') }" }
    [1, 2].each { |wanted| it { price = wanted; expect(answer).to eq wanted } }`);
  expect(failuresOf(result)).toEqual([]);
});

test('what one file has written is gone for the next, and was never on the disk', () => {
  const specs = {
    [`${directory}/spec/classes/a_spec.rb`]: `describe('shop') { it { File.write('data/all.yaml', 'shop::greeting: new'); is_expected.to contain_notify('greeting').with_message('new') } }`,
    [`${directory}/spec/classes/b_spec.rb`]: `describe('shop') { it { is_expected.to contain_notify('greeting').with_message('module') } }`,
  };
  const results = run(new MemoryFiles(specs, DISK), ['spec/classes/a_spec.rb', 'spec/classes/b_spec.rb']);
  expect(results.map(failuresOf)).toEqual([[], []]);
});

test('a folder that the spec makes opens no way out of the sandbox', () => {
  const result = runSpec(`let(:pre_condition) { "notice(file('${resolve('package.json')}'))" }
    it { Dir.mktmpdir; FileUtils.mkdir_p('${resolve('made')}'); is_expected.to compile }`);
  expect(failuresOf(result)).toMatchObject([{ message: expect.stringContaining('Could not find any files') }]);
});

describe('nothing answers for a handle in place of the real object', () => {
  test.each([
    'catalogue.inspect',
    'catalogue.instance_variables',
    'catalogue.instance_variable_get(:@resource_table)',
    'catalogue.respond_to?(:edges)',
    'catalogue.environment_instance',
    'Marshal.dump(catalogue)',
    "catalogue.resource('Notify[greeting]').to_manifest",
    'Puppet.settings.to_json',
    'respond_to(:size).with(0)',
  ])('%s', (expression) => {
    const result = runSpec(`it { expect(${expression}).not_to eq 1 }`);
    expect(failuresOf(result)).toMatchObject([{ className: 'pupc: unsupported' }]);
  });
});

describe('a mock that only Puppet itself would meet stops as unsupported', () => {
  test.each([
    ['allow_any_instance_of(Puppet::Parser::Scope).to receive(:lookupvar)', '1'],
    ['allow(Puppet::Util::Package).to receive(:versioncmp)', "versioncmp('1', '2')"],
    ['allow(Puppet::Pops::Lookup).to receive(:lookup)', "lookup('shop::greeting')"],
    ['allow(Puppet::Pops::Time::Timestamp).to receive(:now)', 'Timestamp()'],
  ])('%s', (mock, expression) => {
    expect(failuresOf(changing(expression, mock, 'nil'))).toMatchObject([{ className: 'pupc: unsupported' }]);
  });
});

test('a compile that fails for want of a gem is unsupported', () => {
  const result = runSpec(`let(:pre_condition) { "notice(inline_template('<% require %q(toml) %>'))" }
    it { is_expected.not_to compile }`);
  expect(failuresOf(result)).toMatchObject([{ className: 'pupc: unsupported' }]);
});

test('to_ral keeps a define apart from a class of the same title', () => {
  const result = runSpec(`let(:pre_condition) { "define shelf {} shelf { 'settings': }" }
    it { expect(catalogue.to_ral.resource('Shelf[settings]').ref).to eq 'Shelf[settings]' }`);
  expect(failuresOf(result)).toEqual([]);
});

test("SIMP's systems have its modules' facts, with symbols for keys", () => {
  const result = runSpec(`require 'simp/rspec-puppet-facts'
    extend Simp::RspecPuppetFacts
    systems = [{ 'operatingsystem' => 'Rocky', 'operatingsystemrelease' => %w[8 9] }, { 'operatingsystem' => 'Debian' }]
    on_supported_os(supported_os: systems, extra_facts: { own: 1 }).each do |name, facts|
      it([name, facts[:os][:family], *facts.values_at(:osfamily, :sudo_version, :own)].join(' ')) { }
    end`);
  expect(result.examples.map(({ description }) => description)).toEqual([
    'rocky-8-x86_64 RedHat RedHat 1.8.29 1',
    'rocky-9-x86_64 RedHat RedHat 1.9.5p2 1',
  ]);
});
