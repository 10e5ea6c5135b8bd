import { rubyClassName } from '../../values/printing.js';
import { ResourceReference } from '../../values/reference.js';
import { Regexp } from '../../values/regexp.js';
import { Binary, Callable, DEFAULT, isUndef, Sensitive, Type } from '../../values/rich.js';
import { isText, unboxed } from '../../values/strings.js';
import { Float, Hash, type Rich, type Value } from '../../values/value.js';
import { builtinType } from '../build/builtins.js';
import { PuppetIterator } from '../iteration.js';
import { typeOfCallable } from '../model/callable.js';
import { ResourceType } from '../model/catalog.js';
import { ArrayType, EMPTY_ARRAY, EMPTY_HASH, HashType, StructType, TupleType } from '../model/collections.js';
import { IteratorType, RuntimeType, TypeType } from '../model/reflective.js';
import { SemVerType, TimeType, UriType } from '../model/rich-scalars.js';
import { BooleanType, EnumType, exactly, FloatType, RegexpType, StringType } from '../model/scalars.js';
import { BINARY, DEFAULT_TYPE, SEMVER_RANGE, UNDEF } from '../model/simple.js';
import { SensitiveType, variantOf } from '../model/wrappers.js';
import { ObjectInstance } from '../objects/instance.js';
import { ObjectType } from '../objects/object-type.js';
import { SemVer, SemVerRange, Timespan, Timestamp, Uri } from '../scalars/index.js';
import { commonType } from './common.js';
import { generalize } from './generalize.js';

/** As `type()` names them. `reduced` is Puppet's `infer`, and `detailed` its `infer_set`. */
export type Fidelity = 'detailed' | 'reduced' | 'generalized';

export function inferType(value: Value, fidelity: Fidelity = 'reduced'): Type {
  if (fidelity === 'detailed') return detailed(value);
  return fidelity === 'reduced' ? reduced(value) : generalize(reduced(value));
}

function detailed(value: Value): Type {
  if (Array.isArray(value) && value.length > 0) return new TupleType(value.map(detailed));
  if (value instanceof SemVer) return new SemVerType([SemVerRange.between(value, value)]);
  if (!(value instanceof Hash) || value.size === 0) return reduced(value);
  const keys = Array.from(value.keys(), unboxed);
  const types = Array.from(value.values(), detailed);
  if (keys.every((key): key is string => typeof key === 'string' && key !== '')) {
    return new StructType(keys.map((name, index) => ({ name, optional: false, type: types[index] })));
  }
  return new HashType(variantOf(keys.map(detailed)), variantOf(types), exactly(value.size));
}

function reduced(value: Value): Type {
  if (isText(value)) return new StringType(unboxed(value));
  if (typeof value === 'boolean') return new BooleanType(value);
  if (typeof value !== 'object') return exactly(value);
  if (value === null) return UNDEF;
  if (value instanceof Float) return new FloatType(value.value, value.value);
  if (Array.isArray(value))
    return value.length === 0 ? EMPTY_ARRAY : new ArrayType(commonOf(value), exactly(value.length));
  if (!(value instanceof Hash)) return typeOfRich(value);
  if (value.size === 0) return EMPTY_HASH;
  return new HashType(commonOf([...value.keys()]), commonOf([...value.values()]), exactly(value.size));
}

function commonOf(values: readonly Value[]): Type {
  // Growing an enum one string at a time would take quadratic time.
  if (values.every((value): value is string => typeof value === 'string')) {
    const strings = new EnumType(values);
    return strings.values.length > 1 ? strings : new StringType(values[0]);
  }
  return values.map(reduced).reduce((common, type) => commonType(common, type));
}

function typeOfRich(value: Rich): Type {
  if (value instanceof Type) return new TypeType(value);
  if (value instanceof ResourceReference) return new TypeType(new ResourceType(value.type, value.title));
  if (value instanceof Sensitive) return new SensitiveType(generalize(reduced(value.value)));
  if (value instanceof Regexp) return new RegexpType(value);
  if (value instanceof Callable) return typeOfCallable(value);
  if (value instanceof ObjectInstance) return value.exactType();
  if (value instanceof PuppetIterator) return new IteratorType(value.elementType);
  if (value instanceof Timestamp) return new TimeType('Timestamp', value, value);
  if (value instanceof Timespan) return new TimeType('Timespan', value, value);
  if (value instanceof SemVer) return new SemVerType();
  if (value instanceof SemVerRange) return SEMVER_RANGE;
  if (value instanceof Uri) return UriType.of(value);
  if (value instanceof Binary) return BINARY;
  if (value === DEFAULT) return DEFAULT_TYPE;
  if (isUndef(value)) return UNDEF;
  const native = builtinType(value.typeName);
  return native instanceof ObjectType && native.name ? native : new RuntimeType('ruby', rubyClassName(value));
}
