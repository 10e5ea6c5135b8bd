// Types declared as data, with Puppet::ResourceApi.register_type.
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import {
  asArray,
  asHash,
  type Definitions,
  RArray,
  type RClass,
  RHash,
  type RValue,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { defineType, optionPairs, wholeTitlePattern } from './type.js';

const PARAMETER_BEHAVIOURS: readonly string[] = ['namevar', 'parameter', 'read_only'];

export function behaviourOf(vm: VM, attribute: RHash): string {
  return toS(vm, attribute.option('behaviour') ?? attribute.option('behavior') ?? null);
}

function addAttribute(vm: VM, type: RClass, name: string, options: RValue): void {
  const subject = `\`${toS(vm, type.getIvar('@name') ?? null)}.${name}\``;
  if (name === 'title' || name === 'provider' || METAPARAMETERS.has(name)) {
    throw vm.error('Puppet::DevError', `must not define an attribute called \`:${name}\``);
  }
  if (!(options instanceof RHash))
    throw vm.error('Puppet::DevError', `${subject} must be a Hash, not a ${vm.className(options)}`);
  if (options.option('type') === undefined) throw vm.error('Puppet::DevError', `${subject} has no type`);
  const behaviour = behaviourOf(vm, options);
  const isParameter = PARAMETER_BEHAVIOURS.includes(behaviour);
  if (!isParameter && behaviour !== '' && behaviour !== 'init_only') {
    throw vm.error('Puppet::ResourceError', `\`${behaviour}\` is not a valid behaviour value`);
  }
  vm.send(type, isParameter ? 'newparam' : 'newproperty', [
    symbol(name),
    RHash.of({ namevar: behaviour === 'namevar' }),
  ]);
}

/** Each named group of a pattern gives the parameter of that name. */
function titlePattern(vm: VM, entry: RValue): RValue {
  const pattern = asHash(vm, entry).option('pattern') ?? null;
  const names = asArray(vm, vm.send(vm.instantiate('Regexp', [pattern]), 'names')).items;
  return new RArray([pattern, new RArray(names.map((name) => new RArray([symbol(toS(vm, name))])))]);
}

function registerType(vm: VM, definition: RHash): RValue {
  const [name, attributes] = ['name', 'attributes'].map((key) => {
    const value = definition.option(key);
    if (value !== undefined) return value;
    throw vm.error(
      'Puppet::DevError',
      `Puppet::ResourceApi::TypeDefinition must have ${key === 'name' ? 'a name' : `\`${key}\``}`,
    );
  });
  const model = defineType(vm, toS(vm, name).toLowerCase(), undefined, undefined);
  model.definition = definition;
  for (const [attribute, options] of optionPairs(vm, attributes)) addAttribute(vm, model.klass, attribute, options);
  const given = definition.option('title_patterns');
  const patterns = given === undefined ? undefined : asArray(vm, given).items.map((entry) => titlePattern(vm, entry));
  const [namevar = null] = asArray(vm, vm.send(model.klass, 'key_attributes')).items;
  vm.singletonClass(model.klass).defineNative('title_patterns', [
    0,
    0,
    () => new RArray(patterns ?? [wholeTitlePattern(namevar)]),
  ]);
  return model.klass;
}

export const RESOURCE_API_CLASSES: Definitions = {
  'Puppet::ResourceApi': {
    functions: { register_type: [1, 1, (vm, _self, [definition]) => registerType(vm, asHash(vm, definition))] },
    lacks: { statics: '*', constants: '*' },
  },
};
