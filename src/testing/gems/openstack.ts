// puppet-openstack_spec_helper.
import { PUPPET_VERSION } from '../../base/version.js';
import {
  asHash,
  type Library,
  RArray,
  RHash,
  type RValue,
  splat,
  str,
  strings,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { sessionOf } from '../puppet/session.js';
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

export const OPENSTACK: Library = {
  requires: ['rspec-puppet-facts'],
  definitions: {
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
