import type { Type } from '../../values/rich.js';
import { dataType, richDataType } from '../build/builtins.js';
import { CallableType } from '../model/callable.js';
import { ClassType, ResourceType } from '../model/catalog.js';
import { ArrayType, HashType } from '../model/collections.js';
import { type KnownType, known } from '../model/known.js';
import { TypeType } from '../model/reflective.js';
import { EnumType, FloatType, PatternType, REGEXP, STRING, StringType } from '../model/scalars.js';
import { ANY, NUMERIC, SCALAR, SCALAR_DATA, UNDEF, UNIT } from '../model/simple.js';
import { variantOf } from '../model/wrappers.js';
import { isAssignable } from './assignable.js';

/** The narrowest type that Puppet finds for both. It overlooks undef. */
export function commonType(first: Type, second: Type): Type {
  if (first === UNDEF) return second;
  if (second === UNDEF) return first;
  if (first === UNIT) return second;
  if (isAssignable(first, second)) return first;
  if (isAssignable(second, first)) return second;
  const a = known(first);
  const b = known(second);
  const holdsBoth = (type: Type): boolean => isAssignable(type, a) && isAssignable(type, b);
  const found = commonOfAlike(a, b) ?? [NUMERIC, SCALAR_DATA, SCALAR, dataType()].find(holdsBoth);
  if (found) return found;
  if (a.kind === 'Type' && b.kind === 'Type') return new TypeType(a.type && b.type && commonType(a.type, b.type));
  return holdsBoth(richDataType()) ? richDataType() : ANY;
}

function commonOfAlike(a: KnownType, b: KnownType): Type | undefined {
  if ((a.kind === 'String' || a.kind === 'Enum') && (b.kind === 'String' || b.kind === 'Enum'))
    return commonString(a, b);
  if (a.kind === 'Integer' && b.kind === a.kind) return a.spanning(b);
  if (a.kind === 'Float' && b.kind === a.kind) return new FloatType(Math.min(a.min, b.min), Math.max(a.max, b.max));
  if (a.kind === 'Array' && b.kind === a.kind) return new ArrayType(commonType(a.element, b.element));
  if (a.kind === 'Hash' && b.kind === a.kind) {
    return new HashType(commonType(a.keyType, b.keyType), commonType(a.valueType, b.valueType));
  }
  if (a.kind === 'Resource' && b.kind === a.kind) {
    return new ResourceType(a.resourceType === b.resourceType ? a.resourceType : undefined);
  }
  if (a.kind === 'Pattern' && b.kind === a.kind) return PatternType.of([...a.patterns, ...b.patterns]);
  if (a.kind === 'Variant' && b.kind === a.kind) return variantOf([a, b]);
  if (a.kind !== b.kind) return undefined;
  if (a.kind === 'Class') return new ClassType();
  if (a.kind === 'Callable') return new CallableType();
  return a.kind === 'Regexp' ? REGEXP : undefined;
}

function commonString(a: StringType | EnumType, b: StringType | EnumType): Type {
  const [first, second] = [a, b].map((type) => (type.kind === 'Enum' ? type.values : type.value));
  if (first !== undefined && second !== undefined) return new EnumType([first, second].flat());
  if (a.kind === 'Enum' || b.kind === 'Enum') return new EnumType([]);
  return a.size && b.size ? new StringType(a.size.spanning(b.size)) : STRING;
}
