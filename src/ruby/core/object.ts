import {
  arityMessage,
  asName,
  type Definitions,
  Float,
  guardRecursion,
  hashCode,
  inspect,
  MANY,
  Method,
  type Methods,
  needBlock,
  RArray,
  RModule,
  RObject,
  type RProc,
  RString,
  type RValue,
  str,
  symbol,
  takeKeywords,
  truthy,
  type Visibility,
  type VM,
} from '../api.js';
import { NativeBody } from '../object/method.js';
import { Nesting } from '../runtime/frame.js';
import { callMissing, noMethodError, refuseIfLacking } from '../runtime/missing.js';
import { isFrozen } from '../runtime/purity.js';
import { undefinedMethodError } from '../runtime/reflection.js';
import { evalSource, evaluateIn, RBinding } from './binding.js';
import { asModule, defineFromCallable, methodNames } from './module.js';
import { RMethod } from './proc.js';

const identical = (a: RValue, b: RValue): boolean =>
  a === b || (a instanceof Float && b instanceof Float && Object.is(a.value, b.value));

function send(vm: VM, self: RValue, args: RValue[], block: RProc | undefined): RValue {
  if (args.length === 0) throw vm.error('ArgumentError', 'no method name given');
  return vm.send(self, asName(vm, args[0]), args.slice(1), block);
}

const basicMethods: Methods = {
  initialize: [0, 0, () => null],
  '== equal?': [1, 1, (_vm, self, [other]) => identical(self, other)],
  '!': [0, 0, (_vm, self) => !truthy(self)],
  '!=': [1, 1, (vm, self, args) => !truthy(vm.send(self, '==', args))],
  __id__: [0, 0, (vm, self) => objectId(vm, self)],
  __send__: [0, MANY, send],
  instance_exec: [0, MANY, (vm, self, args, block) => needBlock(vm, block).callAs(self, args)],
  instance_eval: [
    0,
    3,
    (vm, self, args, block) => {
      if (block) return block.callAs(self, [self]);
      if (args.length === 0) throw vm.error('ArgumentError', arityMessage(0, 1, 3));
      const nesting = new Nesting(
        self instanceof RObject ? vm.singletonClass(self) : undefined,
        vm.frame.nesting,
        false,
        self,
      );
      return evaluateIn(new RBinding(vm.frame), evalSource(vm, args[0], args[1], args[2]), { self, nesting });
    },
  ],
};

const basicHooks: Methods = {
  method_missing: [
    1,
    MANY,
    (vm, self, [name]) => {
      throw noMethodError(vm, self, asName(vm, name));
    },
  ],
  'singleton_method_added singleton_method_removed singleton_method_undefined': [1, 1, () => null],
};

function objectId(vm: VM, value: RValue): number {
  if (typeof value === 'number' && Number.isSafeInteger(2 * value + 1)) return 2 * value + 1;
  return value === null ? 8 : value === true ? 20 : value === false ? 0 : vm.objectId(value);
}

function ivarName(vm: VM, value: RValue): string {
  const name = asName(vm, value);
  if (/^@[a-zA-Z_\u0080-\uffff][\w\u0080-\uffff]*$/.test(name)) return name;
  throw vm.error('NameError', `\`${name}' is not allowed as an instance variable name`).with('name', value);
}

function writable(vm: VM, value: RValue): RObject {
  if (value instanceof RObject && !value.frozen) return value;
  throw vm.frozenError(value);
}

const ivarOf = (value: RValue, name: string): RValue | undefined =>
  value instanceof RObject ? value.getIvar(name) : undefined;

function copySingleton(from: RObject, to: RObject): void {
  if (from.klass?.attached !== from) return;
  to.klass = from.klass.copy();
  to.klass.attached = to;
}

function duplicate(vm: VM, value: RValue, isClone: boolean, freeze?: RValue): RValue {
  if (!(value instanceof RObject)) return value;
  if (value instanceof RModule) vm.singletonClass(value);
  const copy = value.copy();
  copy.klass = value.klass?.real;
  if (isClone || value instanceof RModule) copySingleton(value, copy);
  vm.send(copy, isClone ? 'initialize_clone' : 'initialize_dup', [value]);
  if (isClone && truthy(freeze ?? isFrozen(vm, value))) copy.freeze();
  return copy;
}

