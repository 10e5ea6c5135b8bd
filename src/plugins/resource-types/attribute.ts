// Puppet::Parameter and Puppet::Property. A type's blocks become methods of these classes, as they do in Puppet.

import { entryOf } from '../../base/tables.js';
import { invalidValue } from '../../resources/validation/rules.js';
import {
  asName,
  type Definitions,
  Float,
  inspect,
  MANY,
  type Methods,
  type NativeMethod,
  NativeProc,
  needBlock,
  RArray,
  RClass,
  RHash,
  type RObject,
  type RProc,
  RRegexp,
  RString,
  RSymbol,
  type RValue,
  splat,
  str,
  symbol,
  toS,
  truthy,
  type VM,
} from '../../ruby/index.js';
import { quoteString } from '../../types/algebra/quote.js';
import { accessors } from '../api/accessors.js';

/** One of `newvalues`: a symbol or a regexp. */
export interface AllowedValue {
  readonly name: RValue;
  readonly aliases: RValue[];
  /** What `newvalue` was given, such as `required_features`. */
  readonly options?: RHash | undefined;
  readonly block?: RProc | undefined;
}

const newValueLists = (): Map<RClass, AllowedValue[]> => new Map();

/** A subclass does not inherit its parent's values. */
export function allowedValues(vm: VM, attribute: RClass): AllowedValue[] {
  return entryOf(vm.state(newValueLists), attribute, () => []);
}

function asValueName(vm: VM, name: RValue): RValue {
  return name instanceof RRegexp ? name : symbol(toS(vm, name));
}

/** Plain values are tried before regexps. */
export function matchValue(vm: VM, attribute: RClass, value: RValue): AllowedValue | undefined {
  const values = allowedValues(vm, attribute);
  const text = toS(vm, value);
  return (
    values.find(({ name, aliases }) => name === symbol(text) || aliases.includes(symbol(text))) ??
    values.find(({ name }) => name instanceof RRegexp && name.regex.test(text))
  );
}

function addValues(vm: VM, attribute: RClass, names: readonly RValue[]): null {
  allowedValues(vm, attribute).push(...names.map((name) => ({ name: asValueName(vm, name), aliases: [] })));
  return null;
}

function defineMethod(vm: VM, attribute: RClass, name: string, body: RProc): RValue {
  return vm.send(attribute, 'define_method', [symbol(name)], body);
}

function blockAsMethod(name: string): NativeMethod<RClass> {
  return [0, 0, (vm, attribute, _args, body) => defineMethod(vm, attribute, name, needBlock(vm, body))];
}

function valueAsMethod(name: string): NativeMethod<RClass> {
  return [
    0,
    1,
    (vm, attribute, [value = null], body) => {
      if (!body && value === null && name === 'default') {
        throw vm.error('Puppet::DevError', 'Either a default value or block must be provided');
      }
      return defineMethod(vm, attribute, name, body ?? new NativeProc(() => value, 0));
    },
  ];
}

function setting(...ivars: string[]): NativeMethod<RObject> {
  return [
    0,
    1,
    (_vm, self, [value = true]) => {
      for (const ivar of ivars) self.setIvar(ivar, value);
      return value;
    },
  ];
}

function getting(ivar: string): NativeMethod<RObject> {
  return [0, 0, (_vm, self) => self.getIvar(ivar) ?? null];
}

function formatForDisplay(vm: VM, value: RValue, isNested = false): string {
  const inner = (item: RValue): string => formatForDisplay(vm, item, true);
  if (value instanceof RArray) return `[${value.items.map(inner).join(', ')}]`;
  if (value instanceof RString || value instanceof RSymbol) return quoteString(toS(vm, value));
  if (value instanceof Float && !isNested) return value.value.toFixed(6);
  if (value instanceof RHash && !isNested) {
    const pairs = Array.from(value.entries(), (entry) => `  ${inner(entry.key)} => ${inner(entry.value)}`);
    return `{\n${pairs.join(',\n')}\n}`;
  }
  if (value === null) return isNested ? 'undef' : '';
  if (typeof value !== 'object' || value instanceof Float || vm.className(value).endsWith('::Sensitive'))
    return toS(vm, value);
  throw vm.unsupported(`display of a ${vm.className(value)} as the value of a property`);
}

