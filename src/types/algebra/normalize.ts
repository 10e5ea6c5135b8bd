import type { Type } from '../../values/rich.js';
import { ARRAY, COLLECTION, HashType } from '../model/collections.js';
import { type KnownType, known } from '../model/known.js';
import { SemVerType, TimeType } from '../model/rich-scalars.js';
import { EnumType, FloatType, type IntegerType, PatternType } from '../model/scalars.js';
import { ANY, UNDEF } from '../model/simple.js';
import { flattenVariants, NotUndefType, OptionalType, type VariantType, variantOf } from '../model/wrappers.js';
import { acceptsUndef } from './assignable.js';
import { mapInner } from './map-inner.js';

/**
 * The form that an alias and a mismatch message give a type. It stops at aliases.
 * A variant keeps its order only if no member is rebuilt, so the identity of results matters.
 */
export function normalize(subject: Type): Type {
  const type = known(subject);
  switch (type.kind) {
    // Puppet loses the size of these two.
    case 'Collection':
      return COLLECTION;
    case 'Array':
      return type.element === ANY ? ARRAY : mapInner(type, normalize);
    case 'Hash':
      if (!type.size || type.size.max === 0) return mapInner(type, normalize);
      return new HashType(normalize(type.keyType), normalize(type.valueType), type.size);
    case 'Optional': {
      const result = mapInner(type, normalize) as OptionalType;
      if (result.type instanceof NotUndefType) return normalize(new OptionalType(result.type.type));
      return result.type && acceptsUndef(result.type) ? result.type : result;
    }
    case 'NotUndef': {
      const result = mapInner(type, normalize) as NotUndefType;
      if (result.type instanceof OptionalType) return normalize(new NotUndefType(result.type.type));
      return result.type && !acceptsUndef(result.type) ? result.type : result;
    }
    case 'Variant':
      return normalizeVariant(type);
    default:
      return mapInner(type, normalize);
  }
}

function normalizeVariant(variant: VariantType): Type {
  const members = variant.types.map(normalize);
  if (members.some((type) => type === UNDEF || type instanceof OptionalType)) {
    const defined = members.flatMap((type) =>
      type instanceof OptionalType ? (type.type ?? []) : type === UNDEF ? [] : type,
    );
    return normalize(new OptionalType(variantOf(defined)));
  }
  const flat = flattenVariants(members);
  const merged = mergeAlike(flat.map(known));
  const untouched = merged.length === flat.length && members.every((type, at) => type === variant.types[at]);
  return untouched ? variant : variantOf(merged);
}

type OfKind<Kind> = KnownType & { readonly kind: Kind };

/** Strings and patterns move to the end of the variant, and ranges to its front. */
function mergeAlike(members: KnownType[]): KnownType[] {
  let types = members;
  const merge = <Member extends KnownType>(
    alike: (type: KnownType) => boolean,
    place: 'front' | 'end',
    join: (group: Member[]) => KnownType[],
  ): void => {
    const group = types.filter(alike);
    if (group.length < 2) return;
    const others = types.filter((type) => !alike(type));
    const joined = join(group as Member[]);
    types = place === 'front' ? [...joined, ...others] : [...others, ...joined];
  };
  const is = (kind: string) => (type: KnownType) => type.kind === kind;
  const isListed = (type: KnownType, folded: boolean): boolean =>
    type.kind === 'Enum' && type.values.length > 0 && type.caseInsensitive === folded;

  merge<NotUndefType>(is('NotUndef'), 'end', (group) => [
    new NotUndefType(normalize(variantOf(group.map(({ type }) => type ?? ANY)))),
  ]);
  merge<OfKind<'Enum' | 'String'>>(
    (type) => isListed(type, false) || (type.kind === 'String' && type.value !== undefined),
    'end',
    (group) => [new EnumType(group.flatMap((type) => (type.kind === 'Enum' ? type.values : (type.value ?? []))))],
  );
  merge<EnumType>(
    (type) => isListed(type, true),
    'end',
    (group) => [
      new EnumType(
        group.flatMap(({ values }) => values.map((value) => value.toLowerCase())),
        true,
      ),
    ],
  );
  merge<PatternType>(is('Pattern'), 'end', (group) => [PatternType.of(group.flatMap(({ patterns }) => patterns))]);
  merge<SemVerType>(is('SemVer'), 'front', (group) => [new SemVerType(group.flatMap(({ ranges }) => ranges))]);
  merge<IntegerType>(is('Integer'), 'front', (group) => joinRanges(group, joinIntegers));
  merge<FloatType>(is('Float'), 'front', (group) => joinRanges(group, joinFloats));
  merge<TimeType>(is('Timespan'), 'front', (group) => joinRanges(group, joinTimes));
  merge<TimeType>(is('Timestamp'), 'front', (group) => joinRanges(group, joinTimes));
  return types;
}

/** The last range absorbs what it touches in one pass, then the last of the rest, so the order comes out reversed. */
function joinRanges<Range>(ranges: readonly Range[], join: (a: Range, b: Range) => Range | undefined): Range[] {
  if (ranges.length === 0) return [];
  let grown = ranges[ranges.length - 1];
  const apart = ranges.slice(0, -1).filter((range) => {
    const joined = join(grown, range);
    grown = joined ?? grown;
    return joined === undefined;
  });
  return [grown, ...joinRanges(apart, join)];
}

function joinIntegers(a: IntegerType, b: IntegerType): IntegerType | undefined {
  const [low, high] = a.min <= b.min ? [a, b] : [b, a];
  if (low.max < high.min && BigInt(high.min) - BigInt(low.max) > 1n) return undefined;
  return a.spanning(b);
}

function joinFloats(a: FloatType, b: FloatType): FloatType | undefined {
  return a.max < b.min || b.max < a.min ? undefined : new FloatType(Math.min(a.min, b.min), Math.max(a.max, b.max));
}

function joinTimes(a: TimeType, b: TimeType): TimeType | undefined {
  if (a.high < b.low || b.high < a.low) return undefined;
  return new TimeType(a.kind, a.low <= b.low ? a.min : b.min, a.high >= b.high ? a.max : b.max);
}
