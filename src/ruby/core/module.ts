import {
  arityMessage,
  asName,
  type Definitions,
  MANY,
  Method,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  RClass,
  RModule,
  RObject,
  RProc,
  type RValue,
  str,
  strOrNil,
  symbol,
  truthy,
  type Visibility,
  type VM,
} from '../api.js';
import { ProcBody, ScriptBody } from '../interpreter/routine.js';
import { AccessorBody } from '../object/method.js';
import { Nesting } from '../runtime/frame.js';
import { refuseIfClassLacks } from '../runtime/missing.js';
import {
  addMethod,
  aliasMethod,
  announce,
  assertOpen,
  defaultVisibility,
  existingMethod,
  setVisibility,
  undefinedMethodError,
  undefineMethod,
} from '../runtime/reflection.js';
import { evalSource, evaluateIn, RBinding } from './binding.js';
import { methodsNamed, refused } from './declarations.js';
import { packed } from './enumerator/enumerator.js';
import { blockOrFail, RUnboundMethod } from './proc.js';

type ModuleMethod = Methods<RModule>[string];

export function asModule(vm: VM, value: RValue): RModule {
  if (value instanceof RModule && !(value instanceof RClass)) return value;
  throw vm.error('TypeError', `wrong argument type ${vm.className(value)} (expected Module)`);
}

export function methodNames(modules: readonly RModule[], wanted: readonly Visibility[]): RArray {
  const found = new Map<string, Method | 'undefined'>();
  for (const module of modules) {
    for (const name of module.ownMethodNames()) {
      const method = module.ownMethod(name);
      if (method && !found.has(name)) found.set(name, method);
    }
  }
  const kept = [...found].filter(([, method]) => method !== 'undefined' && wanted.includes(method.visibility));
  return new RArray(kept.map(([name]) => symbol(name)));
}

export function defineFromCallable(
  module: RModule,
  key: RValue,
  callable: RValue | undefined,
  visibility: Nesting['visibility'],
): RValue {
  const { vm } = module;
  const name = asName(vm, key);
  if (callable instanceof RUnboundMethod) {
    const { owner, body } = callable.method;
    if (owner instanceof RClass && !module.descendsFrom(owner)) {
      throw vm.error('TypeError', `bind argument must be a subclass of ${vm.nameOf(owner)}`);
    }
    addMethod(module, name, body, visibility);
  } else if (callable === undefined || callable instanceof RProc) {
    addMethod(module, name, new ProcBody(blockOrFail(vm, callable)), visibility);
  } else {
    throw vm.error('TypeError', `wrong argument type ${vm.className(callable)} (expected Proc/Method/UnboundMethod)`);
  }
  return symbol(name);
}

/** A bare `private` also holds for the attributes and `define_method` of the same body. */
function visibilityHere(module: RModule): Nesting['visibility'] {
  const { frame } = module.vm;
  return frame.self === module && frame.nesting.module === module ? defaultVisibility(frame) : 'public';
}

const namesIn = (vm: VM, args: RValue[]): string[] =>
  args.flatMap((arg) => (arg instanceof RArray ? arg.items : [arg])).map((name) => asName(vm, name));

function changeVisibility(module: RModule, args: RValue[], visibility: Visibility): RValue {
  if (args.length === 0) module.vm.frame.nesting.visibility = visibility;
  for (const name of namesIn(module.vm, args)) setVisibility(module, name, visibility);
  return packed(args);
}

function reader(ivar: string): NativeMethod {
  return [
    0,
    0,
    (vm, self) => {
      if (!(self instanceof RObject)) return null;
      vm.purity?.usingVariablesOf(self);
      return self.getIvar(ivar) ?? null;
    },
  ];
}

function writer(ivar: string): NativeMethod {
  return [
    1,
    1,
    (vm, self, [value]) => {
      if (!(self instanceof RObject) || self.frozen) throw vm.frozenError(self);
      vm.purity?.usingVariablesOf(self);
      self.setIvar(ivar, value);
      return value;
    },
  ];
}

