// Types as what is known of a value. A type that holds one value alone stands for that value.

import { oncePer } from '../../base/once-per.js';
import {
  ANY,
  ARRAY,
  ArrayType,
  BOOLEAN,
  DEFAULT_TYPE,
  EMPTY_HASH,
  FLOAT,
  HASH,
  HashType,
  INTEGER,
  IntegerType,
  inferType,
  type KnownType,
  known,
  OptionalType,
  STRING,
  StringType,
  type StructMember,
  StructType,
  TupleType,
  type TypeAlias,
  TypeType,
  UNDEF,
  UNIT,
  VariantType,
} from '../../types/index.js';
import { DEFAULT, Type } from '../../values/rich.js';
import { Float, Hash, type Value } from '../../values/value.js';

/** The type of what is never reached or never ends. Like `Any`, it raises nothing. */
export const NEVER: Type = UNIT;

/** The type of a value that is this very type, as against `Type[T]`, which holds its subtypes too. */
export class ExactType extends TypeType {
  constructor(readonly value: Type) {
    super(value);
  }
}

/** A hash that may have more keys than those known, such as the facts. */
export class OpenStruct extends HashType {
  private readonly byName: ReadonlyMap<string, StructMember>;

  constructor(readonly members: readonly StructMember[]) {
    super(STRING, ANY);
    this.byName = new Map(members.map((member) => [member.name, member]));
  }

  member(name: string): StructMember | undefined {
    return this.byName.get(name);
  }
}

export function typeOfValue(value: Value): Type {
  if (typeof value === 'string') return new StringType(value);
  if (value instanceof Type) return new ExactType(value);
  if (Array.isArray(value) && value.length > 0) return new TupleType(value.map(typeOfValue));
  if (value instanceof Hash) return hashOf(Array.from(value, ([key, inner]) => [typeOfValue(key), typeOfValue(inner)]));
  return inferType(value);
}

export function hashOf(entries: readonly (readonly [key: Type, value: Type])[]): Type {
  if (entries.length === 0) return EMPTY_HASH;
  const members = new Map<string, StructMember>();
  for (const [key, type] of entries) {
    const name = textOfType(key);
    if (!name)
      return new HashType(
        union(entries.map(([one]) => one)),
        union(entries.map(([, one]) => one)),
        new IntegerType(1, entries.length),
      );
    members.set(name, { name, optional: false, type });
  }
  return new StructType([...members.values()]);
}

export function textOfType(type: Type): string | undefined {
  return type instanceof StringType ? type.value : undefined;
}

/** An alias may hold itself, as `Data` does, so no walk over a type goes deeper than this. */
export const DEEPEST = 8;

/** The one value that a type holds, if it is such a type. */
export function valueOfType(subject: Type, depth = 0): Value | undefined {
  if (subject instanceof ExactType) return subject.value;
  if (subject === DEFAULT_TYPE) return DEFAULT;
  const type = known(subject);
  switch (type.kind) {
    case 'Undef':
      return null;
    case 'String':
    case 'Boolean':
      return type.value;
    case 'Regexp':
      return type.pattern;
    case 'Integer':
      return type.min === type.max ? type.min : undefined;
    case 'Float':
      return type.min === type.max ? new Float(type.min) : undefined;
    case 'Array':
    case 'Hash':
      return type.size?.max !== 0 ? undefined : type.kind === 'Array' ? [] : new Hash();
    case 'Tuple':
      return type.size || type.types.length === 0 ? undefined : valuesOfTypes(type.types, depth + 1);
    case 'Struct': {
      const { members } = type;
      const values = members.some(({ optional }) => optional)
        ? undefined
        : valuesOfTypes(
            members.map((member) => member.type),
            depth + 1,
          );
      return values && new Hash(members.map(({ name }, i) => [name, values[i]]));
    }
    default:
      return undefined;
  }
}