const parameterStatics: Methods<RClass> = {
  name: getting('@name'),
  desc: setting('@doc'),
  isnamevar: setting('@isnamevar', '@required'),
  isrequired: setting('@required'),
  'isnamevar?': getting('@isnamevar'),
  'required?': getting('@required'),
  validate: blockAsMethod('unsafe_validate'),
  munge: blockAsMethod('unsafe_munge'),
  unmunge: blockAsMethod('unsafe_unmunge'),
  defaultto: valueAsMethod('default'),
  sensitive: valueAsMethod('is_sensitive'),
  initvars: [0, 0, () => null],
  newvalues: [0, MANY, (vm, attribute, names) => addValues(vm, attribute, names)],
  format_value_for_display: [1, 1, (vm, _self, [value]) => str(formatForDisplay(vm, value))],
  nodefault: [
    0,
    0,
    (_vm, attribute) => {
      attribute.setMethod('default', 'undefined');
      return null;
    },
  ],
  aliasvalue: [
    2,
    2,
    (vm, attribute, [alias, other]) => {
      const value = matchValue(vm, attribute, other);
      if (!value) throw vm.error('Puppet::DevError', `Cannot alias nonexistent value ${toS(vm, other)}`);
      value.aliases.push(asValueName(vm, alias));
      return null;
    },
  ],
};

function validateAgainstValues(vm: VM, attribute: RClass, value: RValue): null {
  const names = allowedValues(vm, attribute).map(({ name }) => name);
  if (names.length === 0 || matchValue(vm, attribute, value)) return null;
  const plain = names.filter((name) => !(name instanceof RRegexp)).map((name) => asName(vm, name));
  const patterns = names.filter((name) => name instanceof RRegexp).map((name) => inspect(vm, name));
  throw vm.error('ArgumentError', invalidValue(inspect(vm, value), plain, patterns));
}

/** What a type's own `validate` and `munge` replace, and reach with `super`. */
const parameterMethods: Methods = {
  name: [0, 0, (vm, self) => vm.send(vm.classOf(self), 'name')],
  unsafe_validate: [1, 1, (vm, self, [value]) => validateAgainstValues(vm, vm.classOf(self), value)],
  unsafe_unmunge: [1, 1, (_vm, _self, [value]) => value],
  unsafe_munge: [
    1,
    1,
    (vm, self, [value]) => {
      const name = matchValue(vm, vm.classOf(self), value)?.name;
      return name === undefined || name instanceof RRegexp ? value : name;
    },
  ],
};

const propertyStatics: Methods<RClass> = {
  newvalue: [
    1,
    2,
    (vm, property, [name, given], block) => {
      if (block && !(name instanceof RRegexp)) defineMethod(vm, property, `set_${toS(vm, name)}`, block);
      const options = given instanceof RHash ? given : undefined;
      allowedValues(vm, property).push({ name: asValueName(vm, name), aliases: [], options, block });
      return null;
    },
  ],
  array_matching: [0, 0, (vm, property) => symbol(toS(vm, property.getIvar('@array_matching') ?? symbol('first')))],
  'array_matching=': [
    1,
    1,
    (vm, property, [value]) => {
      if (!/^(first|all)$/.test(toS(vm, value))) {
        throw vm.error('ArgumentError', "Supported values for Property#array_matching are 'first' and 'all'");
      }
      property.setIvar('@array_matching', value);
      return value;
    },
  ],
};

const ensureDefault: Methods<RObject> = {
  default: [
    0,
    0,
    (vm, self) => (truthy(vm.send(self.getIvar('@resource') ?? null, 'managed?')) ? symbol('present') : null),
  ],
};

/** The provider, or else the resource, whichever has the method. */
export function managerOf(vm: VM, property: RObject, method: string): RValue {
  const resource = property.getIvar('@resource') ?? null;
  const provider = vm.send(resource, 'provider');
  return provider !== null && vm.respondsTo(provider, method) ? provider : resource;
}

function changing(method: string): NativeMethod<RObject> {
  return [
    0,
    0,
    (vm, self) => {
      vm.send(managerOf(vm, self, method), method);
      return null;
    },
  ];
}

const ensureStatics: Methods<RClass> = {
  defaultvalues: [
    0,
    0,
    (vm, property) => {
      property.addMethods({ ...ensureDefault, set_present: changing('create'), set_absent: changing('destroy') });
      return addValues(vm, property, [symbol('present'), symbol('absent')]);
    },
  ],
};

