// Puppet::Provider: its commands, the state that it keeps of a resource, and the base of package providers.
import { type Handle, handle } from '../../../plugins/bridge/wrappers.js';
import { modelOf } from '../../../plugins/resource-types/type.js';
import { declared, hasFeature } from '../../../plugins/validation/providers.js';
import {
  asHash,
  asName,
  type Definitions,
  MANY,
  type Methods,
  RArray,
  type RClass,
  RHash,
  type RObject,
  type RProc,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { SelfProc, worldOf } from '../../rspec/world.js';
import { hasFile } from '../machine.js';
import { asks, doing, ivar, kept, passedTo, refused } from '../natives.js';

const DEFINER = 'Puppet::Provider::CommandDefiner';
const ABSENT = symbol('absent');

interface Command {
  isOptional: boolean;
  environment: RValue;
}

export const stateOf = (provider: RObject): RHash => ivar(provider, '@property_hash') as RHash;
const nameOf = (vm: VM, klass: RValue): string => toS(vm, vm.send(klass, 'name'));
const execution = (vm: VM): RValue => vm.constant('Puppet::Util::Execution');

/** A method that the provider has already, as from its parent, is left alone. */
function defineCommand(vm: VM, provider: RClass, name: string, path: RValue, body?: RProc): void {
  const command: Command = { isOptional: false, environment: new RHash() };
  body?.callAs(handle(vm, DEFINER, command), []);
  if (!command.isOptional) vm.send(provider, 'confine', [RHash.of({ exists: path, for_binary: true })]);
  kept(provider, '@commands', () => new RHash()).set(symbol(name), path);
  const run = (args: RValue[]): RValue => {
    const program = vm.send(vm.constant('Puppet::Util'), 'which', [path]);
    if (!program) throw vm.error('Puppet::MissingCommand', `Command ${name} is missing`);
    const options = RHash.of({ failonfail: true, combine: true, custom_environment: command.environment });
    return vm.send(execution(vm), 'execute', [new RArray([program, ...args]), options]);
  };
  const isFree = (holder: RClass): boolean => (holder.findMethod(name)?.visibility ?? 'private') === 'private';
  const statics = vm.singletonClass(provider);
  if (isFree(statics)) statics.defineNative(name, [0, MANY, (_vm, _self, args) => run(args)]);
  if (isFree(provider))
    provider.defineNative<RValue>(name, [0, MANY, (_vm, self, args) => vm.send(vm.classOf(self), name, args)]);
}

function commandPath(vm: VM, provider: RClass, name: string): RValue {
  const path = (provider.getIvar('@commands') as RHash | undefined)?.option(name);
  const parent = provider.superclass as RClass;
  if (!path && !vm.respondsTo(parent, 'command'))
    throw vm.error('Puppet::DevError', `No command ${name} defined for provider ${nameOf(vm, provider)}`);
  const found = path ?? vm.send(parent, 'command', [symbol(name)]);
  if (!found) throw vm.error('Puppet::DevError', `No command ${name} defined for provider ${nameOf(vm, provider)}`);
  return vm.send(provider, 'which', [found]);
}

function declaring(body: (vm: VM) => RProc | undefined): Methods<RClass>[string] {
  return doing(1, 1, (vm, provider, [commands]) => {
    for (const { key, value } of asHash(vm, commands).entries())
      defineCommand(vm, provider, asName(vm, key), value, body(vm));
  });
}

export function attributeNames(vm: VM, provider: RClass): string[] {
  const { properties, parameters } = modelOf(vm, vm.send(provider, 'resource_type'));
  return [...properties.keys(), ...parameters.keys()];
}

function featuresOf(vm: VM, provider: RClass): RArray {
  const names = splat(vm, vm.send(ivar(provider, '@resource_type'), 'features')).map((name) => toS(vm, name));
  return new RArray(
    names
      .filter((name) => hasFeature(vm, provider, name))
      .sort()
      .map(symbol),
  );
}

const statics: Methods<RClass> = {
  ...passedTo(execution, 'execute execpipe'),
  has_command: doing(2, 2, (vm, provider, [name, path], body) =>
    defineCommand(vm, provider, asName(vm, name), path, body),
  ),
  commands: declaring(() => undefined),
  optional_commands: declaring((vm) => new SelfProc((definer) => vm.send(definer, 'is_optional'))),
  command: [1, 1, (vm, provider, [name]) => commandPath(vm, provider, asName(vm, name))],
  mk_resource_methods: doing(0, 0, (vm, provider) => {
    for (const name of attributeNames(vm, provider).filter((one) => one !== 'name')) {
      provider.defineNative<RObject>(name, [
        0,
        0,
        (_vm, self) => vm.send(stateOf(self), '[]', [symbol(name)]) ?? ABSENT,
      ]);
      provider.defineNative<RObject>(`${name}=`, [
        1,
        1,
        (_vm, self, [value]) => vm.send(stateOf(self), '[]=', [symbol(name), value]),
      ]);
    }
  }),
  instances: [
    0,
    0,
    (vm, provider) => {
      const needs = `provider needs to implement an 'instances' class method returning the current set of resources`;
      throw vm.error(
        'Puppet::DevError',
        `To support listing resources of this type the '${nameOf(vm, provider)}' ${needs}.`,
      );
    },
  ],
  initvars: doing(0, 0, (vm, provider) => {
    declared(vm, provider).defaults.length = 0;
    declared(vm, provider).notDefaults.length = 0;
    provider.setIvar('@commands', new RHash());
  }),
  desc: [1, 1, (vm, provider, args) => vm.send(provider, 'doc=', args)],
  source: [0, 0, (vm, provider) => ivar(provider, '@source') ?? vm.send(provider, 'name')],
  features: [0, 0, featuresOf],
  'declared_feature?': [1, 1, (vm, provider, [name]) => declared(vm, provider).features.has(toS(vm, name))],
};

const methods: Methods<RObject> = {
  ...passedTo(execution, 'execute execpipe'),
  ...passedTo<RObject>((vm, self) => vm.classOf(self), 'command features'),
  get: [1, 1, (vm, self, [name]) => stateOf(self).option(asName(vm, name)) || ABSENT],
  set: [
    1,
    1,
    (vm, self, [values]) => {
      for (const { key, value } of asHash(vm, values).entries()) stateOf(self).set(symbol(asName(vm, key)), value);
      return values;
    },
  ],
  clear: doing(0, 0, (_vm, self) => self.setIvar('@resource', null)),
  'to_s inspect': [
    0,
    0,
    (vm, self) => str(`${toS(vm, ivar(self, '@resource'))}(provider=${nameOf(vm, vm.classOf(self))})`),
  ],
  // So two providers of one kind are equal, whatever they hold.
  '<=>': [
    1,
    1,
    (vm, self, [other]) =>
      vm.isA(other, 'Puppet::Provider')
        ? vm.send(ivar(vm.classOf(self), '@name'), '<=>', [ivar(vm.classOf(other), '@name')])
        : null,
  ],
};

const definerMethods: Methods<Handle<Command>> = {
  is_optional: doing(0, 0, (_vm, { target }) => Object.assign(target, { isOptional: true })),
  environment: doing(1, 1, (vm, { target }, args) =>
    Object.assign(target, { environment: vm.send(target.environment, 'merge', args) }),
  ),
};

/** Under rspec-puppet's own kinds of group, every file and program counts as there. */
const existsMethods: Methods<RObject> = {
  initialize: doing(1, 1, (_vm, self, [isProgram]) => self.setIvar('@for_binary', isProgram)),
  'pass?': [
    1,
    1,
    (vm, self, [path]) => {
      if (vm.isA(worldOf(vm).current ?? null, 'RSpec::Puppet::Support')) return true;
      if (ivar(self, '@for_binary')) return path && vm.send(self, 'which', [path]);
      return path && hasFile(vm, path);
    },
  ],
};

function packageState(vm: VM, self: RObject): RValue {
  if (stateOf(self).size === 0) {
    const found = vm.send(self, 'query');
    const missing = symbol(hasFeature(vm, vm.classOf(self), 'purgeable') ? 'purged' : 'absent');
    self.setIvar('@property_hash', found && !asks(vm, found, 'empty?') ? found : RHash.of({ ensure: missing }));
  }
  return vm.send(stateOf(self), 'dup');
}

function optionWords(vm: VM, option: RValue): RValue {
  if (!(option instanceof RHash)) return option;
  const keys = splat(vm, vm.send(new RArray(option.keys()), 'sort'));
  return new RArray(keys.map((key) => str(`${toS(vm, key)}=${toS(vm, option.get(key) ?? null)}`)));
}

const packageMethods: Methods<RObject> = {
  properties: [0, 0, packageState],
  flush: [0, 0, (vm, self) => vm.send(stateOf(self), 'clear')],
  validate_source: [1, 1, () => true],
  join_options: [
    1,
    1,
    (vm, _self, [options]) =>
      options && vm.send(new RArray(splat(vm, options).map((one) => optionWords(vm, one))), 'flatten'),
  ],
};

const packageStatics: Methods = {
  prefetch: doing(1, 1, (vm, provider, [packages]) => {
    for (const instance of splat(vm, vm.send(provider, 'instances'))) {
      const resource = vm.send(packages, '[]', [vm.send(instance, 'name')]);
      if (resource) vm.send(resource, 'provider=', [instance]);
    }
  }),
};

const BUILT_IN = "Puppet's own providers";

export const PROVIDER_API: Definitions = {
  'Puppet::Provider': {
    includes: ['Comparable', 'Puppet::Util::Warnings'],
    extends: ['Puppet::Util::Warnings'],
    statics,
    methods,
    lacks: { statics: 'confine_collection default_match fact_match feature_match' },
  },
  [DEFINER]: { superclass: 'Object', allocate: null, methods: definerMethods },
  'Puppet::Confine': {
    superclass: 'Object',
    includes: ['Puppet::Util'],
    lacks: { methods: '*', statics: '*', constants: '*' },
  },
  'Puppet::Confine::Exists': { superclass: 'Puppet::Confine', methods: existsMethods },
  'Puppet::Provider::Package': { methods: packageMethods, statics: packageStatics },
  'Puppet::Provider::BuiltIn': {
    statics: refused('instances prefetch', BUILT_IN),
    methods: refused('properties flush', BUILT_IN),
    lacks: {
      methods:
        'create destroy exists? install uninstall update latest query purge start stop status restart enable disable enabled?',
    },
  },
};
