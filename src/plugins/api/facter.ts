// In a compile, Facter describes the server and not the node. pupc knows no server, so it answers for an imagined one.
import { type Definitions, inspect, RHash, type RValue, str, toS, type VM } from '../../ruby/index.js';
import { fromPlain } from '../../values/plain.js';
import { runtimeOf } from '../runtime.js';

const OS = { name: 'Debian', family: 'Debian', release: { major: '12', full: '12.0' } };

const SERVER_FACTS: ReadonlyMap<string, unknown> = new Map(
  Object.entries({
    kernel: 'Linux',
    os: OS,
    'os.name': OS.name,
    'os.family': OS.family,
    'os.release.major': OS.release.major,
    'os.release.full': OS.release.full,
    operatingsystem: OS.name,
    osfamily: OS.family,
    operatingsystemmajrelease: OS.release.major,
    operatingsystemrelease: OS.release.full,
    'networking.hostname': 'puppet',
    'networking.domain': 'example.com',
  }),
);

/** While only a type's schema is being read there is no compile to warn. */
function assumed(vm: VM, question: string, answer: RValue): RValue {
  const { caller } = runtimeOf(vm);
  const message = `${question} is taken to be ${inspect(vm, answer)}, since Facter describes the Puppet server, which pupc does not know. The node's facts are in $facts`;
  caller?.compile.host.noteGuess(question, message, vm.span ?? caller.span);
  return answer;
}

function serverFact(vm: VM, name: string): RValue {
  return assumed(vm, `Facter.value('${name}')`, runtimeOf(vm).bridge.toRuby(fromPlain(SERVER_FACTS.get(name))));
}

export const FACTER_CLASSES: Definitions = {
  Facter: {
    statics: {
      value: [1, 1, (vm, _self, [name]) => serverFact(vm, toS(vm, name))],
      'fact []': [1, 1, (vm, _self, [name]) => assumed(vm, `Facter.fact('${toS(vm, name)}')`, null)],
      to_hash: [0, 0, (vm) => assumed(vm, 'Facter.to_hash', new RHash())],
      version: [0, 0, () => str('4.3.0')],
      'debug warn warnonce debugonce': [1, 1, () => null],
    },
    lacks: { statics: '*', constants: '*' },
  },
};
