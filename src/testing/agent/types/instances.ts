// What an agent asks of a resource once it is made: its relationships, its current state, and to write it out.
import { accessors } from '../../../plugins/api/accessors.js';
import { typeNamed } from '../../../plugins/resource-types/type.js';
import { newSource } from '../../../plugins/validation/construction.js';
import { attribute, table, typeOf } from '../../../plugins/validation/instances.js';
import { declaredRelationships } from '../../../plugins/validation/resource-api.js';
import {
  asName,
  type Definitions,
  type Methods,
  needBlock,
  RArray,
  RHash,
  type RObject,
  type RValue,
  splat,
  str,
  strings,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../../ruby/index.js';
import { asks, doing, ivar, methodsFor } from '../natives.js';

/** An edge for each resource in the catalog that the type names as a relation of this kind. */
function automaticEdges(vm: VM, self: RObject, kind: string, given: RValue): RArray {
  const catalog = given ?? vm.send(self, 'catalog');
  if (!catalog) throw vm.error('Puppet::DevError', 'You cannot add relationships without a catalog');
  const { relationships, definition } = typeOf(vm, self);
  const blocks = new Map(
    relationships.filter((one) => one.kind === `auto${kind}`).map((one) => [one.target, one.titles]),
  );
  const wanted = definition
    ? declaredRelationships(vm, definition, self).filter((one) => one.kind === kind)
    : [...blocks]
        .filter(([type]) => typeNamed(vm, type.toLowerCase()))
        .map(([type, titles]) => ({ type, titles: needBlock(vm, titles).callAs(self, [self]) }));
  const others = wanted.flatMap(({ type, titles }) =>
    (titles instanceof RArray ? titles.items : [titles])
      .filter(truthy)
      .map((title) => (vm.isA(title, 'Puppet::Type') ? title : vm.send(catalog, 'resource', [symbol(type), title]))),
  );
  const comesAfter = kind === 'require' || kind === 'subscribe';
  return new RArray(
    others
      .filter(truthy)
      .map((other) => vm.instantiate('Puppet::Relationship', comesAfter ? [other, self] : [self, other])),
  );
}

/** Nothing else is asked of a resource that is absent. */
function currentValues(vm: VM, self: RObject): [property: RValue, value: RValue][] {
  let isAbsent = false;
  return splat(vm, vm.send(self, 'properties')).map((property) => {
    const value = isAbsent ? symbol('absent') : vm.send(property, 'retrieve');
    isAbsent ||= value === symbol('absent') && vm.send(property, 'name') === symbol('ensure');
    return [property, value];
  });
}

function retrieve(vm: VM, self: RObject): RObject {
  const model = typeOf(vm, self);
  const [provider, title, name] = ['provider', 'title', 'name'].map((reader) => vm.send(self, reader));
  if (vm.isA(provider, 'Puppet::Provider') && !asks(vm, vm.classOf(provider), 'suitable?'))
    throw vm.error(
      'Puppet::Error',
      `Provider ${toS(vm, ivar(vm.classOf(provider), '@name'))} is not functional on this host`,
    );
  if (model.properties.has('ensure') && asks(vm, model.klass, 'needs_ensure_retrieved'))
    vm.send(self, 'newattr', [symbol('ensure')]);
  const values = new RHash(currentValues(vm, self).map(([property, value]) => [vm.send(property, 'name'), value]));
  const namevar = vm.send(self, 'name_var') || symbol('name');
  return newSource(vm, model, title, vm.send(new RHash([[namevar, name]]), 'merge', [values]) as RHash);
}

function parametersWithValue(vm: VM, self: RObject): RArray {
  const names = splat(vm, vm.send(vm.classOf(self), 'allattrs'));
  return new RArray(names.flatMap((name) => attribute(self, asName(vm, name)) ?? []));
}

/** Its properties as they are now, and its parameters as they were given. */
function toResource(vm: VM, self: RObject): RValue {
  const resource = vm.send(self, 'retrieve');
  for (const { key, value } of table(self).entries())
    if (!vm.isA(value, 'Puppet::Property')) vm.send(resource, '[]=', [key, vm.send(value, 'value')]);
  return resource;
}

function suitable(vm: VM, self: RObject): boolean {
  const [{ klass, parameters }, provider] = [typeOf(vm, self), vm.send(self, 'provider')];
  if (!parameters.has('provider')) return true;
  if (provider) return asks(vm, vm.classOf(provider), 'suitable?');
  const usual = vm.send(klass, 'defaultprovider');
  if (usual) vm.send(self, 'provider=', [vm.send(usual, 'name')]);
  return usual !== null;
}

const methods: Methods<RObject> = {
  ...methodsFor<RObject>('autorequire autobefore autosubscribe autonotify', (name) => [
    0,
    1,
    (vm, self, [catalog = null]) => automaticEdges(vm, self, name.slice(4), catalog),
  ]),
  retrieve: [0, 0, retrieve],
  retrieve_resource: [0, 0, (vm, self) => vm.send(self, 'retrieve')],
  to_resource: [0, 0, toResource],
  currentpropvalues: [0, 0, (vm, self) => new RHash(currentValues(vm, self))],
  flush: [
    0,
    0,
    (vm, self) => {
      const provider = vm.send(self, 'provider');
      return provider && vm.respondsTo(provider, 'flush') ? vm.send(provider, 'flush') : null;
    },
  ],
  'suitable?': [0, 0, suitable],
  parameters_with_value: [0, 0, parametersWithValue],
  eachparameter: [0, 0, (vm, self, _args, block) => vm.send(parametersWithValue(vm, self), 'each', [], block)],
  add_property_parameter: [
    1,
    1,
    (vm, self, [name]) => {
      const isNew = typeOf(vm, self).properties.has(asName(vm, name)) && !attribute(self, asName(vm, name));
      if (isNew) vm.send(self, 'newattr', [name]);
      return isNew;
    },
  ],
  copy_metaparams: doing(1, 1, (vm, self, [parameters]) => {
    for (const [name, one] of splat(vm, parameters).map((pair) => splat(vm, pair)))
      if (asks(vm, one, 'metaparam?') && name !== symbol('alias')) vm.send(self, '[]=', [name, vm.send(one, 'value')]);
  }),
  finish: [
    0,
    0,
    (vm, self) => {
      const all = parametersWithValue(vm, self).items;
      for (const hook of ['post_compile', 'validate_relationship'])
        for (const one of all) if (vm.classOf(one).findMethod(hook)) vm.send(one, hook);
      return new RArray();
    },
  ],
  remove: doing(0, 0, (vm, self) => {
    vm.send(table(self), 'clear');
    if (ivar(self, '@provider')) vm.send(ivar(self, '@provider'), 'clear');
    self.setIvar('@provider', null);
  }),
  purging: [0, 0, (_vm, self) => self.setIvar('@purging', true) ?? true],
  'noop=': doing(1, 1, (_vm, self, [value]) => self.setIvar('@noop', value)),
  'tags=': doing(1, 1, (vm, self, [tags]) => vm.send(self, 'tag', [vm.send(self, 'type'), tags])),
  'present?': [1, 1, (vm, _self, [values]) => vm.send(values, '[]', [symbol('ensure')]) !== symbol('absent')],
  'self_refresh?': [0, 0, (vm, self) => vm.send(vm.classOf(self), 'self_refresh')],
  'isomorphic?': [0, 0, (vm, self) => vm.send(vm.classOf(self), 'isomorphic?')],
  'depthfirst?': [0, 0, () => false],
  pre_run_check: [0, 0, () => null],
  ancestors: [0, 0, () => new RArray()],
  pathbuilder: [0, 0, (vm, self) => strings([toS(vm, vm.send(self, 'ref'))])],
  path: [0, 0, (vm, self) => str(`/${toS(vm, vm.send(self, 'ref'))}`)],
  log: [1, 1, (vm, self, [message]) => vm.send(self, 'send_log', [vm.send(self, '[]', [symbol('loglevel')]), message])],
  '<=>': [
    1,
    1,
    (vm, self, [other]) =>
      vm.isA(other, 'Puppet::Type') ? vm.send(vm.send(self, 'ref'), '<=>', [vm.send(other, 'ref')]) : null,
  ],
};

export const RESOURCE_CLASSES: Definitions = {
  'Puppet::Type': {
    includes: ['Comparable'],
    methods: [methods, accessors('exported virtual')],
    lacks: {
      methods: `appliable_to_device? appliable_to_host? autorelation builddepends event merge_into merge_tags_from parent
        set_tags version`,
    },
  },
};
