// What a test teaches of the value that it tests.
import { quietly } from '../../base/errors.js';
import {
  ANY,
  BooleanType,
  isAssignable,
  type KnownType,
  known,
  NUMERIC,
  STRING,
  StringType,
  UNDEF,
} from '../../types/index.js';
import { puppetEquals } from '../../values/equality.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, Type } from '../../values/rich.js';
import { isNumeric, type Value } from '../../values/value.js';
import { isDefinite, listedIn, mayOverlap } from './overlap.js';
import { casesOf, NEVER, union, valueOfType } from './values.js';

/** The type of a value where a test holds, and where it does not. */
export type Split = readonly [holds: Type, fails: Type];

export const TRUE = new BooleanType(true);
export const FALSE = new BooleanType(false);

/** As `casesOf`, with each value of an enum or a boolean on its own. */
export function finestCasesOf(type: Type): KnownType[] {
  return casesOf(type).flatMap((one): KnownType[] => {
    if (one.kind === 'Boolean' && one.value === undefined) return [TRUE, FALSE];
    return (one.kind === 'Enum' && listedIn(one)?.map((value) => new StringType(value))) || [one];
  });
}

/** `splitCase` leaves out the side that a choice cannot take. */
function split(type: Type, splitCase: (one: KnownType) => readonly [Type | undefined, Type | undefined]): Split {
  if (type === NEVER) return [NEVER, NEVER];
  const cases = finestCasesOf(type);
  const sides = cases.map(splitCase);
  const side = (index: 0 | 1): Type =>
    sides.every((pair, i) => pair[index] === cases[i]) ? type : union(sides.flatMap((pair) => pair[index] ?? []));
  return [side(0), side(1)];
}

export function splitByTruth(type: Type): Split {
  return split(type, (one) => {
    if (one === UNDEF || (one.kind === 'Boolean' && !one.value)) return [undefined, one];
    return [one, mayOverlap(one, FALSE) ? one : undefined];
  });
}

/** `$a =~ T`. */
export function splitByType(type: Type, wanted: Type): Split {
  return split(type, (one) => {
    if (one === ANY) return [wanted, one];
    if (!mayOverlap(one, wanted)) return [undefined, one];
    if (isDefinite(one) && quietly(() => isAssignable(wanted, one))) return [one, undefined];
    // Either side holds all that the two share.
    const parts = casesOf(wanted).filter((part) => mayOverlap(one, part));
    return [union(parts.map((part) => (part.kind === one.kind ? one : part))), one];
  });
}

/** For a test that tells apart the known values of a sort, and fails on any other sort. */
function splitWithin(type: Type, sort: Type, holds: (value: Value) => boolean): Split {
  return split(type, (one) => {
    if (!mayOverlap(one, sort)) return [undefined, one];
    const own = valueOfType(one);
    if (own === undefined) return [one === ANY ? sort : one, one];
    return holds(own) ? [one, undefined] : [undefined, one];
  });
}

/** `$a == value`, which ignores the case of strings and the kind of numbers. */
export function splitByEquality(type: Type, value: Value): Split {
  if (value === null || typeof value === 'boolean')
    return splitByType(type, value === null ? UNDEF : value ? TRUE : FALSE);
  const sort = typeof value === 'string' ? STRING : isNumeric(value) ? NUMERIC : undefined;
  return sort ? splitWithin(type, sort, (own) => puppetEquals(own, value)) : [type, type];
}

/** An option of a `case` or selector, given the type of the option's own expression. */
export function splitByOption(type: Type, option: Type): Split {
  const pattern = valueOfType(option);
  if (pattern === undefined) return [type, type];
  if (pattern === DEFAULT) return [type, NEVER];
  if (pattern instanceof Type) return splitByType(type, pattern);
  if (pattern instanceof Regexp) return splitWithin(type, STRING, (own) => pattern.regex.test(own as string));
  return splitByEquality(type, pattern);
}

/** `$a in [...]`, for a list that is known. */
export function splitByMembership(type: Type, list: Type): Split {
  const values = known(list).kind === 'Tuple' ? valueOfType(list) : undefined;
  // A type or a regular expression on the left looks for its matches instead.
  const isPlain = casesOf(type).every((one) => isDefinite(one) && one.kind !== 'Type' && one.kind !== 'Regexp');
  if (!Array.isArray(values) || !isPlain || values.some((value) => typeof value === 'object' && value !== null))
    return [type, type];
  const held: Type[] = [];
  let rest = type;
  for (const value of values) {
    const [holds, fails] = splitByEquality(rest, value);
    held.push(holds);
    rest = fails;
  }
  return [union(held), rest];
}
