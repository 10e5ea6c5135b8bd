// What a resource type is made of, and how one is loaded by name.
import { coreProperties, findCoreSchema } from '../../resources/core-schemas.js';
import type { ResourceSchema } from '../../resources/schema.js';
import {
  asHash,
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
import { autoloadFolders, findOnLoadPath } from '../api/load-path.js';
import { runtimeOf } from '../runtime.js';
import { constantName, generateClass } from './attribute.js';

export const TYPE = 'Puppet::Type';
export const PROVIDER_PARAMETER = 'Puppet::Parameter::Provider';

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
  /** Set for a type that is built into pupc, and so has no Ruby of its own. */
  schema?: ResourceSchema;
}

const newModels = (): Map<RValue, TypeModel> => new Map();
export const newRegistry = (): Map<string, TypeModel | undefined> => new Map();
/** Told of each type once its body has run. */
export const newTypeListeners = (): ((model: TypeModel) => void)[] => [];

export function announceType(vm: VM, model: TypeModel): RClass {
  for (const listener of vm.state(newTypeListeners)) listener(model);
  return model.klass;
}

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
  return autoloadFolders(vm).some((folder) =>
    environment.files.list(`${folder}/puppet/provider/${name}`)?.some((file) => file.endsWith('.rb')),
  );
}

export function newType(vm: VM, name: string, options: RValue | undefined, body: RProc | undefined): RClass {
  const model = defineType(vm, name, options, body);
  const managesItself = ['exists?', 'create', 'destroy'].every(
    (method) => model.klass.findMethod(method)?.visibility === 'public',
  );
  if (managesItself && !model.properties.has('ensure')) vm.send(model.klass, 'ensurable');
  if (hasProviderFiles(vm, name)) vm.send(model.klass, 'providify');
  return announceType(vm, model);
}

/** A core type has its attributes' names, and none of their checks. */
function defineCoreType(vm: VM, name: string): void {
  const schema = findCoreSchema(name);
  if (!schema) return;
  const model = defineType(vm, name, undefined, undefined);
  model.schema = schema;
  model.klass.setIvar('@isomorphic', schema.isomorphic);
  for (const attribute of schema.attributes) {
    const parent = attribute === 'provider' ? vm.classNamed(PROVIDER_PARAMETER) : undefined;
    const options = RHash.of({ namevar: schema.keyAttributes.includes(attribute), parent });
    (coreProperties(name).includes(attribute) ? newProperty : newParameter)(vm, model, attribute, options, undefined);
  }
  announceType(vm, model);
}

/** Loads a type by name, as `Puppet::Type.type` does. */
export function typeNamed(vm: VM, name: string, knownPath?: string): TypeModel | undefined {
  const registry = vm.state(newRegistry);
  if (registry.has(name) || !/^\w+$/.test(name)) return registry.get(name);
  registry.set(name, undefined);
  const path = knownPath ?? findOnLoadPath(vm, `puppet/type/${name}.rb`);
  try {
    if (path) requireFeature(vm, path);
    else defineCoreType(vm, name);
  } catch (thrown) {
    registry.delete(name);
    throw thrown;
  }
  return registry.get(name);
}

export function newParameter(vm: VM, model: TypeModel, name: string, options: RHash, body: RProc | undefined): RClass {
  const constant = `Parameter${constantName(name)}`;
  if (model.parameters.has(name)) {
    throw vm.error('Puppet::ConstantAlreadyDefined', `Class ${constant} is already defined in ${model.klass.name}`);
  }
  const parent = options.option('parent') ?? vm.classNamed('Puppet::Parameter');
  const attributes = optionPairs(vm, options.option('attributes'));
  const parameter = generateClass(vm, { name, parent, holder: model.klass, constant, attributes, body });
  model.parameters.set(name, parameter);
  const features = options.option('required_features');
  if (features) vm.send(parameter, 'required_features=', [features]);
  if (truthy(options.option('namevar'))) vm.send(parameter, 'isnamevar');
  if (truthy(options.option('boolean'))) {
    const isTrue = (value: RValue): RValue => value === true || value === symbol('true') || null;
    model.klass.defineNative<RValue>(`${name}?`, [0, 0, (_vm, self) => isTrue(vm.send(self, '[]', [symbol(name)]))]);
  }
  return parameter;
}

export function newProperty(vm: VM, model: TypeModel, name: string, options: RHash, body: RProc | undefined): RClass {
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

/** In the order in which an instance sets them. */
export function ownAttributes(model: TypeModel): string[] {
  const provider = model.parameters.has('provider') ? ['provider'] : [];
  return [...new Set([...keyAttributes(model), ...provider, ...model.properties.keys(), ...model.parameters.keys()])];
}

export function defaultTitlePatterns(vm: VM, model: TypeModel): RArray {
  const keys = keyAttributes(model);
  if (keys.length > 1) {
    throw vm.error('Puppet::DevError', 'you must specify title patterns when there are two or more key attributes');
  }
  return new RArray(keys.map(symbol).map(wholeTitlePattern));
}

export function wholeTitlePattern(namevar: RValue): RArray {
  return new RArray([new RRegexp(compileRegex('(.*)', 'm')), new RArray([new RArray([namevar])])]);
}

export function providerNamed(vm: VM, model: TypeModel, name: string): RClass | undefined {
  const path = model.providers.has(name) ? undefined : findOnLoadPath(vm, `puppet/provider/${model.name}/${name}.rb`);
  if (path) requireFeature(vm, path);
  return model.providers.get(name);
}
