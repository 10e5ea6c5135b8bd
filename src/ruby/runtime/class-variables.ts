import { RClass, RModule } from '../object/module.js';
import { type RValue, symbol } from '../object/objects.js';

export function classVariableHolders(module: RModule): readonly RModule[] {
  const attached = module instanceof RClass ? module.attached : undefined;
  return attached instanceof RModule ? [module, ...attached.ancestors()] : module.ancestors();
}

export function findClassVariable(module: RModule, name: string): RValue | undefined {
  module.vm.reads?.note(findClassVariable, module, name);
  return holderOf(module, name).classVariables?.get(name);
}

export function readClassVariable(module: RModule, name: string): RValue {
  const value = findClassVariable(module, name);
  if (value !== undefined) return value;
  const { vm } = module;
  throw vm
    .error('NameError', `uninitialized class variable ${name} in ${vm.nameOf(module)}`)
    .with('name', symbol(name));
}

export function writeClassVariable(module: RModule, name: string, value: RValue): void {
  const holder = holderOf(module, name);
  holder.modify(module.vm);
  holder.classVariables ??= new Map();
  holder.classVariables.set(name, value);
}

function holderOf(module: RModule, name: string): RModule {
  return classVariableHolders(module).findLast((holder) => holder.classVariables?.has(name)) ?? module;
}
