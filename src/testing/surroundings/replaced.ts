// The methods that Puppet's own Ruby calls. pupc does that work natively, until a spec mocks or redefines one of them.
import { LOG_LEVELS } from '../../base/host.js';
import type { RValue, VM } from '../../ruby/index.js';

const CALLED_BY_PUPPET: Readonly<Record<string, string>> = {
  Dir: 'glob',
  ENV: '[]',
  Facter: 'value',
  File: 'exist? directory? read',
  Puppet: `[] deprecation_warning ${LOG_LEVELS.join(' ')}`,
  'Puppet::FileSystem': 'exist? binread read_preserve_line_endings',
  'Puppet::Util::Execution': 'execute',
  Time: 'now',
};

const bodyOf = (vm: VM, owner: string, name: string): unknown =>
  vm.dispatchClass(vm.constant(owner)).findMethod(name)?.body;

function originalBodies(vm: VM): Set<unknown> {
  const methods = Object.entries(CALLED_BY_PUPPET);
  return new Set(methods.flatMap(([owner, names]) => names.split(' ').map((name) => bodyOf(vm, owner, name))));
}

/** To be called before any code of the suite runs. */
export function noteOriginals(vm: VM): void {
  vm.state(originalBodies);
}

export function isReplaced(vm: VM, owner: string, name: string): boolean {
  return !vm.state(originalBodies).has(bodyOf(vm, owner, name));
}

export function callOn(vm: VM, owner: string, name: string, ...args: RValue[]): RValue {
  return vm.send(vm.constant(owner), name, args);
}
