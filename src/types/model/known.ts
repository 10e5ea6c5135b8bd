import type { Type } from '../../values/rich.js';
import type { ObjectExtension, ObjectType } from '../objects/object-type.js';
import type { TypeSet } from '../objects/type-set.js';
import type { TypeAlias, TypeReference } from './alias.js';
import type { CallableType } from './callable.js';
import type { ClassType, ResourceType } from './catalog.js';
import type { ArrayType, CollectionType, HashType, StructType, TupleType } from './collections.js';
import type { InitType } from './init.js';
import type { IterableType, IteratorType, RuntimeType, TypeType } from './reflective.js';
import type { SemVerType, TimeType, UriType } from './rich-scalars.js';
import type { BooleanType, EnumType, FloatType, IntegerType, PatternType, RegexpType, StringType } from './scalars.js';
import type { SimpleType } from './simple.js';
import type { NotUndefType, OptionalType, SensitiveType, VariantType } from './wrappers.js';

export type KnownType =
  | SimpleType
  | BooleanType
  | IntegerType
  | FloatType
  | StringType
  | EnumType
  | PatternType
  | RegexpType
  | TimeType
  | SemVerType
  | UriType
  | CollectionType
  | ArrayType
  | HashType
  | TupleType
  | StructType
  | VariantType
  | OptionalType
  | NotUndefType
  | SensitiveType
  | TypeType
  | IterableType
  | IteratorType
  | RuntimeType
  | InitType
  | CallableType
  | ClassType
  | ResourceType
  | TypeAlias
  | TypeReference
  | ObjectType
  | ObjectExtension
  | TypeSet;

export type TypeKind = KnownType['kind'];

/** Every type is one of these classes, so a switch on `kind` covers them all. */
export function known(type: Type): KnownType {
  return type as KnownType;
}

/** Follows aliases to the type that they name. */
export function unaliased(type: Type): KnownType {
  let current = known(type);
  while (current.kind === 'TypeAlias') current = known(current.target);
  return current;
}
