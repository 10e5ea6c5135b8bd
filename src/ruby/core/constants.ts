// Module's methods for constants and class variables, and Ruby's own top-level constants.

import {
  asName,
  asText,
  type Definitions,
  inspect,
  MANY,
  type Methods,
  RArray,
  RModule,
  type RString,
  type RValue,
  strOrNil,
  symbol,
  truthy,
  type VM,
} from '../api.js';
import {
  classVariableHolders,
  findClassVariable,
  readClassVariable,
  writeClassVariable,
} from '../runtime/class-variables.js';
import { inheritedConstant, lexicalModule, ownConstant, ownConstantNames } from '../runtime/constants.js';
import { requireFeature } from '../runtime/loading.js';
import { missingConstant, refuseIfConstantLacking } from '../runtime/missing.js';
import { textConstant } from './declarations.js';

function checked(vm: VM, name: string): string {
  if (/^\p{Lu}[\w\u0080-\uffff]*$/u.test(name)) return name;
  throw vm.error('NameError', `wrong constant name ${name}`).with('name', symbol(name));
}

/** Follows a path such as `A::B`, and asks `absent` about the first part that is not there. */
function follow(
  start: RModule,
  key: RValue,
  inherit: boolean,
  absent: (module: RModule, name: string) => RValue | undefined,
): RValue | undefined {
  const { vm } = start;
  const path = asName(vm, key);
  let value: RValue | undefined = path.startsWith('::') ? vm.classes.object : start;
  for (const [i, name] of path.replace(/^::/, '').split('::').entries()) {
    if (value === undefined) break;
    if (!(value instanceof RModule))
      throw vm.error('TypeError', `${inspect(vm, value)} does not refer to class/module`);
    checked(vm, name || path);
    const found: RValue | undefined = inherit ? inheritedConstant(value, name, i === 0) : ownConstant(value, name);
    value = found === undefined ? absent(value, name) : found;
  }
  return value;
}

const newAutoloadPaths = (): Map<unknown, string> => new Map();

function autoload(module: RModule, key: RValue, feature: RValue): null {
  const { vm } = module;
  const name = asName(vm, key);
  const path = asText(vm, feature);
  if (ownConstantNames(module).includes(name)) return null;
  const load = (): undefined => void requireFeature(vm, path);
  vm.state(newAutoloadPaths).set(load, path);
  module.autoloads ??= new Map();
  module.autoloads.set(name, load);
  return null;
}

const autoloadPath = (module: RModule, key: RValue): RString | null =>
  strOrNil(module.vm.state(newAutoloadPaths).get(module.autoloads?.get(asName(module.vm, key))));

function classVariableName(vm: VM, key: RValue): string {
  const name = asName(vm, key);
  if (/^@@\D/.test(name)) return name;
  throw vm.error('NameError', `\`${name}' is not allowed as a class variable name`);
}

const constantMethods: Methods<RModule> = {
  const_get: [
    1,
    2,
    (_vm, self, [name, inherit = true]) => follow(self, name, truthy(inherit), missingConstant) ?? null,
  ],
  'const_defined?': [
    1,
    2,
    (_vm, self, [name, inherit = true]) =>
      follow(
        self,
        name,
        truthy(inherit),
        (module, part) => void refuseIfConstantLacking(module, part, false, truthy(inherit)),
      ) !== undefined,
  ],
  const_set: [
    2,
    2,
    (vm, self, [name, value]) => {
      self.modify(vm);
      self.setConstant(checked(vm, asName(vm, name)), value);
      return value;
    },
  ],
  const_missing: [
    1,
    1,
    (vm, self, [name]) => {
      const prefix = self === vm.classes.object ? '' : `${vm.nameOf(self)}::`;
      throw vm
        .error('NameError', `uninitialized constant ${prefix}${asName(vm, name)}`)
        .with('name', name)
        .with('receiver', self);
    },
  ],
  constants: [
    0,
    1,
    (vm, self, [inherit = true]) => {
      const { object } = vm.classes;
      const modules = truthy(inherit)
        ? self.ancestors().filter((one) => self === object || !object.descendsFrom(one))
        : [self];
      const names = modules.flatMap((one) => ownConstantNames(one).filter((name) => !one.privateConstants?.has(name)));
      return new RArray([...new Set(names)].map(symbol));
    },
  ],
  private_constant: [
    0,
    MANY,
    (vm, self, names) => {
      self.privateConstants = new Set([...(self.privateConstants ?? []), ...names.map((name) => asName(vm, name))]);
      vm.constantVersion++;
      return null;
    },
  ],
  public_constant: [
    0,
    MANY,
    (vm, self, names) => {
      for (const name of names) self.privateConstants?.delete(asName(vm, name));
      return null;
    },
  ],
  deprecate_constant: [0, MANY, (_vm, self) => self],
  autoload: [2, 2, (_vm, self, [name, feature]) => autoload(self, name, feature)],
  'autoload?': [1, 2, (_vm, self, [name]) => autoloadPath(self, name)],
  class_variable_get: [1, 1, (vm, self, [name]) => readClassVariable(self, classVariableName(vm, name))],
  'class_variable_defined?': [
    1,
    1,
    (vm, self, [name]) => findClassVariable(self, classVariableName(vm, name)) !== undefined,
  ],
  class_variable_set: [
    2,
    2,
    (vm, self, [name, value]) => {
      writeClassVariable(self, classVariableName(vm, name), value);
      return value;
    },
  ],
  class_variables: [
    0,
    1,
    (_vm, self, [inherit = true]) => {
      const holders = truthy(inherit) ? classVariableHolders(self) : [self];
      return new RArray([...new Set(holders.flatMap((one) => [...(one.classVariables?.keys() ?? [])]))].map(symbol));
    },
  ],
  remove_class_variable: [
    1,
    1,
    (vm, self, [key]) => {
      const value = readClassVariable(self, classVariableName(vm, key));
      self.classVariables?.delete(asName(vm, key));
      return value;
    },
  ],
};

const constantPrivates: Methods<RModule> = {
  remove_const: [
    1,
    1,
    (vm, self, [key]) => {
      const name = asName(vm, key);
      const value = ownConstant(self, name);
      if (value === undefined) throw vm.error('NameError', `constant ${vm.nameOf(self)}::${name} not defined`);
      self.constants?.delete(name);
      vm.builtins.removeConstant(self, name);
      vm.constantVersion++;
      return value;
    },
  ],
};

export const constantClasses: Definitions = {
  Module: { methods: constantMethods, privateMethods: constantPrivates },
  Kernel: {
    functions: {
      autoload: [2, 2, (vm, _self, [name, feature]) => autoload(lexicalModule(vm.frame.nesting), name, feature)],
      'autoload?': [1, 2, (vm, _self, [name]) => autoloadPath(lexicalModule(vm.frame.nesting), name)],
    },
  },
  Object: {
    constants: {
      RUBY_VERSION: textConstant('3.1.2'),
      RUBY_ENGINE_VERSION: textConstant('3.1.2'),
      RUBY_ENGINE: textConstant('ruby'),
      RUBY_PLATFORM: textConstant('x86_64-linux-gnu'),
      RUBY_RELEASE_DATE: textConstant('2022-04-12'),
      RUBY_PATCHLEVEL: () => 20,
      ARGV: () => new RArray(),
      Fixnum: (vm) => vm.classes.integer,
      Bignum: (vm) => vm.classes.integer,
    },
  },
};
