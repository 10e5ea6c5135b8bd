// What a Hiera backend in Ruby is given.

import { ForeignData, KEY_NOT_FOUND, type LookupContext } from '../../hiera/index.js';
import {
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  RHash,
  type RProc,
  RString,
  RSymbol,
  type RValue,
  returnEarly,
  str,
  symbol,
  truthy,
  type VM,
} from '../../ruby/index.js';
import type { Value } from '../../values/value.js';
import { type Handle, handle } from '../bridge/wrappers.js';
import { type Runtime, runtimeOf } from '../runtime.js';
import { PARTIAL } from './partial.js';
import { callFunction, contextOf } from './scope.js';

type Context = Handle<LookupContext>;

function member(name: string): NativeMethod<Context> {
  return [
    0,
    MANY,
    (vm, { target }, args, block) => {
      const { bridge } = runtimeOf(vm);
      return bridge.toRuby(target.callMember(name, bridge.argumentsToPuppet(args), bridge.blockToPuppet(block)));
    },
  ];
}

/** A parsed file, of which a compile wants only a few keys. */
class RubyData extends ForeignData {
  constructor(
    readonly runtime: Runtime,
    readonly object: RValue,
  ) {
    super();
  }

  toValue(): Value {
    return this.runtime.bridge.toPuppet(this.object);
  }
}

const [, , fileData] = member('cached_file_data');
const [, , notFound] = member('not_found');
const [, , hasKey] = member('cache_has_key');
const PLAIN_MEMBERS = 'module_name interpolate cache cache_all cached_value cached_entries explain';

const contextMethods: Methods<Context> = {
  ...Object.fromEntries(PLAIN_MEMBERS.split(' ').map((name) => [name, member(name)])),
  cache_has_key: [
    0,
    MANY,
    (vm, self, args, block) => {
      const [key] = args;
      const has = hasKey(vm, self, args, block);
      if (has === false && key instanceof RString) vm.purity?.witness.noteCacheProbe(key.text);
      else vm.touch("a backend's cache");
      return has;
    },
  ],
  environment_name: [0, 0, (_vm, { target }) => symbol(String(target.callMember('environment_name', [], undefined)))],
  cached_file_data: [
    0,
    MANY,
    (vm, self, args, block) => {
      const path = args[0];
      if (!block || args.length !== 1 || !(path instanceof RString)) return fileData(vm, self, args, block);
      const runtime = runtimeOf(vm);
      const data = self.target.cachedFileData(path.text, (text) => new RubyData(runtime, block.call1(str(text))));
      if (data instanceof RubyData && data.runtime === runtime) return data.object;
      return runtime.bridge.toRuby(data instanceof ForeignData ? data.toValue() : data);
    },
  ],
  not_found: [
    0,
    MANY,
    (vm, self, args, block) => {
      const call = runtimeOf(vm).backendCall;
      const canReturn = call && args.length === 0 && !self.target.isDetached && returnEarly(vm, 'not_found', call.base);
      if (!canReturn) return notFound(vm, self, args, block);
      call.isKeyMissing = true;
      return null;
    },
  ],
};

function inKernel(vm: VM, self: RValue, name: string, args: RValue[], block: RProc | undefined): RValue {
  return vm.moduleNamed('Kernel').findMethod(name)?.call(vm, self, args, block) ?? null;
}

/** In Puppet `not_found` is `throw :no_such_key`, so a backend may throw or catch that itself. */
const missingKeyJumps: Methods = {
  throw: [
    1,
    2,
    (vm, self, args, block) => {
      if (args.length === 1 && args[0] === symbol('no_such_key') && runtimeOf(vm).backendCall) throw KEY_NOT_FOUND;
      return inKernel(vm, self, 'throw', args, block);
    },
  ],
  catch: [
    0,
    1,
    (vm, self, args, block) => {
      const isForKey = args[0] === symbol('no_such_key');
      try {
        return inKernel(vm, self, 'catch', args, block);
      } catch (thrown) {
        if (isForKey && thrown === KEY_NOT_FOUND) return null;
        throw thrown;
      }
    },
  ],
};

function withStringKeys(value: RValue): RValue {
  if (value instanceof RArray) return new RArray(value.items.map(withStringKeys));
  if (!(value instanceof RHash)) return value;
  const hash = new RHash();
  for (const { key, value: entry } of value.entries()) {
    hash.set(key instanceof RSymbol ? str(key.name) : key, withStringKeys(entry));
  }
  return hash;
}

interface Invocation {
  readonly scope: RValue;
  readonly overrides: RValue;
  readonly defaults: RValue;
}

const INVOCATION = 'Puppet::Pops::Lookup::Invocation';

const invocationStatics: Methods = {
  new: [
    1,
    MANY,
    (vm, _self, [scope, overrides = new RHash(), defaults = new RHash(), ...more]) => {
      if (more.some(truthy)) throw vm.unsupported(`${INVOCATION} with an explainer or an adapter`);
      return handle<Invocation>(vm, INVOCATION, { scope, overrides, defaults });
    },
  ],
};

/** It takes what the `lookup` function does, in another order. */
const lookupStatics: Methods = {
  lookup: [
    6,
    6,
    (vm, _self, [name, type, fallback, hasFallback, merge, invocation], block) => {
      if (!vm.isA(invocation, INVOCATION)) throw vm.unsupported(`lookup without a ${INVOCATION}`);
      const { scope, overrides, defaults } = (invocation as Handle<Invocation>).target;
      const options = new RHash();
      const given = { value_type: type, merge, override: overrides, default_values_hash: defaults };
      for (const [key, value] of Object.entries(given)) if (value !== null) options.setText(key, value);
      if (truthy(hasFallback) && !block) options.setText('default_value', fallback);
      return callFunction(vm, contextOf(vm, scope), 'lookup', [name, options], block);
    },
  ],
};

export const LOOKUP_CLASSES: Definitions = {
  Object: { privateMethods: missingKeyJumps },
  'Puppet::Pops::Lookup': { statics: lookupStatics },
  [INVOCATION]: { ...PARTIAL, statics: invocationStatics },
  'Puppet::Pops::Lookup::Context': { ...PARTIAL, methods: contextMethods },
  'Puppet::Pops::Lookup::HieraConfig': {
    ...PARTIAL,
    statics: { symkeys_to_string: [1, 1, (_vm, _self, [data]) => withStringKeys(data)] },
  },
};
