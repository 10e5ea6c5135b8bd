// A resource's parameters as Ruby code holds them. What it changes in them reaches the catalog.

import type { ResourceView } from '../../calls/context.js';
import { RHash, RObject, type RValue, symbol, type VM } from '../../ruby/index.js';
import { deepCopy, Hash, type Value } from '../../values/value.js';
import { runtimeOf } from '../runtime.js';

const newOwnValues = (): Set<Value> => new Set();

export function liveValue(vm: VM, resource: ResourceView, name: string): RValue {
  const { bridge } = runtimeOf(vm);
  bridge.writeBack();
  const value = resource.get(name) ?? null;
  const owned = runtimeOf(vm).compileState(newOwnValues);
  if (!(Array.isArray(value) || value instanceof Hash) || owned.has(value)) return bridge.toRuby(value);
  // Variables and other resources may hold the same value, and Puppet gives each parameter a copy.
  const copy = deepCopy(value);
  owned.add(copy);
  resource.replace(name, copy);
  return bridge.toRuby(copy);
}

class LiveParameter extends RObject {
  constructor(
    private readonly vm: VM,
    private readonly resource: ResourceView,
    private readonly name: string,
  ) {
    super(vm.classNamed('Puppet::Parser::Resource::Param'));
  }

  override getIvar(ivar: string): RValue | undefined {
    if (ivar === '@value') return liveValue(this.vm, this.resource, this.name);
    return ivar === '@name' ? symbol(this.name) : super.getIvar(ivar);
  }

  override setIvar(ivar: string, value: RValue): void {
    if (ivar === '@name') throw this.vm.unsupported('renaming of a parameter');
    if (ivar === '@value') this.resource.replace(this.name, runtimeOf(this.vm).bridge.toPuppet(value));
    else super.setIvar(ivar, value);
  }
}

export function liveParameters(vm: VM, resource: ResourceView): RHash {
  const hash = new RHash(
    resource.parameterNames().map((name) => [symbol(name), new LiveParameter(vm, resource, name)]),
  );
  hash.watcher = {
    changing(): never {
      throw vm.unsupported("change to the hash of a resource's parameters");
    },
  };
  return hash;
}