function methodObject(vm: VM, self: RValue, key: RValue, mustBePublic: boolean): RMethod {
  const name = asName(vm, key);
  const klass = vm.dispatchClass(self);
  const method = klass.findMethod(name);
  if (method && mustBePublic && method.visibility !== 'public') {
    throw vm.error('NameError', `method \`${name}' for class \`${vm.nameOf(klass)}' is ${method.visibility}`);
  }
  if (method) return new RMethod(name, method, klass, self);
  if (!vm.respondsTo(self, name, !mustBePublic)) throw undefinedMethodError(klass, name);
  const body = new NativeBody([
    0,
    MANY,
    (_vm, _self, args, block) => callMissing(vm, self, name, args, block, 'method'),
  ]);
  return new RMethod(name, new Method(name, klass, body, 'public'), klass, self);
}

/** The singleton classes and the modules that they bring. */
function singletonAncestors(vm: VM, self: RValue, all: boolean): readonly RModule[] {
  const klass = vm.dispatchClass(self);
  if (!all) return klass.attached ? [klass] : [];
  const ordinary = klass.real.ancestors();
  return klass.ancestors().filter((module) => !ordinary.includes(module));
}

function listMethods(...wanted: Visibility[]): Methods[string] {
  return [
    0,
    1,
    (vm, self, [all = true]) => {
      const own = [...singletonAncestors(vm, self, true), vm.classOf(self)];
      return methodNames(truthy(all) ? vm.dispatchClass(self).ancestors() : own, wanted);
    },
  ];
}

