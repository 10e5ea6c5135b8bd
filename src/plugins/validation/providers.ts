// Providers, as far as they decide whether a resource is accepted. One is loaded only when a type asks about it.
import { entryOf } from '../../base/tables.js';
import { findCoreSchema, isBundledType } from '../../resources/core-schemas.js';
import { coreProviders, type Provider } from '../../resources/validation/index.js';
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
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { accessors } from '../api/accessors.js';
import { findOnLoadPath, pluginFolders } from '../api/load-path.js';
import { modelOf, optionPairs, type TypeModel } from '../resource-types/type.js';
import { runtimeOf } from '../runtime.js';
import { ivar } from './attributes.js';

interface Declared {
  readonly features: Set<string>;
  readonly confines: RHash[];
  readonly defaults: RHash[];
  readonly notDefaults: RHash[];
  /** For a stand-in for one of Puppet's own providers, from which a module's may descend. */
  core?: Provider;
}

const newDeclarations = (): Map<RValue, Declared> => new Map();
const newFeatureMethods = (): Map<string, string[]> =>
  new Map([
    ['package upgradeable', ['update', 'latest']],
    ['package purgeable', ['purge']],
    ['package holdable', ['hold', 'unhold']],
    ['package disableable', ['disable']],
    ['service enableable', ['enable', 'disable', 'enabled?']],
    ['service maskable', ['mask']],
    ['service manual_startable', ['manual_start']],
    ['service delayed_startable', ['delayed_start']],
    ['exec any_command', ['validatecmd']],
  ]);

function declared(vm: VM, provider: RValue): Declared {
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
  if (declared(vm, provider).features.has(feature)) return true;
  const type = toS(vm, vm.send(ivar(provider, '@resource_type'), 'name'));
  const methods = vm.state(newFeatureMethods).get(`${type} ${feature}`);
  if (!methods) return false;
  const isInherited = provider.ancestors().some((parent) => declared(vm, parent).core?.has(feature));
  return isInherited || methods.every((name) => provider.findMethod(name));
}

function matchesFact(vm: VM, fact: string, wanted: RValue): boolean {
  if (fact === 'feature') return truthy(vm.send(vm.send(vm.constant('Puppet'), 'features'), `${toS(vm, wanted)}?`));
  const text = toS(vm, vm.send(vm.constant('Facter'), 'value', [symbol(fact)])).toLowerCase();
  return wanted instanceof RRegexp ? wanted.regex.test(text) : text !== '' && text === toS(vm, wanted).toLowerCase();
}

/** Every command and file that a provider asks for counts as present, as under rspec-puppet. */
function holds(vm: VM, conditions: RHash): boolean {
  return optionPairs(vm, conditions).every(([test, given]) => {
    const values = flattened(vm, [given]);
    const isTrue = (value: RValue): boolean => truthy(value instanceof RProc ? value.call([]) : value);
    if (test === 'exists' || test === 'for_binary') return true;
    if (test === 'true' || test === 'false') return values.every((value) => isTrue(value) === (test === 'true'));
    if (test === 'any') return values.some(isTrue);
    const matches = (value: RValue): boolean => matchesFact(vm, test, value);
    return test === 'feature' ? values.every(matches) : values.some(matches);
  });
}

const isSuitable = (vm: VM, provider: RValue): boolean =>
  declared(vm, provider).confines.every((one) => holds(vm, one));

/** A provider that names itself the default wins, by its count of conditions, and then the most derived. */
function rank(vm: VM, provider: RClass): number {
  const { defaults, notDefaults } = declared(vm, provider);
  const match = notDefaults.some((one) => holds(vm, one)) ? undefined : defaults.find((one) => holds(vm, one));
  return (match?.size ?? 0) * 100 + provider.ancestors().filter((parent) => vm.isA(parent, 'Class')).length;
}

function providerNames(vm: VM, model: TypeModel): string[] {
  const { environment } = runtimeOf(vm).world;
  const files = pluginFolders(environment).flatMap(
    (folder) => environment.files.list(`${folder}/puppet/provider/${model.name}`) ?? [],
  );
  return [...model.providers.keys(), ...files.filter((file) => file.endsWith('.rb')).map((file) => file.slice(0, -3))];
}

export function providerExists(vm: VM, model: TypeModel, name: string): boolean {
  return model.providers.has(name) || findOnLoadPath(vm, `puppet/provider/${model.name}/${name}.rb`) !== undefined;
}

const isPuppetsOwn = (type: string): boolean => findCoreSchema(type) !== undefined && !isBundledType(type);

export function loadProvider(vm: VM, model: TypeModel, name: string): RClass | null {
  if (model.providers.size === 0 && isPuppetsOwn(model.name)) {
    for (const core of coreProviders(model.name).values()) {
      declared(vm, vm.send(model.klass, 'provide', [symbol(core.name)])).core = core;
    }
  }
  return vm.send(model.klass, 'provider', [symbol(name)]) as RClass | null;
}

function defaultProvider(vm: VM, klass: RClass): RValue {
  if (klass.getIvar('@defaultprovider')) return ivar(klass, '@defaultprovider');
  const model = modelOf(vm, klass);
  for (const name of providerNames(vm, model)) loadProvider(vm, model, name);
  const suitable = [...model.providers.values()].filter((provider) => isSuitable(vm, provider));
  const [chosen = null] = suitable.sort((a, b) => rank(vm, b) - rank(vm, a));
  klass.setIvar('@defaultprovider', chosen);
  return chosen;
}

function recording(list: 'confines' | 'defaults' | 'notDefaults'): NativeMethod<RClass> {
  return [1, 1, (vm, provider, [conditions]) => declared(vm, provider)[list].push(asHash(vm, conditions))];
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
    method_missing: [
      1,
      MANY,
      (vm, self, [method]) => {
        const feature = typeFeature(vm, self, method);
        if (feature) return hasFeature(vm, classOf(vm, self), feature);
        throw vm.unsupported(`method ${asName(vm, method)} of providers`);
      },
    ],
  };
}

const providerStatics: Methods<RClass> = {
  confine: recording('confines'),
  defaultfor: recording('defaults'),
  notdefaultfor: recording('notDefaults'),
  'suitable?': [0, 1, isSuitable],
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
  name: [0, 0, (vm, self) => vm.send(ivar(self, '@resource'), 'name')],
};

const typeStatics: Methods<RClass> = {
  defaultprovider: [0, 0, defaultProvider],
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
  'Puppet::Provider': {
    statics: [providerStatics, featureQueries((_vm, self) => self as RClass)],
    methods: [providerMethods, accessors('resource'), featureQueries((vm, self) => vm.classOf(self))],
  },
};
