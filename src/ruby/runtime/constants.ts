import { RClass, type RModule } from '../object/module.js';
import type { RValue } from '../object/objects.js';
import type { Nesting } from './frame.js';

const constantOf = (module: RModule, name: string): unknown => module.constants?.get(name);

/** A module's own constant, made or autoloaded if need be. */
export function ownConstant(module: RModule, name: string): RValue | undefined {
  module.vm.reads?.note(constantOf, module, name);
  const known = module.constants?.get(name);
  if (known !== undefined) return known;
  const autoload = module.autoloads?.get(name);
  if (autoload) {
    module.autoloads?.delete(name);
    const loaded = autoload();
    if (loaded !== undefined) module.setConstant(name, loaded);
    return module.constants?.get(name);
  }
  const made = module.vm.builtins.makeConstant(module, name);
  if (made !== undefined) {
    module.constants ??= new Map();
    module.constants.set(name, made);
  }
  return made;
}

export function ownConstantNames(module: RModule): string[] {
  const native = module.vm.builtins.constantNames(module);
  return [...new Set([...native, ...(module.constants?.keys() ?? []), ...(module.autoloads?.keys() ?? [])])];
}

/** Through the ancestors. `A::B` does not see top-level constants, and `const_get` and a bare name do. */
export function inheritedConstant(module: RModule, name: string, seesTopLevel: boolean): RValue | undefined {
  const { object } = module.vm.classes;
  for (const ancestor of module.ancestors()) {
    if (ancestor === object && !seesTopLevel && module !== object) return undefined;
    const value = ownConstant(ancestor, name);
    if (value !== undefined) return value;
  }
  return seesTopLevel && !(module instanceof RClass) ? inheritedConstant(object, name, true) : undefined;
}

/** The module that a constant or class variable written here belongs to. */
export function lexicalModule(nesting: Nesting): RModule {
  let level = nesting;
  while ((level.isBorrowed || !level.module) && level.outer) level = level.outer;
  return level.module as RModule;
}

export function lexicalConstant(nesting: Nesting, name: string): RValue | undefined {
  for (let level = nesting; level.outer; level = level.outer) {
    const value = level.module && !level.isBorrowed ? ownConstant(level.module, name) : undefined;
    if (value !== undefined) return value;
  }
  const module = lexicalModule(nesting);
  const attached = module instanceof RClass ? module.attached : undefined;
  const ofAttached =
    attached && 'ancestors' in attached ? inheritedConstant(attached as RModule, name, true) : undefined;
  return ofAttached !== undefined ? ofAttached : inheritedConstant(module, name, true);
}
