// The facts of the example whose catalog was asked for last. rspec-puppet gives them to Facter, or to a small stand-in for it.
import { type Handle, handle } from '../../../plugins/bridge/wrappers.js';
import { type Definitions, type Methods, RHash, type RValue, symbol, toS, type VM } from '../../../ruby/index.js';
import type { Hash } from '../../../values/value.js';
import { toRuby } from '../../puppet/objects.js';
import { type Instance, worldOf } from '../../rspec/world.js';
import { collectionOf, dig } from './collection.js';

const STAND_IN = 'RSpec::Puppet::FacterTestImpl';

interface ExampleFacts {
  readonly example: Instance | undefined;
  readonly facts: () => Hash;
}

const newLatest = (): { given?: ExampleFacts } => ({});
const newServices = (vm: VM): RHash => RHash.of({ facter: vm.constant('Facter') });

/** `describe` is called only if something asks for a fact. */
export function setExampleFacts(vm: VM, describe: () => Hash, usesFacter: boolean): void {
  let known: Hash | undefined;
  const facts = (): Hash => {
    known ??= describe();
    return known;
  };
  vm.state(newLatest).given = { example: worldOf(vm).current, facts };
  if (usesFacter) collectionOf(vm).clear(facts);
  else vm.state(newServices).set(symbol('facter'), vm.state(newStandIn));
}

function valueAt(vm: VM, path: string): RValue {
  const [root, ...keys] = path.split('.');
  return dig(toRuby(vm, vm.state(newLatest).given?.facts().get(root)), keys) ?? null;
}

/** Puppet takes itself to be on Windows from the compile of such a node to the end of its example. */
function isWindows(vm: VM): boolean {
  if (vm.state(newLatest).given?.example !== worldOf(vm).current) return false;
  return ['operatingsystem', 'osfamily', 'os.name', 'os.family'].some((path) =>
    /^windows$/i.test(toS(vm, valueAt(vm, path))),
  );
}

const newStandIn = (vm: VM): Handle<undefined> => handle(vm, STAND_IN, undefined);

const standInMethods: Methods = {
  value: [1, 1, (vm, _self, [name]) => valueAt(vm, toS(vm, name))],
  to_hash: [0, 0, (vm) => toRuby(vm, vm.state(newLatest).given?.facts())],
};

export const EXAMPLE_FACT_CLASSES: Definitions = {
  Puppet: { statics: { runtime: [0, 0, (vm) => vm.state(newServices)] } },
  'Puppet::Util::Platform': { functions: { 'windows?': [0, 0, isWindows] } },
  [STAND_IN]: { superclass: 'Object', methods: standInMethods, lacks: { methods: '*' } },
};
