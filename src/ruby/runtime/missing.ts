// What happens when a name is not found: Ruby's own error, unless real Ruby would have found it.
import { spellingHint } from '../../base/spelling.js';
import type { ModuleDefinition } from '../object/definition.js';
import { RClass, RModule } from '../object/module.js';
import { type RException, type RProc, type RValue, symbol } from '../object/objects.js';
import { inspect } from './protocols.js';
import { realRubyHas } from './real-ruby.js';
import type { VM } from './vm.js';

/** `variable` is a bare name, which might have been either. */
export type MissingKind = 'method' | 'variable' | 'private' | 'protected' | 'super';
export type NameKind = keyof NonNullable<ModuleDefinition['lacks']>;

const newLastMiss = (): { kind: MissingKind } => ({ kind: 'method' });

export function callMissing(
  vm: VM,
  receiver: RValue,
  name: string,
  args: RValue[],
  block: RProc | undefined,
  kind: MissingKind,
): RValue {
  if (kind !== 'private' && kind !== 'protected') refuseIfLacking(vm, receiver, name, false);
  vm.state(newLastMiss).kind = kind;
  const handler = vm.dispatchClass(receiver).findMethod('method_missing');
  if (!handler) throw noMethodError(vm, receiver, name);
  return handler.call(vm, receiver, [symbol(name), ...args], block);
}

/** What `BasicObject#method_missing` raises. */
export function noMethodError(vm: VM, receiver: RValue, name: string): RException {
  refuseIfLacking(vm, receiver, name, true);
  const miss = vm.state(newLastMiss);
  const { kind } = miss;
  miss.kind = 'method';
  const start = {
    method: `undefined method \`${name}' for`,
    variable: `undefined local variable or method \`${name}' for`,
    private: `private method \`${name}' called for`,
    protected: `protected method \`${name}' called for`,
    super: `super: no superclass method \`${name}' for`,
  }[kind];
  const error = vm.error(
    kind === 'variable' ? 'NameError' : 'NoMethodError',
    `${start} ${describeReceiver(vm, receiver)}`,
  );
  const isUndefined = kind === 'method' || kind === 'variable';
  return error.with('name', symbol(name)).with('receiver', receiver).with('undefined', isUndefined);
}

function describeReceiver(vm: VM, receiver: RValue): string {
  const shown = vm.dispatchClass(receiver).findMethod('inspect') ? inspect(vm, receiver) : vm.addressed(receiver);
  return shown.startsWith('#') ? shown : `${shown}:${vm.className(receiver)}`;
}

/** For an error that nothing rescued. */
export function methodHint(vm: VM, receiver: RValue, name: string): string | undefined {
  const ancestors = vm.dispatchClass(receiver).ancestors();
  return spellingHint(
    name,
    ancestors.flatMap((module) => [...module.ownMethodNames()]),
  );
}

function lacks(module: RModule, kind: NameKind, name: string, anyName: boolean): boolean {
  if (!module.vm.builtins.isNative(module)) return false;
  for (const part of module.definitions) {
    const names = part.lacks?.[kind];
    if (names === '*' ? anyName : names?.includes(name) && names.split(/\s+/).includes(name)) return true;
  }
  return realRubyHas(module, kind, name);
}

/** Stops the compile where the real class has a method that ours lacks. `anyName` heeds a `lacks` of `*`. */
export function refuseIfLacking(vm: VM, receiver: RValue, name: string, anyName = false): void {
  refuseIfClassLacks(vm.dispatchClass(receiver), name, anyName);
}

export function refuseIfClassLacks(klass: RModule, name: string, anyName = false): void {
  const lacked = lackedMethod(klass, name, anyName);
  if (lacked) throw klass.vm.unsupported(`method ${lacked}`);
}

/** The full name of a method that the real class has and ours lacks. */
export function lackedMethod(klass: RModule, name: string, anyName = false): string | undefined {
  for (const module of klass.ancestors()) {
    const own = module.ownMethod(name);
    if (own === 'undefined') return undefined;
    if (own) continue;
    const attached = module instanceof RClass ? module.attached : undefined;
    if (attached instanceof RModule && lacks(attached, 'statics', name, anyName)) return `${attached.name}.${name}`;
    if (lacks(module, 'methods', name, anyName)) return `${module.name}#${name}`;
  }
  return undefined;
}

export function refuseIfConstantLacking(module: RModule, name: string, anyName = false, inherit = true): void {
  const { vm } = module;
  const holder = (inherit ? module.ancestors() : [module]).find((ancestor) =>
    lacks(ancestor, 'constants', name, anyName),
  );
  if (holder) throw vm.unsupported(`constant ${holder === vm.classes.object ? '' : `${holder.name}::`}${name}`);
}

export function missingConstant(module: RModule, name: string): RValue {
  refuseIfConstantLacking(module, name, true);
  return module.vm.send(module, 'const_missing', [symbol(name)]);
}
