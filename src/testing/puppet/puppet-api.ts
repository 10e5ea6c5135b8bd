// What specs and their helpers call on Puppet itself, where that must reach the compile.

import { glob } from '../../base/glob.js';
import { handle } from '../../plugins/bridge/wrappers.js';
import { saveLegacyFunction } from '../../plugins/functions/legacy.js';
import { runtimeOf } from '../../plugins/runtime.js';
import {
  asName,
  type Definitions,
  type Methods,
  type RModule,
  RString,
  requireFeature,
  str,
  type VM,
} from '../../ruby/index.js';
import { worldOf } from '../rspec/world.js';
import { type Around, wrap } from '../surroundings/wrap.js';
import { catalogsOf } from './catalog-cache.js';
import { callsOf } from './function-calls.js';
import { isSpecCode, sessionOf } from './session.js';
import { derivedSetting } from './settings.js';

/** False for what a module's own Ruby does during a compile. */
const isBySpec = (vm: VM): boolean => !runtimeOf(vm).caller || isSpecCode(vm, vm.span);

const readSetting: Around = (vm, [name], original) => {
  const standard = original();
  const { settings } = sessionOf(vm);
  const { caller, changedStrictness } = runtimeOf(vm);
  if (settings.has(asName(vm, name))) return changedStrictness ? standard : (settings.get(asName(vm, name)) ?? null);
  const derived = !caller && standard instanceof RString && derivedSetting(vm, asName(vm, name));
  return typeof derived === 'string' ? str(derived) : standard;
};

const assignSetting: Around = (vm, [given, value = null], original) => {
  if (!isBySpec(vm)) return original();
  const name = asName(vm, given);
  if (runtimeOf(vm).world.settings.get(name) === undefined) {
    throw vm.error('ArgumentError', `Attempt to assign a value to unknown setting ${name}`);
  }
  sessionOf(vm).settings.set(name, value);
  return value;
};

/** rspec-puppet forgets a spec's functions before each example, even those of a `before(:all)`. */
const defineFunction: Around = (vm, [name], original) => {
  if (!isSpecCode(vm, vm.span)) return original();
  const restore = saveLegacyFunction(vm, asName(vm, name));
  const made = original();
  const { current } = worldOf(vm);
  if (current?.example) current.cleanups.push(restore);
  else restore();
  return made;
};

/** Only a compile knows the built-in functions. */
const findFunction: Around = (vm, _args, original) => {
  const { current } = worldOf(vm);
  if (!runtimeOf(vm).caller && current?.example) callsOf(vm, current);
  return original();
};

const seed: Around = (vm, _args, original) => {
  if (isBySpec(vm)) catalogsOf(vm).clear();
  return original();
};

/** In one Ruby for a whole suite, some earlier file or compile has loaded a module's helpers. */
const helperLoading: Methods<RModule> = {
  const_missing: [
    1,
    1,
    (vm, self, [given]) => {
      const name = asName(vm, given);
      const folder = name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
      const pattern = `lib/puppet_x/${folder}{.rb,/**/*.rb}`;
      const base = sessionOf(vm).suite.directory;
      for (const path of glob(vm.host.files, pattern, { base })) requireFeature(vm, `${base}/${path}`);
      const found = self.constants?.get(name);
      if (found === undefined) throw vm.error('NameError', `uninitialized constant PuppetX::${name}`);
      return found;
    },
  ],
};

const PUPPET_API_CLASSES: Definitions = {
  Object: { lacks: { constants: 'MockFunction MockResource TemplateHarness' } },
  PuppetX: { statics: helperLoading },
  // A spec has no puppet.conf, so each section has the same values.
  'Puppet::Settings': { methods: { values: [2, 2, (vm) => handle(vm, 'Puppet::Settings::ChainedValues', undefined)] } },
  'Puppet::Settings::ChainedValues': {
    superclass: 'Object',
    methods: { interpolate: [1, 1, (vm, _self, [name]) => vm.send(vm.moduleNamed('Puppet'), '[]', [name])] },
    lacks: { methods: 'lookup print' },
  },
  // Specs ask for this to learn whether `crypt` knows bcrypt, as pupc's does.
  Etc: { constants: { CS_GNU_LIBC_VERSION: () => 2 }, statics: { confstr: [1, 1, () => str('glibc 2.36')] } },
};

export function installPuppetApi(vm: VM): void {
  vm.define(PUPPET_API_CLASSES);
  const statics = (name: string): RModule => vm.singletonClass(vm.moduleNamed(name));
  for (const holder of [statics('Puppet'), vm.classNamed('Puppet::Settings')]) {
    wrap(holder, '[]', readSetting);
    wrap(holder, '[]=', assignSetting);
  }
  wrap(statics('Puppet::Parser::Functions'), 'newfunction', defineFunction);
  wrap(statics('Puppet::Parser::Functions'), 'function', findFunction);
  for (const holder of [vm.moduleNamed('Kernel'), statics('Kernel'), statics('Random')]) wrap(holder, 'srand', seed);
}
