// The parameters that every resource has.
import { LOG_LEVELS } from '../../base/host.js';
import { METAPARAMETERS, RELATIONSHIP_PARAMETERS } from '../../resources/core-schemas.js';
import {
  type Definitions,
  type Methods,
  type ModuleDefinition,
  RArray,
  type RObject,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { constantName } from '../resource-types/attribute.js';
import { isCompiling, ivar } from './attributes.js';

const listed = (value: RValue): RValue[] => (value instanceof RArray ? value.items : [value]);

function munging(convert: (vm: VM, resource: RValue, value: RValue) => RValue): Methods<RObject> {
  return { unsafe_munge: [1, 1, (vm, self, [value]) => convert(vm, ivar(self, '@resource'), value)] };
}

function checkTargets(vm: VM, self: RObject): null {
  const resource = ivar(self, '@resource');
  const missing = splat(vm, ivar(self, '@value')).find(
    (one) => !vm.send(vm.send(resource, 'catalog'), 'resource', [str(toS(vm, one))]),
  );
  const role = /^(require|subscribe)$/.test(toS(vm, self)) ? 'dependency' : 'dependent';
  if (missing)
    throw vm.error('Puppet::ResourceError', `Could not find ${role} ${toS(vm, missing)} for ${toS(vm, resource)}`);
  return null;
}

const relationship: Methods<RObject> = {
  munge: [
    1,
    1,
    (vm, _self, [given]) =>
      new RArray(
        listed(given).map((one) => (vm.isA(one, 'Puppet::Resource') ? one : vm.instantiate('Puppet::Resource', [one]))),
      ),
  ],
  validate_relationship: [0, 0, checkTargets],
};

const BEHAVIOURS: Readonly<Record<string, Methods<RObject>>> = {
  noop: munging((vm, resource, value) => {
    (resource as RObject).setIvar('@noop', toS(vm, value) === 'true');
    return toS(vm, value) === 'true';
  }),
  loglevel: {
    ...munging((vm, _resource, value) => symbol(toS(vm, value).replace('verbose', 'info'))),
    default: [0, 0, () => symbol('notice')],
  },
  tag: munging((vm, resource, value) => vm.send(resource, 'tag', [value]) ?? new RArray(listed(value))),
  alias: munging((vm, resource, value) => {
    const catalog = vm.send(resource, 'catalog');
    if (!catalog) throw vm.error('ArgumentError', 'Cannot add aliases without a catalog');
    // A compile has taken in the aliases already.
    if (!isCompiling(vm)) for (const name of listed(value)) vm.send(catalog, 'alias', [resource, name]);
    return new RArray(listed(value));
  }),
  audit: munging((vm, resource, value) => {
    const type = vm.classOf(resource);
    const names =
      toS(vm, value) === 'all'
        ? splat(vm, vm.send(type, 'validproperties'))
        : listed(value).map((name) => symbol(toS(vm, name)));
    for (const name of names) {
      if (!truthy(vm.send(type, 'validattr?', [name])))
        throw vm.error(
          'Puppet::Error',
          `Cannot audit ${toS(vm, name)}: not a valid attribute for ${toS(vm, resource)}`,
        );
      if (truthy(vm.send(type, 'validproperty?', [name]))) vm.send(resource, 'newattr', [name]);
    }
    return new RArray(names);
  }),
};

const VALUES: Readonly<Record<string, readonly string[]>> = {
  noop: ['true', 'false'],
  loglevel: [...LOG_LEVELS, 'verbose'],
};

function definitionOf(name: string): ModuleDefinition {
  return {
    superclass: 'Puppet::Parameter',
    methods: RELATIONSHIP_PARAMETERS.has(name) ? relationship : (BEHAVIOURS[name] ?? {}),
    setup(vm, klass) {
      klass.setIvar('@name', symbol(name));
      klass.setIvar('@metaparam', true);
      vm.send(klass, 'newvalues', (VALUES[name] ?? []).map(symbol));
    },
  };
}

export const METAPARAMETER_CLASSES: Definitions = Object.fromEntries(
  Array.from(METAPARAMETERS, (name) => [`Puppet::Type::MetaParam${constantName(name)}`, definitionOf(name)]),
);
