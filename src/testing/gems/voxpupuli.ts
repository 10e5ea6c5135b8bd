import {
  asHash,
  type Library,
  type Methods,
  NativeProc,
  RHash,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { sessionOf } from '../puppet/session.js';
import { worldOf } from '../rspec/world.js';
import { deepCopy } from './deep-copy.js';
import { addCustomFact, factKey, includeFacts, metadataOf } from './supported-os.js';

const SERVICE_PROVIDERS: ReadonlyMap<string, string> = new Map([
  ...['archlinux', 'debian', 'redhat', 'suse'].map((family) => [family, 'systemd'] as const),
  ...['freebsd', 'openbsd', 'windows'].map((family) => [family, family] as const),
  ['darwin', 'launchd'],
  ['gentoo', 'openrc'],
]);

/** Gives the text of a fact of the system at hand. */
type FactReader = (name: string, ...keys: string[]) => string;
type MockedFacts = Readonly<Record<string, (fact: FactReader) => RValue>>;

const STDLIB_FACTS: MockedFacts = {
  puppet_environmentpath: () => str('/etc/puppetlabs/code/environments'),
  puppet_vardir: () => str('/opt/puppetlabs/puppet/cache'),
  root_home: () => str('/root'),
  service_provider(fact) {
    const family = fact('os', 'family').toLowerCase();
    const isOldSuse = family === 'suse' && Number(fact('os', 'release', 'major')) < 12;
    return str(isOldSuse ? 'redhat' : (SERVICE_PROVIDERS.get(family) ?? 'init'));
  },
};
const SYSTEMD_FACTS: MockedFacts = { systemd: (fact) => fact('service_provider') === 'systemd' };

/** The gem stands in for the facts of these dependencies. */
const FACTS_BY_MODULE: ReadonlyMap<string, MockedFacts> = new Map([
  ['puppetlabs/stdlib', STDLIB_FACTS],
  ['puppet/systemd', SYSTEMD_FACTS],
  ['camptocamp/systemd', SYSTEMD_FACTS],
]);

function mockFacts(vm: VM, tables: readonly MockedFacts[]): null {
  for (const [name, valueFor] of tables.flatMap((table) => Object.entries(table))) {
    const compute = ([, facts]: RValue[]): RValue =>
      valueFor((first, ...keys) => toS(vm, vm.send(facts, 'dig', [factKey(vm, first), ...keys.map(str)])));
    addCustomFact(vm, name, new NativeProc(compute));
  }
  return null;
}

function factsOfDependencies(vm: VM, metadata: RValue): MockedFacts[] {
  const dependencies = splat(vm, (metadata instanceof RHash && metadata.getText('dependencies')) || null);
  const names = dependencies.map((dependency) => toS(vm, asHash(vm, dependency).getText('name') ?? null));
  return names.map((name) => FACTS_BY_MODULE.get(name.replace('-', '/')) ?? {});
}

/** Below the top level, facts have text for keys, however the spec wrote them. */
function overlaid(vm: VM, base: RHash, changes: RHash, keyOf = (key: RValue): RValue => key): RHash {
  for (const { key, value } of changes.entries()) {
    const own = keyOf(key);
    const below = (): RHash => asHash(vm, base.get(own) ?? new RHash());
    base.set(own, value instanceof RHash ? overlaid(vm, below(), value, (inner) => str(toS(vm, inner))) : value);
  }
  return base;
}

const helpers: Methods = {
  override_facts: [
    1,
    2,
    (vm, _self, [facts, changes]) => overlaid(vm, asHash(vm, deepCopy(facts)), asHash(vm, changes ?? new RHash())),
  ],
  'add_mocked_facts!': [0, 0, (vm) => mockFacts(vm, factsOfDependencies(vm, metadataOf(vm)))],
  add_facts_for_metadata: [1, 1, (vm, _self, [metadata]) => mockFacts(vm, factsOfDependencies(vm, metadata))],
  add_stdlib_facts: [0, 0, (vm) => mockFacts(vm, [STDLIB_FACTS])],
};

export const VOXPUPULI_FACTS: Library = {
  requires: ['rspec-puppet-facts'],
  definitions: { Object: { privateMethods: helpers } },
  load: includeFacts,
};

export const VOXPUPULI: Library = {
  requires: ['voxpupuli/test/facts', 'puppetlabs_spec_helper/module_spec_helper'],
  load: (vm) => {
    worldOf(vm).settings.set('facter_implementation', symbol('rspec'));
    sessionOf(vm).coverage.demand = { percent: 0, isExample: true };
  },
};
