import { MANY, type Method, type Native, type RModule, type RValue, type VM } from '../../ruby/index.js';

/** `original` calls the method that this stands before. */
export type Around = (vm: VM, args: RValue[], original: () => RValue, self: RValue) => RValue;

export function wrap(holder: RModule, name: string, around: Around): void {
  const original = holder.findMethod(name) as Method;
  const body: Native = (vm, self, args, block) =>
    around(vm, args, () => original.call(vm, self, [...args], block), self);
  holder.defineNative(name, [0, MANY, body], original.visibility);
}
