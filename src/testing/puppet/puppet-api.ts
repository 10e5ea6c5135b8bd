// What specs and their helpers call on Puppet itself, where that must reach the compile.

import { glob } from '../../base/glob.js';
import type { Stub } from '../../evaluator/run.js';
import { legacyArgumentsToRuby, legacyResultToPuppet } from '../../plugins/bridge/copies.js';
import { runtimeOf } from '../../plugins/runtime.js';
import {
  asName,
  type Definitions,
  MANY,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RModule,
  RObject,
  type RValue,
  requireFeature,
  str,
  symbol,
  type VM,
} from '../../ruby/index.js';
import { worldOf } from '../rspec/world.js';
import { callsOf } from './function-calls.js';
import { sessionOf } from './session.js';

function readSetting(vm: VM, name: string): RValue {
  const { bridge, world } = runtimeOf(vm);
  const standard = name === 'strict' ? symbol(world.settings.strict) : bridge.toRuby(world.settings.get(name) ?? null);
  return sessionOf(vm).settings.get(name) ?? standard;
}

const settingMethods: Methods = {
  '[]': [1, 1, (vm, _self, [name]) => readSetting(vm, asName(vm, name))],
  '[]=': [
    2,
    2,
    (vm, _self, [given, value]) => {
      const name = asName(vm, given);
      if (runtimeOf(vm).world.settings.get(name) === undefined) {
        throw vm.error('ArgumentError', `Attempt to assign a value to unknown setting ${name}`);
      }
      sessionOf(vm).settings.set(name, value);
      return value;
    },
  ],
};

const legacyFunctions: Methods = {
  function: [
    1,
    2,
    (vm, _self, [given]) => {
      const name = asName(vm, given);
      const { current } = worldOf(vm);
      if (sessionOf(vm).functions.has(name)) return str(`function_${name}`);
      if (!current?.example) throw vm.unsupported('method Puppet::Parser::Functions.function outside an example');
      return callsOf(vm, current).hasLegacyFunction(name) && str(`function_${name}`);
    },
  ],
  newfunction: [
    1,
    2,
    (vm, _self, [name, options], block) => {
      const runtime = runtimeOf(vm);
      const body = needBlock(vm, block);
      const isRvalue = options instanceof RHash && options.option('type') === symbol('rvalue');
      const scope = new RObject(vm.classNamed('RSpec::Puppet::StubScope'));
      const stub: Stub = (args) =>
        runtime.enter(undefined, () => {
          const result = body.callAs(scope, [new RArray(legacyArgumentsToRuby(runtime, args))]);
          return isRvalue ? legacyResultToPuppet(runtime, result) : null;
        });
      sessionOf(vm).functions.set(asName(vm, name), stub);
      return null;
    },
  ],
};

const refused = (what: string): Methods[string] => [
  0,
  MANY,
  (vm) => {
    throw vm.unsupported(`${what} in a spec, which no compile would see`);
  },
];

const ignored: Methods[string] = [0, MANY, () => null];

const seeding: Methods = {
  srand: [
    0,
    1,
    (vm, _self, args) => {
      sessionOf(vm).seed = args[0];
      return vm.send(vm.constant('Random'), 'srand', args);
    },
  ],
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

export const PUPPET_API_CLASSES: Definitions = {
  Object: { privateMethods: seeding, lacks: { constants: 'MockFunction MockResource TemplateHarness' } },
  PuppetX: { statics: helperLoading },
  // Specs ask for this to learn whether `crypt` knows bcrypt, as pupc's does.
  Etc: { constants: { CS_GNU_LIBC_VERSION: () => 2 }, statics: { confstr: [1, 1, () => str('glibc 2.36')] } },
  Puppet: { statics: settingMethods },
  'Puppet::Settings': { methods: settingMethods },
  'Puppet::Parser::Functions': { statics: legacyFunctions },
  'Puppet::Util::Log': { statics: { 'level= newdestination close_all': ignored } },
  'RSpec::Puppet::StubScope': { superclass: 'Object', lacks: { methods: '*' } },
  Facter: { statics: { 'clear clear_messages reset': ignored, add: refused('Facter.add') } },
};
