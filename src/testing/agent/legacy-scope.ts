// The specs of old functions build a scope by hand, from a node and a compiler. They get the one of a function spec.
import { handle } from '../../plugins/bridge/wrappers.js';
import type { Definitions, NativeMethod, RValue, VM } from '../../ruby/index.js';
import { callsOf } from '../puppet/function-calls.js';
import { worldOf } from '../rspec/world.js';

const PART = 'Puppet::Parser::ScopePart';

/** It serves only to make a scope, and so has no methods. */
const part: NativeMethod = [1, 1, (vm) => handle(vm, PART, undefined)];

function scopeFor(vm: VM, compiler: RValue): RValue {
  const { current } = worldOf(vm);
  if (!current?.example || !vm.isA(compiler, PART))
    throw vm.unsupported('Puppet::Parser::Scope.new but for a new compiler in an example');
  return callsOf(vm, current).scope;
}

export const LEGACY_SCOPE_CLASSES: Definitions = {
  'Puppet::Node': { statics: { new: part } },
  'Puppet::Parser::Compiler': { statics: { new: part } },
  'Puppet::Parser::Scope': { statics: { new: [1, 1, (vm, _self, [compiler]) => scopeFor(vm, compiler)] } },
  [PART]: { superclass: 'Object', allocate: null, lacks: { methods: '*' } },
};
