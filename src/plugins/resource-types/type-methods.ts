// Puppet::Type: what the body of `newtype` may say, and what code may ask of a type.
import { coreTypeNames, METAPARAMETERS } from '../../resources/core-schemas.js';
import {
  asHash,
  asName,
  type Definitions,
  loadFile,
  type Methods,
  type NativeMethod,
  needBlock,
  RArray,
  type RClass,
  RHash,
  type RProc,
  RSymbol,
  type RValue,
  str,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { accessors } from '../api/accessors.js';
import { findOnLoadPath } from '../api/load-path.js';
import { constantName, generateClass } from './attribute.js';

import {
  type AutomaticRelationship,
  defaultTitlePatterns,
  keyAttributes,
  modelOf,
  newParameter,
  newProperty,
  newType,
  optionPairs,
  ownAttributes,
  PROVIDER_PARAMETER,
  providerNamed,
  TYPE,
  type TypeModel,
  typeNamed,
} from './type.js';

/** The parent's own file may be what is loading the type. Puppet then reads it a second time. */
function parentProvider(vm: VM, { klass, name }: TypeModel, parent: RValue): RValue {
  const find = (): RValue => vm.send(klass, 'provider', [parent]);
  const path = find() ? undefined : findOnLoadPath(vm, `puppet/provider/${name}/${toS(vm, parent)}.rb`);
  if (path) loadFile(vm, path);
  return find();
}

export function onModel(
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
    (vm, klass, _args, body) => {
      klass.defineNative<RValue>('validate', [0, 0, (_vm, self) => vm.send(self, 'unsafe_validate')]);
      return vm.send(klass, 'define_method', [symbol('unsafe_validate')], needBlock(vm, body));
    },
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
    model.parameters.has('provider')
      ? null
      : newParameter(vm, model, 'provider', RHash.of({ parent: vm.classNamed(PROVIDER_PARAMETER) }), undefined),
  ),
  provide: onModel(1, 2, (vm, model, [given, options], body) => {
    const name = asName(vm, given);
    const attributes = optionPairs(vm, options);
    const named = attributes.find(([key]) => key === 'parent')?.[1];
    const parent = named && !vm.isA(named, 'Class') ? parentProvider(vm, model, named) : named;
    if (named && !parent)
      throw vm.error('Puppet::DevError', `Could not find parent provider ${toS(vm, named)} of ${name}`);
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

const queries: Methods<RClass> = {
  name: [0, 0, (_vm, klass) => klass.getIvar('@name') ?? null],
  to_s: [0, 0, (vm, klass) => str(vm.nameOf(klass))],
  parameters: onModel(0, 0, (_vm, model) => symbols(model.parameters.keys())),
  properties: onModel(0, 0, (_vm, model) => new RArray([...model.properties.values()])),
  validproperties: onModel(0, 0, (_vm, model) => symbols(model.properties.keys())),
  metaparams: [0, 0, () => symbols(METAPARAMETERS)],
  allattrs: onModel(0, 0, (_vm, model) => symbols(new Set([...ownAttributes(model), ...METAPARAMETERS]))),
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
    (_vm, model, [name]) =>
      name instanceof RSymbol && (model.parameters.has(name.name) || METAPARAMETERS.has(name.name)),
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
