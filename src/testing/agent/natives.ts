// Short ways to declare the methods of Puppet's classes that only specs need.
import { isCompiling, ivar } from '../../plugins/validation/attributes.js';
import {
  MANY,
  type Methods,
  type NativeMethod,
  NativeProc,
  RHash,
  type RModule,
  type RObject,
  type RValue,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { NativeBody } from '../../ruby/object/method.js';
import { type HookPosition, type HookScope, SelfProc, worldOf } from '../rspec/world.js';

export { ivar };

export const asks = (vm: VM, receiver: RValue, name: string, ...args: RValue[]): boolean =>
  truthy(vm.send(receiver, name, args));

/** `@name ||= make()`. */
export function kept<T extends RValue>(self: RObject, name: string, make: () => T): T {
  if (!truthy(self.getIvar(name))) self.setIvar(name, make());
  return ivar(self, name) as T;
}

export function methodsFor<Self>(names: string, make: (name: string) => NativeMethod<Self>): Methods<Self> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, make(name)]));
}

/** Methods that pass their call on to another object. */
export function passedTo<Self>(target: (vm: VM, self: Self) => RValue, names: string): Methods<Self> {
  return methodsFor(names, (name) => [
    0,
    MANY,
    (vm, self, args, block) => vm.send(target(vm, self), name, args, block),
  ]);
}

/** For methods that a superclass has, but whose answer would be wrong here. */
export function refused(names: string, what: string): Methods {
  return methodsFor(names, (name) => [
    0,
    MANY,
    (vm) => {
      throw vm.unsupported(`method ${name} of ${what}`);
    },
  ]);
}

/** A method that is there for its effect. */
export function doing<Self>(
  least: number,
  most: number,
  effect: (...call: Parameters<NativeMethod<Self>[2]>) => unknown,
): NativeMethod<Self> {
  return [
    least,
    most,
    (...call) => {
      effect(...call);
      return null;
    },
  ];
}

export function block(body: (args: RValue[]) => RValue): NativeProc {
  return new NativeProc(body);
}

/** Replaces methods for the spec's own calls. A compile keeps those that were there. */
export function outsideCompiles(holder: RModule, methods: Methods<never>): void {
  for (const [name, native] of Object.entries(methods)) {
    const [before, body] = [holder.findMethod(name), new NativeBody(native)];
    const choose: NativeMethod = [
      0,
      MANY,
      (vm, self, args, given) =>
        before && isCompiling(vm) ? before.call(vm, self, args, given) : body.invoke(vm, self, args, given),
    ];
    holder.defineNative(name, choose, before?.visibility);
  }
}

/** The StandardError that the work raised, if any. */
export function standardErrorOf(vm: VM, work: () => unknown): RObject | undefined {
  try {
    work();
    return undefined;
  } catch (thrown) {
    const raised = vm.rescuable(thrown);
    if (raised && vm.isA(raised, 'StandardError')) return raised;
    throw thrown;
  }
}

/** For every group of the suite. */
export function addHook(vm: VM, position: HookPosition, scope: HookScope, work: () => void): void {
  const block = new SelfProc(() => work() ?? null);
  worldOf(vm).hooks.push({ position, scope, filter: new RHash(), block });
}
