// Resources of types that were declared as data.

import type { RelationshipKind } from '../../catalog/graph.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import {
  asArray,
  asHash,
  type Definitions,
  MANY,
  RArray,
  type RHash,
  type RObject,
  type RValue,
  requireFeature,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { describeMismatch, known, parseType } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { constantName } from '../resource-types/attribute.js';
import { behaviourOf } from '../resource-types/resource-api.js';
import { optionPairs, type TypeModel } from '../resource-types/type.js';
import { runtimeOf } from '../runtime.js';

function attributesOf(vm: VM, definition: RHash): Map<string, RHash> {
  return new Map(optionPairs(vm, definition.option('attributes')).map(([name, one]) => [name, asHash(vm, one)]));
}

const typeOf = (vm: VM, options: RHash): Type =>
  parseType(toS(vm, options.option('type') ?? null), runtimeOf(vm).types);

/** Lets the provider rewrite the given values first, where the type asks for that. */
export function canonicalized(vm: VM, { name, definition }: TypeModel, given: RHash): RHash {
  const features = definition?.option('features');
  if (!features || !asArray(vm, features).items.some((one) => toS(vm, one) === 'canonicalize')) return given;
  const className = name.split('_').map(constantName).join('');
  if (!vm.findConstant(`Puppet::Provider::${className}`))
    vm.classNamed('Puppet::Provider').setConstant(className, vm.instantiate('Module'));
  requireFeature(vm, `puppet/provider/${name}/${name}`);
  const provider = vm.send(vm.constant(`Puppet::Provider::${className}::${className}`), 'new');
  const context = vm.instantiate('Puppet::ResourceApi::BaseContext');
  return asHash(vm, vm.send(vm.send(provider, 'canonicalize', [context, new RArray([given])]), 'first'));
}

/** Sets each attribute through `store` once its data type has accepted it, and gives the mandatory ones that are missing. */
export function checkAgainstDefinition(
  vm: VM,
  { name: typeName, definition }: TypeModel,
  given: RHash,
  store: (name: string, value: RValue, complaint: string | undefined) => void,
): string[] {
  const missing: string[] = [];
  for (const [name, options] of attributesOf(vm, definition as RHash)) {
    const behaviour = behaviourOf(vm, options);
    const value = given.option(name) ?? (behaviour === 'read_only' ? null : options.option('default')) ?? null;
    if (value === null) {
      if (behaviour === 'parameter' && known(typeOf(vm, options)).kind !== 'Optional') missing.push(name);
      continue;
    }
    const [type, plain] = [typeOf(vm, options), runtimeOf(vm).bridge.toPuppet(value)];
    const readOnly =
      behaviour === 'read_only' && `Attempting to set \`${name}\` read_only attribute value to \`${toS(vm, value)}\``;
    const mismatch = type.isInstance(plain) ? undefined : describeMismatch(`${typeName}.${name}`, type, plain);
    store(name, value, readOnly || mismatch);
  }
  return missing.filter((name) => name !== 'ensure' && !METAPARAMETERS.has(name));
}

/** A title that starts with `$` names the attribute that holds it. */
export function declaredRelationships(
  vm: VM,
  definition: RHash,
  resource: RObject,
): { kind: RelationshipKind; type: string; titles: RValue }[] {
  const resolve = (title: RValue): RValue =>
    toS(vm, title).startsWith('$') ? vm.send(resource, '[]', [symbol(toS(vm, title).slice(1))]) : title;
  return (['require', 'subscribe', 'before', 'notify'] as const).flatMap((kind) =>
    optionPairs(vm, definition.option(`auto${kind}`)).map(([type, given]) => {
      const titles = (given instanceof RArray ? given.items : [given]).map(resolve);
      return { kind, type, titles: vm.send(new RArray(titles), 'flatten') };
    }),
  );
}

export const RESOURCE_API_INSTANCES: Definitions = {
  'Puppet::ResourceApi::SimpleProvider': { superclass: 'Object', lacks: { methods: 'set' } },
  'Puppet::ResourceApi::BaseContext': {
    superclass: 'Object',
    methods: { 'debug info notice warning err': [0, MANY, () => null] },
    lacks: { methods: '*' },
  },
};
