import {
  compare,
  type Definitions,
  describeType,
  guardRecursion,
  type Methods,
  RRange,
  type RValue,
  signOf,
  type VM,
} from '../api.js';

function clamp(vm: VM, self: RValue, args: RValue[]): RValue {
  let [least, most] = args;
  if (args.length === 1) {
    if (!(least instanceof RRange))
      throw vm.error('TypeError', `wrong argument type ${describeType(vm, least)} (expected Range)`);
    if (least.exclusive && least.end !== null) throw vm.error('ArgumentError', 'cannot clamp with an exclusive range');
    [least, most] = [least.begin, least.end];
  }
  if (least !== null && most !== null && compare(vm, least, most) > 0) {
    throw vm.error('ArgumentError', 'min argument must be smaller than max argument');
  }
  if (least !== null && compare(vm, self, least) < 0) return least;
  return most !== null && compare(vm, self, most) > 0 ? most : self;
}

const methods: Methods = {
  '==': [
    1,
    1,
    (vm, self, [other]) => {
      if (self === other) return true;
      const order = guardRecursion(vm, '<=>', self, null, () => vm.send(self, '<=>', [other]));
      return order !== null && signOf(vm, order, self, other) === 0;
    },
  ],
  '<': [1, 1, (vm, self, [other]) => compare(vm, self, other) < 0],
  '<=': [1, 1, (vm, self, [other]) => compare(vm, self, other) <= 0],
  '>': [1, 1, (vm, self, [other]) => compare(vm, self, other) > 0],
  '>=': [1, 1, (vm, self, [other]) => compare(vm, self, other) >= 0],
  'between?': [2, 2, (vm, self, [least, most]) => compare(vm, self, least) >= 0 && compare(vm, self, most) <= 0],
  clamp: [1, 2, clamp],
};

export const comparableModule: Definitions = { Comparable: { methods } };
