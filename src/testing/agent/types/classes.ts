// What a spec asks of a resource type itself. As on an agent, a type loads all of its providers as soon as it is defined.
import { PupcError } from '../../../base/errors.js';
import { accessors } from '../../../plugins/api/accessors.js';
import { autoloadFolders, findOnLoadPath } from '../../../plugins/api/load-path.js';
import { constantName } from '../../../plugins/resource-types/attribute.js';
import {
  keyAttributes,
  modelOf,
  newRegistry,
  type TypeModel,
  typeNamed,
} from '../../../plugins/resource-types/type.js';
import { onModel } from '../../../plugins/resource-types/type-methods.js';
import { attributeClass } from '../../../plugins/validation/instances.js';
import { loadProvider, newFeatureMethods, providerNames } from '../../../plugins/validation/providers.js';
import { METAPARAMETERS } from '../../../resources/core-schemas.js';
import {
  asName,
  type Definitions,
  loadFile,
  type Methods,
  RArray,
  type RClass,
  RHash,
  type RModule,
  RObject,
  RString,
  RSymbol,
  type RValue,
  splat,
  symbol,
  toS,
  type VM,
} from '../../../ruby/index.js';
import { lackedGem } from '../../gems/lacked.js';
import { asks, doing, ivar, methodsFor } from '../natives.js';

const FEATURE = 'Puppet::Util::ProviderFeatures::ProviderFeature';

function autoloading<T>(vm: VM, feature: string, load: () => T): T {
  try {
    return load();
  } catch (thrown) {
    const raised = vm.rescuable(thrown);
    if (!raised || !(vm.isA(raised, 'StandardError') || vm.isA(raised, 'ScriptError'))) throw thrown;
    const error = vm.error('Puppet::Error', `Could not autoload ${feature}: ${toS(vm, vm.send(raised, 'message'))}`);
    throw Object.assign(error, { cause: raised, trace: raised.trace });
  }
}

/** One that needs what pupc lacks is left out for now, and fails whatever asks for it later. */
export function loadProviders(vm: VM, model: TypeModel): void {
  for (const name of providerNames(vm, model)) {
    try {
      autoloading(vm, `puppet/provider/${model.name}/${name}`, () => loadProvider(vm, model, name));
    } catch (thrown) {
      if (!(thrown instanceof PupcError && thrown.isFatal) && lackedGem(vm, thrown) === undefined) throw thrown;
    }
  }
}

/** One provider for each source is asked, the default first, and the first to list a resource has it. */
function instances(vm: VM, { klass, name, providers, properties }: TypeModel): RArray {
  if (providers.size === 0)
    throw vm.error('Puppet::DevError', `${name} has no providers and has not overridden 'instances'`);
  const candidates = [
    ...splat(vm, vm.send(klass, 'defaultprovider')),
    ...splat(vm, vm.send(klass, 'suitableprovider')),
  ];
  const sources = candidates.map((provider) => vm.send(provider, 'source'));
  const found = new RHash();
  for (const provider of candidates.filter((_one, at) => sources.indexOf(sources[at]) === at)) {
    for (const instance of splat(vm, vm.send(provider, 'instances'))) {
      const title = vm.send(instance, vm.respondsTo(instance, 'title') ? 'title' : 'name');
      if (found.get(title) !== undefined) continue;
      const resource = vm.send(klass, 'new', [
        RHash.of({ name: vm.send(instance, 'name'), provider: instance, title }),
      ]);
      for (const property of properties.values()) vm.send(resource, 'newattr', [property]);
      found.set(title, resource);
    }
  }
  return vm.send(found, 'values') as RArray;
}

function kindOf({ properties, parameters }: TypeModel, name: string): RValue {
  if (properties.has(name)) return symbol('property');
  return parameters.has(name) ? symbol('param') : METAPARAMETERS.has(name) ? symbol('meta') : null;
}

function allProviders(vm: VM, model: TypeModel): Map<string, RClass> {
  if (model.schema) throw vm.unsupported(`list of the providers of ${model.name}`);
  for (const name of providerNames(vm, model)) loadProvider(vm, model, name);
  return model.providers;
}

function forget(vm: VM, holder: RClass, klass: RClass | undefined): boolean {
  const name = [...(holder.constants ?? [])].find(([, value]) => value === klass)?.[0];
  if (name) vm.send(holder, 'remove_const', [symbol(name)]);
  return klass !== undefined;
}

const newRemoved = (): Map<string, TypeModel> => new Map();

/** A type that a spec has removed is read again, and has the providers that it had. */
function reloaded(vm: VM, name: string): TypeModel | undefined {
  const before = vm.state(newRemoved).get(name);
  const path = before && findOnLoadPath(vm, `puppet/type/${name}.rb`);
  if (path) loadFile(vm, path);
  const model = typeNamed(vm, name);
  for (const [provider, klass] of before?.providers ?? []) model?.providers.set(provider, klass);
  return model;
}

/** RSpec loads a whole suite at once, so a spec may name the class of a type that only another file has loaded. */
function offerTypes(vm: VM, base: RModule): void {
  const files = autoloadFolders(vm).flatMap((folder) => vm.host.files.list(`${folder}/puppet/type`) ?? []);
  for (const name of files.flatMap((file) => /^(\w+)\.rb$/.exec(file)?.[1] ?? []))
    base.autoloads?.set(constantName(name), () => vm.send(base, 'type', [symbol(name)]) ?? undefined);
}