function attributes(reads: boolean, writes: boolean): ModuleMethod {
  return [
    0,
    MANY,
    (vm, self, args) => {
      const defined: RValue[] = [];
      const define = (name: string, method: NativeMethod): void => {
        const visibility = visibilityHere(self);
        addMethod(self, name, new AccessorBody(method), visibility === 'module_function' ? 'private' : visibility);
        defined.push(symbol(name));
      };
      for (const name of args.map((arg) => asName(vm, arg))) {
        if (!/^[a-zA-Z_\u0080-\uffff][\w\u0080-\uffff]*$/.test(name))
          throw vm.error('NameError', `invalid attribute name \`${name}'`);
        if (reads) define(name, reader(`@${name}`));
        if (writes) define(`${name}=`, writer(`@${name}`));
      }
      return new RArray(defined);
    },
  ];
}

function mixing(attach: string, hook: string): ModuleMethod {
  return [
    1,
    MANY,
    (vm, self, args) => {
      for (const module of args.map((arg) => asModule(vm, arg)).reverse()) {
        vm.send(module, attach, [self]);
        vm.send(module, hook, [self]);
      }
      return self;
    },
  ];
}

function attaching(how: 'include' | 'prepend'): ModuleMethod {
  return [
    1,
    1,
    (vm, self, [target]) => {
      if (!(target instanceof RModule))
        throw vm.error('TypeError', `wrong argument type ${vm.className(target)} (expected Class)`);
      assertOpen(target);
      if (self.descendsFrom(target)) throw vm.error('ArgumentError', `cyclic ${how} detected`);
      target[how](self);
      return self;
    },
  ];
}

function listing(...wanted: Visibility[]): ModuleMethod {
  return [0, 1, (_vm, self, [all = true]) => methodNames(truthy(all) ? self.ancestors() : [self], wanted)];
}

function asking(...wanted: Visibility[]): ModuleMethod {
  return [
    1,
    2,
    (vm, self, [key, inherit = true]) => {
      const name = asName(vm, key);
      const method = truthy(inherit) ? self.findMethod(name) : self.ownMethod(name);
      if (!method && truthy(inherit)) refuseIfClassLacks(self, name);
      return method instanceof Method && wanted.includes(method.visibility);
    },
  ];
}

function comparing(answer: (order: number) => boolean): ModuleMethod {
  return [
    1,
    1,
    (vm, self, [other]) => {
      if (!(other instanceof RModule)) throw vm.error('TypeError', 'compared with non class/module');
      const order = orderOf(self, other);
      return order === null ? null : answer(order);
    },
  ];
}

function orderOf(module: RModule, other: RValue): number | null {
  if (module === other) return 0;
  if (!(other instanceof RModule)) return null;
  return module.descendsFrom(other) ? -1 : other.descendsFrom(module) ? 1 : null;
}

function forEachName(change: (module: RModule, name: string) => void): ModuleMethod {
  return [
    0,
    MANY,
    (vm, self, args) => {
      for (const name of namesIn(vm, args)) change(self, name);
      return self;
    },
  ];
}

