import {
  asText,
  type Library,
  loadPath,
  MANY,
  type Methods,
  type RValue,
  str,
  toS,
  type VM,
} from '../../ruby/index.js';
import { moduleFolders } from '../puppet/request.js';
import { sessionOf } from '../puppet/session.js';
import { worldOf } from '../rspec/world.js';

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
