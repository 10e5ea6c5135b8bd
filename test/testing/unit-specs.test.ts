import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';

const PASSING = "describe('m') { it { is_expected.to contain_notify('a') } }";
const BEYOND_PUPC = "describe('a') { it { Puppet::Resource::Catalog.new.apply } }";

function moduleWith(files) {
  const directory = mkdtempSync(join(tmpdir(), 'pupc-units-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const metadata = { name: 'a-m', version: '1.0.0', author: 'a', license: 'MIT', source: 'a', dependencies: [] };
  const all = {
    'metadata.json': JSON.stringify(metadata),
    'manifests/init.pp': 'class m { notify { a: } }',
    'spec/classes/m_spec.rb': PASSING,
    ...files,
  };
  for (const [path, text] of Object.entries(all)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  const run = (...args) =>
    spawnSync(process.execPath, [resolve('bin/pupc.js'), 'test', '-j', '1', ...args], {
      cwd: directory,
      encoding: 'utf8',
    });
  const statuses = () =>
    JSON.parse(run('-f', 'json').stdout).examples.map(({ exception }) => exception?.class ?? 'passed');
  return { directory, run, statuses };
}

describe('exclusion', () => {
  test('what pupc cannot run fails, with a line for pupc.yaml that skips the file', () => {
    const { directory, run } = moduleWith({ 'spec/unit/a [1]_spec.rb': BEYOND_PUPC });
    const { status, stdout } = run();
    expect(status).toBe(1);
    writeFileSync(`${directory}/pupc.yaml`, /^ +(test: \{.*)/m.exec(stdout)[1]);
    expect(run()).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/1 example, 0 failures, 1 skipped file\n$/),
    });
    expect(run('spec/unit/a [1]_spec.rb').status).toBe(1);
  });

  test('the JSON and JUnit count the files', () => {
    const { run } = moduleWith({ 'spec/unit/a_spec.rb': BEYOND_PUPC, 'spec/unit/deep/b_spec.rb': BEYOND_PUPC });
    expect(JSON.parse(run('--exclude', 'spec/unit/', '-f', 'json').stdout)).toMatchObject({
      summary: { skipped_count: 2 },
      skipped: ['./spec/unit/a_spec.rb', './spec/unit/deep/b_spec.rb'],
    });
    expect(run('--exclude', '**/{a,b}_spec.rb', '-f', 'junit').stdout).toMatch(/tests="3" skipped="2" failures="0"/);
  });

  test('a glob that matches nothing gets a warning, and a setting of the wrong shape an error', () => {
    expect(moduleWith({}).run('--exclude', 'spec/unti').stderr).toContain("No spec file matches 'spec/unti'");
    expect(moduleWith({ 'pupc.yaml': 'test:\n  exclude: [1]' }).run().stderr).toContain('must be a list of strings');
  });

  test("a Rakefile's own pattern counts", () => {
    const Rakefile = "RSpec::Core::RakeTask.new(:spec) do |t|\n  t.pattern = 'spec/lib/**/*_spec.rb'\nend\n";
    const files = { 'spec/lib/a_spec.rb': "describe('a') { it { raise } }" };
    expect(moduleWith(files).run().status).toBe(0);
    expect(moduleWith({ ...files, Rakefile }).run().status).toBe(1);
  });
});

describe('a missing gem', () => {
  const spec = (first) => ({
    'spec/unit/a_spec.rb': `${first}\ndescribe('a') { it { }; it { expect { Shiny.new }.to raise_error(NameError) } }`,
  });

  test('fails only the examples that may use it', () => {
    expect(moduleWith(spec("require 'shiny'")).statuses()).toEqual(['passed', 'passed', 'pupc: unsupported']);
  });

  test('is still missing for code that can do without it', () => {
    expect(moduleWith(spec("begin; require 'shiny'; Shiny.start; rescue LoadError; end")).run().status).toBe(0);
  });

  test("is not a file of the module's own", () => {
    expect(moduleWith(spec("require 'puppet_x/m/gone'")).run().stdout).toContain('cannot load such file');
  });
});

test('a broken provider fails an example that only names its type', () => {
  const { statuses } = moduleWith({
    'manifests/init.pp': 'class m { notify { a: } thing { a: } }',
    'lib/puppet/type/thing.rb': 'Puppet::Type.newtype(:thing) { newparam(:name) }',
    'lib/puppet/provider/thing/plain.rb': 'not ruby at all',
  });
  expect(statuses()).toEqual(['Puppet::PreformattedError']);
});

test('a spec may require the parent of another provider before anything has loaded the type', () => {
  const { statuses } = moduleWith({
    'lib/puppet/type/thing.rb': 'Puppet::Type.newtype(:thing) { newparam(:name) }',
    'lib/puppet/provider/thing/child.rb': 'Puppet::Type.type(:thing).provide(:child, parent: :plain) {}',
    'lib/puppet/provider/thing/plain.rb': 'Puppet::Type.type(:thing).provide(:plain) {}',
    'spec/unit/a_spec.rb': `require 'puppet/provider/thing/plain'
      describe('a') { it { expect(Puppet::Type.type(:thing).providers).to contain_exactly(:child, :plain) } }`,
  });
  expect(statuses()).toEqual(['passed', 'passed']);
});

test('a subclass of Sensitive has its own methods', () => {
  const { statuses } = moduleWith({
    'spec/unit/a_spec.rb': `class Password < Puppet::Pops::Types::PSensitiveType::Sensitive
        def ==(other)
          unwrap == other
        end
      end
      describe(Password.new('a')) { it { is_expected.to eq('a') }; it { is_expected.to be_a(Password) } }`,
  });
  expect(statuses()).toEqual(['passed', 'passed', 'passed']);
});

test('a command that is not mocked does not run', () => {
  const { directory, statuses } = moduleWith({
    'spec/unit/a_spec.rb': `describe 'a' do
      it { Facter.add(:a) { setcode 'touch made' }; Facter.value(:a) }
      it { Puppet::Util::Execution.execute(%w[/usr/bin/touch made], failonfail: false) }
      it { Puppet::Util::Execution.execute(%w[/opt/absent/tool made]) }
    end`,
  });
  expect(statuses()).toEqual(['passed', 'pupc: sandbox', 'pupc: sandbox', 'Puppet::ExecutionFailure']);
  expect(existsSync(`${directory}/made`)).toBe(false);
});