const moduleMethods: Methods<RModule> = {
  initialize: [0, 0, (_vm, self, _args, block) => block?.callAs(self, [self], self) ?? null],
  name: [0, 0, (_vm, self) => strOrNil(self.name)?.freeze() ?? null],
  'to_s inspect': [0, 0, (vm, self) => str(vm.nameOf(self))],
  '===': [1, 1, (vm, self, [value]) => vm.isA(value, self)],
  '<=>': [1, 1, (_vm, self, [other]) => orderOf(self, other)],
  '<': comparing((order) => order < 0),
  '<=': comparing((order) => order <= 0),
  '>': comparing((order) => order > 0),
  '>=': comparing((order) => order >= 0),
  ancestors: [0, 0, (_vm, self) => new RArray([...self.ancestors()])],
  included_modules: [
    0,
    0,
    (_vm, self) => new RArray(self.ancestors().filter((one) => one !== self && !(one instanceof RClass))),
  ],
  'include?': [1, 1, (vm, self, [module]) => module !== self && self.descendsFrom(asModule(vm, module))],
  'singleton_class?': [0, 0, (_vm, self) => self instanceof RClass && self.attached !== undefined],
  include: mixing('append_features', 'included'),
  prepend: mixing('prepend_features', 'prepended'),
  'attr attr_reader': attributes(true, false),
  attr_writer: attributes(false, true),
  attr_accessor: attributes(true, true),
  define_method: [
    1,
    2,
    (_vm, self, [name, body], block) => defineFromCallable(self, name, body ?? block, visibilityHere(self)),
  ],
  alias_method: [
    2,
    2,
    (vm, self, [name, original]) => {
      aliasMethod(self, asName(vm, name), asName(vm, original));
      return symbol(asName(vm, name));
    },
  ],
  undef_method: forEachName(undefineMethod),
  remove_method: forEachName((module, name) => {
    assertOpen(module);
    if (!(module.ownMethod(name) instanceof Method)) {
      throw module.vm.error('NameError', `method \`${name}' not defined in ${module.vm.nameOf(module)}`);
    }
    module.setMethod(name, 'removed');
    announce(module, 'removed', name);
  }),
  private_class_method: forEachName((module, name) => setVisibility(module.vm.singletonClass(module), name, 'private')),
  public_class_method: forEachName((module, name) => setVisibility(module.vm.singletonClass(module), name, 'public')),
  instance_methods: listing('public', 'protected'),
  public_instance_methods: listing('public'),
  private_instance_methods: listing('private'),
  protected_instance_methods: listing('protected'),
  'method_defined?': asking('public', 'protected'),
  'public_method_defined?': asking('public'),
  'private_method_defined?': asking('private'),
  'protected_method_defined?': asking('protected'),
  'instance_method public_instance_method': [
    1,
    1,
    (vm, self, [key]) => {
      const name = asName(vm, key);
      const method = self.findMethod(name);
      if (method) return new RUnboundMethod(name, method, self);
      throw undefinedMethodError(self, name);
    },
  ],
  'class_exec module_exec': [0, MANY, (vm, self, args, block) => needBlock(vm, block).callAs(self, args, self)],
  'class_eval module_eval': [
    0,
    3,
    (vm, self, args, block) => {
      if (block) return block.callAs(self, [self], self);
      if (args.length === 0) throw vm.error('ArgumentError', arityMessage(0, 1, 3));
      const nesting = new Nesting(self, vm.frame.nesting);
      return evaluateIn(new RBinding(vm.frame), evalSource(vm, args[0], args[1], args[2]), { self, nesting });
    },
  ],
};

const modulePrivates: Methods<RModule> = {
  public: [0, MANY, (_vm, self, args) => changeVisibility(self, args, 'public')],
  private: [0, MANY, (_vm, self, args) => changeVisibility(self, args, 'private')],
  protected: [0, MANY, (_vm, self, args) => changeVisibility(self, args, 'protected')],
  module_function: [
    0,
    MANY,
    (vm, self, args) => {
      if (args.length === 0) vm.frame.nesting.visibility = 'module_function';
      for (const name of namesIn(vm, args)) {
        addMethod(vm.singletonClass(self), name, existingMethod(self, name).body, 'public');
        setVisibility(self, name, 'private');
      }
      return packed(args);
    },
  ],
  ruby2_keywords: forEachName((module, name) => {
    const { body } = existingMethod(module, name);
    if (body instanceof ScriptBody || body instanceof ProcBody) body.forwardsKeywords = true;
  }),
  append_features: attaching('include'),
  prepend_features: attaching('prepend'),
  extend_object: [
    1,
    1,
    (vm, self, [object]) => {
      const singleton = vm.singletonClass(object);
      assertOpen(singleton);
      singleton.include(self);
      return object;
    },
  ],
  'included extended prepended method_added method_removed method_undefined': [1, 1, () => null],
};

const moduleStatics: Methods = {
  nesting: [
    0,
    0,
    (vm) => {
      const modules: RModule[] = [];
      for (let level = vm.frame.nesting; level.outer; level = level.outer)
        if (level.module && !level.isBorrowed) modules.push(level.module);
      return new RArray(modules);
    },
  ],
};

export const mainMethods: Methods = {
  'to_s inspect': [0, 0, () => str('main')],
  ...methodsNamed('include public private define_method ruby2_keywords', (name) => [
    0,
    MANY,
    (vm, _self, args, block) => vm.send(vm.classes.object, name, args, block),
  ]),
  using: refused('refinements'),
};

export const moduleClass: Definitions = {
  Module: {
    superclass: 'Object',
    allocate: (vm) => new RModule(vm),
    methods: moduleMethods,
    privateMethods: modulePrivates,
    statics: moduleStatics,
  },
};
