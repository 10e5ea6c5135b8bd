import type { NativeMethod, RObject, RProc, RValue, VM } from '../api.js';

/** A method that changes its receiver and returns it. */
export function changing<Self extends RObject>(
  least: number,
  most: number,
  change: (vm: VM, self: Self, args: RValue[], block: RProc | undefined) => unknown,
): NativeMethod<Self> {
  return [
    least,
    most,
    (vm, self, args, block) => {
      self.modify(vm);
      change(vm, self, args, block);
      return self;
    },
  ];
}
