// Lines up the parts of two array types, or of two hash types.
import type { Type } from '../../values/rich.js';
import { keyTypeOf } from '../algebra/elements.js';
import type { ArrayType, HashType, StructMember, StructType, TupleType } from '../model/collections.js';
import type { KnownType } from '../model/known.js';
import { ANY_SIZE, exactly, IntegerType } from '../model/scalars.js';

export type Container = ArrayType | TupleType | HashType | StructType;

export type Part =
  | { readonly label: string; readonly wanted: Type; readonly got: Type }
  | { readonly missingKey: string }
  | { readonly strayKey: string };

export function isContainer(type: KnownType): type is Container {
  return isList(type) || type.kind === 'Hash' || type.kind === 'Struct';
}

export function isList(type: KnownType): type is ArrayType | TupleType {
  return type.kind === 'Array' || type.kind === 'Tuple';
}

/** Beside an array, Puppet takes a bare `Tuple` to be empty. */
export function entryCount(type: Container, beside: Container = type): IntegerType {
  if (type.kind === 'Tuple') return beside.kind === 'Array' ? (type.size ?? exactly(type.types.length)) : type.range;
  if (type.kind !== 'Struct') return type.size ?? ANY_SIZE;
  return new IntegerType(type.members.filter(({ optional }) => !optional).length, type.members.length);
}

/** Undefined where the given type does not list its parts, and so can only be judged whole. */
export function partsOf(wanted: Container, got: Container): Part[] | undefined {
  if (!isList(wanted)) return got.kind === 'Struct' ? entryParts(wanted, got) : undefined;
  if (got.kind === 'Tuple') return got.types.map((type, index) => elementPart(wanted, index, type));
  if (got.kind !== 'Array' || wanted.kind !== 'Tuple') return undefined;
  return wanted.types.map((_, index) => elementPart(wanted, index, got.element));
}

/** What falls to the repeating end of a tuple goes by the index of that end. */
function elementPart(list: ArrayType | TupleType, index: number, got: Type): Part {
  if (list.kind === 'Array') return { label: `index ${index}`, wanted: list.element, got };
  return { label: `index ${Math.min(index, list.types.length - 1)}`, wanted: list.typeAt(index), got };
}

function entryParts(wanted: HashType | StructType, got: StructType): Part[] {
  if (wanted.kind === 'Hash')
    return got.members.flatMap((member) => keyAndValue(wanted.keyType, wanted.valueType, member));
  const [declared, given] = [wanted.membersByName(), got.membersByName()];
  const parts = wanted.members.flatMap((member) => {
    const entry = given.get(member.name);
    if (entry) return keyAndValue(keyTypeOf(member), member.type, entry);
    return member.optional ? [] : [{ missingKey: member.name }];
  });
  for (const name of given.keys()) if (!declared.has(name)) parts.push({ strayKey: name });
  return parts;
}

function keyAndValue(key: Type, value: Type, entry: StructMember): Part[] {
  return [
    { label: `key of entry '${entry.name}'`, wanted: key, got: keyTypeOf(entry) },
    { label: `entry '${entry.name}'`, wanted: value, got: entry.type },
  ];
}