export function valuesOfTypes(types: readonly Type[], depth = 0): Value[] | undefined {
  const values: Value[] = [];
  for (const type of types) {
    const value = depth > DEEPEST ? undefined : valueOfType(type, depth);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values;
}

const casesOfAlias = oncePer((alias: TypeAlias) => casesOf(alias.target, 1));

/** The choices that a type is made of, with no alias, variant or optional among them. */
export function casesOf(subject: Type, depth = 0): readonly KnownType[] {
  const type = known(subject);
  switch (type.kind) {
    case 'TypeAlias':
      return depth === 0 ? casesOfAlias(type) : depth < DEEPEST ? casesOf(type.target, depth + 1) : [ANY];
    case 'Variant':
      return type.types.length === 0 ? [ANY] : type.types.flatMap((one) => casesOf(one, depth));
    case 'Optional':
      return [...casesOf(type.type ?? ANY, depth), UNDEF];
    case 'NotUndef':
      return casesOf(type.type ?? ANY, depth).filter((one) => one !== UNDEF);
    default:
      return [type];
  }
}

/** More choices than this are summed up by their kinds, which keeps each step cheap. */
const MOST_CASES = 24;
const GENERAL: Readonly<Record<string, Type>> = {
  String: STRING,
  Enum: STRING,
  Pattern: STRING,
  Integer: INTEGER,
  Float: FLOAT,
  Boolean: BOOLEAN,
  Array: ARRAY,
  Tuple: ARRAY,
  Hash: HASH,
  Struct: HASH,
};

const general = (type: Type): Type => GENERAL[known(type).kind] ?? ANY;

export function union(types: readonly Type[]): Type {
  if (types.length === 1) return types[0];
  const distinct = new Map<unknown, Type>();
  const add = (subject: Type): void => {
    const type = known(subject);
    if (type.kind === 'Variant' && type.types.length > 0) type.types.forEach(add);
    else if (type.kind === 'Optional') [type.type ?? ANY, UNDEF].forEach(add);
    else if (type.kind === 'String' || type.kind === 'Boolean') distinct.set(type.value ?? type, type);
    else if (type !== NEVER) distinct.set(type.kind === 'Integer' && type.min === type.max ? type.min : type, type);
  };
  types.forEach(add);
  if (distinct.has(ANY)) return ANY;
  if (distinct.has(true) && distinct.has(false)) distinct.set(BOOLEAN, BOOLEAN);
  const isOptional = distinct.delete(UNDEF);
  const kept = [...distinct.values()].filter((type) => general(type) === type || !distinct.has(general(type)));
  const cases = kept.length > MOST_CASES ? [...new Set(kept.map(general))] : kept;
  if (cases.includes(ANY)) return ANY;
  if (cases.length === 0) return isOptional ? UNDEF : NEVER;
  const whole = cases.length === 1 ? cases[0] : new VariantType(cases);
  return isOptional ? new OptionalType(whole) : whole;
}

/** Maps each choice of a type but undef, on which an operation fails. */
export function mapCases(type: Type, map: (one: KnownType) => Type): Type {
  const result = union(casesOf(type).flatMap((one) => (one === UNDEF ? [] : map(one))));
  return result === NEVER ? ANY : result;
}

export function keysOf(type: KnownType): Type {
  if (type.kind === 'Struct') return union(type.members.map(({ name }) => new StringType(name)));
  return type.kind === 'Hash' ? type.keyType : ANY;
}

/** What an array holds, or the values of a hash. */
export function contentsOf(type: KnownType): Type {
  switch (type.kind) {
    case 'Array':
      return type.element;
    case 'Tuple':
      return type.types.length === 0 ? ANY : union(type.types);
    case 'Hash':
      return type.valueType;
    case 'Struct':
      return union(type.members.map((member) => member.type));
    default:
      return ANY;
  }
}

export const isList = (type: KnownType): type is ArrayType | TupleType =>
  type.kind === 'Array' || type.kind === 'Tuple';
export const isMap = (type: KnownType): type is HashType | StructType => type.kind === 'Hash' || type.kind === 'Struct';
export const isText = ({ kind }: KnownType): boolean => kind === 'String' || kind === 'Enum' || kind === 'Pattern';

export function arrayOf(element: Type): Type {
  return new ArrayType(element === NEVER ? ANY : element);
}
