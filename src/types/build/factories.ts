// What the `[]` operator and the type parser have in common: from parameter values to a type.

import { argumentError, unsupported } from '../../base/errors.js';
import { toDouble } from '../../values/numbers.js';
import { labelOf, rubyClassName, withArticle } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, Type } from '../../values/rich.js';
import { asString } from '../../values/ruby-errors.js';
import { Hash, type Integer, isInteger, isNumeric, type Value } from '../../values/value.js';
import { acceptsUndef } from '../algebra/assignable.js';
import { isCallableType } from '../algebra/elements.js';
import { inferType } from '../algebra/inference.js';
import { assertInstance } from '../mismatch/index.js';
import { CallableType } from '../model/callable.js';
import { type StructMember, StructType, TupleType } from '../model/collections.js';
import { known } from '../model/known.js';
import { RuntimeType } from '../model/reflective.js';
import { SemVerType, TimeType, UriType } from '../model/rich-scalars.js';
import { FloatType, IntegerType, NON_EMPTY_STRING, PatternType, RegexpType, StringType } from '../model/scalars.js';
import { UNIT } from '../model/simple.js';
import { SemVerRange, Timespan, Timestamp, type TimeValue, Uri } from '../scalars/index.js';
import { internalType } from './parse.js';

/** Where Puppet does not check for a type, a string names a Ruby class and another value stands for its own type. */
export function asType(value: Value): Type {
  if (value instanceof Type) return value;
  return typeof value === 'string' ? new RuntimeType('ruby', value) : inferType(value, 'generalized');
}

export function isBound(value: Value | undefined): boolean {
  return isInteger(value) || value === DEFAULT || value === 'default';
}

function isOpen(value: Value | undefined): value is undefined {
  return value === undefined || value === null || value === DEFAULT || value === 'default';
}

export function integerRange(from?: Value, to?: Value): IntegerType {
  const bound = (value: Value | undefined): Integer | undefined => {
    if (isOpen(value)) return undefined;
    if (isInteger(value)) return value;
    throw argumentError(`comparison of ${rubyClassName(value)} with Integer failed`);
  };
  return new IntegerType(bound(from), bound(to));
}

export function floatRange(from?: Value, to?: Value): FloatType {
  const bound = (value: Value | undefined): number | undefined => {
    if (isOpen(value)) return undefined;
    if (isNumeric(value)) return toDouble(value);
    throw argumentError(`can't convert ${rubyClassName(value)} into Float`);
  };
  return new FloatType(bound(from), bound(to));
}

/** Splits off the one or two numbers that may end the parameters of a tuple or callable. */
export function splitSize(values: readonly Value[]): [Value[], IntegerType | undefined] {
  if (!isBound(values.at(-1))) return [[...values], undefined];
  const count = isBound(values.at(-2)) ? 2 : 1;
  return [values.slice(0, -count), integerRange(...values.slice(-count))];
}

export function callableOf(values: readonly Value[]): CallableType {
  const [first, second] = values;
  const hasReturn = values.length === 2 && Array.isArray(first);
  const parameters = [...(hasReturn ? first : values)];
  const last = parameters.at(-1);
  const block = last instanceof Type && isCallableType(last) ? last : undefined;
  const [listed, size] = splitSize(block ? parameters.slice(0, -1) : parameters);
  const types = listed.length === 0 && size && size.max > 0 ? [UNIT] : listed.map(asType);
  return new CallableType(new TupleType(types, size), block, hasReturn ? asType(second) : undefined);
}

export function structOf(members: Hash): StructType {
  return new StructType(Array.from(members, ([key, value]) => memberOf(key, asType(value))));
}

function memberOf(key: Value, type: Type): StructMember {
  if (key === '') throw argumentError('Struct element key cannot be an empty String');
  if (typeof key === 'string') return { name: key, optional: acceptsUndef(type), type };
  const keyType = key instanceof Type ? known(key) : undefined;
  const isWrapped = keyType?.kind === 'Optional' || keyType?.kind === 'NotUndef';
  if (!isWrapped && keyType?.kind !== 'String' && keyType?.kind !== 'Enum') {
    throw argumentError(
      `Illegal Struct member key type. Expected NotUndef, Optional, String, or Enum. Got: ${rubyClassName(key)}`,
    );
  }
  const literal = isWrapped ? keyType.type : keyType;
  const onlyValue = keyType.kind === 'Enum' && keyType.values.length === 1 ? keyType.values[0] : undefined;
  const name = literal instanceof StringType ? literal.value : onlyValue;
  if (name === undefined) {
    throw argumentError(`Unable to extract a non-empty literal string from Struct member key type ${key}`);
  }
  return { name, optional: keyType.kind === 'Optional', type };
}

