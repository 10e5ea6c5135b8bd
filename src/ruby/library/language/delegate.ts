import {
  asName,
  equal,
  type Library,
  MANY,
  type Methods,
  type NativeMethod,
  type RObject,
  type RValue,
  type VM,
} from '../../api.js';
import { methodsNamed } from '../../core/declarations.js';
import { noMethodError } from '../../runtime/missing.js';

const targetOf = (vm: VM, self: RObject): RValue => vm.send(self, '__getobj__');

/** A copy gets a copy of the target. */
function copying(how: string): NativeMethod<RObject> {
  return [1, 2, (vm, self) => vm.send(self, '__setobj__', [vm.send(targetOf(vm, self), how)])];
}

const delegatorMethods: Methods<RObject> = {
  initialize_dup: copying('dup'),
  initialize_clone: copying('clone'),
  freeze: [
    0,
    0,
    (vm, self) => {
      vm.send(targetOf(vm, self), 'freeze');
      return self.freeze();
    },
  ],
  ...methodsNamed<RObject>('to_s inspect =~ !~ === <=> hash ! to_json to_yaml', (name) => [
    0,
    MANY,
    (vm, self, args, block) => vm.send(targetOf(vm, self), name, args, block),
  ]),
  initialize: [1, 1, (vm, self, args) => vm.send(self, '__setobj__', args)],
  '==': [1, 1, (vm, self, [other]) => self === other || equal(vm, targetOf(vm, self), other)],
  'eql?': [1, 1, (vm, self, [other]) => self === other || vm.send(other, 'eql?', [targetOf(vm, self)])],
  'respond_to_missing?': [2, 2, (vm, self, [name]) => vm.respondsTo(targetOf(vm, self), asName(vm, name))],
  method_missing: [
    1,
    MANY,
    (vm, self, [key, ...args], block) => {
      const name = asName(vm, key);
      const target = targetOf(vm, self);
      if (vm.respondsTo(target, name)) return vm.send(target, name, args, block);
      throw noMethodError(vm, self, name);
    },
  ],
};

const holding: Methods<RObject> = {
  __getobj__: [
    0,
    0,
    (vm, self) => {
      const target = self.getIvar('@delegate_sd_obj');
      if (target === undefined) throw vm.error('ArgumentError', 'not delegated');
      return target;
    },
  ],
  __setobj__: [
    1,
    1,
    (vm, self, [target]) => {
      self.modify(vm);
      self.setIvar('@delegate_sd_obj', target);
      return target;
    },
  ],
};

export const delegateLibrary: Library = {
  definitions: {
    Delegator: { superclass: 'Object', methods: delegatorMethods },
    SimpleDelegator: { superclass: 'Delegator', methods: holding },
    Kernel: {
      functions: {
        DelegateClass: [
          1,
          1,
          (vm, _self, _args, block) => {
            const klass = vm.newClass(vm.classNamed('Delegator'));
            klass.addMethods(holding);
            block?.callAs(klass, [klass], klass);
            return klass;
          },
        ],
      },
    },
  },
};