const statics: Methods<RClass> = {
  type: [
    1,
    1,
    (vm, _self, [given]) => {
      const name = toS(vm, given).toLowerCase();
      return autoloading(vm, `puppet/type/${name}`, () => typeNamed(vm, name) ?? reloaded(vm, name))?.klass ?? null;
    },
  ],
  rmtype: doing(1, 1, (vm, _self, [name]) => {
    const model = vm.state(newRegistry).get(asName(vm, name));
    if (model) vm.state(newRemoved).set(model.name, model);
    forget(vm, vm.classNamed('Puppet::Type'), model?.klass);
    vm.state(newRegistry).delete(asName(vm, name));
  }),
  instances: onModel(0, 0, instances),
  attrtype: onModel(1, 1, (_vm, model, [name]) => (name instanceof RSymbol ? kindOf(model, name.name) : null)),
  attrclass: onModel(1, 1, (vm, model, [name]) => attributeClass(vm, model, asName(vm, name))),
  metaparamclass: [
    1,
    1,
    (vm, _self, [name]) => vm.findConstant(`Puppet::Type::MetaParam${constantName(toS(vm, name))}`) ?? null,
  ],
  eachmetaparam: [0, 0, (vm, self, _args, block) => vm.send(vm.send(self, 'metaparams'), 'each', [], block)],
  key_attribute_parameters: onModel(
    0,
    0,
    (vm, model) => new RArray(keyAttributes(model).map((name) => attributeClass(vm, model, name) ?? null)),
  ),
  'ensurable?': [
    0,
    0,
    (_vm, klass) => ['exists?', 'create', 'destroy'].every((name) => klass.findMethod(name)?.visibility === 'public'),
  ],
  ...methodsFor('eachautorequire eachautobefore eachautosubscribe eachautonotify', (name) =>
    onModel(0, 0, (vm, { relationships, schema, definition }, _args, block) => {
      if (schema || definition) throw vm.unsupported(`method ${name} of a type that has no such blocks`);
      const own = relationships.filter(({ kind }) => `each${kind}` === name);
      return vm.send(new RHash(own.map(({ target, titles }) => [symbol(target), titles ?? null])), 'each', [], block);
    }),
  ),
  provider_feature: onModel(1, 1, (vm, model, [name]) => {
    if (!asks(vm, vm.send(model.klass, 'features'), 'include?', name)) return null;
    const methods = vm.state(newFeatureMethods).get(`${model.name} ${toS(vm, name)}`);
    const feature = new RObject(vm.classNamed(FEATURE));
    feature.setIvar('@name', name);
    feature.setIvar('@methods', methods ? new RArray(methods.map(symbol)) : null);
    return feature;
  }),
  needs_ensure_retrieved: [0, 0, () => true],
  providers: onModel(0, 0, (vm, model) => new RArray(Array.from(allProviders(vm, model).keys(), symbol))),
  'validprovider?': onModel(1, 1, (vm, model, [name]) => {
    const provider = loadProvider(vm, model, asName(vm, name));
    return provider !== null && asks(vm, provider, 'suitable?');
  }),
  unprovide: onModel(1, 1, (vm, { klass, providers }, [name]) => {
    const provider = providers.get(asName(vm, name));
    if (provider === klass.getIvar('@defaultprovider')) klass.setIvar('@defaultprovider', null);
    providers.delete(asName(vm, name));
    return forget(vm, klass, provider);
  }),
};

/** The parameter `provider`: setting it makes the provider. */
const providerParameter: Methods<RObject> = {
  default: [
    0,
    0,
    (vm, self) => {
      const provider = vm.send(vm.classOf(ivar(self, '@resource')), 'defaultprovider');
      return provider && vm.send(provider, 'name');
    },
  ],
  unsafe_validate: doing(1, 1, (vm, self, [given]) => {
    const [type, name] = [vm.classOf(ivar(self, '@resource')), providerName(vm, given)];
    if (vm.send(type, 'provider', [name])) return;
    throw vm.error('ArgumentError', `Invalid ${modelOf(vm, type).name} provider '${toS(vm, name)}'`);
  }),
  unsafe_munge: [
    1,
    1,
    (vm, self, [given]) => {
      const name = providerName(vm, given);
      vm.send(ivar(self, '@resource'), 'provider=', [vm.isA(given, 'Puppet::Provider') ? given : name]);
      return name;
    },
  ],
};

function providerName(vm: VM, given: RValue): RValue {
  const first = given instanceof RArray ? (given.items[0] ?? null) : given;
  if (vm.isA(first, 'Puppet::Provider')) return vm.send(vm.classOf(first), 'name');
  return first instanceof RString ? symbol(first.text) : first;
}

export const TYPE_CLASS_METHODS: Definitions = {
  'Puppet::Type': { statics, setup: offerTypes },
  [FEATURE]: { superclass: 'Object', methods: accessors('name methods'), lacks: { methods: '*' } },
  'Puppet::Parameter::Provider': { methods: providerParameter },
};
