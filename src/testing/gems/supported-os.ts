// rspec-puppet-facts: `on_supported_os` and custom facts.
import { PUPPET_VERSION } from '../../base/version.js';
import { deepMerge } from '../../plugins/api/deep-merge.js';
import {
  asHash,
  asName,
  type Library,
  type Methods,
  RHash,
  RProc,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { configured } from '../puppet/manifest.js';
import { toRuby } from '../puppet/objects.js';
import { sessionOf } from '../puppet/session.js';
import { addSetting } from '../rspec/configuration.js';
import { deepCopy } from './deep-copy.js';
import type { FactSet, Wanted } from './fact-source.js';

/** The Facter that comes with Puppet 8.10. */
export const FACTER_VERSION = '4.10.0';
const READS_LEGACY_FACT =
  /facts\[\s*(:|['"])(osfamily|operatingsystem|lsb|fqdn|hostname|domain|ipaddress|architecture)/;

interface CustomFact {
  readonly value: RValue;
  readonly options: RHash;
}

const newCustomFacts = (): Map<string, CustomFact> => new Map();
const newAnswers = (): Map<string, RHash> => new Map();

export function addCustomFact(vm: VM, name: string, value: RValue, options = new RHash()): void {
  vm.state(newCustomFacts).set(name, { value, options });
  vm.state(newAnswers).clear();
}

export function includeFacts(vm: VM): void {
  vm.classes.object.include(vm.moduleNamed('RspecPuppetFacts'));
}

export function factKey(vm: VM, name: string): RValue {
  return truthy(configured(vm, 'facterdb_string_keys')) ? str(name) : symbol(name);
}

export function metadataOf(vm: VM): RHash {
  const text = vm.host.files.readText(`${sessionOf(vm).suite.directory}/metadata.json`);
  if (text === undefined)
    throw vm.error('StandardError', "Can't find metadata.json, which lists the supported systems");
  return asHash(vm, vm.send(vm.constant('JSON'), 'parse', [str(text)]));
}

function wantedSets(vm: VM, options: RHash): Wanted[] {
  const { compiler, file, suite } = sessionOf(vm);
  const systems = options.option('supported_os') ?? metadataOf(vm).getText('operatingsystem_support');
  if (!systems) throw vm.error('StandardError', 'Unknown operatingsystem support in the metadata file!');
  const facterVersion = toS(vm, options.option('facterversion') ?? configured(vm, 'default_facter_version'));
  const specs = [file, ...['spec_helper', 'spec_helper_local'].map((name) => `${suite.directory}/spec/${name}.rb`)];
  const withLegacyFacts =
    !!compiler.options.legacyFacts ||
    /^[123]\./.test(facterVersion) ||
    specs.some((path) => READS_LEGACY_FACT.test(vm.host.files.readText(path) ?? ''));
  const texts = (value: RValue): string[] => splat(vm, value).map((item) => toS(vm, item));
  const models = texts(options.option('hardwaremodels') ?? str('x86_64'));
  return splat(vm, systems).flatMap((entry) => {
    const system = toS(vm, asHash(vm, entry).getText('operatingsystem') ?? null);
    const releases = asHash(vm, entry).getText('operatingsystemrelease');
    return (releases ? texts(releases) : [undefined]).flatMap((release) =>
      models.map((hardware) => ({ system, release, hardware, facterVersion, withLegacyFacts })),
    );
  });
}

function factsOf(vm: VM, { name: system, facts: stored }: FactSet): RHash {
  const facts = new RHash(Array.from(stored, ([name, value]) => [factKey(vm, String(name)), toRuby(vm, value)]));
  const common = {
    rubysitedir: '/usr/local/lib/site_ruby/3.1.0',
    rubyversion: '3.1.2',
    puppetversion: PUPPET_VERSION,
    augeasversion: '1.14.1',
  };
  for (const [name, value] of Object.entries(common)) facts.set(factKey(vm, name), str(value));
  for (const [name, { value, options }] of vm.state(newCustomFacts)) {
    const lists = (option: string): boolean | undefined => {
      const systems = options.option(option);
      return systems ? splat(vm, systems).some((item) => toS(vm, item) === system) : undefined;
    };
    if (lists('confine') === false || lists('exclude')) continue;
    const given = value instanceof RProc ? value.call([str(system), facts]) : value;
    if (truthy(options.option('merge_facts'))) deepMerge(vm, new RHash([[factKey(vm, name), deepCopy(given)]]), facts);
    else facts.set(factKey(vm, name), given);
  }
  return facts;
}

function supportedSystems(vm: VM, options: RHash): RHash {
  const source = sessionOf(vm).facts;
  const only = vm.host.variables.get('SPEC_FACTS_OS') ?? '';
  const systems = new RHash();
  for (const wanted of wantedSets(vm, options)) {
    const found = source.find(wanted);
    const name = [wanted.system, wanted.release].filter(Boolean).join(' ');
    if (found?.name.startsWith(only)) systems.setText(found.name, factsOf(vm, found));
    if (found || !`${name.toLowerCase().replace(' ', '-')}-${wanted.hardware}`.startsWith(only)) continue;
    const message = `There are no facts for ${name} in ${source.description}, so it is not tested`;
    if (vm.host.variables.get('SPEC_FACTS_STRICT') === 'yes') throw vm.error('ArgumentError', message);
    vm.host.log('warning', message);
  }
  return systems;
}

const methods: Methods = {
  on_supported_os: [
    0,
    1,
    (vm, _self, [given]) => {
      const options = given ? asHash(vm, given) : new RHash();
      const answers = vm.state(newAnswers);
      const key = `${toS(vm, options)} ${vm.host.variables.get('SPEC_FACTS_OS')}`;
      const systems = answers.get(key) ?? supportedSystems(vm, options);
      answers.set(key, systems);
      return deepCopy(systems);
    },
  ],
  add_custom_fact: [
    2,
    3,
    (vm, _self, [name, value, options]) => {
      addCustomFact(vm, asName(vm, name), value, options ? asHash(vm, options) : undefined);
      return null;
    },
  ],
};

const statics: Methods = {
  metadata: [0, 0, metadataOf],
  meta_supported_os: [0, 0, (vm) => metadataOf(vm).getText('operatingsystem_support') ?? null],
  spec_facts_os_filter: [0, 0, (vm) => toRuby(vm, vm.host.variables.get('SPEC_FACTS_OS'))],
  reset: [0, 0, (vm) => vm.state(newCustomFacts).clear() ?? vm.state(newAnswers).clear() ?? null],
};

export const RSPEC_PUPPET_FACTS: Library = {
  requires: ['deep_merge'],
  definitions: { RspecPuppetFacts: { methods, statics, lacks: { statics: '*' } } },
  load: (vm) => {
    addSetting(vm, 'default_facter_version', str(FACTER_VERSION));
    addSetting(vm, 'facterdb_string_keys', false);
  },
};
