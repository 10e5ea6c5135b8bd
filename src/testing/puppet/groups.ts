// rspec-puppet's kinds of example group, and its settings.

import { runtimeOf } from '../../plugins/runtime.js';
import {
  asDouble,
  type Definitions,
  type Methods,
  NativeProc,
  RHash,
  type RValue,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { capitalizeName, ResourceReference } from '../../values/reference.js';
import { addSetting } from '../rspec/configuration.js';
import { type Group, type Instance, SelfProc, worldOf } from '../rspec/world.js';
import { type Catalogs, catalogsOf, lateErrors } from './catalog-cache.js';
import { CATALOG_OBJECT_CLASSES, catalogObject } from './catalog-objects.js';
import { callError, compileError } from './errors.js';
import { FUNCTION_CLASSES, FUNCTION_GROUP_METHODS } from './functions.js';
import { describedName, fixEarlySettings, given, type SubjectKind } from './manifest.js';
import { ALIAS_MATCHERS, MANIFEST_MATCHERS } from './matchers.js';
import { OBJECT_CLASSES, sensitiveObject } from './objects.js';
import { installPuppetApi } from './puppet-api.js';
import { prepare } from './request.js';
import { sessionOf } from './session.js';
import { guardStandIns } from './stand-ins.js';

const SUPPORT = 'RSpec::Puppet::Support';
const MATCHERS = 'RSpec::Puppet::ManifestMatchers';

/** A group's `type`, its folder, and its module. */
const KINDS = [
  ['define', 'defines', 'RSpec::Puppet::DefineExampleGroup'],
  ['class', 'classes', 'RSpec::Puppet::ClassExampleGroup'],
  ['puppet_function', 'functions', 'RSpec::Puppet::FunctionExampleGroup'],
  ['host', 'hosts', 'RSpec::Puppet::HostExampleGroup'],
  ['type', 'types', 'RSpec::Puppet::TypeExampleGroup'],
  ['provider', 'providers', 'RSpec::Puppet::ProviderExampleGroup'],
  ['type_alias', 'type_aliases', 'RSpec::Puppet::TypeAliasExampleGroup'],
] as const;

function compileFor(vm: VM, instance: Instance, kind: SubjectKind, value?: RValue): Catalogs {
  const { coverage, secrets } = sessionOf(vm);
  const prepared = prepare(vm, instance, kind, value);
  const { project, nodeName } = prepared;
  const outcome = catalogsOf(vm).get(prepared);
  if (outcome.secrets.size > 0) secrets.add(outcome.secrets);
  const { error } = outcome;
  if (error)
    throw lateErrors.has(error) ? callError(vm, error) : compileError(vm, error, nodeName, project.environment.name);
  const name = describedName(instance).toLowerCase();
  const title = kind === 'define' ? toS(vm, vm.send(instance, 'title')) : name;
  coverage.filtered.add(String(new ResourceReference(kind === 'define' ? name : kind, title)));
  coverage.count(outcome.catalog, kind === 'host' ? undefined : name.split('::')[0]);
  return outcome;
}

function lambda(body: (args: RValue[]) => RValue): RValue {
  const proc = new NativeProc(body);
  proc.isLambda = true;
  return proc;
}

function catalogMethods(kind: SubjectKind): Methods<Instance> {
  return {
    catalogue: [
      0,
      0,
      (vm, self) => {
        const catalog = self.getIvar('@catalogue') ?? catalogObject(vm, compileFor(vm, self, kind).catalog);
        self.setIvar('@catalogue', catalog);
        return catalog;
      },
    ],
    exported_resources: [0, 0, (vm, self) => lambda(() => catalogObject(vm, compileFor(vm, self, kind).exported))],
  };
}

const aliasMethods: Methods<Instance> = {
  catalogue: [1, 1, (vm, self, [value]) => catalogObject(vm, compileFor(vm, self, 'type_alias', value).catalog)],
  subject: [0, 0, (vm, self) => lambda((args) => vm.send(self, 'catalogue', args))],
};

const supportMethods: Methods<Instance> = {
  subject: [0, 0, (vm, self) => lambda(() => vm.send(self, 'catalogue'))],
  environment: [0, 0, (vm) => str(sessionOf(vm).compiler.options.environment ?? 'rp_env')],
  class_name: [0, 0, (_vm, self) => str(describedName(self).toLowerCase())],
  sensitive: [1, 1, (vm, _self, [value]) => sensitiveObject(vm, value)],
  ref: [
    2,
    2,
    (vm, _self, [type, title]) =>
      vm.instantiate('RSpec::Puppet::RawString', [str(`${toS(vm, type)}['${toS(vm, title)}']`)]),
  ],
};

const coverageStatics: Methods = {
  'report!': [
    0,
    1,
    (vm, _self, [percent]) => {
      const { coverage } = sessionOf(vm);
      const wanted = Math.max(percent ? asDouble(vm, percent) : 0, coverage.demand?.percent ?? 0);
      coverage.demand = { percent: wanted, isExample: coverage.demand?.isExample || !worldOf(vm).isExiting };
      return null;
    },
  ],
  add_filter: [
    2,
    2,
    (vm, _self, [type, title]) => {
      sessionOf(vm).coverage.filtered.add(String(new ResourceReference(toS(vm, type), toS(vm, title))));
      return null;
    },
  ],
  add_filter_regex: [
    2,
    2,
    (vm, _self, [type, pattern]) => {
      const start = `${capitalizeName(toS(vm, type))}[`;
      sessionOf(vm).coverage.patterns.push(
        (text) =>
          text.startsWith(start) && truthy(runtimeOf(vm).send(pattern, 'match?', [str(text.slice(start.length, -1))])),
      );
      return null;
    },
  ],
};

const GROUP_CLASSES: Definitions = {
  'RSpec::Puppet': { lacks: { constants: '*', statics: '*' } },
  [SUPPORT]: {
    methods: supportMethods,
    lacks: { methods: 'adapter load_catalogue build_catalog facts_hash compiler' },
  },
  [MATCHERS]: { methods: MANIFEST_MATCHERS },
  'RSpec::Puppet::ClassExampleGroup': { includes: [MATCHERS, SUPPORT], methods: catalogMethods('class') },
  'RSpec::Puppet::DefineExampleGroup': { includes: [MATCHERS, SUPPORT], methods: catalogMethods('define') },
  'RSpec::Puppet::HostExampleGroup': { includes: [MATCHERS, SUPPORT], methods: catalogMethods('host') },
  'RSpec::Puppet::FunctionExampleGroup': { includes: [MATCHERS, SUPPORT], methods: FUNCTION_GROUP_METHODS },
  'RSpec::Puppet::TypeAliasExampleGroup': { includes: [SUPPORT], methods: [aliasMethods, ALIAS_MATCHERS] },
  'RSpec::Puppet::Coverage': { superclass: 'Object', statics: coverageStatics, lacks: { statics: '*' } },
};

function addSettings(vm: VM): void {
  const add = (names: string, standard: () => RValue): void => {
    for (const name of names.split(/\s+/)) addSetting(vm, name, standard());
  };
  add(
    'module_path manifest manifest_dir template_dir config adapter platform ordering parser trusted_node_data',
    () => null,
  );
  add('environmentpath confdir hiera_config vendormoduledir basemodulepath', () => str('/dev/null'));
  add(
    'default_facts default_node_params default_trusted_facts default_trusted_external_data fixture_hiera_configs',
    () => new RHash(),
  );
  add('stringify_facts setup_fixtures derive_node_facts_from_nodename fallback_to_default_hiera', () => true);
  add(
    'strict_variables enable_pathname_stubbing disable_module_hiera use_fixture_spec_hiera trusted_server_facts',
    () => false,
  );
  add('facter_implementation', () => symbol('facter'));
}

function includeKind(vm: VM, { metadata, span, klass }: Group): void {
  const type = metadata.option('type') ?? null;
  const path = span?.source.path ?? '';
  const own = path.slice(path.startsWith(sessionOf(vm).suite.directory) ? sessionOf(vm).suite.directory.length : 0);
  for (const [name, folder, module] of KINDS) {
    if (type === null ? own.includes(`spec/${folder}`) : toS(vm, type) === name) klass.include(vm.moduleNamed(module));
  }
}

export function installRspecPuppet(vm: VM): void {
  for (const definitions of [GROUP_CLASSES, OBJECT_CLASSES, CATALOG_OBJECT_CLASSES, FUNCTION_CLASSES])
    vm.define(definitions);
  installPuppetApi(vm);
  guardStandIns(vm);
  addSettings(vm);
  const world = worldOf(vm);
  world.onGroup = (group) => includeKind(vm, group);
  const support = vm.moduleNamed(SUPPORT);
  // rspec-puppet reads these before any hook of the suite runs, and so fixes their values early.
  const readEarly = new SelfProc((self) => {
    const instance = self as Instance;
    instance.cleanups.push(() => sessionOf(vm).settings.clear());
    if (!vm.isA(self, support)) return null;
    for (const name of ['hiera_config', 'environment', 'node', 'facts']) given(vm, instance, name);
    fixEarlySettings(vm, instance);
    return null;
  });
  world.hooks.push({ position: 'before', scope: 'example', filter: new RHash(), block: readEarly });
}
