// Changes to modules as Ruby code makes them, with the checks and the hooks.
import { isAlwaysPrivate, Method, type MethodBody, type Visibility } from '../object/method.js';
import { RClass, RModule } from '../object/module.js';
import { type RException, type RValue, symbol } from '../object/objects.js';
import type { Frame, Nesting } from './frame.js';
import { refuseIfClassLacks } from './missing.js';
import { inspect } from './protocols.js';
import type { VM } from './vm.js';

/** The module that `def` adds to. */
export function definee({ vm, nesting }: Frame): RModule {
  return nesting.module ?? vm.singletonClass(nesting.instance);
}

/** What a bare `private` set, which holds in a module's body but not inside its methods. */
export function defaultVisibility(frame: Frame): Nesting['visibility'] {
  return frame.method && frame.nesting === frame.home.nesting ? 'public' : frame.nesting.visibility;
}

export function assertOpen(module: RModule): void {
  const { vm } = module;
  const target = (module instanceof RClass && module.attached) || module;
  if (!target.frozen) return;
  const kind =
    target === module
      ? module instanceof RClass
        ? 'class'
        : 'module'
      : target instanceof RModule
        ? vm.className(target)
        : 'object';
  throw vm.error('FrozenError', `can't modify frozen ${kind}: ${inspect(vm, target)}`).with('receiver', target);
}

/** Calls `method_added` or one of its kin. */
export function announce(module: RModule, event: 'added' | 'removed' | 'undefined', name: string): void {
  const attached = module instanceof RClass ? module.attached : undefined;
  module.vm.send(attached ?? module, `${attached ? 'singleton_' : ''}method_${event}`, [symbol(name)]);
}

export function addMethod(module: RModule, name: string, body: MethodBody, visibility: Nesting['visibility']): void {
  assertOpen(module);
  const isSingleton = module instanceof RClass && module.attached;
  const isPrivate = visibility === 'module_function' || (!isSingleton && isAlwaysPrivate(name));
  module.defineMethod(name, body, isPrivate ? 'private' : (visibility as Visibility));
  announce(module, 'added', name);
  if (visibility === 'module_function') addMethod(module.vm.singletonClass(module), name, body, 'public');
}

export function undefinedMethodError(module: RModule, name: string): RException {
  const { vm } = module;
  refuseIfClassLacks(module, name, true);
  const kind = module instanceof RClass ? 'class' : 'module';
  const message = `undefined method \`${name}' for ${kind} \`${vm.nameOf(module)}'`;
  return vm.error('NameError', message).with('name', symbol(name));
}

/** A module may alias or hide one of Object's methods. */
export function existingMethod(module: RModule, name: string): Method {
  const method =
    module.findMethod(name) ?? (module instanceof RClass ? undefined : module.vm.classes.object.findMethod(name));
  if (!method) throw undefinedMethodError(module, name);
  return method;
}

export function aliasMethod(module: RModule, name: string, original: string): void {
  assertOpen(module);
  module.setMethod(name, existingMethod(module, original));
  announce(module, 'added', name);
}

export function undefineMethod(module: RModule, name: string): void {
  assertOpen(module);
  existingMethod(module, name);
  module.setMethod(name, 'undefined');
  announce(module, 'undefined', name);
}

export function setVisibility(module: RModule, name: string, visibility: Visibility): void {
  const own = module.ownMethod(name);
  const method = own instanceof Method ? own : existingMethod(module, name);
  if (method.visibility !== visibility) module.setMethod(name, method.withVisibility(visibility));
}

export function asSuperclass(vm: VM, value: RValue): RClass {
  if (!(value instanceof RClass)) {
    const given =
      value === null || typeof value === 'boolean' ? String(value ?? 'nil') : `an instance of ${vm.className(value)}`;
    throw vm.error('TypeError', `superclass must be an instance of Class (given ${given})`);
  }
  if (value.attached) throw vm.error('TypeError', "can't make subclass of singleton class");
  if (value === vm.classNamed('Class')) throw vm.error('TypeError', "can't make subclass of Class");
  return value;
}
