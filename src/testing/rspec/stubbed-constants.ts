// `stub_const`: a constant that has another value until the example ends.
import { type RModule, type RValue, symbol, type VM } from '../../ruby/index.js';
import { ownConstant } from '../../ruby/runtime/constants.js';
import { findModule } from './verifying.js';
import type { Instance } from './world.js';

const stubbed = new WeakMap<Instance, Map<string, RValue>>();

export function stubbedConstantsOf(instance: Instance): ReadonlyMap<string, RValue> {
  return stubbed.get(instance) ?? new Map();
}

/** Makes the modules on the way that do not exist. `onUndo` is given what reverses each change. */
export function replaceConstant(vm: VM, path: string, value: RValue, onUndo?: (undo: () => void) => void): void {
  const cut = path.lastIndexOf('::');
  const [outer, name] = cut < 0 ? ['Object', path] : [path.slice(0, cut), path.slice(cut + 2)];
  if (!findModule(vm, outer)) replaceConstant(vm, outer, vm.send(vm.constant('Module'), 'new'), onUndo);
  const holder = findModule(vm, outer) as RModule;
  const before = ownConstant(holder, name);
  holder.setConstant(name, value);
  onUndo?.(() => {
    if (before === undefined) vm.send(holder, 'remove_const', [symbol(name)]);
    else holder.setConstant(name, before);
  });
}

export function stubConstant(vm: VM, instance: Instance, given: string, value: RValue): RValue {
  const path = given.replace(/^::/, '');
  replaceConstant(vm, path, value, (undo) => instance.cleanups.push(undo));
  stubbed.set(instance, new Map(stubbedConstantsOf(instance)).set(path, value));
  return value;
}
