// Facter's own facts. It learns the kernel from `uname`, so a spec that mocks commands meets that call too.
import { keywords, type RValue, str, toS, type VM } from '../../../ruby/index.js';
import { toRuby } from '../../puppet/objects.js';
import { machineFacts } from '../machine.js';
import { standardErrorOf } from '../natives.js';

const FLAGS = ['m', 'n', 'p', 'r', 's', 'v'];
export const UNAME = FLAGS.map((flag) => `uname -${flag}`).join(' &&\n            ');
const LINES: ReadonlyMap<string, number> = new Map([
  ['kernelrelease', FLAGS.indexOf('r')],
  ['kernel', FLAGS.indexOf('s')],
]);

export function unameOutput(): string {
  const facts = machineFacts();
  return ['x86_64', facts.get('hostname'), 'unknown', facts.get('kernelrelease'), facts.get('kernel'), '#1 SMP'].join(
    '\n',
  );
}

export class CoreFacts {
  /** What `uname` said, until Facter is cleared. */
  private lines: string[] | undefined = undefined;

  constructor(private readonly vm: VM) {}

  value(name: string): RValue {
    const { vm } = this;
    const line = LINES.get(name);
    if (line === undefined) return toRuby(vm, machineFacts().get(name));
    if (!this.lines)
      standardErrorOf(vm, () => {
        const output = vm.send(vm.constant('Facter::Core::Execution'), 'execute', [
          str(UNAME),
          keywords({ logger: null }),
        ]);
        const lines = toS(vm, output).trimEnd().split('\n');
        if (lines.length >= FLAGS.length) this.lines = lines;
      });
    return this.lines ? str(this.lines[line].trim()) : null;
  }
}
