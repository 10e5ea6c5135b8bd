import { type Methods, type NativeMethod, type RObject, type RValue, truthy, type VM } from '../../api.js';
import { yielding } from '../enumerator/enumerator.js';

/** Removes each member for which `keeps` fails, given what a block would be yielded. True where any was removed. */
type Retain<Self> = (vm: VM, self: Self, keeps: (yielded: RValue[]) => boolean) => boolean;

/** `select!` and its kin, which Array, Hash and Set have alike. */
export function filteringMethods<Self extends RObject>(retain: Retain<Self>): Methods<Self> {
  const method = (name: string, wanted: boolean): NativeMethod<Self> =>
    yielding(name, (vm, self: Self, block) => {
      const hasChanged = retain(vm, self, (yielded) => truthy(block.call(yielded)) === wanted);
      return hasChanged || !name.endsWith('!') ? self : null;
    });
  return {
    delete_if: method('delete_if', false),
    'reject!': method('reject!', false),
    keep_if: method('keep_if', true),
    'select! filter!': method('select!', true),
  };
}
