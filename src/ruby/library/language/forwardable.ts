import { Source } from '../../../base/source.js';
import {
  asHash,
  asName,
  type Library,
  MANY,
  type Methods,
  type RModule,
  type RValue,
  splat,
  symbol,
  type VM,
} from '../../api.js';
import { evaluate } from '../../runtime/loading.js';

/** The accessor is a method, an instance variable or any expression. */
function targetOf(vm: VM, self: RValue, accessor: string): RValue {
  if (/^@\w+$/.test(accessor)) return vm.send(self, 'instance_variable_get', [symbol(accessor)]);
  if (vm.dispatchClass(self).findMethod(accessor)) return vm.send(self, accessor);
  return evaluate(vm, new Source('(forwardable)', accessor), { self, module: vm.classOf(self) });
}

function delegation(kind: 'instance' | 'single', holder: (vm: VM, self: RValue) => RModule): Methods {
  const define = (vm: VM, self: RValue, accessor: RValue, method: RValue, alias = method): RValue => {
    const [from, name] = [
      vm.isA(accessor, 'Module') ? vm.nameOf(accessor as RModule) : asName(vm, accessor),
      asName(vm, method),
    ];
    holder(vm, self).defineNative(asName(vm, alias), [
      0,
      MANY,
      (_vm, object: RValue, args, block) => vm.send(targetOf(vm, object, from), name, args, block),
    ]);
    return symbol(asName(vm, alias));
  };
  return {
    [`def_delegator def_${kind}_delegator`]: [
      2,
      3,
      (vm, self, [accessor, method, alias]) => define(vm, self, accessor, method, alias),
    ],
    [`def_delegators def_${kind}_delegators`]: [
      1,
      MANY,
      (vm, self, [accessor, ...methods]) => {
        for (const method of methods) define(vm, self, accessor, method);
        return null;
      },
    ],
    [`delegate ${kind}_delegate`]: [
      1,
      1,
      (vm, self, [table]) => {
        for (const { key, value } of asHash(vm, table).entries())
          for (const method of splat(vm, key)) define(vm, self, value, method);
        return table;
      },
    ],
  };
}

export const forwardableLibrary: Library = {
  definitions: {
    Forwardable: {
      methods: delegation('instance', (vm, self) =>
        vm.isA(self, 'Module') ? (self as RModule) : vm.singletonClass(self),
      ),
    },
    SingleForwardable: { methods: delegation('single', (vm, self) => vm.singletonClass(self)) },
  },
};
