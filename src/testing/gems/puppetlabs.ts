import {
  asText,
  type Library,
  loadPath,
  MANY,
  type Methods,
  type RProc,
  type RValue,
  str,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { collectLogsOfExamples } from '../agent/logs.js';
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

function readableFixture(vm: VM, name: RValue): RValue {
  const path = ownFixture(vm, name);
  if (truthy(vm.send(vm.constant('File'), 'readable?', [path]))) return path;
  throw vm.error('RuntimeError', `fixture '${toS(vm, name)}' for ${toS(vm, ownFixture(vm))} is not readable`);
}

function fixturesLike(vm: VM, pattern: RValue, block: RProc | undefined): RValue {
  const paths = vm.send(vm.constant('Dir'), 'glob', [ownFixture(vm, pattern)]);
  if (!truthy(vm.send(paths, 'empty?'))) return block ? vm.send(paths, 'each', [], block) : paths;
  throw vm.error('RuntimeError', `fixture '${toS(vm, pattern)}' for ${toS(vm, ownFixture(vm))} had no files!`);
}

const fixtureHelpers: Methods = {
  fixtures: [0, MANY, (vm, _self, names) => str(['spec/fixtures', ...names.map((name) => toS(vm, name))].join('/'))],
  my_fixture_dir: [0, 0, (vm) => ownFixture(vm)],
  my_fixture: [1, 1, (vm, _self, [name]) => readableFixture(vm, name)],
  my_fixture_read: [1, 1, (vm, _self, [name]) => vm.send(vm.constant('File'), 'read', [readableFixture(vm, name)])],
  my_fixtures: [0, 1, (vm, _self, [pattern], block) => fixturesLike(vm, pattern ?? str('*'), block)],
};

const newTemporaryFiles = (): RValue[] => [];

function temporaryName(vm: VM, name: RValue): RValue {
  const file = vm.instantiate('Tempfile', [name]);
  const path = vm.send(file, 'path');
  vm.send(file, 'close!');
  vm.state(newTemporaryFiles).push(path);
  return path;
}

function removeTemporaryFiles(vm: VM): null {
  for (const path of vm.state(newTemporaryFiles).splice(0)) vm.send(vm.constant('FileUtils'), 'rm_rf', [path]);
  return null;
}

const fileHelpers: Methods = {
  make_absolute: [1, 1, (vm, _self, [path]) => vm.send(vm.constant('File'), 'expand_path', [path])],
  tmpfilename: [1, 1, (vm, _self, [name]) => temporaryName(vm, name)],
  tmpdir: [
    1,
    1,
    (vm, _self, [name]) => {
      const path = temporaryName(vm, name);
      vm.send(vm.constant('FileUtils'), 'mkdir_p', [path]);
      return path;
    },
  ],
};

export const PUPPETLABS_BASE: Library = {
  definitions: {
    PuppetlabsSpec: { constants: { FIXTURE_DIR: () => str('spec/fixtures') }, lacks: { constants: '*' } },
    'PuppetlabsSpec::Fixtures': { methods: fixtureHelpers },
    'PuppetlabsSpec::Files': {
      methods: fileHelpers,
      statics: { cleanup: [0, 0, removeTemporaryFiles] },
      lacks: { statics: 'in_tmp' },
    },
    'RSpec::Core::ExampleGroup': { methods: fixtureHelpers, statics: fixtureHelpers },
  },
  load: collectLogsOfExamples,
};

export const PUPPETLABS_MODULE: Library = {
  requires: ['puppetlabs_spec_helper/puppet_spec_helper'],
  definitions: { Object: { privateMethods: catalogHelpers } },
  load: useFixtures,
};
