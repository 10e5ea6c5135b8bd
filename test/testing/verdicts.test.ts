import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FileStore } from '../../src/base/file-store.js';
import { MemoryFiles } from '../../src/base/files.js';
import { DISK } from '../../src/system/disk.js';
import { realMachine } from '../../src/system/machine.js';
import { discover } from '../../src/testing/discovery.js';
import { SpecRunner } from '../../src/testing/runner.js';

const SPECS = resolve('fixtures/specs');

function run(directory, files = DISK, setup = {}) {
  const runner = new SpecRunner(
    { ...setup, options: { directory, allowRead: [SPECS], ...setup.options } },
    realMachine(files),
  );
  return discover(new FileStore(files), directory, [], 1).specs.map((spec) => runner.run(spec));
}

function runFiles(files, setup) {
  const all = { 'manifests/init.pp': 'class m ($word = 1) { notify { "${word}": } }', ...files };
  return run(
    '/m',
    new MemoryFiles(Object.fromEntries(Object.entries(all).map(([path, text]) => [`/m/${path}`, text]))),
    setup,
  );
}

const runSpec = (body, files, setup) =>
  runFiles(
    { 'spec/classes/m_spec.rb': `require 'voxpupuli/test/spec_helper'\ndescribe 'm' do\n${body}\nend`, ...files },
    setup,
  )[0];

test.each(['verdicts', 'agent'])('every example of %s gets the verdict and the exception that RSpec gives', (name) => {
  const directory = `${SPECS}/${name}`;
  const verdicts = run(directory).flatMap(({ file, examples }) =>
    examples.map(({ id, status, failure }) => [
      `.${file.slice(directory.length)}[${id}]`,
      failure?.className ?? status,
    ]),
  );
  expect(Object.fromEntries(verdicts)).toEqual(JSON.parse(readFileSync(`${directory}/expected.json`, 'utf8')));
});

describe('what pupc cannot do fails with the reason', () => {
  const runsCommand = `let(:pre_condition) { "generate('/bin/true')" }\n`;
  test.each([
    [`${runsCommand}it { is_expected.not_to compile }`, 'is not allowed'],
    [`${runsCommand}it { is_expected.to compile.and_raise_error(/./) }`, 'is not allowed'],
    [`${runsCommand}it { is_expected.to raise_error(Exception) }`, 'is not allowed'],
    [`${runsCommand}it { pending; is_expected.to compile }`, 'is not allowed'],
    ['it { allow(File).to receive(:read); is_expected.to compile }', 'mock of File.read'],
    ["require 'webmock/rspec'; WebMock.disable_net_connect!; it { stub_request(:get, 'a') }", 'stub_request'],
    ["it { instance_double('Puppet::Module', nonsense: 1) }", 'Puppet::Module#nonsense'],
    ['it { Facter.stubs(:value) }', 'stubs'],
    ['it { expect { File.read("/etc/hostname") }.to raise_error(Exception) }', 'outside the folders'],
    ['it { expect { catalogue.to_dot }.to raise_error(NoMethodError) }', 'to_dot'],
  ])('%s', (body, reason) => {
    expect(runSpec(body).examples).toMatchObject([
      { status: 'failed', failure: { message: expect.stringContaining(reason) } },
    ]);
  });
});

test('each distinct catalog is compiled once', () => {
  const { examples, compiles } = runSpec(`[1, 2, 1, 2].each do |word|
    context(word) { let(:params) { { word: word } }; 3.times { it { is_expected.to contain_notify(word.to_s) } } }
  end`);
  expect(examples.map(({ status }) => status)).toEqual(Array(12).fill('passed'));
  expect(compiles).toBe(2);
});

test('a catalog is not reused where only a secret or a stub differs', () => {
  const { examples } = runSpec(`%w[a b].each do |word|
    context word do
      let(:facts) { { key: sensitive(word) } }
      let(:pre_condition) { 'notify { $facts[key].unwrap: }' }
      it { is_expected.to contain_notify(word) }
    end
    context word do
      before { Puppet::Parser::Functions.newfunction(:word, type: :rvalue) { |_| word } }
      let(:pre_condition) { 'notify { word(): }' }
      it { is_expected.to contain_notify(word) }
    end
  end`);
  expect(examples.map(({ status }) => status)).toEqual(Array(4).fill('passed'));
});

test('a spec that never ends fails', () => {
  const { examples } = runSpec('it { loop {} }', {}, { options: { limits: { seconds: 0.1 } } });
  expect(examples[0].failure.message).toContain('too many seconds');
});

test('a file may use what an earlier file defined', () => {
  const [, second] = runFiles({
    'spec/classes/a_spec.rb':
      "shared_examples('fine') { it { is_expected.to compile } }\ndescribe('m') { it { raise } }",
    'spec/classes/b_spec.rb': "describe('m') { include_examples 'fine' }",
  });
  expect(second).toMatchObject({ errors: [], examples: [{ status: 'passed' }] });
});

describe('on_supported_os', () => {
  const spec = 'on_supported_os.each { |os, facts| it("#{os} #{facts[:mark]}") { } }';
  const metadata = (releases) => ({
    'metadata.json': JSON.stringify({
      name: 'a-m',
      operatingsystem_support: [{ operatingsystem: 'Debian', operatingsystemrelease: releases }],
    }),
  });
  const names = ({ examples }) => examples.map(({ description }) => description.trim());

  test('gives just the systems that FacterDB has', () => {
    expect(names(runSpec(spec, metadata(['7', '10', '12'])))).toEqual(['debian-12-x86_64']);
  });

  test('reports a system that has no facts', () => {
    const result = runSpec(spec, metadata(['7', '12', '99']), { offersAllSystems: true });
    expect(names(result)).toEqual(['debian-7-x86_64', 'debian-12-x86_64']);
    expect(result.warnings).toEqual([expect.stringContaining('no facts for Debian 99')]);
  });

  test("adds the facts that voxpupuli-test mocks for a module's dependencies", () => {
    const body = `add_facts_for_metadata('dependencies' => [{ 'name' => 'puppetlabs-stdlib' }, { 'name' => 'puppet/systemd' }])
      on_supported_os.each_value { |facts| it(facts.values_at(:root_home, :service_provider, :systemd).join(' ')) { } }`;
    expect(names(runSpec(body, metadata(['12'])))).toEqual(['/root systemd true']);
  });

  test('takes the newest set of a facterdb that is not too new', () => {
    const set = (mark) =>
      JSON.stringify({ mark, os: { name: 'Debian', hardware: 'x86_64', release: { full: '12.1', major: '12' } } });
    const sets = Object.fromEntries(
      ['4.2', '4.10', '5.0'].map((version) => [`db/${version}/debian-12-x86_64.facts`, set(version)]),
    );
    expect(names(runSpec(spec, { ...metadata(['12']), ...sets }, { facterdb: '/m/db' }))).toEqual([
      'debian-12-x86_64 4.10',
    ]);
  });
});
