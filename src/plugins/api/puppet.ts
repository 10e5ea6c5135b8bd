// The Puppet module itself, and what Puppet adds to every object.

import { placeOf } from '../../base/source.js';
import { PUPPET_VERSION } from '../../base/version.js';
import type { CallContext } from '../../calls/context.js';
import { Settings } from '../../environment/settings.js';
import {
  asName,
  type Definitions,
  inspect,
  loadFile,
  MANY,
  type Methods,
  RArray,
  RHash,
  type RProc,
  type RValue,
  requireFeature,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { MAX_INTEGER, MIN_INTEGER } from '../../values/numbers.js';
import { handle } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { findOnLoadPath } from './load-path.js';
import { environmentObject } from './modules.js';
import { REAL_CONSTANTS } from './real-puppet.js';
import { scopeObject } from './scope-object.js';

const newAssignedSettings = (): Map<string, RValue> => new Map();

function setting(vm: VM, name: string): RValue {
  const { bridge, world, changedStrictness } = runtimeOf(vm);
  const assigned = runtimeOf(vm).compileState(newAssignedSettings).get(name);
  if (assigned !== undefined) return assigned;
  if (name === 'strict') return symbol(changedStrictness ?? world.settings.strict);
  return bridge.copyToRuby(world.settings.get(name) ?? null);
}

/** Plugins turn it off to read a variable that may not exist, and then put it back. */
function changeStrictness(vm: VM, value: string): void {
  const runtime = runtimeOf(vm);
  const { strict } = new Settings(new Map([['strict', value]]));
  runtime.changedStrictness = strict === runtime.world.settings.strict ? undefined : strict;
}

const settingMethods: Methods = {
  '[]': [1, 1, (vm, _self, [name]) => setting(vm, asName(vm, name))],
  '[]=': [
    2,
    2,
    (vm, _self, [given, value]) => {
      const name = asName(vm, given);
      if (name === 'strict') changeStrictness(vm, asName(vm, value));
      else if (name.startsWith('strict')) throw vm.unsupported(`change of Puppet's setting '${name}' during a compile`);
      else runtimeOf(vm).compileState(newAssignedSettings).set(name, value);
      return value;
    },
  ],
};

const settingsMethods: Methods = {
  value: [1, 3, (vm, _self, [name]) => setting(vm, asName(vm, name))],
  'include? valid?': [1, 1, (vm, _self, [name]) => runtimeOf(vm).world.settings.get(asName(vm, name)) !== undefined],
};

function lookUpBinding(vm: VM, name: RValue, fallback: RProc | undefined): RValue {
  if (name === symbol('current_environment')) return environmentObject(vm);
  const { context } = runtimeOf(vm);
  if (name === symbol('global_scope')) return scopeObject(vm, context.atTopScope());
  if (name === symbol('loaders')) return handle(vm, 'Puppet::Pops::Loaders', context);
  if (name === symbol('trusted_information')) return handle(vm, 'Puppet::Context::TrustedInformation', context);
  if (name === symbol('rich_data')) return true;
  const isBound = /^:(environments|root_environment|ssl_context|http_session)$/.test(inspect(vm, name));
  if (isBound) throw vm.unsupported(`Puppet.lookup(${inspect(vm, name)})`);
  if (fallback) return fallback.call([]);
  throw vm.error('Puppet::Error', `Unable to lookup '${toS(vm, name)}'`);
}

/** It has its singleton class from the start, so that a compile which calls it is seen to miss a later mock. */
function soleObject(className: string): (vm: VM) => RValue {
  const make = (vm: VM): RValue => {
    const object = handle(vm, className, undefined);
    vm.singletonClass(object);
    return object;
  };
  return (vm) => vm.state(make);
}

const puppetStatics: Methods = {
  version: [0, 0, () => str(PUPPET_VERSION)],
  minor_version: [0, 0, () => str(PUPPET_VERSION.replace(/\.\d+$/, ''))],
  settings: [0, 0, soleObject('Puppet::Settings')],
  features: [0, 0, soleObject('Puppet::Util::Feature')],
  run_mode: [0, 0, soleObject('Puppet::Util::RunMode')],
  runtime: [0, 0, (vm) => RHash.of({ facter: vm.moduleNamed('Facter') })],
  lookup: [1, 1, (vm, _self, [name], fallback) => lookUpBinding(vm, name, fallback)],
};

const runModeMethods: Methods = {
  name: [0, 0, () => symbol('user')],
  'user?': [0, 0, () => true],
  'server? master? agent?': [0, 0, () => false],
};

/** What a server on Linux has. */
const FEATURES: readonly string[] = [
  'posix',
  'root',
  'syslog',
  'augeas',
  'hocon',
  'manages_symlinks',
  'hiera',
  'diff',
  'openssl',
];

const newFeatures = (): Map<string, () => boolean> =>
  new Map(FEATURES.map((name): [string, () => boolean] => [name, () => true]));

function canRequire(vm: VM, library: RValue): boolean {
  try {
    requireFeature(vm, toS(vm, library));
    return true;
  } catch (thrown) {
    if (vm.rescuable(thrown)) return false;
    throw thrown;
  }
}

const featureOf = (vm: VM, name: string): unknown => vm.state(newFeatures).get(name);

function hasFeature(vm: VM, name: string): boolean {
  vm.reads?.note(featureOf, vm, name);
  const features = vm.state(newFeatures);
  const path = features.has(name) ? undefined : findOnLoadPath(vm, `puppet/feature/${name}.rb`);
  if (path) loadFile(vm, path);
  return features.get(name)?.() ?? false;
}

const featureMethods: Methods = {
  add: [
    1,
    2,
    (vm, _self, [name, options], test) => {
      const libraries = splat(vm, (options instanceof RHash && options.option('libs')) || null);
      const check = (): boolean =>
        test ? truthy(test.call([])) : libraries.every((library) => canRequire(vm, library));
      vm.state(newFeatures).set(asName(vm, name), check);
      return null;
    },
  ],
  method_missing: [
    1,
    MANY,
    (vm, _self, [given]) => {
      const name = asName(vm, given);
      if (!name.endsWith('?')) throw vm.unsupported(`method Puppet::Util::Feature#${name}`);
      return hasFeature(vm, name.slice(0, -1));
    },
  ],
};

/** Defines and nodes run after the site manifest has ended. */
function isInSiteManifest(context: CallContext | undefined): boolean {
  return !context || (context.scope.sourceKind === 'class' && isInSiteManifest(context.atParentScope()));
}

function stackFrames(vm: VM): RValue[] {
  const { context } = runtimeOf(vm);
  const places = context.compile.callStack().map(placeOf);
  // A spec calls a function with no manifest under way.
  if (places.length > 0 && isInSiteManifest(context)) places.push({ file: places.at(-1)?.file });
  return places.map(({ file = 'unknown', line = 0 }) => new RArray([str(file), line]));
}

const translation: Methods = {
  '_ N_ s_': [1, 1, (_vm, _self, [text]) => text],
  n_: [3, 3, (_vm, _self, [one, many, count]) => (count === 1 ? one : many)],
};

const metaprogramming: Methods = {
  meta_def: [1, 1, (vm, self, [name], body) => vm.send(self, 'define_singleton_method', [name], body)],
  class_def: [1, 1, (vm, self, [name], body) => vm.send(self, 'define_method', [name], body)],
};

/** Puppet's gettext library makes `%` give the format back where a named value is missing. */
export function forgiveMissingKeys(vm: VM): void {
  const format = vm.classes.string.findMethod('%');
  vm.classes.string.defineNative<RValue>('%', [
    1,
    1,
    (_vm, self, args) => {
      try {
        return format?.call(vm, self, args) ?? null;
      } catch (thrown) {
        const exception = vm.rescuable(thrown);
        if (exception && vm.isA(exception, 'KeyError')) return self;
        throw thrown;
      }
    },
  ]);
}

export const PUPPET_CLASSES: Definitions = {
  Object: {
    methods: [translation, metaprogramming],
    lacks: { constants: REAL_CONSTANTS.Object },
  },
  Puppet: {
    extends: ['Puppet::Util', 'Puppet::Util::Logging'],
    statics: [puppetStatics, settingMethods],
    constants: { PUPPETVERSION: () => str(PUPPET_VERSION) },
    lacks: {
      statics: 'override push_context pop_context initialize_settings',
      constants: REAL_CONSTANTS.Puppet,
    },
  },
  PuppetX: {},
  'Puppet::Parser': { lacks: { constants: REAL_CONSTANTS.Parser } },
  'Puppet::Pops': {
    constants: { MAX_INTEGER: () => MAX_INTEGER, MIN_INTEGER: () => MIN_INTEGER },
    lacks: { constants: '*' },
  },
  ...Object.fromEntries(
    ['Adapters', 'Evaluator', 'Functions', 'Loader', 'Lookup', 'Serialization', 'Time', 'Types'].map((name) => [
      `Puppet::Pops::${name}`,
      { lacks: { constants: '*', statics: '*' } },
    ]),
  ),
  'Puppet::Pops::PuppetStack': {
    statics: {
      stacktrace: [0, 0, (vm) => new RArray(stackFrames(vm))],
      top_of_stack: [0, 0, (vm) => stackFrames(vm)[0] ?? new RArray()],
    },
    lacks: { statics: 'stack' },
  },
  'Puppet::Settings': { superclass: 'Object', methods: [settingMethods, settingsMethods], lacks: { methods: '*' } },
  'Puppet::Util::RunMode': { superclass: 'Object', methods: runModeMethods, lacks: { methods: '*', statics: '*' } },
  'Puppet::Util::Feature': { superclass: 'Object', methods: featureMethods },
};
