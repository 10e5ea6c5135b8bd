// Providers, as far as they decide whether a resource is accepted. One is loaded only when a type asks about it.
import { entryOf } from '../../base/tables.js';
import { coreProviders, type Provider, defaultProvider as usualProvider } from '../../resources/validation/index.js';
import {
  asHash,
  asName,
  type Definitions,
  MANY,
  type Methods,
  type NativeMethod,
  RArray,
  type RClass,
  RHash,
  type RObject,
  RProc,
  RRegexp,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { noMethodError } from '../../ruby/runtime/missing.js';
import { accessors } from '../api/accessors.js';
import { autoloadFolders, findOnLoadPath } from '../api/load-path.js';
import { modelOf, providerNamed, type TypeModel } from '../resource-types/type.js';
import { onModel } from '../resource-types/type-methods.js';
import { runtimeOf } from '../runtime.js';
import { isCompiling, ivar } from './attributes.js';

interface Declared {
  readonly features: Set<string>;
  readonly confines: RHash[];
  readonly defaults: RHash[];
  readonly notDefaults: RHash[];
  /** For a stand-in for one of Puppet's own providers, from which a module's may descend. */
  core?: Provider;
}

const newDeclarations = (): Map<RValue, Declared> => new Map();
export const newFeatureMethods = (): Map<string, string[]> =>
  new Map([
    ['package upgradeable', ['update', 'latest']],
    ['package installable', ['install']],
    ['package uninstallable', ['uninstall']],
    ['package reinstallable', ['reinstall']],
    ['package package_settings', ['package_settings_insync?', 'package_settings', 'package_settings=']],
    ['service refreshable', ['restart']],
    ['package purgeable', ['purge']],
    ['package holdable', ['hold', 'unhold']],
    ['package disableable', ['disable']],
    ['service enableable', ['enable', 'disable', 'enabled?']],
    ['service maskable', ['mask']],
    ['service manual_startable', ['manual_start']],
    ['service delayed_startable', ['delayed_start']],
    ['exec any_command', ['validatecmd']],
  ]);

export function declared(vm: VM, provider: RValue): Declared {
  return entryOf(vm.state(newDeclarations), provider, () => ({
    features: new Set(),
    confines: [],
    defaults: [],
    notDefaults: [],
  }));
}

const flattened = (vm: VM, values: RValue[]): RValue[] => (vm.send(new RArray(values), 'flatten') as RArray).items;

/** A declared feature is not inherited. One that methods make is. */
export function hasFeature(vm: VM, provider: RClass, feature: string): boolean {
  const { features, core } = declared(vm, provider);
  if (features.has(feature) || core?.has(feature)) return true;
  const type = toS(vm, vm.send(ivar(provider, '@resource_type'), 'name'));
  const methods = vm.state(newFeatureMethods).get(`${type} ${feature}`);
  if (!methods) return false;
  const isInherited = provider.ancestors().some((parent) => declared(vm, parent).core?.has(feature));
  return isInherited || methods.every((name) => provider.findMethod(name)?.visibility === 'public');
}

export function factText(vm: VM, fact: RValue): string {
  const facter = vm.send(vm.send(vm.constant('Puppet'), 'runtime'), '[]', [symbol('facter')]);
  return toS(vm, vm.send(facter, 'value', [fact])).toLowerCase();
}

function matchesFact(vm: VM, fact: RValue, wanted: RValue): boolean {
  if (fact === symbol('feature'))
    return truthy(vm.send(vm.send(vm.constant('Puppet'), 'features'), `${toS(vm, wanted)}?`));
  const text = factText(vm, fact);
  return wanted instanceof RRegexp ? wanted.regex.test(text) : text !== '' && text === toS(vm, wanted).toLowerCase();
}

/** In a compile every command and file that a provider asks for counts as present, as under rspec-puppet. */
function holds(vm: VM, conditions: RHash): boolean {
  return [...conditions.entries()].every(({ key, value: given }) => {
    const test = toS(vm, key);
    const values = flattened(vm, [given]);
    const isTrue = (value: RValue): boolean => truthy(value instanceof RProc ? value.call([]) : value);
    if (test === 'for_binary' || (test === 'exists' && isCompiling(vm))) return true;
    if (test === 'exists') {
      const confine = vm.instantiate('Puppet::Confine::Exists', [conditions.option('for_binary') ?? false]);
      return values.every((value) => truthy(vm.send(confine, 'pass?', [value])));
    }
    if (test === 'true' || test === 'false') return values.every((value) => isTrue(value) === (test === 'true'));
    if (test === 'any') return values.some(isTrue);
    const matches = (value: RValue): boolean => matchesFact(vm, key, value);
    return test === 'feature' ? values.every(matches) : values.some(matches);
  });
}

const isSuitable = (vm: VM, provider: RValue): boolean =>
  declared(vm, provider).confines.every((one) => holds(vm, one));

function defaultMatch(vm: VM, provider: RValue): RHash | undefined {
  const { defaults, notDefaults } = declared(vm, provider);
  return notDefaults.some((one) => holds(vm, one)) ? undefined : defaults.find((one) => holds(vm, one));
}

/** A provider that names itself the default wins, by its count of conditions, and then the most derived. */
function specificity(vm: VM, provider: RClass): number {
  return (
    (defaultMatch(vm, provider)?.size ?? 0) * 100 +
    provider.ancestors().filter((parent) => vm.isA(parent, 'Class')).length
  );
}

export function providerNames(vm: VM, model: TypeModel): string[] {
  const { environment } = runtimeOf(vm).world;
  const files = autoloadFolders(vm).flatMap(
    (folder) => environment.files.list(`${folder}/puppet/provider/${model.name}`) ?? [],
  );
  return [...model.providers.keys(), ...files.filter((file) => file.endsWith('.rb')).map((file) => file.slice(0, -3))];
}

export function providerExists(vm: VM, model: TypeModel, name: string): boolean {
  return model.providers.has(name) || findOnLoadPath(vm, `puppet/provider/${model.name}/${name}.rb`) !== undefined;
}

/** One of Puppet's own has its name and its features, and none of its code. */
export function loadProvider(vm: VM, model: TypeModel, name: string): RClass | null {
  const core = model.schema && !model.providers.has(name) ? coreProviders(model.name).get(name) : undefined;
  if (core) {
    const parent = vm.classNamed('Puppet::Provider::BuiltIn');
    declared(vm, vm.send(model.klass, 'provide', [symbol(name), RHash.of({ parent })])).core = core;
  }
  return providerNamed(vm, model, name) ?? null;
}

function suitableProviders(vm: VM, model: TypeModel): RClass[] {
  if (model.schema) throw vm.unsupported(`list of the providers of ${model.name} that suit the machine`);
  for (const name of providerNames(vm, model)) loadProvider(vm, model, name);
  const suits = ([name, provider]: [string, RClass]): boolean =>
    name !== 'fake' && truthy(vm.send(provider, 'suitable?'));
  return [...model.providers].filter(suits).map(([, provider]) => provider);
}

function defaultProvider(vm: VM, klass: RClass): RValue {
  if (klass.getIvar('@defaultprovider')) return ivar(klass, '@defaultprovider');
  const model = modelOf(vm, klass);
  if (model.schema)
    return loadProvider(vm, model, usualProvider(model.name, { fact: (path) => factText(vm, str(path)) }).name);
  const [chosen = null] = suitableProviders(vm, model).sort((a, b) => specificity(vm, b) - specificity(vm, a));
  // In one Ruby for many compiles, the next node may have other facts.
  if (!isCompiling(vm)) klass.setIvar('@defaultprovider', chosen);
  return chosen;
}

function recording(list: 'confines' | 'defaults' | 'notDefaults'): NativeMethod<RClass> {
  // Puppet takes a list for a default too, and then never finds that it holds.
  const isIdle = (given: RValue): boolean => list !== 'confines' && given instanceof RArray;
  return [1, 1, (vm, provider, [given]) => isIdle(given) || declared(vm, provider)[list].push(asHash(vm, given))];
}

function featureQueries(classOf: (vm: VM, self: RObject) => RClass): Methods<RObject> {
  const typeFeature = (vm: VM, self: RObject, method: RValue): string | undefined => {
    const [type, name] = [ivar(classOf(vm, self), '@resource_type'), asName(vm, method)];
    return type && name.endsWith('?') && modelOf(vm, type).features.has(name.slice(0, -1))
      ? name.slice(0, -1)
      : undefined;
  };
  return {
    'feature? satisfies?': [
      0,
      MANY,
      (vm, self, names) => flattened(vm, names).every((name) => hasFeature(vm, classOf(vm, self), toS(vm, name))),
    ],
    'respond_to_missing?': [2, 2, (vm, self, [method]) => typeFeature(vm, self, method) !== undefined],
    method_missing: [
      1,
      MANY,
      (vm, self, [method]) => {
        const feature = typeFeature(vm, self, method);
        if (feature) return hasFeature(vm, classOf(vm, self), feature);
        throw noMethodError(vm, self, asName(vm, method));
      },
    ],
  };
}

const providerStatics: Methods<RClass> = {
  confine: recording('confines'),
  defaultfor: recording('defaults'),
  notdefaultfor: recording('notDefaults'),
  'suitable?': [0, 0, isSuitable],
  'default?': [0, 0, (vm, provider) => defaultMatch(vm, provider) !== undefined],
  specificity: [0, 0, specificity],
  'supports_parameter?': [
    1,
    1,
    (vm, provider, [given]) => {
      const attribute = vm.isA(given, 'Class')
        ? given
        : vm.send(ivar(provider, '@resource_type'), 'attrclass', [given]);
      if (!attribute) throw vm.error('Puppet::DevError', `'${toS(vm, given)}' is not a valid parameter`);
      const features = vm.send(attribute, 'required_features');
      return !features || truthy(vm.send(provider, 'satisfies?', splat(vm, features)));
    },
  ],
  'has_feature has_features': [
    0,
    MANY,
    (vm, provider, names) => {
      for (const name of flattened(vm, names)) declared(vm, provider).features.add(toS(vm, name));
      return null;
    },
  ],
};

const providerMethods: Methods<RObject> = {
  initialize: [
    0,
    1,
    (_vm, self, [resource = null]) => {
      self.setIvar('@resource', resource instanceof RHash ? null : resource);
      self.setIvar('@property_hash', resource instanceof RHash ? resource : new RHash());
      return null;
    },
  ],
  name: [
    0,
    0,
    (vm, self) => {
      const name = vm.send(ivar(self, '@property_hash'), '[]', [symbol('name')]);
      const resource = name ? null : vm.send(self, 'resource');
      if (name || resource) return name || vm.send(resource, 'name');
      const provider = toS(vm, ivar(vm.classOf(self), '@name'));
      throw vm.error('Puppet::DevError', `No resource and no name in property hash in ${provider} instance`);
    },
  ],
};

const typeStatics: Methods<RClass> = {
  defaultprovider: [0, 0, defaultProvider],
  provider: onModel(1, 1, (vm, model, [name]) => loadProvider(vm, model, asName(vm, name))),
  suitableprovider: onModel(0, 0, (vm, model) => new RArray(suitableProviders(vm, model))),
  feature: [
    2,
    3,
    (vm, klass, [name, , options]) => {
      const model = modelOf(vm, klass);
      const methods = options instanceof RHash ? options.option('methods') : undefined;
      model.features.add(asName(vm, name));
      if (methods instanceof RArray) {
        const names = methods.items.map((method) => toS(vm, method));
        vm.state(newFeatureMethods).set(`${model.name} ${asName(vm, name)}`, names);
      }
      return null;
    },
  ],
};

export const PROVIDER_INSTANCES: Definitions = {
  'Puppet::Type': { statics: typeStatics },
  'Puppet::Provider::BuiltIn': { superclass: 'Puppet::Provider' },
  'Puppet::Provider': {
    statics: [providerStatics, featureQueries((_vm, self) => self as RClass)],
    methods: [providerMethods, accessors('resource'), featureQueries((vm, self) => vm.classOf(self))],
  },
};
