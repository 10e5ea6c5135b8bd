// `stub_const` and `hide_const`: a constant that has another value, or none, until the example ends.
import { RHash, RModule, type RValue, splat, symbol, toS, truthy, type VM } from '../../../ruby/index.js';
import { ownConstant } from '../../../ruby/runtime/constants.js';
import { spaceOf } from './space.js';
import { findModule } from './verifying.js';

/** Undefined hides it. Makes the modules on the way that do not exist, and gives the value that it had. */
export function replaceConstant(vm: VM, given: string, value: RValue | undefined): RValue | undefined {
  const path = given.replace(/^::/, '');
  const cut = path.lastIndexOf('::');
  const [outer, name] = cut < 0 ? ['Object', path] : [path.slice(0, cut), path.slice(cut + 2)];
  if (!findModule(vm, outer)) {
    if (value === undefined) return undefined;
    replaceConstant(vm, outer, vm.instantiate('Module'));
  }
  const holder = findModule(vm, outer) as RModule;
  const assign = (next: RValue | undefined): void => {
    if (next !== undefined) holder.setConstant(name, next);
    else if (ownConstant(holder, name) !== undefined) vm.send(holder, 'remove_const', [symbol(name)]);
  };
  const before = ownConstant(holder, name);
  spaceOf(vm).undos.push(() => assign(before));
  assign(value);
  return before;
}

export function stubConstant(vm: VM, path: string, value: RValue, options: RValue | undefined): RValue {
  const before = replaceConstant(vm, path, value);
  const nested = options instanceof RHash ? options.option('transfer_nested_constants') : undefined;
  if (!truthy(nested) || before === undefined) return value;
  if (!(before instanceof RModule && value instanceof RModule))
    throw vm.error('ArgumentError', `Cannot transfer nested constants for ${path} since it is not a class or module`);
  for (const name of splat(vm, nested === true ? vm.send(before, 'constants') : (nested ?? null)))
    value.setConstant(toS(vm, name), vm.send(before, 'const_get', [name]));
  return value;
}