const booleanMunging: Methods = {
  unsafe_munge: [1, 1, (vm, _self, args) => vm.send(vm.moduleNamed('Puppet::Coercion'), 'boolean', args)],
};

const booleanStatics: Methods<RClass> = {
  initvars: [0, 0, (vm, parameter) => addValues(vm, parameter, ['true', 'false', 'yes', 'no'].map(symbol))],
};

const classAttributes: Methods<RObject> = {
  ...accessors('doc metaparam required_features'),
  'required_features=': [
    1,
    1,
    (vm, self, [given]) => {
      const names = splat(vm, vm.send(new RArray([given]), 'flatten')).map((name) =>
        symbol(toS(vm, name).toLowerCase()),
      );
      self.setIvar('@required_features', new RArray(names));
      return given;
    },
  ],
};

/** These classes' own checks run only on an agent. */
const agentOnly = { methods: '*' } as const;

export const ATTRIBUTE_CLASSES: Definitions = {
  'Puppet::Parameter': {
    superclass: 'Object',
    includes: ['Puppet::Util', 'Puppet::Util::Errors', 'Puppet::Util::Logging'],
    extends: ['Puppet::Util'],
    statics: [classAttributes, parameterStatics],
    methods: [parameterMethods, accessors('resource')],
    lacks: { methods: '*', statics: 'value_collection proxymethods nodoc', constants: 'Value ValueCollection' },
  },
  'Puppet::Parameter::Boolean': { superclass: 'Puppet::Parameter', statics: booleanStatics, methods: booleanMunging },
  'Puppet::Parameter::Path': {
    superclass: 'Puppet::Parameter',
    statics: { accept_arrays: setting('@accept_arrays'), 'arrays?': getting('@accept_arrays') },
    lacks: agentOnly,
  },
  'Puppet::Parameter::Provider': { superclass: 'Puppet::Parameter' },
  'Puppet::Parameter::PackageOptions': { superclass: 'Puppet::Parameter', lacks: agentOnly },
  'Puppet::Property': {
    superclass: 'Puppet::Parameter',
    statics: [accessors('unmanaged idempotent'), propertyStatics],
    lacks: { statics: 'value_name value_option' },
  },
  'Puppet::Property::Ensure': { superclass: 'Puppet::Property', statics: ensureStatics, methods: ensureDefault },
  'Puppet::Property::Boolean': { superclass: 'Puppet::Property', methods: booleanMunging },
  'Puppet::Property::List': { superclass: 'Puppet::Property', lacks: agentOnly },
  'Puppet::Property::OrderedList': { superclass: 'Puppet::Property::List' },
  'Puppet::Property::KeyValue': {
    superclass: 'Puppet::Property',
    statics: accessors('log_only_changed_or_new_keys'),
    lacks: agentOnly,
  },
};

export interface ClassRecipe {
  readonly name: string;
  readonly parent: RValue;
  /** The constant that holds the class, and the module that holds the constant. */
  readonly holder: RClass;
  readonly constant: string;
  /** Each is set where the class has a writer of that name. */
  readonly attributes: readonly (readonly [name: string, value: RValue])[];
  readonly body: RProc | undefined;
}

/** Makes a type, parameter, property or provider. `prepare` runs before its body. */
export function generateClass(vm: VM, recipe: ClassRecipe, prepare?: (klass: RClass) => void): RClass {
  if (!(recipe.parent instanceof RClass)) throw vm.error('TypeError', 'superclass must be a Class');
  if (!/^[A-Z][\w\x80-\uffff]*$/.test(recipe.constant))
    throw vm.error('NameError', `wrong constant name ${recipe.constant}`);
  const klass = vm.instantiate('Class', [recipe.parent]) as RClass;
  klass.setIvar('@name', symbol(recipe.name.toLowerCase()));
  recipe.holder.setConstant(recipe.constant, klass);
  vm.send(klass, 'initvars');
  prepare?.(klass);
  for (const [name, value] of recipe.attributes) {
    if (vm.singletonClass(klass).findMethod(`${name}=`)) vm.send(klass, `${name}=`, [value]);
  }
  recipe.body?.callAs(klass, [klass], klass);
  return klass;
}

export function constantName(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).toLowerCase();
}
