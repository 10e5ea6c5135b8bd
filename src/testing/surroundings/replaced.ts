// The methods that Puppet's own Ruby calls. pupc does that work natively, until a spec mocks or redefines one of them.
import { LOG_LEVELS } from '../../base/host.js';
import type { RValue, VM } from '../../ruby/index.js';

/** By receiver. A name that ends in `#` stands for the instances of a class. */
type MethodList = Readonly<Record<string, string>>;

/** pupc calls these where Puppet would, once they are replaced. */
const FOLLOWED: MethodList = {
  Dir: 'glob',
  ENV: '[]',
  Facter: 'value',
  File: 'exist? directory? read',
  Puppet: `[] deprecation_warning ${LOG_LEVELS.join(' ')}`,
  'Puppet::FileSystem': 'exist? binread read_preserve_line_endings',
  'Puppet::Util::Execution': 'execute',
  Time: 'now',
};

/** Every catalog passes through these in Puppet, and through none of them here. */
export const IN_EVERY_CATALOG: MethodList = {
  'Puppet::Parser::Compiler#': 'compile add_resource evaluate_classes findresource',
  'Puppet::Parser::Resource#': 'evaluate finish set_parameter validate',
  'Puppet::Parser::Scope#': 'lookupvar setvar exist? include?',
  'Puppet::Pops::Lookup': 'search_and_merge',
  'Puppet::Resource::Catalog#': 'add_resource resource resources',
};

const FINDING = { 'Puppet::Parser::Files': 'find_file find_template' };

/** The same, for single built-in functions. */
export const IN_FUNCTIONS: ReadonlyMap<string, MethodList> = new Map<string, MethodList>([
  ...['file', 'binary_file', 'find_file', 'find_template', 'template', 'epp'].map((name) => [name, FINDING] as const),
  ['fqdn_rand', { 'Puppet::Util': 'deterministic_rand deterministic_rand_int' }],
  ['lookup', { 'Puppet::Pops::Lookup': 'lookup' }],
  ['md5', { 'Digest::MD5': 'hexdigest' }],
  ['new', { 'Puppet::Pops::Time::Timestamp': 'now' }],
  ['sha1', { 'Digest::SHA1': 'hexdigest' }],
  ['sha256', { 'Digest::SHA256': 'hexdigest' }],
  ['versioncmp', { 'Puppet::Util::Package': 'versioncmp' }],
]);

const pairsOf = (list: MethodList): (readonly [owner: string, name: string])[] =>
  Object.entries(list).flatMap(([owner, names]) => names.split(' ').map((name) => [owner, name] as const));

function bodyOf(vm: VM, owner: string, name: string): unknown {
  const holder = owner.endsWith('#') ? vm.classNamed(owner.slice(0, -1)) : vm.dispatchClass(vm.constant(owner));
  return holder.findMethod(name)?.body;
}

function originalBodies(vm: VM): Set<unknown> {
  const methods = [FOLLOWED, IN_EVERY_CATALOG, ...IN_FUNCTIONS.values()].flatMap(pairsOf);
  return new Set(methods.map(([owner, name]) => bodyOf(vm, owner, name)));
}

/** To be called before any code of the suite runs. */
export function noteOriginals(vm: VM): void {
  vm.state(originalBodies);
}

export function isReplaced(vm: VM, owner: string, name: string): boolean {
  return !vm.state(originalBodies).has(bodyOf(vm, owner, name));
}

/** `work` is what would meet the replacement in Puppet. */
export function refuseReplaced(vm: VM, list: MethodList, work: string): void {
  for (const [owner, name] of pairsOf(list)) {
    const method = owner.endsWith('#') ? owner + name : `${owner}.${name}`;
    if (isReplaced(vm, owner, name)) throw vm.unsupported(`mock of ${method} in ${work}`);
  }
}

export function callOn(vm: VM, owner: string, name: string, ...args: RValue[]): RValue {
  return vm.send(vm.constant(owner), name, args);
}