export function regexpOf(value: Value): Regexp {
  return value instanceof Regexp ? value : Regexp.of(asString(value));
}

export function patternOf(values: readonly Value[]): PatternType {
  const patterns = values.flatMap((value) => {
    if (value instanceof PatternType) return value.patterns;
    if (value instanceof RegexpType) return value.pattern ?? Regexp.of('');
    if (value instanceof Regexp || typeof value === 'string') return regexpOf(value);
    throw argumentError(`Only String, Regexp, Pattern-Type, and Regexp-Type are allowed: got '${rubyClassName(value)}`);
  });
  return PatternType.of(patterns);
}

/** The parameter of `Optional` or `NotUndef`, where a string stands for itself. */
export function keyOrType(value: string | Type): Type {
  return typeof value === 'string' ? new StringType(value) : value;
}

/** Puppet passes these on unchecked, to fail in Ruby or be rounded there. */
function checkedTimeFields(kind: string, fields: Hash): Hash {
  const units = 'days hours minutes seconds milliseconds microseconds nanoseconds'.split(' ');
  const wanted = (key: Value): string => {
    if (key === 'format') return 'Optional[Variant[String, Array[String]]]';
    if (key === 'string' || key === 'timezone') return 'Optional[String]';
    return units.includes(key as string) ? 'Optional[Integer]' : 'Any';
  };
  for (const [key, value] of fields) {
    if (internalType(wanted(key)).isInstance(value)) continue;
    throw unsupported(`pupc cannot take ${withArticle(labelOf(value))} as the '${key}' of a ${kind} type's bound`);
  }
  return fields;
}

export function timeRange(kind: 'Timestamp' | 'Timespan', [from, to]: readonly Value[]): TimeType {
  const maker = kind === 'Timestamp' ? Timestamp : Timespan;
  const bound = (value: Value | undefined): TimeValue | undefined => {
    if (value === undefined || value === null || value === DEFAULT) return undefined;
    if (value instanceof maker) return value;
    if (value instanceof Hash) return maker.fromHash(checkedTimeFields(kind, value));
    if (typeof value === 'string') return maker.parse(value);
    if (isNumeric(value)) return maker.fromSeconds(value);
    throw argumentError(`Unable to create a Puppet::Pops::Time::${kind} from a ${rubyClassName(value)}`);
  };
  return new TimeType(kind, bound(from), bound(to));
}

export function versionsOf(ranges: readonly Value[]): SemVerType {
  return new SemVerType(ranges.map((range) => (range instanceof SemVerRange ? range : SemVerRange.parse(`${range}`))));
}

export function uriParameterType(): Type {
  const text = 'Optional[Variant[String[1], Regexp, Type[Pattern], Type[Enum], Type[NotUndef], Type[Undef]]]';
  const port = 'Optional[Variant[Integer[0], Type[NotUndef], Type[Undef]]]';
  const parts = ['scheme', 'userinfo', 'host', 'port', 'path', 'query', 'fragment', 'opaque'];
  const members = parts.map((name) => `${name} => ${name === 'port' ? port : text}`);
  return internalType(`Variant[String[1], Struct[{${members.join()}}]]`);
}

export function uriOf(value: Value): UriType {
  if (value instanceof Hash) return new UriType(assertInstance('URI-Type parameter', uriParameterType(), value));
  if (typeof value !== 'string') return new UriType();
  assertInstance('URI-Type parameter', internalType('Pattern[/[a-zA-Z][-+.a-zA-Z0-9]*:/]'), value);
  return UriType.of(Uri.parse(value));
}

export function runtimeOf(runtime: Value, name: Value): RuntimeType {
  if (typeof runtime !== 'string') assertInstance("Runtime 'runtime'", NON_EMPTY_STRING, runtime);
  if (name !== null) {
    assertInstance("Runtime 'name_or_pattern'", internalType('Variant[String[1], Tuple[Regexp, String[1]]]'), name);
  }
  return new RuntimeType(`${runtime}`, name ?? undefined);
}

export const TYPE_NAME = /^(::)?[A-Z]\w*(::[A-Z]\w*)*$/;
