import { MANY, type Methods, type NativeMethod, needBlock, RSymbol, type VM } from '../../ruby/index.js';
import { type Hook, type HookPosition, type HookScope, takeMetadata } from './world.js';

const SCOPES: ReadonlyMap<string, HookScope> = new Map([
  ['each', 'example'],
  ['example', 'example'],
  ['all', 'context'],
  ['context', 'context'],
  ['suite', 'suite'],
]);

/** `before`, `after` and their kin, for a group or for the configuration. */
export function hookMethods<Self>(hooksOf: (vm: VM, self: Self) => Hook[]): Methods<Self> {
  const adder = (position: HookPosition, end: 'push' | 'unshift'): NativeMethod<Self> => [
    0,
    MANY,
    (vm, self, args, block) => {
      const scope = args[0] instanceof RSymbol ? SCOPES.get(args[0].name) : 'example';
      if (!scope) throw vm.error('ArgumentError', 'You must explicitly give a scope (example, context)');
      const filter = takeMetadata(args, args[0] instanceof RSymbol ? 1 : 0);
      hooksOf(vm, self)[end]({ position, scope, filter, block: needBlock(vm, block) });
      return null;
    },
  ];
  return {
    'before append_before': adder('before', 'push'),
    prepend_before: adder('before', 'unshift'),
    'after prepend_after': adder('after', 'unshift'),
    append_after: adder('after', 'push'),
    around: adder('around', 'push'),
  };
}
