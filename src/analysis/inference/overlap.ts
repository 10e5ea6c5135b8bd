// Whether two types have a value in common. A "no" is certain, and whatever is not understood is a "yes".
import { ANY, ANY_SIZE, IntegerType, type KnownType, known, type StructType, UNDEF } from '../../types/index.js';
import type { Type } from '../../values/rich.js';
import { casesOf, contentsOf, DEEPEST, isList, isMap, keysOf, valueOfType } from './values.js';

/** `barely` is a fit that only undef or an empty collection makes, though the value could be more. */
export type Fit = 'may' | 'barely' | 'never';

const SCALAR_DATA = ['string', 'integer', 'float', 'boolean'];
/** The sorts of value that each kind of type holds. A kind that is not here may hold any. */
const SORTS: Readonly<Record<string, readonly string[]>> = {
  Undef: ['undef'],
  Default: ['default'],
  Boolean: ['boolean'],
  Integer: ['integer'],
  Float: ['float'],
  Numeric: ['integer', 'float'],
  String: ['string'],
  Enum: ['string'],
  Pattern: ['string'],
  Regexp: ['regexp'],
  ScalarData: SCALAR_DATA,
  Scalar: [...SCALAR_DATA, 'regexp', 'rich'],
  Array: ['array'],
  Tuple: ['array'],
  Hash: ['hash'],
  Struct: ['hash'],
  Collection: ['array', 'hash'],
  Iterable: ['array', 'hash', 'string', 'integer', 'type', 'iterator', 'object'],
  Iterator: ['iterator'],
  Sensitive: ['sensitive'],
  Type: ['type'],
  Resource: ['type'],
  Class: ['type'],
  CatalogEntry: ['type'],
  Binary: ['rich'],
  SemVer: ['rich'],
  SemVerRange: ['rich'],
  Timestamp: ['rich'],
  Timespan: ['rich'],
  URI: ['rich'],
  Object: ['object', 'type'],
};

export function mayOverlap(a: Type, b: Type): boolean {
  return overlaps(a, b, false, 0);
}

export function fitOf(expected: Type, actual: Type): Fit {
  if (expected === ANY || actual === ANY || expected === actual) return 'may';
  if (!overlaps(expected, actual, false, 0)) return 'never';
  if (SCALAR_DATA.includes(SORTS[known(actual).kind]?.[0])) return 'may';
  const full = casesOf(actual).filter((one) => !isTrivial(one));
  return full.length === 0 || full.some((one) => overlaps(expected, one, true, 0)) ? 'may' : 'barely';
}

/** True where the type's sorts of value are known. */
export function isDefinite(type: KnownType): boolean {
  return SORTS[type.kind] !== undefined;
}

function isTrivial(type: KnownType): boolean {
  return type === UNDEF || ((isList(type) || isMap(type)) && sizeOf(type).max === 0);
}

/** With `isFull`, a collection must hold something. */
function overlaps(a: Type, b: Type, isFull: boolean, depth: number): boolean {
  if (a === b || a === ANY || b === ANY || depth > DEEPEST) return true;
  const others = casesOf(b);
  return casesOf(a).some((one) => others.some((other) => casesOverlap(one, other, isFull, depth + 1)));
}

function casesOverlap(a: KnownType, b: KnownType, isFull: boolean, depth: number): boolean {
  const mine = SORTS[a.kind];
  const theirs = SORTS[b.kind];
  if (!mine || !theirs) return true;
  const sort = mine.find((one) => theirs.includes(one));
  if (!sort) return false;
  if (mine.length > 1 || theirs.length > 1) return true;
  if (sort === 'string') return stringsOverlap(a, b);
  if (sort === 'boolean') return [true, false].some((value) => a.isInstance(value) && b.isInstance(value));
  if (sort === 'integer' || sort === 'float') return rangesMeet(a as IntegerType, b as IntegerType);
  if (a.kind === 'Sensitive' && b.kind === 'Sensitive') return overlaps(a.type, b.type, false, depth);
  return (sort !== 'array' && sort !== 'hash') || collectionsOverlap(a, b, isFull, depth);
}

function collectionsOverlap(a: KnownType, b: KnownType, isFull: boolean, depth: number): boolean {
  const [mine, theirs] = [sizeOf(a), sizeOf(b)];
  if (!rangesMeet(mine, theirs)) return false;
  const least = Math.max(Number(mine.min), Number(theirs.min), Number(isFull && mine.max > 0 && theirs.max > 0));
  if (a.kind === 'Struct') return structOverlaps(a, b, least, depth);
  if (b.kind === 'Struct') return structOverlaps(b, a, least, depth);
  if (least === 0) return true;
  if (isMap(a))
    return overlaps(keysOf(a), keysOf(b), false, depth) && overlaps(contentsOf(a), contentsOf(b), false, depth);
  const itemOf = (type: KnownType, index: number): Type =>
    type.kind === 'Tuple' ? type.typeAt(index) : contentsOf(type);
  const written = Math.max(1, ...[a, b].map((type) => (type.kind === 'Tuple' ? type.types.length : 1)));
  for (let i = 0; i < Math.min(least, written); i++)
    if (!overlaps(itemOf(a, i), itemOf(b, i), false, depth)) return false;
  return true;
}

function structOverlaps(struct: StructType, other: KnownType, least: number, depth: number): boolean {
  const theirs = other.kind === 'Struct' ? other.membersByName() : undefined;
  const mine = theirs && struct.membersByName();
  if (theirs && [...theirs.values()].some(({ name, optional }) => !optional && !mine?.has(name))) return false;
  let shared = 0;
  for (const { name, optional, type } of struct.members) {
    const counterpart = theirs ? theirs.get(name)?.type : contentsOf(other);
    const keyFits =
      theirs !== undefined || casesOf(keysOf(other)).some((key) => !isDefinite(key) || key.isInstance(name));
    if (counterpart && keyFits && overlaps(type, counterpart, false, depth)) shared++;
    else if (!optional || theirs?.get(name)?.optional === false) return false;
  }
  return shared >= least;
}

function stringsOverlap(a: KnownType, b: KnownType): boolean {
  const [mine, theirs] = [listedIn(a), listedIn(b)];
  if (mine) return mine.some((text) => b.isInstance(text));
  return theirs ? theirs.some((text) => a.isInstance(text)) : rangesMeet(sizeOf(a), sizeOf(b));
}

/** Each string of a type that holds few. */
export function listedIn(type: KnownType): readonly string[] | undefined {
  if (type.kind === 'Enum') return type.values.length > 0 && !type.caseInsensitive ? type.values : undefined;
  const value = valueOfType(type);
  return typeof value === 'string' ? [value] : undefined;
}

function rangesMeet(a: IntegerType, b: IntegerType): boolean {
  return a.min <= b.max && b.min <= a.max;
}

function sizeOf(type: KnownType): IntegerType {
  if (type.kind === 'Tuple') return type.range;
  if (type.kind !== 'Struct') return ('size' in type && type.size) || ANY_SIZE;
  return new IntegerType(type.members.filter(({ optional }) => !optional).length, type.members.length);
}
