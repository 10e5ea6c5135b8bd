// The helper gems of Puppet, Vox Pupuli and OpenStack.
import { PUPPET_VERSION } from '../../base/version.js';
import {
  asHash,
  asText,
  type Library,
  loadPath,
  MANY,
  type Methods,
  NativeProc,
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
import { moduleFolders } from '../puppet/request.js';
import { sessionOf } from '../puppet/session.js';
import { worldOf } from '../rspec/world.js';
import { deepCopy } from './deep-merge.js';
import { addCustomFact, factKey, metadataOf } from './supported-os.js';

function useFixtures(vm: VM): void {
  const { settings } = worldOf(vm);
  const { variables, files } = vm.host;
  const spec = `${sessionOf(vm).suite.directory}/spec`;
  settings.set('environmentpath', str(spec));
  settings.set('module_path', str([`${spec}/fixtures/modules`, variables.get('MODULEPATH')].filter(Boolean).join(':')));
  settings.set('strict_variables', variables.get('STRICT_VARIABLES') !== 'no');
  for (const folder of moduleFolders(vm).filter((path) => files.kind(path) === 'directory')) {
    const libraries = (files.list(folder) ?? []).map((name) => `${folder}/${name}/spec/lib`);
    loadPath(vm).items.push(...libraries.filter((path) => files.isReadable(path) && files.kind(path)).map(str));
  }
}

function parameterOf(vm: VM, catalog: RValue, type: RValue, title: RValue, name: RValue): RValue {
  return vm.send(vm.send(vm.send(catalog, 'resource', [type, title]), 'parameters'), '[]', [vm.send(name, 'to_sym')]);
}

const catalogHelpers: Methods = {
  param_value: [4, 4, (vm, _self, [catalog, type, title, name]) => parameterOf(vm, catalog, type, title, name)],
  verify_contents: [
    3,
    3,
    (vm, self, [catalog, title, lines]) => {
      const content = vm.send(parameterOf(vm, catalog, str('file'), title, str('content')), 'split', [str('\n')]);
      const expectation = vm.send(self, 'expect', [vm.send(content, '&', [lines])]);
      return vm.send(expectation, 'to', [vm.send(self, 'match_array', [vm.send(lines, 'uniq')])]);
    },
  ],
};

function ownFixture(vm: VM, ...names: RValue[]): RValue {
  const own = /\/spec\/(.*)_spec\.rb$/.exec(sessionOf(vm).file)?.[1] ?? '';
  return str(['spec/fixtures', own, ...names.map((name) => asText(vm, name))].join('/'));
}

const fixtureHelpers: Methods = {
  fixtures: [0, MANY, (vm, _self, names) => str(['spec/fixtures', ...names.map((name) => toS(vm, name))].join('/'))],
  my_fixture_dir: [0, 0, (vm) => ownFixture(vm)],
  my_fixture: [1, 1, (vm, _self, [name]) => ownFixture(vm, name)],
  my_fixture_read: [1, 1, (vm, _self, [name]) => vm.send(vm.constant('File'), 'read', [ownFixture(vm, name)])],
  my_fixtures: [
    0,
    1,
    (vm, _self, [pattern], block) => vm.send(vm.constant('Dir'), 'glob', [ownFixture(vm, pattern ?? str('*'))], block),
  ],
};

export const PUPPETLABS_BASE: Library = {
  definitions: {
    PuppetlabsSpec: { constants: { FIXTURE_DIR: () => str('spec/fixtures') }, lacks: { constants: '*' } },
    'PuppetlabsSpec::Fixtures': { methods: fixtureHelpers },
    'PuppetlabsSpec::Files': {
      statics: { cleanup: [0, 0, () => null] },
      lacks: { methods: 'tmpfile tmpdir make_absolute' },
    },
    'RSpec::Core::ExampleGroup': { methods: fixtureHelpers, statics: fixtureHelpers },
  },
};

export const PUPPETLABS_MODULE: Library = {
  requires: ['puppetlabs_spec_helper/puppet_spec_helper'],
  definitions: { Object: { privateMethods: catalogHelpers } },
  load: useFixtures,
};

function overrideFacts(vm: VM, facts: RHash, overrides: RHash, isNested: boolean): RHash {
  for (const { key: given, value } of overrides.entries()) {
    const key = isNested ? str(toS(vm, given)) : given;
    facts.set(
      key,
      value instanceof RHash ? overrideFacts(vm, asHash(vm, facts.get(key) ?? new RHash()), value, true) : value,
    );
  }
  return facts;
}

const SERVICE_PROVIDERS: ReadonlyMap<string, string> = new Map([
  ...['archlinux', 'debian', 'redhat', 'suse'].map((family) => [family, 'systemd'] as const),
  ...['freebsd', 'openbsd', 'windows'].map((family) => [family, family] as const),
  ['darwin', 'launchd'],
  ['gentoo', 'openrc'],
]);

function addStdlibFacts(vm: VM): null {
  addCustomFact(vm, 'puppet_environmentpath', str('/etc/puppetlabs/code/environments'));
  addCustomFact(vm, 'puppet_vardir', str('/opt/puppetlabs/puppet/cache'));
  addCustomFact(vm, 'root_home', str('/root'));
  const provider = new NativeProc(([, facts]) => {
    const read = (...path: string[]): string => toS(vm, vm.send(facts, 'dig', [factKey(vm, 'os'), ...path.map(str)]));
    const family = read('family').toLowerCase();
    const isOldSuse = family === 'suse' && Number(read('release', 'major')) < 12;
    return str(isOldSuse ? 'redhat' : (SERVICE_PROVIDERS.get(family) ?? 'init'));
  });
  addCustomFact(vm, 'service_provider', provider);
  return null;
}

function addDependencyFacts(vm: VM, metadata: RValue): null {
  for (const dependency of splat(vm, (metadata instanceof RHash && metadata.getText('dependencies')) || null)) {
    const name = toS(vm, asHash(vm, dependency).getText('name') ?? null).replace('-', '/');
    if (name === 'puppetlabs/stdlib') addStdlibFacts(vm);
    if (name !== 'puppet/systemd' && name !== 'camptocamp/systemd') continue;
    const usesSystemd = ([, facts]: RValue[]): boolean =>
      toS(vm, vm.send(facts, '[]', [factKey(vm, 'service_provider')])) === 'systemd';
    addCustomFact(vm, 'systemd', new NativeProc(usesSystemd));
  }
  return null;
}

const includeFacts = (vm: VM): void => vm.classes.object.include(vm.moduleNamed('RspecPuppetFacts'));

export const VOXPUPULI_FACTS: Library = {
  requires: ['rspec-puppet-facts'],
  definitions: {
    Object: {
      privateMethods: {
        override_facts: [
          1,
          2,
          (vm, _self, [facts, overrides]) =>
            overrideFacts(vm, asHash(vm, deepCopy(facts)), asHash(vm, overrides ?? new RHash()), false),
        ],
        'add_mocked_facts!': [0, 0, (vm) => addDependencyFacts(vm, metadataOf(vm))],
        add_facts_for_metadata: [1, 1, (vm, _self, [metadata]) => addDependencyFacts(vm, metadata)],
        add_stdlib_facts: [0, 0, addStdlibFacts],
      },
    },
  },
  load: includeFacts,
};

export const VOXPUPULI: Library = {
  requires: ['voxpupuli/test/facts', 'puppetlabs_spec_helper/module_spec_helper'],
  load: (vm) => {
    worldOf(vm).settings.set('facter_implementation', symbol('rspec'));
    sessionOf(vm).coverage.demand = { percent: 0, isExample: true };
  },
};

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
