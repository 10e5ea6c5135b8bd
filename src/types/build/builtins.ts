import type { Type } from '../../values/rich.js';
import { Hash } from '../../values/value.js';
import { BUILTINS_ONLY } from '../context.js';
import { TypeAlias, UNRESOLVED } from '../model/alias.js';
import { CallableType } from '../model/callable.js';
import { ClassType, ResourceType } from '../model/catalog.js';
import { ARRAY, COLLECTION, HASH, StructType, TupleType } from '../model/collections.js';
import { InitType } from '../model/init.js';
import { known } from '../model/known.js';
import { IterableType, IteratorType, RuntimeType, TypeType } from '../model/reflective.js';
import { SemVerType, TimeType, UriType } from '../model/rich-scalars.js';
import { BOOLEAN, EnumType, FLOAT, INTEGER, PatternType, REGEXP, STRING } from '../model/scalars.js';
import * as simple from '../model/simple.js';
import { NotUndefType, OptionalType, SensitiveType, VariantType } from '../model/wrappers.js';
import { ObjectType } from '../objects/object-type.js';
import { TypeSet } from '../objects/type-set.js';
import { MEMBER_NAME, QUALIFIED_NAME, SIMPLE_NAME } from './name-patterns.js';
import { parseType } from './parse.js';
import { PlainTypeReader } from './plain-reader.js';

const ALIASES: Readonly<Record<string, string>> = {
  Data: 'Variant[ScalarData, Undef, Hash[String, Data], Array[Data]]',
  RichDataKey: 'Variant[String, Numeric]',
  RichData:
    'Variant[Scalar, SemVerRange, Binary, Sensitive, Type, TypeSet, URI, Object, Undef, Default, Hash[RichDataKey, RichData], Array[RichData]]',
  'Puppet::LookupKey': 'RichDataKey',
  'Puppet::LookupValue': 'RichData',
  'Pcore::SimpleTypeName': SIMPLE_NAME,
  'Pcore::MemberName': MEMBER_NAME,
  'Pcore::TypeName': QUALIFIED_NAME,
  'Pcore::QRef': QUALIFIED_NAME,
};

const ERROR_PARAMETER = 'Optional[Variant[String, Regexp, Type[Enum], Type[Pattern], Type[NotUndef], Type[Undef]]]';

const OBJECTS: Readonly<Record<string, string>> = {
  Annotation: '{}',
  Pcore: '{}',
  'Puppet::LookupContext': `{
    parent => Any,
    attributes => {environment_name => {type => String[1], kind => derived}, module_name => Variant[String[1], Undef]},
    functions => {
      not_found => Callable[[0, 0], Undef],
      explain => Callable[[0, 0, Callable[0, 0]], Undef],
      interpolate => Callable[1, 1],
      cache => Callable[Optional[Scalar], Any],
      cache_all => Callable[[Hash[Optional[Scalar], Any]], Undef],
      cache_has_key => Callable[[Optional[Scalar]], Boolean],
      cached_value => Callable[Optional[Scalar]],
      cached_entries => Variant[
        Callable[[0, 0, Callable[1, 1]], Undef],
        Callable[[0, 0, Callable[2, 2]], Undef],
        Callable[[0, 0], Iterable[Tuple[Optional[Scalar], Any]]]],
      cached_file_data => Callable[String, Optional[Callable[Array[Integer]]]]}}`,
  Deferred: String.raw`{attributes => {
    name => Pattern[/\A[$]?[a-z][a-z0-9_]*(?:::[a-z][a-z0-9_]*)*\z/], arguments => Optional[Array[Any]]}}`,
  Error: `{
    type_parameters => {kind => ${ERROR_PARAMETER}, issue_code => ${ERROR_PARAMETER}},
    attributes => {
      msg => String[1], kind => Optional[String[1]],
      details => Optional[Hash[String[1], Data]], issue_code => Optional[String[1]]},
    functions => {message => Callable[[], String[1]]}}`,
};

let table: Map<string, Type> | undefined;

function buildTable(): Map<string, Type> {
  const { ANY, UNDEF, DEFAULT_TYPE, SCALAR, SCALAR_DATA, NUMERIC, BINARY, SEMVER_RANGE, CATALOG_ENTRY } = simple;
  const core = [
    [ANY, UNDEF, DEFAULT_TYPE, SCALAR, SCALAR_DATA, NUMERIC, BINARY, SEMVER_RANGE, CATALOG_ENTRY],
    [BOOLEAN, INTEGER, FLOAT, STRING, REGEXP, new EnumType([]), new PatternType([])],
    [new TimeType('Timestamp'), new TimeType('Timespan'), new SemVerType(), new UriType()],
    [COLLECTION, ARRAY, HASH, new TupleType([]), new StructType([])],
    [new VariantType([]), new OptionalType(), new NotUndefType(), new SensitiveType()],
    [new TypeType(), new IterableType(), new IteratorType(), new RuntimeType(), new InitType(), new CallableType()],
    [new ClassType(), new ResourceType(), new ObjectType(undefined, () => new Hash()), TypeSet.createDefault()],
    [new TypeAlias('UnresolvedAlias', () => UNRESOLVED), UNRESOLVED],
  ].flat();
  const types = new Map<string, Type>();
  const add = (name: string, type: Type): unknown => types.set(name, type).set(name.toLowerCase(), type);
  for (const type of core) add(known(type).kind, type);
  for (const [name, text] of Object.entries(ALIASES)) add(name, new TypeAlias(name, () => parseType(text)));
  for (const [name, text] of Object.entries(OBJECTS)) {
    add(name, new ObjectType(name, () => new PlainTypeReader(text, BUILTINS_ONLY).value() ?? null));
  }
  return types;
}

/** In any case. Also Data, RichData, Deferred, Error and Puppet::LookupContext. */
export function builtinType(name: string): Type | undefined {
  table ??= buildTable();
  return table.get(name) ?? table.get(name.toLowerCase());
}

export function builtinTypeNames(): string[] {
  table ??= buildTable();
  return [...table.keys()].filter((name) => /^[A-Z]/.test(name));
}

export function dataType(): Type {
  return builtinType('Data') as Type;
}

export function richDataType(): Type {
  return builtinType('RichData') as Type;
}

export function builtinObject(name: 'Object' | 'Deferred' | 'Error'): ObjectType {
  return builtinType(name) as ObjectType;
}
