// simp-rspec-puppet-facts: an `on_supported_os` with the facts of SIMP's modules, and symbols for keys at every level.
import { PUPPET_VERSION } from '../../base/version.js';
import {
  asHash,
  type Library,
  type Methods,
  RHash,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { fromPlain } from '../../values/plain.js';
import { Hash } from '../../values/value.js';
import { toRuby } from '../puppet/objects.js';
import { sessionOf } from '../puppet/session.js';
import { SIMP_SYSTEMS, simpFacts } from './simp-facts.js';
import { FACTER_VERSION, metadataOf } from './supported-os.js';

const HARDWARE = 'x86_64';

function withSymbolKeys(vm: VM, value: RValue): RValue {
  if (!(value instanceof RHash)) return value;
  return new RHash(
    Array.from(value.entries(), (entry) => [symbol(toS(vm, entry.key)), withSymbolKeys(vm, entry.value)]),
  );
}

/** A system with no release named stands for its last one, in the order of text. */
function wantedSystems(vm: VM, options: RHash): (readonly [system: string, release: string])[] {
  const systems = options.option('supported_os') ?? metadataOf(vm).getText('operatingsystem_support') ?? null;
  const models = splat(vm, options.option('hardwaremodels') ?? str(HARDWARE));
  if (!models.some((model) => toS(vm, model) === HARDWARE)) return [];
  return splat(vm, systems).flatMap((entry) => {
    const system = toS(vm, asHash(vm, entry).getText('operatingsystem') ?? null).toLowerCase();
    const named = splat(vm, asHash(vm, entry).getText('operatingsystemrelease') ?? null).map((one) => toS(vm, one));
    const known = Object.hasOwn(SIMP_SYSTEMS, system) ? SIMP_SYSTEMS[system] : [];
    const releases = named.length > 0 ? named.filter((one) => known.includes(one)) : known.toSorted().slice(-1);
    return releases.map((release) => [system, release] as const);
  });
}

function isChosen(vm: VM, name: string): boolean {
  const chosen = vm.host.variables.get('SIMP_FACTS_OS')?.trim() ?? '';
  const fits = (pattern: string): boolean => truthy(vm.send(str(name), 'match?', [str(pattern)]));
  return /all/i.test(chosen) || chosen.split(/[ ,]+/).some(fits);
}

function supportedSystems(vm: VM, options: RHash): RHash {
  if (options.option('simp_fact_dir_path')) throw vm.unsupported('option simp_fact_dir_path of on_supported_os');
  const source = sessionOf(vm).facts;
  const systems = new RHash();
  for (const [system, release] of wantedSystems(vm, options)) {
    const name = `${system}-${release}-${HARDWARE}`;
    if (!isChosen(vm, name)) continue;
    const found = source.find({
      system,
      release,
      hardware: HARDWARE,
      facterVersion: FACTER_VERSION,
      withLegacyFacts: true,
      takesAnySystem: true,
    });
    if (!found) {
      vm.host.log('warning', `There are no facts for ${name} in ${source.description}, so it is not tested`);
      continue;
    }
    const all = new Hash([...found.facts, ...(fromPlain(simpFacts(release)) as Hash)]);
    const facts = withSymbolKeys(vm, toRuby(vm, all));
    const always = RHash.of({ puppetversion: str(PUPPET_VERSION), lsbmajdistrelease: str(release) });
    for (const more of [options.option('extra_facts'), always, options.option('extra_facts_immutable')]) {
      if (more) vm.send(facts, 'merge!', [more]);
    }
    systems.setText(name, facts);
  }
  return systems;
}

const methods: Methods = {
  on_supported_os: [0, 1, (vm, _self, [given]) => supportedSystems(vm, given ? asHash(vm, given) : new RHash())],
  symbolize_keys: [1, 1, (vm, _self, [hash]) => withSymbolKeys(vm, hash)],
};

export const SIMP_FACTS: Library = {
  requires: ['rspec-puppet-facts'],
  definitions: {
    Simp: {},
    'Simp::RspecPuppetFacts': {
      methods,
      lacks: {
        methods: 'supported_os_strings filter_opts lsb_facts selinux_facts load_facts',
        constants: 'SELINUX_MODES Shim VERSION',
      },
    },
  },
};
