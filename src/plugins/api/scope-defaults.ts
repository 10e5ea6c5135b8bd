// A plugin may redefine `lookupdefaults` on a scope, as the noop module does, to give defaults to every type.
import type { CallContext } from '../../calls/context.js';
import { toResourceValue } from '../../calls/legacy.js';
import { asHash, asName, RHash, type RValue, str, type VM } from '../../ruby/index.js';
import type { Value } from '../../values/value.js';
import type { Handle } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { parameterObjects } from './catalog.js';

export function useOwnDefaults(vm: VM, self: Handle<CallContext>): void {
  const runtime = runtimeOf(vm);
  const { scope } = self.target;
  const valuesOf = (parameters: RValue): Map<string, Value> =>
    new Map(
      Array.from(asHash(vm, parameters).entries(), ({ key, value }) => [
        asName(vm, key),
        toResourceValue(runtime.bridge.toPuppet(vm.send(value, 'value'))),
      ]),
    );
  scope.decideDefaults((type, own) =>
    runtime.enter(self.target, () => {
      const stored = parameterObjects(vm, own);
      const byType = new RHash();
      byType.set(str(type), stored);
      self.setIvar('@defaults', byType);
      return { all: valuesOf(vm.send(self, 'lookupdefaults', [str(type)])), own: valuesOf(stored) };
    }),
  );
}
