// Puppet::Type: what the body of `newtype` may say.
import { coreProperties, coreTypeNames, findCoreSchema, METAPARAMETERS } from '../../resources/core-schemas.js';
import {
  asHash,
  asName,
  type Definitions,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  type RClass,
  RHash,
  type RProc,
  RRegexp,
  type RValue,
  requireFeature,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { compileRegex } from '../../text/regex.js';
import { accessors } from '../api/accessors.js';
import { findOnLoadPath, pluginFolders } from '../api/load-path.js';
import { runtimeOf } from '../runtime.js';
import { constantName, generateClass } from './attribute.js';

const TYPE = 'Puppet::Type';

export type AutomaticRelationship = 'autorequire' | 'autobefore' | 'autosubscribe' | 'autonotify';

/** What a type's body declared. */
export interface TypeModel {
  readonly name: string;
  readonly klass: RClass;
  readonly parameters: Map<string, RClass>;
  /** `ensure` comes first. */
  properties: Map<string, RClass>;
  readonly providers: Map<string, RClass>;
  readonly features: Set<string>;
  /** Each block gives titles of the target type, when run on a resource. */
  readonly relationships: { kind: AutomaticRelationship; target: string; titles: RProc | undefined }[];
  /** What was given to Puppet::ResourceApi.register_type, for a type made that way. */
  definition: RHash | undefined;
}

const newModels = (): Map<RValue, TypeModel> => new Map();
const newRegistry = (): Map<string, TypeModel | undefined> => new Map();

export function modelOf(vm: VM, klass: RValue): TypeModel {
  const model = vm.state(newModels).get(klass);
  if (!model) throw vm.unsupported(`subclasses of ${TYPE} that newtype did not make`);
  return model;
}

export function optionPairs(vm: VM, options: RValue | undefined): [string, RValue][] {
  if (!truthy(options)) return [];
  return Array.from(asHash(vm, options as RValue).entries(), ({ key, value }) => [toS(vm, key), value]);
}

export function defineType(vm: VM, name: string, options: RValue | undefined, body: RProc | undefined): TypeModel {
  const base = vm.classNamed(TYPE);
  const attributes = optionPairs(vm, options);
  const klass = generateClass(
    vm,
    { name, parent: base, holder: base, constant: constantName(name), attributes, body },
    (klass) => {
      klass.setIvar('@doc', str(''));
      const tables = {
        parameters: new Map(),
        properties: new Map(),
        providers: new Map(),
        features: new Set<string>(),
      };
      vm.state(newModels).set(klass, { name, klass, ...tables, relationships: [], definition: undefined });
    },
  );
  const model = modelOf(vm, klass);
  vm.state(newRegistry).set(name, model);
  return model;
}

/** Providers run on the agent and are not loaded. Their files are enough to say that the type takes `provider`. */
function hasProviderFiles(vm: VM, name: string): boolean {
  const { environment } = runtimeOf(vm).world;
  return pluginFolders(environment).some((folder) =>
    environment.files.list(`${folder}/puppet/provider/${name}`)?.some((file) => file.endsWith('.rb')),
  );
}

function newType(vm: VM, name: string, options: RValue | undefined, body: RProc | undefined): RClass {
  const model = defineType(vm, name, options, body);
  const managesItself = ['exists?', 'create', 'destroy'].every(
    (method) => model.klass.findMethod(method)?.visibility === 'public',
  );
  if (managesItself && !model.properties.has('ensure')) vm.send(model.klass, 'ensurable');
  if (hasProviderFiles(vm, name)) vm.send(model.klass, 'providify');
  return model.klass;
}

/** A core type has its attributes' names, and none of their checks. */
function defineCoreType(vm: VM, name: string): void {
  const schema = findCoreSchema(name);
  if (!schema) return;
  const model = defineType(vm, name, undefined, undefined);
  model.klass.setIvar('@isomorphic', schema.isomorphic);
  for (const attribute of schema.attributes) {
    const options = RHash.of({ namevar: schema.keyAttributes.includes(attribute) });
    (coreProperties(name).includes(attribute) ? newProperty : newParameter)(vm, model, attribute, options, undefined);
  }
}

/** Loads a type by name, as `Puppet::Type.type` does. */
export function typeNamed(vm: VM, name: string, knownPath?: string): TypeModel | undefined {
  const registry = vm.state(newRegistry);
  if (registry.has(name) || !/^\w+$/.test(name)) return registry.get(name);
  registry.set(name, undefined);
  const path = knownPath ?? findOnLoadPath(vm, `puppet/type/${name}.rb`);
  if (path) requireFeature(vm, path);
  else defineCoreType(vm, name);
  return registry.get(name);
}

function newParameter(vm: VM, model: TypeModel, name: string, options: RHash, body: RProc | undefined): RClass {
  const constant = `Parameter${constantName(name)}`;
  if (model.parameters.has(name)) {
    throw vm.error('Puppet::ConstantAlreadyDefined', `Class ${constant} is already defined in ${model.klass.name}`);
  }
  const parent = options.option('parent') ?? vm.classNamed('Puppet::Parameter');
  const attributes = optionPairs(vm, options.option('attributes'));
  const parameter = generateClass(vm, { name, parent, holder: model.klass, constant, attributes, body });
  model.parameters.set(name, parameter);
  parameter.setIvar('@required_features', options.option('required_features') ?? null);
  if (truthy(options.option('namevar'))) vm.send(parameter, 'isnamevar');
  if (truthy(options.option('boolean'))) {
    const isTrue = (value: RValue): RValue => value === true || value === symbol('true') || null;
    model.klass.defineNative<RValue>(`${name}?`, [0, 0, (_vm, self) => isTrue(vm.send(self, '[]', [symbol(name)]))]);
  }
  return parameter;
}

function newProperty(vm: VM, model: TypeModel, name: string, options: RHash, body: RProc | undefined): RClass {
  if (model.properties.has(name)) {
    throw vm.error('Puppet::DevError', `Class ${model.name} already has a property named ${name}`);
  }
  const parent = options.option('parent') ?? vm.classNamed('Puppet::Property');
  const attributes = optionPairs(vm, options);
  const property = generateClass(vm, {
    name,
    parent,
    holder: model.klass,
    constant: constantName(name),
    attributes,
    body,
  });
  if (name === 'ensure') model.properties = new Map([[name, property], ...model.properties]);
  else model.properties.set(name, property);
  return property;
}

export function keyAttributes(model: TypeModel): string[] {
  const isKey = ([name, parameter]: [string, RClass]): boolean =>
    name === 'name' || truthy(parameter.getIvar('@isnamevar'));
  return [...model.parameters].filter(isKey).map(([name]) => name);
}

function defaultTitlePatterns(vm: VM, model: TypeModel): RArray {
  const keys = keyAttributes(model);
  if (keys.length > 1) {
    throw vm.error('Puppet::DevError', 'you must specify title patterns when there are two or more key attributes');
  }
  return new RArray(keys.map(symbol).map(wholeTitlePattern));
}

export function wholeTitlePattern(namevar: RValue): RArray {
  return new RArray([new RRegexp(compileRegex('(.*)', 'm')), new RArray([new RArray([namevar])])]);
}

function onModel(
  least: number,
  most: number,
  body: (vm: VM, model: TypeModel, args: RValue[], block: RProc | undefined) => RValue | undefined,
): NativeMethod<RClass> {
  return [least, most, (vm, klass, args, block) => body(vm, modelOf(vm, klass), args, block) ?? null];
}

function attributeMaker(make: typeof newParameter): NativeMethod<RClass> {
  return onModel(1, 2, (vm, model, [name, options = new RHash()], body) =>
    make(vm, model, asName(vm, name).toLowerCase(), asHash(vm, options), body),
  );
}

function relationship(kind: AutomaticRelationship): NativeMethod<RClass> {
  return onModel(1, 1, (vm, model, [target], titles) =>
    model.relationships.push({ kind, target: toS(vm, target), titles }),
  );
}

const symbols = (names: Iterable<string>): RArray => new RArray(Array.from(names, symbol));

const declarations: Methods<RClass> = {
  newparam: attributeMaker(newParameter),
  newproperty: attributeMaker(newProperty),
  ensurable: onModel(0, 0, (vm, model, _args, body) => {
    const property = newProperty(
      vm,
      model,
      'ensure',
      RHash.of({ parent: vm.classNamed('Puppet::Property::Ensure') }),
      body,
    );
    if (!body) vm.send(property, 'defaultvalues');
    return property;
  }),
  validate: [
    0,
    0,
    (vm, klass, _args, body) => vm.send(klass, 'define_method', [symbol('unsafe_validate')], needBlock(vm, body)),
  ],
  autorequire: relationship('autorequire'),
  autobefore: relationship('autobefore'),
  autosubscribe: relationship('autosubscribe'),
  autonotify: relationship('autonotify'),
  feature: onModel(2, 3, (vm, model, [name]) => model.features.add(asName(vm, name)).size),
  desc: [1, 1, (vm, klass, args) => vm.send(klass, 'doc=', args)],
  // Where a type applies matters only to an agent.
  'initvars apply_to_device apply_to_host apply_to_all': [0, 0, () => null],
  providify: onModel(0, 0, (vm, model) =>
    model.parameters.has('provider') ? null : newParameter(vm, model, 'provider', new RHash(), undefined),
  ),
  provide: onModel(1, 2, (vm, model, [given, options], body) => {
    const name = asName(vm, given);
    const attributes = optionPairs(vm, options);
    const named = attributes.find(([key]) => key === 'parent')?.[1];
    const parent = named && !vm.isA(named, 'Class') ? providerNamed(vm, model, toS(vm, named)) : named;
    vm.send(model.klass, 'providify');
    const provider = generateClass(vm, {
      name,
      parent: parent ?? vm.classNamed('Puppet::Provider'),
      holder: model.klass,
      constant: `Provider${constantName(name)}`,
      attributes: [['resource_type', model.klass], ...attributes],
      body,
    });
    model.providers.set(name, provider);
    return provider;
  }),
};

function providerNamed(vm: VM, model: TypeModel, name: string): RClass | undefined {
  const path = model.providers.has(name) ? undefined : findOnLoadPath(vm, `puppet/provider/${model.name}/${name}.rb`);
  if (path) requireFeature(vm, path);
  return model.providers.get(name);
}

const queries: Methods<RClass> = {
  name: [0, 0, (_vm, klass) => klass.getIvar('@name') ?? null],
  to_s: [0, 0, (vm, klass) => str(vm.nameOf(klass))],
  parameters: onModel(0, 0, (_vm, model) => symbols(model.parameters.keys())),
  properties: onModel(0, 0, (_vm, model) => new RArray([...model.properties.values()])),
  validproperties: onModel(0, 0, (_vm, model) => symbols(model.properties.keys())),
  metaparams: [0, 0, () => symbols(METAPARAMETERS)],
  allattrs: onModel(0, 0, (_vm, model) =>
    symbols(
      new Set([...keyAttributes(model), ...model.properties.keys(), ...model.parameters.keys(), ...METAPARAMETERS]),
    ),
  ),
  key_attributes: onModel(0, 0, (_vm, model) => symbols(keyAttributes(model))),
  title_patterns: onModel(0, 0, defaultTitlePatterns),
  features: onModel(0, 0, (_vm, model) => symbols(model.features)),
  provider: onModel(1, 1, (vm, model, [name]) => providerNamed(vm, model, asName(vm, name))),
  paramclass: onModel(1, 1, (vm, model, [name]) => model.parameters.get(asName(vm, name))),
  propertybyname: onModel(1, 1, (vm, model, [name]) => model.properties.get(asName(vm, name))),
  attrclass: onModel(
    1,
    1,
    (vm, model, [name]) => model.properties.get(asName(vm, name)) ?? model.parameters.get(asName(vm, name)),
  ),
  'validproperty?': onModel(1, 1, (vm, model, [name]) => model.properties.get(asName(vm, name)) ?? false),
  'validparameter?': onModel(
    1,
    1,
    (vm, model, [name]) => model.parameters.has(asName(vm, name)) || METAPARAMETERS.has(asName(vm, name)),
  ),
  'metaparam?': [1, 1, (vm, _klass, [name]) => METAPARAMETERS.has(asName(vm, name))],
  'valid_parameter?': [1, 1, (vm, klass, args) => vm.send(klass, 'validattr?', args)],
  'validattr?': onModel(1, 1, (vm, { parameters, properties }, [given]) => {
    const name = asName(vm, given);
    return name === 'name' || parameters.has(name) || properties.has(name) || METAPARAMETERS.has(name);
  }),
  'isomorphic?': [0, 0, (_vm, klass) => klass.getIvar('@isomorphic') ?? true],
};

const manager: Methods<RClass> = {
  newtype: [1, 2, (vm, _self, [name, options], body) => newType(vm, asName(vm, name).toLowerCase(), options, body)],
  type: [1, 1, (vm, _self, [name]) => typeNamed(vm, toS(vm, name).toLowerCase())?.klass ?? null],
};

export const RESOURCE_TYPE_CLASSES: Definitions = {
  [TYPE]: {
    superclass: 'Object',
    includes: ['Puppet::Util', 'Puppet::Util::Errors', 'Puppet::Util::Logging'],
    extends: ['Puppet::Util::Logging'],
    statics: [accessors('doc self_refresh defaultprovider'), declarations, queries, manager],
    lacks: {
      methods: '*',
      statics: `attrtype eachmetaparam eachtype ensurable? feature_module genclass hash2resource instances
        key_attribute_parameters loadall metaparamclass new newmetaparam provider_hash providerloader providers
        relationship_params rmtype suitableprovider typeloader unprovide validprovider?`,
    },
    setup(vm, base) {
      base.autoloads = new Map(coreTypeNames().map((name) => [constantName(name), () => typeNamed(vm, name)?.klass]));
    },
  },
};
