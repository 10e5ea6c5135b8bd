// puppet-openstack_spec_helper.
import { PUPPET_VERSION } from '../../base/version.js';
import {
  asHash,
  type Library,
  type Methods,
  RArray,
  RHash,
  type RValue,
  splat,
  str,
  strings,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { sessionOf } from '../puppet/session.js';
import { Check, show } from '../rspec/matcher.js';
import { addCustomFact, includeFacts, metadataOf } from './supported-os.js';

const OPENSTACK_FACTS = {
  os_service_default: '<SERVICE DEFAULT>',
  os_workers: 2,
  os_workers_heat_engine: 2,
  os_workers_keystone: 4,
};
const OPENSTACK_SYSTEMS = { CentOS: '9', Ubuntu: '24.04', Debian: '13' };

const plain = (value: string | number): RValue => (typeof value === 'string' ? str(value) : value);

/** The gem's list follows each OpenStack release, as does the module's own. */
function openstackSystems(vm: VM): RValue {
  const hasMetadata = vm.host.files.kind(`${sessionOf(vm).suite.directory}/metadata.json`);
  const listed = splat(vm, (hasMetadata && metadataOf(vm).getText('operatingsystem_support')) || null).map((entry) =>
    asHash(vm, entry),
  );
  return new RArray(
    Object.entries(OPENSTACK_SYSTEMS).map(([system, release]) => {
      const own = listed.find((entry) => toS(vm, entry.getText('operatingsystem') ?? null) === system);
      const releases = own?.getText('operatingsystemrelease') ?? strings([release]);
      return new RHash().setText('operatingsystem', str(system)).setText('operatingsystemrelease', releases);
    }),
  );
}

/** Each line serves the first pattern that still lacks one. */
function hasLinesFor(vm: VM, text: RValue, patterns: readonly RValue[]): boolean {
  const waiting = [...patterns];
  for (const line of splat(vm, text instanceof RArray ? text : vm.send(text, 'split', [str('\n')]))) {
    const served = waiting.findIndex((pattern) => truthy(vm.send(line, 'match', [pattern])));
    if (served >= 0) waiting.splice(served, 1);
  }
  return waiting.length === 0;
}

const matchers: Methods = {
  // The gem asks only that each provider's state is among those listed, and that the counts agree.
  have_array_of_instances_hash: [
    1,
    1,
    (vm, _self, [expected]) => {
      const isListed = (provider: RValue): boolean =>
        truthy(vm.send(expected, 'include?', [vm.send(provider, 'instance_variable_get', [str('@property_hash')])]));
      const holds = (actual: RValue): boolean =>
        splat(vm, actual).length === splat(vm, expected).length && splat(vm, actual).every(isListed);
      return new Check(vm, () => `have array of instances hash ${show(vm, expected)}`, holds);
    },
  ],
  include_regexp: [
    1,
    1,
    (vm, _self, [expected]) =>
      new Check(
        vm,
        () => `include regexp ${show(vm, expected)}`,
        (actual) => hasLinesFor(vm, actual, splat(vm, expected)),
      ),
  ],
};

export const OPENSTACK: Library = {
  requires: ['rspec-puppet-facts'],
  definitions: {
    'RSpec::Matchers': { methods: matchers },
    OSDefaults: {
      statics: {
        get_facts: [
          0,
          1,
          (vm, _self, [extra]) => {
            const facts = Object.entries({ ...OPENSTACK_FACTS, puppetversion: PUPPET_VERSION, concat_basedir: '/dne' });
            return vm.send(
              new RHash(facts.map(([name, value]) => [symbol(name), plain(value)])),
              'merge',
              extra ? [extra] : [],
            );
          },
        ],
        get_supported_os: [0, 0, openstackSystems],
      },
    },
  },
  load: (vm) => {
    includeFacts(vm);
    for (const [name, value] of Object.entries(OPENSTACK_FACTS)) addCustomFact(vm, name, plain(value));
  },
};
