// Puppet::Pops::Types: data types as Ruby objects, and the classes that work on them.
import {
  type Definitions,
  type Methods,
  type ModuleDefinition,
  type NativeMethod,
  RClass,
  truthy,
  type VM,
} from '../../ruby/index.js';
import {
  assertInstance,
  builtinType,
  Deferred,
  describeTypeMismatch,
  generalize,
  inferType,
  isAssignable,
  type KnownType,
  nameOfType,
  normalize,
  parseType,
  printExpanded,
  ResourceType,
} from '../../types/index.js';
import { Type } from '../../values/rich.js';
import { Float, type Value } from '../../values/value.js';
import { type Handle, RubyObject } from '../bridge/wrappers.js';
import { runtimeOf } from '../runtime.js';
import { SERIALIZATION_CLASSES } from './serialization.js';
import { bridged, richMethods } from './values.js';

const TYPES = 'Puppet::Pops::Types';

const TYPES_OF_CLASSES: ReadonlyMap<string | undefined, string> = new Map([
  ...'Array Float Hash Integer Numeric Regexp String'.split(' ').map((name) => [name, name] as const),
  ...Object.entries({ Class: 'Type', FalseClass: 'Boolean', NilClass: 'Undef', TrueClass: 'Boolean' }),
]);

/** Where Puppet wants a type, it takes one of Ruby's core classes too. Any other value stays as it is. */
export function withClassAsType(value: Value): Value {
  const name = value instanceof RubyObject && value.object instanceof RClass && TYPES_OF_CLASSES.get(value.object.name);
  return (name && builtinType(name)) || value;
}

function asType(vm: VM, given: Value): Type {
  const value = withClassAsType(given);
  if (value instanceof Type) return value;
  throw vm.unsupported('classes in the place of Puppet data types');
}

/** A spec makes a Deferred with no compile under way. */
function create(type: Type, args: Value[], vm: VM): Value {
  const [name, rest = null] = args;
  const isDeferred =
    type === builtinType('Deferred') && typeof name === 'string' && (rest === null || Array.isArray(rest));
  return isDeferred ? new Deferred(name, rest) : runtimeOf(vm).context.call('new', [type, ...args]);
}

const typeMethods: Methods<Handle<Type>> = {
  'instance? ===': bridged<Type>(1, 2, (self, [value]) => self.isInstance(value)),
  'assignable?': bridged<Type>(1, 2, (self, [other], vm) => isAssignable(self, asType(vm, other))),
  name: bridged<Type>(0, 0, (self) => nameOfType(self)),
  simple_name: bridged<Type>(0, 0, (self) => (self as KnownType).kind),
  generalize: bridged<Type>(0, 0, (self) => generalize(self)),
  normalize: bridged<Type>(0, 1, (self) => normalize(self)),
  to_alias_expanded_s: bridged<Type>(0, 0, (self) => printExpanded(self)),
  create: bridged<Type>(0, Number.POSITIVE_INFINITY, create),
};

type OfKind<Kind> = Extract<KnownType, { kind: Kind }>;

function reader<Kind>(read: (type: OfKind<Kind>) => Value | undefined): NativeMethod<never> {
  return bridged<OfKind<Kind>>(0, 0, read);
}

const bound = (limit: number | bigint): Value => (Math.abs(Number(limit)) === Number.POSITIVE_INFINITY ? null : limit);
const numericBound = (limit: number | bigint): Value => bound(limit) ?? new Float(Number(limit));
const contained = { type: reader<'Optional'>((type) => type.type) };
const members = { types: reader<'Variant'>((type) => [...type.types]) };

/** Each kind of type by its parent, with the readers of its parameters. */
const KINDS: Readonly<Record<string, readonly [parent: string, methods?: Methods<never>]>> = {
  Scalar: ['Any'],
  ScalarData: ['Scalar'],
  Numeric: ['ScalarData'],
  Integer: [
    'Numeric',
    {
      from: reader<'Integer'>((type) => bound(type.min)),
      to: reader<'Integer'>((type) => bound(type.max)),
      numeric_from: reader<'Integer'>((type) => numericBound(type.min)),
      numeric_to: reader<'Integer'>((type) => numericBound(type.max)),
    },
  ],
  Float: ['Numeric'],
  Boolean: ['ScalarData'],
  String: ['ScalarData'],
  Enum: ['ScalarData', { values: reader<'Enum'>((type) => [...type.values]) }],
  Pattern: ['ScalarData'],
  Regexp: ['Scalar'],
  SemVer: ['Scalar'],
  Timespan: ['Scalar'],
  Timestamp: ['Scalar'],
  Collection: ['Any'],
  Array: ['Collection', { element_type: reader<'Array'>((type) => type.element) }],
  Hash: [
    'Collection',
    { key_type: reader<'Hash'>((type) => type.keyType), value_type: reader<'Hash'>((type) => type.valueType) },
  ],
  Tuple: ['Any', members],
  Variant: ['Any', members],
  Optional: ['Any', { ...contained, optional_type: contained.type }],
  NotUndef: ['Any', contained],
  Sensitive: ['Any', contained],
  Type: ['Any', contained],
  TypeAlias: ['Any', { resolved_type: reader<'TypeAlias'>((type) => type.target) }],
  CatalogEntry: ['Any'],
  Class: ['CatalogEntry', { class_name: reader<'Class'>((type) => type.className) }],
  Resource: [
    'CatalogEntry',
    { type_name: reader<'Resource'>((type) => type.resourceType), title: reader<'Resource'>((type) => type.title) },
  ],
  ...Object.fromEntries(
    'Binary Callable Default Init Iterable Iterator Object Runtime SemVerRange Struct TypeReference TypeSet URI Undef Unit'
      .split(' ')
      .map((kind) => [kind, ['Any']]),
  ),
};

