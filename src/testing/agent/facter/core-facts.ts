// Facter's own facts. It learns the kernel from `uname`, so a spec that mocks commands meets that call too.
import { type Definitions, keywords, type RValue, str, symbol, toS, type VM } from '../../../ruby/index.js';
import { toRuby } from '../../puppet/objects.js';
import { machineFacts } from '../machine.js';
import { doing, standardErrorOf } from '../natives.js';

const FLAGS = { machine: 'm', nodename: 'n', processor: 'p', kernelrelease: 'r', kernelname: 's', kernelversion: 'v' };
const PARTS = Object.keys(FLAGS);
export const UNAME = Object.values(FLAGS)
  .map((flag) => `uname -${flag}`)
  .join(' &&\n            ');
const RESOLVER = 'Facter::Resolvers::Uname';
const PART_OF_FACT: ReadonlyMap<string, string> = new Map([
  ['kernelrelease', 'kernelrelease'],
  ['kernel', 'kernelname'],
]);

export function unameOutput(): string {
  const facts = machineFacts();
  return ['x86_64', facts.get('hostname'), 'unknown', facts.get('kernelrelease'), facts.get('kernel'), '#1 SMP'].join(
    '\n',
  );
}

/** What `uname` said, until Facter is cleared. */
const newParts = (): Map<string, string> => new Map();

export function forgetCoreFacts(vm: VM): void {
  vm.state(newParts).clear();
}

function unamePart(vm: VM, name: string): RValue {
  const parts = vm.state(newParts);
  if (parts.size === 0) {
    const output = vm.send(vm.constant('Facter::Core::Execution'), 'execute', [str(UNAME), keywords({ logger: null })]);
    const lines = toS(vm, output).trimEnd().split('\n');
    if (lines.length >= PARTS.length) for (const [at, part] of PARTS.entries()) parts.set(part, lines[at].trim());
  }
  const found = parts.get(name);
  return found === undefined ? null : str(found);
}

export function coreFact(vm: VM, name: string): RValue {
  const part = PART_OF_FACT.get(name);
  if (!part) return toRuby(vm, machineFacts().get(name));
  let value: RValue = null;
  standardErrorOf(vm, () => {
    value = vm.send(vm.constant(RESOLVER), 'resolve', [symbol(part)]);
  });
  return value;
}

export const RESOLVER_CLASSES: Definitions = {
  'Facter::Resolvers': { lacks: { constants: '*' } },
  [RESOLVER]: {
    superclass: 'Object',
    statics: {
      resolve: [1, 2, (vm, _self, [name]) => unamePart(vm, toS(vm, name))],
      invalidate_cache: doing(0, 0, forgetCoreFacts),
    },
    lacks: { statics: '*' },
  },
};
