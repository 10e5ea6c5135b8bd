// What a suite's `require` finds beside Ruby's own libraries.
import { coreTypeNames, isBundledType } from '../../resources/core-schemas.js';
import { type Library, MANY, type Methods, type RValue, str, toS, type VM } from '../../ruby/index.js';
import { loadOnceoverHelper } from '../onceover/examples.js';
import { CSV } from './csv.js';
import { RSPEC_ITS } from './its.js';
import { requireOrPassOver } from './lacked.js';
import { OPENSTACK } from './openstack.js';
import { PUPPETLABS_BASE, PUPPETLABS_MODULE } from './puppetlabs.js';
import { SIMP_FACTS } from './simp.js';
import { RSPEC_PUPPET_FACTS } from './supported-os.js';
import { VOXPUPULI, VOXPUPULI_FACTS } from './voxpupuli.js';

const swallowing: Methods = { method_missing: [1, MANY, () => null] };

const COVERAGE_GEMS: Library = {
  definitions: {
    SimpleCov: { statics: swallowing },
    Coveralls: { statics: swallowing },
    'Coveralls::SimpleCov::Formatter': { superclass: 'Object' },
    'SimpleCov::Formatter': { statics: { const_missing: [1, 1, (vm) => vm.classNamed('SimpleCov::AnyFormatter')] } },
    'SimpleCov::AnyFormatter': { superclass: 'Object', statics: { 'new []': [0, MANY, () => null] } },
  },
};

/** Helpers load it for a few specs of providers. The sandbox already closes the network. */
const WEBMOCK: Library = {
  definitions: {
    WebMock: {
      statics: { 'enable! disable! reset! allow_net_connect! disable_net_connect!': [0, 1, () => null] },
      lacks: { statics: '*', constants: '*' },
    },
    Object: { lacks: { methods: 'stub_request a_request have_requested have_been_made have_been_requested' } },
  },
};

/** Always there, or with no bearing on a verdict until something in them is used. */
const ALREADY_THERE = `rspec rspec/core rspec/expectations rspec/matchers rspec/mocks rspec/support rspec/autorun
  rspec-puppet rspec-puppet/spec_helper rspec-puppet/coverage rspec-puppet/cache rspec-puppet/support
  rspec-puppet-utils rspec_junit_formatter rspec/github
  facterdb mocha mocha/api bundler bundler/setup rubygems pry hiera puppetlabs_spec_helper/puppetlabs_spec/puppet_internals`;

function gemTable(): Map<string, Library> {
  const named = (names: string, library: Library): [string, Library][] =>
    names.split(/\s+/).map((name) => [name, library]);
  const below = (gem: string, files: string): string =>
    files
      .split(' ')
      .map((file) => `${gem}/${file}`)
      .join(' ');
  return new Map([
    ...named(ALREADY_THERE, {}),
    ...named(
      'simplecov simplecov-console simplecov-rcov simplecov-cobertura simplecov-lcov codecov coveralls',
      COVERAGE_GEMS,
    ),
    ...named(below('puppet/resource_api', 'base_context puppet_context type_definition version'), {}),
    ...named(
      below(
        'puppet/type',
        coreTypeNames()
          .filter((name) => !isBundledType(name))
          .join(' '),
      ),
      {},
    ),
    ...named('csv', CSV),
    ...named('rspec/its', RSPEC_ITS),
    ...named('webmock webmock/rspec', WEBMOCK),
    ...named('rspec-puppet-facts', RSPEC_PUPPET_FACTS),
    ...named('simp/rspec-puppet-facts', SIMP_FACTS),
    ...named(
      below(
        'puppetlabs_spec_helper',
        'puppet_spec_helper puppetlabs_spec_helper puppetlabs_spec/files puppetlabs_spec/fixtures',
      ),
      PUPPETLABS_BASE,
    ),
    ...named('puppetlabs_spec_helper/module_spec_helper', PUPPETLABS_MODULE),
    ...named('voxpupuli/test/facts', VOXPUPULI_FACTS),
    ...named('voxpupuli/test/spec_helper', VOXPUPULI),
    ...named(below('puppet-openstack_spec_helper', 'facts defaults'), OPENSTACK),
  ]);
}

let gems: Map<string, Library> | undefined;

export function installGems(vm: VM): void {
  gems ??= gemTable();
  const loaded = new Set<Library>();
  const standard = vm.classes.object.findMethod('require');
  const require = (self: RValue, feature: RValue, name: string): RValue => {
    if (name === 'spec_helper' && loadOnceoverHelper(vm)) return true;
    const gem = gems?.get(name.replace(/\.rb$/, ''));
    if (!gem) return requireOrPassOver(vm, name, () => standard?.call(vm, self, [feature]) ?? null);
    if (loaded.has(gem)) return false;
    loaded.add(gem);
    for (const required of gem.requires ?? []) require(self, str(required), required);
    if (gem.definitions) vm.define(gem.definitions);
    gem.load?.(vm);
    return true;
  };
  vm.classes.object.defineNative<RValue>(
    'require',
    [1, 1, (_vm, self, [feature]) => require(self, feature, toS(vm, feature))],
    'private',
  );
}
