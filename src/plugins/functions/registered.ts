import type { PuppetFunction } from '../../calls/context.js';
import { RArray } from '../../ruby/index.js';
import { scopeObject } from '../api/scope-object.js';
import { legacyArgumentsToRuby, legacyResultToPuppet } from '../bridge/copies.js';
import type { Runtime } from '../runtime.js';

/** A 3.x function with no file of its own: one that a file loaded earlier made with `newfunction`. */
export function registeredFunction(runtime: Runtime, name: string): PuppetFunction | undefined {
  if (!runtime.classNamed('Puppet::Parser::Scope').findMethod(`real_function_${name}`)) return undefined;
  return {
    name,
    call: (context, args) =>
      runtime.enter(context, () => {
        const list = new RArray(legacyArgumentsToRuby(runtime, args));
        return legacyResultToPuppet(runtime, runtime.send(scopeObject(runtime, context), `function_${name}`, [list]));
      }),
  };
}