const objectMethods: Methods = {
  class: [0, 0, (vm, self) => vm.classOf(self)],
  singleton_class: [0, 0, (vm, self) => vm.singletonClass(self)],
  'nil?': [0, 0, () => false],
  itself: [0, 0, (_vm, self) => self],
  '===': [1, 1, (vm, self, args) => self === args[0] || truthy(vm.send(self, '==', args))],
  'eql?': [1, 1, (_vm, self, [other]) => identical(self, other)],
  '=~': [1, 1, () => null],
  '!~': [1, 1, (vm, self, args) => !truthy(vm.send(self, '=~', args))],
  '<=>': [1, 1, (vm, self, [other]) => (self === other || truthy(vm.send(self, '==', [other])) ? 0 : null)],
  hash: [0, 0, (vm, self) => (self instanceof RObject ? vm.objectId(self) : hashCode(self))],
  object_id: [0, 0, objectId],
  'is_a? kind_of?': [1, 1, (vm, self, [module]) => vm.isA(self, moduleArgument(vm, module))],
  'instance_of?': [1, 1, (vm, self, [module]) => vm.classOf(self) === moduleArgument(vm, module)],
  to_s: [0, 0, (vm, self) => str(vm.addressed(self))],
  inspect: [
    0,
    0,
    (vm, self) => {
      const names = self instanceof RObject ? self.ivarNames() : [];
      const show = (): string => names.map((name) => ` ${name}=${inspect(vm, ivarOf(self, name) ?? null)}`).join();
      vm.objectId(self);
      return str(vm.addressed(self, guardRecursion(vm, 'inspect', self, ' ...', show)));
    },
  ],
  freeze: [
    0,
    0,
    (vm, self) => {
      if (!(self instanceof RObject)) return self;
      // A value of the manifest would differ from its equals in a way that no record shows.
      if (self.watcher && !self.frozen && !(self instanceof RString)) vm.purity?.patch(undefined);
      return self.freeze();
    },
  ],
  'frozen?': [
    0,
    0,
    (_vm, self) => {
      if (!(self instanceof RObject)) return true;
      self.watcher?.askingIfFrozen?.(self);
      return self.frozen;
    },
  ],
  'taint untaint trust untrust': [0, 0, (_vm, self) => self],
  'tainted? untrusted?': [0, 0, () => false],
  dup: [0, 0, (vm, self) => duplicate(vm, self, false)],
  clone: [0, 1, (vm, self, args) => duplicate(vm, self, true, takeKeywords(vm, args, ['freeze'])?.option('freeze'))],
  initialize_copy: [1, 1, (_vm, self) => self],
  'initialize_dup initialize_clone': [
    1,
    2,
    (vm, self, [original]) =>
      // The copy already holds all that a native `initialize_copy` would give it.
      vm.isNative(self, 'initialize_copy') ? self : vm.send(self, 'initialize_copy', [original]),
  ],
  tap: [
    0,
    0,
    (vm, self, _args, block) => {
      needBlock(vm, block).call1(self);
      return self;
    },
  ],
  'then yield_self': [
    0,
    0,
    (vm, self, _args, block) => (block ? block.call1(self) : vm.send(self, 'enum_for', [symbol('then')])),
  ],
  display: [0, 1, (vm, self) => vm.send(vm.main, 'print', [self])],
  send: [0, MANY, send],
  public_send: [1, MANY, (vm, self, [key, ...args], block) => vm.sendPublic(self, asName(vm, key), args, block)],
  'respond_to?': [1, 2, (vm, self, [name, all]) => vm.hasMethod(self, asName(vm, name), truthy(all))],
  'respond_to_missing?': [2, 2, () => false],
  extend: [
    1,
    MANY,
    (vm, self, modules) => {
      for (const module of modules.map((one) => asModule(vm, one)).reverse()) {
        vm.send(module, 'extend_object', [self]);
        vm.send(module, 'extended', [self]);
      }
      return self;
    },
  ],
  method: [1, 1, (vm, self, [name]) => methodObject(vm, self, name, false)],
  public_method: [1, 1, (vm, self, [name]) => methodObject(vm, self, name, true)],
  singleton_method: [
    1,
    1,
    (vm, self, [key]) => {
      const name = asName(vm, key);
      if (singletonAncestors(vm, self, false)[0]?.ownMethod(name) instanceof Method)
        return methodObject(vm, self, key, false);
      refuseIfLacking(vm, self, name);
      throw vm.error('NameError', `undefined singleton method \`${name}' for ${inspect(vm, self)}`);
    },
  ],
  define_singleton_method: [
    1,
    2,
    (vm, self, [name, body], block) => defineFromCallable(vm.singletonClass(self), name, body ?? block, 'public'),
  ],
  methods: [
    0,
    1,
    (vm, self, [all = true]) =>
      methodNames(truthy(all) ? vm.dispatchClass(self).ancestors() : singletonAncestors(vm, self, false), [
        'public',
        'protected',
      ]),
  ],
  public_methods: listMethods('public'),
  private_methods: listMethods('private'),
  protected_methods: listMethods('protected'),
  singleton_methods: [
    0,
    1,
    (vm, self, [all = true]) => methodNames(singletonAncestors(vm, self, truthy(all)), ['public', 'protected']),
  ],
  instance_variables: [0, 0, (_vm, self) => new RArray(self instanceof RObject ? self.ivarNames().map(symbol) : [])],
  instance_variable_get: [1, 1, (vm, self, [name]) => ivarOf(self, ivarName(vm, name)) ?? null],
  'instance_variable_defined?': [1, 1, (vm, self, [name]) => ivarOf(self, ivarName(vm, name)) !== undefined],
  instance_variable_set: [
    2,
    2,
    (vm, self, [name, value]) => {
      writable(vm, self).setIvar(ivarName(vm, name), value);
      return value;
    },
  ],
  remove_instance_variable: [
    1,
    1,
    (vm, self, [key]) => {
      const name = ivarName(vm, key);
      const value = writable(vm, self).getIvar(name);
      if (value === undefined)
        throw vm.error('NameError', `instance variable ${name} not defined for ${vm.addressed(self)}`);
      writable(vm, self).ivars?.delete(name);
      return value;
    },
  ],
};

function moduleArgument(vm: VM, value: RValue): RModule {
  if (value instanceof RModule) return value;
  throw vm.error('TypeError', 'class or module required');
}

export const objectClasses: Definitions = {
  BasicObject: { superclass: '', methods: basicMethods, privateMethods: basicHooks },
  Kernel: { methods: objectMethods },
  Object: { superclass: 'BasicObject', includes: ['Kernel'] },
};
