import { RArray, RString, type RValue, str } from '../object/objects.js';
import type { VM } from './vm.js';

const STANDARD_ALIASES: ReadonlyMap<string, string> = new Map([
  ['$:', '$LOAD_PATH'],
  ['$-I', '$LOAD_PATH'],
  ['$"', '$LOADED_FEATURES'],
  ['$0', '$PROGRAM_NAME'],
  ['$>', '$stdout'],
]);

const part = (vm: VM, name: string, args: RValue[] = []): RValue => vm.lastMatch && vm.send(vm.lastMatch, name, args);

const COMPUTED: ReadonlyMap<string, (vm: VM) => RValue> = new Map<string, (vm: VM) => RValue>([
  ['$~', (vm) => vm.lastMatch],
  ['$&', (vm) => part(vm, '[]', [0])],
  ['$`', (vm) => part(vm, 'pre_match')],
  ["$'", (vm) => part(vm, 'post_match')],
  ['$+', (vm) => (part(vm, 'captures') as RArray | null)?.items.findLast((group) => group !== null) ?? null],
  ['$!', (vm) => vm.handling],
  ['$@', (vm) => vm.handling && vm.send(vm.handling, 'backtrace')],
]);

const INITIAL: ReadonlyMap<string, (vm: VM) => RValue> = new Map<string, (vm: VM) => RValue>([
  ['$LOAD_PATH', () => new RArray()],
  ['$LOADED_FEATURES', () => new RArray()],
  ['$PROGRAM_NAME', () => str('ruby')],
  ['$stdout', (vm) => vm.constant('STDOUT')],
  ['$stderr', (vm) => vm.constant('STDERR')],
  ['$stdin', (vm) => vm.constant('STDIN')],
  ['$/', () => str('\n').freeze()],
  ['$*', (vm) => vm.constant('ARGV')],
  ['$$', () => 1],
  ['$VERBOSE', () => false],
  ['$DEBUG', () => false],
]);

const READ_ONLY = new Set(['$LOAD_PATH', '$LOADED_FEATURES', '$!', '$?', '$$', '$*']);

const newAliases = (): Map<string, string> => new Map(STANDARD_ALIASES);

function resolve(vm: VM, name: string): string {
  return vm.state(newAliases).get(name) ?? name;
}

export function aliasGlobal(vm: VM, name: string, original: string): void {
  vm.state(newAliases).set(name, resolve(vm, original));
}

/** Undefined where it was never set. */
export function readGlobal(vm: VM, alias: string): RValue | undefined {
  const name = resolve(vm, alias);
  const compute = COMPUTED.get(name);
  if (compute) return compute(vm);
  const initial = vm.globals.has(name) ? undefined : INITIAL.get(name);
  if (initial) vm.globals.set(name, initial(vm));
  return vm.globals.get(name);
}

export function writeGlobal(vm: VM, alias: string, value: RValue): void {
  const name = resolve(vm, alias);
  if (READ_ONLY.has(name)) throw vm.error('NameError', `${alias} is a read-only variable`);
  const isDefault = name === '$/' ? value instanceof RString && value.text === '\n' : value === null;
  if (/^\$[/,;\\]$/.test(name) && !isDefault) throw vm.unsupported(`assignment to ${name}`);
  if (name === '$~') vm.lastMatch = value;
  else vm.globals.set(name, value);
}
