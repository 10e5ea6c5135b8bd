// In a compile, Facter describes the server and not the node. Unless the project gives its facts, it is an imagined one.
import { type Definitions, inspect, type Methods, RHash, type RValue, str, toS, type VM } from '../../ruby/index.js';
import { fromPlain } from '../../values/plain.js';
import { Hash, type Value } from '../../values/value.js';
import { type Handle, handle } from '../bridge/wrappers.js';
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
  const message = `${question} is taken to be ${inspect(vm, answer)}, since Facter describes the Puppet server, which pupc does not know. Give the server's facts under 'facter' in pupc.yaml; the node's are in $facts`;
  caller?.compile.host.noteGuess(question, message, vm.span ?? caller.span);
  return answer;
}

/** By its own name, or by a dotted path into a structured fact. */
function givenFact(vm: VM, name: string): Value | undefined {
  const facts = runtimeOf(vm).caller?.compile.facter;
  if (facts?.has(name)) return facts.get(name);
  const step = (value: Value | undefined, key: string): Value | undefined =>
    value instanceof Hash ? value.get(key) : Array.isArray(value) ? value[Number(key)] : undefined;
  return name.split('.').reduce(step, facts);
}

function serverFact(vm: VM, name: string): RValue {
  const { bridge } = runtimeOf(vm);
  const given = givenFact(vm, name);
  if (given !== undefined) return bridge.copyToRuby(given);
  return assumed(vm, `Facter.value('${name}')`, bridge.copyToRuby(fromPlain(SERVER_FACTS.get(name))));
}

function factObject(vm: VM, name: string): RValue {
  const given = givenFact(vm, name);
  if (given === undefined) return assumed(vm, `Facter.fact('${name}')`, null);
  return given === null ? null : handle(vm, 'Facter::ResolvedFact', name);
}

function allFacts(vm: VM): RValue {
  const { bridge, caller } = runtimeOf(vm);
  const facts = caller?.compile.facter;
  return facts ? bridge.copyToRuby(facts) : assumed(vm, 'Facter.to_hash', new RHash());
}

const factMethods: Methods<Handle<string>> = {
  name: [0, 0, (_vm, { target }) => str(target)],
  value: [0, 0, (vm, { target }) => serverFact(vm, target)],
};

export const FACTER_CLASSES: Definitions = {
  Facter: {
    statics: {
      value: [1, 1, (vm, _self, [name]) => serverFact(vm, toS(vm, name))],
      'fact []': [1, 1, (vm, _self, [name]) => factObject(vm, toS(vm, name))],
      to_hash: [0, 0, allFacts],
      version: [0, 0, () => str('4.3.0')],
      'debug warn warnonce debugonce': [1, 1, () => null],
    },
    lacks: { statics: '*', constants: '*' },
  },
  'Facter::ResolvedFact': { superclass: 'Object', methods: factMethods, lacks: { methods: '*' } },
};
