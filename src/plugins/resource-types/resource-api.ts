// Types declared as data, with Puppet::ResourceApi.register_type.

import { isRescuable } from '../../base/errors.js';
import { METAPARAMETERS } from '../../resources/core-schemas.js';
import {
  asArray,
  asHash,
  type Definitions,
  RArray,
  type RClass,
  RHash,
  RString,
  type RValue,
  symbol,
  toS,
  type VM,
} from '../../ruby/index.js';
import { parseType } from '../../types/index.js';
import { constantName } from './attribute.js';
import { announceType, defineType, optionPairs, wholeTitlePattern } from './type.js';

const PARAMETER_BEHAVIOURS: readonly string[] = ['namevar', 'parameter', 'read_only'];

export function providerModuleName(type: string): string {
  return type.split('_').map(constantName).join('');
}

export function behaviourOf(vm: VM, attribute: RHash): string {
  return toS(vm, attribute.option('behaviour') ?? attribute.option('behavior') ?? null);
}

function assertParses(vm: VM, attribute: string, type: string): void {
  try {
    parseType(type);
  } catch (thrown) {
    if (!isRescuable(thrown)) throw thrown;
    throw vm.error(
      'Puppet::DevError',
      `The type of the \`${attribute}\` attribute \`${type}\` could not be parsed: ${thrown.message}`,
    );
  }
}

function addAttribute(vm: VM, type: RClass, name: string, options: RValue): void {
  const subject = `\`${toS(vm, type.getIvar('@name') ?? null)}.${name}\``;
  if (name === 'title' || name === 'provider' || METAPARAMETERS.has(name)) {
    throw vm.error('Puppet::DevError', `must not define an attribute called \`:${name}\``);
  }
  if (!(options instanceof RHash))
    throw vm.error('Puppet::DevError', `${subject} must be a Hash, not a ${vm.className(options)}`);
  if (options.option('type') === undefined) throw vm.error('Puppet::DevError', `${subject} has no type`);
  assertParses(vm, name, toS(vm, options.option('type') ?? null));
  const behaviour = behaviourOf(vm, options);
  const isParameter = PARAMETER_BEHAVIOURS.includes(behaviour);
  const isText = (options.option('behaviour') ?? options.option('behavior')) instanceof RString;
  if (isText || (!isParameter && behaviour !== '' && behaviour !== 'init_only')) {
    throw vm.error('Puppet::ResourceError', `\`${behaviour}\` is not a valid behaviour value`);
  }
  const parent = vm.classNamed(`Puppet::ResourceApi::${isParameter ? 'Parameter' : 'Property'}`);
  const recipe = RHash.of({ namevar: behaviour === 'namevar', parent });
  const attribute = vm.send(type, isParameter ? 'newparam' : 'newproperty', [symbol(name), recipe]) as RClass;
  attribute.setIvar('@options', options);
  const standard = behaviour === 'read_only' ? undefined : options.option('default');
  if (standard === undefined) return;
  // A default of false would count as none.
  const copy = (): RValue => (typeof standard === 'boolean' ? symbol(String(standard)) : vm.send(standard, 'dup'));
  attribute.defineNative('default', [0, 0, copy]);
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
  const module = providerModuleName(model.name);
  const providers = vm.classNamed('Puppet::Provider');
  if (!providers.constants?.has(module)) providers.setConstant(module, vm.instantiate('Module'));
  return announceType(vm, model);
}

export const RESOURCE_API_CLASSES: Definitions = {
  'Puppet::ResourceApi': {
    functions: { register_type: [1, 1, (vm, _self, [definition]) => registerType(vm, asHash(vm, definition))] },
    lacks: { statics: '*', constants: '*' },
  },
  'Puppet::ResourceApi::Parameter': { superclass: 'Puppet::Parameter' },
  'Puppet::ResourceApi::Property': { superclass: 'Puppet::Property' },
};
