// What iterating over the instances of a type yields, and the types that a type is made of.
import { Type } from '../../values/rich.js';
import { TupleType } from '../model/collections.js';
import { known, unaliased } from '../model/known.js';
import { exactly, INTEGER, StringType } from '../model/scalars.js';
import { ANY, UNIT } from '../model/simple.js';
import { OptionalType, variantOf } from '../model/wrappers.js';

export function isIterableType(subject: Type): boolean {
  const type = unaliased(subject);
  if (type.kind === 'Object') return type.parent !== undefined && isIterableType(type.parent);
  return ['Collection', 'Array', 'Iterable', 'Iterator'].includes(type.kind) || elementTypeOf(type) !== undefined;
}

function pairOf(key: Type, value: Type): Type {
  return new TupleType([key, value], exactly(2));
}

export function keyTypeOf({ name, optional }: { name: string; optional: boolean }): Type {
  return optional ? new OptionalType(new StringType(name)) : new StringType(name);
}

/** Undefined where the type is not iterable, or says nothing of its elements. */
export function elementTypeOf(subject: Type): Type | undefined {
  const type = unaliased(subject);
  switch (type.kind) {
    case 'String':
    case 'Enum':
      return new StringType(exactly(1));
    case 'Integer':
      return INTEGER;
    case 'Array':
      return type.element === ANY ? undefined : type.element;
    case 'Tuple':
      return variantOf(type.types);
    case 'Hash':
      if (type.keyType === ANY && type.valueType === ANY && !type.size) return pairOf(UNIT, UNIT);
      return pairOf(type.keyType, type.valueType);
    case 'Struct':
      if (type.members.length === 0) return pairOf(UNIT, UNIT);
      return pairOf(variantOf(type.members.map(keyTypeOf)), variantOf(type.members.map((member) => member.type)));
    case 'Iterable':
    case 'Iterator':
      return type.type;
    case 'Type': {
      const inner = type.type && known(type.type);
      return inner?.kind === 'Enum' || (inner?.kind === 'Integer' && inner.isFinite) ? inner : undefined;
    }
    case 'Object':
      return type.parent && elementTypeOf(type.parent);
    default:
      return undefined;
  }
}

/** The types directly inside a type. Aliases and object types can lead back to themselves. */
export function innerTypes(subject: Type): Type[] {
  return innerSlots(subject).filter((type) => type instanceof Type);
}

function innerSlots(subject: Type): readonly (Type | undefined)[] {
  const type = known(subject);
  switch (type.kind) {
    case 'Array':
      return [type.element];
    case 'Hash':
      return [type.keyType, type.valueType];
    case 'Tuple':
    case 'Variant':
      return type.types;
    case 'Struct':
      return type.members.map((member) => member.type);
    case 'Callable':
      return [type.parameters, type.block, type.returns];
    case 'TypeAlias':
      return [type.target];
    case 'Object':
      return [type.parent, ...Array.from(type.members.values(), (member) => member.type)];
    default:
      return 'type' in type ? [type.type] : [];
  }
}

/** Whether it can be the type of a block. */
export function isCallableType(subject: Type, mayBeOptional = true, seen: readonly Type[] = []): boolean {
  const type = known(subject);
  const inner = (next: Type | undefined): boolean =>
    next !== undefined && !seen.includes(type) && isCallableType(next, mayBeOptional, [...seen, type]);
  switch (type.kind) {
    case 'Variant':
      return type.types.every(inner);
    case 'Optional':
      return mayBeOptional && inner(type.type);
    case 'TypeAlias':
      return inner(type.target);
    case 'Object':
      return inner(type.parent);
    default:
      return type.kind === 'Callable';
  }
}
