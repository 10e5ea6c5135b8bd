// The types that `[]` and arithmetic give.
import { quietly } from '../../base/errors.js';
import type { Arithmetic } from '../../syntax/index.js';
import {
  ANY,
  ARRAY,
  FLOAT,
  HASH,
  HashType,
  hasTitle,
  INTEGER,
  type KnownType,
  NUMERIC,
  parameterize,
  STRING,
  StructType,
  TupleType,
  TypeType,
  UNDEF,
} from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import {
  arrayOf,
  casesOf,
  contentsOf,
  ExactType,
  isList,
  isMap,
  isText,
  keysOf,
  mapCases,
  NEVER,
  OpenStruct,
  textOfType,
  typeOfValue,
  union,
  valueOfType,
  valuesOfTypes,
} from './values.js';

/** Adding a list to itself again and again must not double the work each time. */
const LONGEST_TUPLE = 200;

const isFixed = (list: KnownType): list is TupleType & { size: undefined } =>
  list.kind === 'Tuple' && !list.size && list.types.length > 0;

export function accessType(target: Type, keys: readonly Type[]): Type {
  if (target instanceof ExactType) return parameterized(target.value, keys);
  const [key = ANY] = keys;
  const type = mapCases(target, (one) => {
    if (isText(one)) return STRING;
    if (isMap(one)) return keys.length === 1 ? memberType(one, key) : ARRAY;
    if (!isList(one)) return ANY;
    if (keys.length > 1) return arrayOf(contentsOf(one));
    const index = valueOfType(key);
    if (isFixed(one) && typeof index === 'number') return one.types.at(index) ?? ANY;
    // An array of keys means a start and a count.
    return casesOf(key).some(isList) ? ANY : orUndef(contentsOf(one));
  });
  // A key that every choice lacks is a mistake of its own, and must not bring others after it.
  return type === UNDEF ? ANY : type;
}

function orUndef(type: Type): Type {
  return type === NEVER ? ANY : union([type, UNDEF]);
}

function memberType(map: KnownType, key: Type): Type {
  const name = textOfType(key);
  if (name === undefined || !(map instanceof OpenStruct || map.kind === 'Struct')) return orUndef(contentsOf(map));
  const member = map instanceof OpenStruct ? map.member(name) : map.members.find((one) => one.name === name);
  if (!member) return map instanceof OpenStruct ? ANY : UNDEF;
  return member.optional ? orUndef(member.type) : member.type;
}

function parameterized(type: Type, keys: readonly Type[]): Type {
  if (hasTitle(type)) return ANY;
  const values = valuesOfTypes(keys);
  const value = values && quietly(() => parameterize(type, values));
  if (value !== undefined) return typeOfValue(value);
  return keys.length === 1 && casesOf(keys[0]).every(isText) ? new TypeType(type) : ANY;
}

export function arithmeticType(operator: Arithmetic['operator'], left: Type, right: Type): Type {
  const others = casesOf(right);
  return mapCases(left, (one) => union(others.map((other) => combined(operator, one, other))));
}

function combined(operator: Arithmetic['operator'], left: KnownType, right: KnownType): Type {
  if (isList(left)) {
    if (operator === '-') return arrayOf(contentsOf(left));
    if (operator === '<<') return arrayOf(union([contentsOf(left), right]));
    if (!isList(right)) return ARRAY;
    const isShort = isFixed(left) && isFixed(right) && left.types.length + right.types.length <= LONGEST_TUPLE;
    return isShort
      ? new TupleType([...left.types, ...right.types])
      : arrayOf(union([contentsOf(left), contentsOf(right)]));
  }
  if (isMap(left)) return operator === '+' && isMap(right) ? merged(left, right) : HASH;
  const kinds = [left.kind, right.kind];
  if (kinds.every((kind) => kind === 'Integer')) return INTEGER;
  if (!kinds.every((kind) => kind === 'Integer' || kind === 'Float' || kind === 'Numeric')) return ANY;
  return kinds.includes('Float') && operator !== '<<' && operator !== '>>' ? FLOAT : NUMERIC;
}

function merged(left: KnownType, right: KnownType): Type {
  if (left.kind !== 'Struct' || right.kind !== 'Struct') {
    const both = (part: (map: KnownType) => Type): Type => union([part(left), part(right)]);
    return both(keysOf) === NEVER ? HASH : new HashType(both(keysOf), both(contentsOf));
  }
  const members = left.membersByName();
  for (const member of right.members) {
    const earlier = member.optional ? members.get(member.name) : undefined;
    members.set(member.name, earlier ? { ...earlier, type: union([earlier.type, member.type]) } : member);
  }
  return new StructType([...members.values()]);
}