function typeClass(kind: string, superclass: string, methods: ModuleDefinition['methods']): ModuleDefinition {
  return {
    superclass,
    allocate: null,
    methods,
    constants: { DEFAULT: (vm) => runtimeOf(vm).bridge.toRuby(builtinType(kind) ?? null) },
    lacks: { methods: '*', statics: '*' },
  };
}

const calculator: Methods<never> = {
  infer: bridged(1, 1, (_self, [value]) => inferType(value)),
  infer_set: bridged(1, 1, (_self, [value]) => inferType(value, 'detailed')),
  infer_generic: bridged(1, 1, (_self, [value]) => inferType(value, 'generalized')),
  generalize: bridged(1, 1, (_self, [type], vm) => generalize(asType(vm, type))),
  'instance?': bridged(2, 2, (_self, [type, value], vm) => asType(vm, type).isInstance(value)),
  'assignable?': bridged(2, 2, (_self, [to, from], vm) => isAssignable(asType(vm, to), asType(vm, from))),
};

const parser: Methods<never> = {
  parse: bridged(1, 2, (_self, [text], vm) => parseType(String(text), runtimeOf(vm).types)),
};

const describer: Methods<never> = {
  describe_mismatch: bridged(3, 4, (_self, [subject, expected, actual], vm) =>
    describeTypeMismatch(String(subject), asType(vm, expected), asType(vm, actual)),
  ),
};

const asserter: Methods<never> = {
  assert_instance_of: [
    3,
    4,
    (vm, _self, [subject, type, value, allowsNil], describe) => {
      if (value === null && truthy(allowsNil)) return null;
      const { bridge } = runtimeOf(vm);
      const name = (): string => String(bridge.toPuppet(describe ? describe.call([subject]) : subject) ?? '');
      assertInstance(name, asType(vm, bridge.toPuppet(type)), bridge.toPuppet(value));
      return value;
    },
  ],
};

const FACTORY_NAMES: Readonly<Record<string, string>> = {
  any: 'Any',
  boolean: 'Boolean',
  data: 'Data',
  deferred: 'Deferred',
  float: 'Float',
  integer: 'Integer',
  numeric: 'Numeric',
  rich_data: 'RichData',
  scalar: 'Scalar',
  undef: 'Undef',
};

/** A class whose methods can be called on it, on its `singleton` or on a new instance. */
function service(methods: Methods<never>): ModuleDefinition {
  const singleton: Methods = { singleton: [0, 0, (vm, self) => vm.send(self, 'new')] };
  return { superclass: 'Object', methods, statics: [methods, singleton], lacks: { methods: '*', statics: '*' } };
}

export const TYPE_CLASSES: Definitions = {
  [`${TYPES}::PAnyType`]: typeClass('Any', 'Object', [richMethods, typeMethods]),
  ...Object.fromEntries(
    Object.entries(KINDS).map(([kind, [parent, methods]]) => [
      `${TYPES}::P${kind}Type`,
      typeClass(kind, `${TYPES}::P${parent}Type`, methods),
    ]),
  ),
  [`${TYPES}::PResourceType`]: {
    ...typeClass('Resource', `${TYPES}::PCatalogEntryType`, KINDS.Resource[1]),
    statics: {
      new: bridged(1, 2, (_self, [type, title]) => new ResourceType(type?.toString(), title?.toString())),
    },
  },
  [`${TYPES}::TypeCalculator`]: service(calculator),
  [`${TYPES}::TypeParser`]: service(parser),
  [`${TYPES}::TypeMismatchDescriber`]: service(describer),
  [`${TYPES}::TypeAsserter`]: { statics: asserter, lacks: { statics: '*' } },
  [`${TYPES}::TypeFactory`]: {
    statics: Object.fromEntries(
      Object.entries(FACTORY_NAMES).map(([method, name]) => [method, bridged(0, 0, () => builtinType(name))]),
    ),
    lacks: { statics: '*' },
  },
  ...SERIALIZATION_CLASSES,
};
