// One finding of a comparison between two types, and its sentence. Users' tests match on these sentences.
import { withArticle } from '../../values/printing.js';
import type { Type } from '../../values/rich.js';
import { isAssignable } from '../algebra/assignable.js';
import { generalize } from '../algebra/generalize.js';
import { normalize } from '../algebra/normalize.js';
import { nameOfType, printExpanded, simpleNameOfType } from '../algebra/printing.js';
import { builtinType } from '../build/builtins.js';
import { known, unaliased } from '../model/known.js';
import { type IntegerType, StringType } from '../model/scalars.js';
import { ANY } from '../model/simple.js';
import { OptionalType, VariantType, variantOf } from '../model/wrappers.js';

/** A step towards the part that is wrong. A branch is one of several variants or signatures that were tried. */
export interface Step {
  readonly text: string;
  readonly isBranch?: boolean;
}

export type Path = readonly Step[];

export type Mismatch = { readonly path: Path } & (
  | { readonly kind: 'type' | 'pattern'; readonly expected: Type; readonly actual: Type }
  | { readonly kind: 'size' | 'count'; readonly expected: IntegerType; readonly actual: IntegerType }
  | { readonly kind: 'block' | 'other'; readonly text: string }
);

export function wrongType(path: Path, expected: Type, actual: Type, kind: 'type' | 'pattern' = 'type'): Mismatch {
  return { path, kind, expected: normalize(expected), actual: normalize(actual) };
}

export function remark(path: Path, text: string): Mismatch {
  return { path, kind: 'other', text };
}

export function withoutStep(mismatch: Mismatch, index: number): Mismatch {
  return { ...mismatch, path: mismatch.path.toSpliced(index, 1) };
}

/** Starts with a space, to follow its subject. */
export function sentenceOf(mismatch: Mismatch): string {
  return `${mismatch.path.map(({ text }) => ` ${text}`).join('')} ${complaintOf(mismatch)}`;
}

/**
 * What to report when every branch failed: one finding if they all failed alike at one place, otherwise all of them.
 * `depth` is where the branch's step stands in each path.
 */
export function mergeBranches(branches: readonly Mismatch[][], depth: number, sizes: readonly string[]): Mismatch[] {
  const all = branches.flat();
  const families: ((mismatch: Mismatch) => boolean)[] = [
    ({ kind }) => sizes.includes(kind),
    (mismatch) => mismatch.kind === 'block' && mismatch.text === MISSING_BLOCK,
    (mismatch) => mismatch.kind === 'block' && mismatch.text === UNEXPECTED_BLOCK,
    ({ kind }) => kind === 'type' || kind === 'pattern',
  ];
  for (const isOfFamily of families) {
    const alike = all.filter(isOfFamily);
    if (alike.length !== branches.length || new Set(alike.map(placeOf)).size !== 1) continue;
    return [withoutStep(alike.reduce(widen), depth)];
  }
  return all.length === 1 ? [withoutStep(all[0], depth)] : all;
}

export const MISSING_BLOCK = 'expects a block';
export const UNEXPECTED_BLOCK = 'does not expect a block';

function placeOf({ path }: Mismatch): string {
  return JSON.stringify(path.filter((step) => !step.isBranch));
}

function widen(first: Mismatch, next: Mismatch): Mismatch {
  if ((first.kind === 'type' || first.kind === 'pattern') && 'expected' in next) {
    return wrongType(first.path, variantOf([first.expected, next.expected]), first.actual, first.kind);
  }
  if ((first.kind === 'size' || first.kind === 'count') && (next.kind === 'size' || next.kind === 'count')) {
    return { ...first, expected: first.expected.spanning(next.expected) };
  }
  return first;
}

function complaintOf(mismatch: Mismatch): string {
  switch (mismatch.kind) {
    case 'type':
      return typeComplaint(mismatch.expected, mismatch.actual);
    case 'pattern':
      return patternComplaint(mismatch.expected, mismatch.actual);
    case 'size':
      return `expects size to be ${amount(mismatch.expected, '0')}, got ${amount(mismatch.actual, '0')}`;
    case 'count': {
      const { min, max } = mismatch.expected;
      const noun = max === 1 || (min === 1 && max === Infinity) ? 'argument' : 'arguments';
      return `expects ${amount(mismatch.expected, 'no')} ${noun}, got ${amount(mismatch.actual, 'none')}`;
    }
    default:
      return mismatch.text;
  }
}

function amount({ min, max }: IntegerType, zero: string): string {
  if (min === max) return min === 0 ? zero : `${min}`;
  if (min <= 0) return max === Infinity ? 'unlimited' : `at most ${max}`;
  return max === Infinity ? `at least ${min}` : `between ${min} and ${max}`;
}

function patternComplaint(expected: Type, actual: Type): string {
  const inner = expected instanceof OptionalType ? expected.type : undefined;
  const got = actual instanceof StringType && actual.value !== undefined ? `'${actual.value}'` : shortName(actual);
  return `expects ${inner ? 'an undef value or ' : ''}a match for ${printExpanded(inner ?? expected)}, got ${got}`;
}

function typeComplaint(expected: Type, actual: Type): string {
  const inner = expected instanceof OptionalType ? expected.type : undefined;
  const wanted = inner ?? expected;
  const choices = wanted instanceof VariantType ? wanted.types : [wanted];
  const detailed = choices.some((type) => isAkin(type, actual) || isAssignable(widest(type), actual));
  const names = detailed ? choices.map(printExpanded) : [...new Set(choices.map(shortName))];
  if (inner) names.unshift('Undef');
  const got = detailed ? detailedName(actual, choices.map(unaliased)) : shortName(actual);
  if (names.length === 1) return `expects ${withArticle(names[0])} value, got ${got}`;
  const last = names.pop();
  return `expects a value of type ${names.join(', ')}${names.length > 1 ? ',' : ''} or ${last}, got ${got}`;
}

/** Where the two are akin, their names alone would not show the difference. */
function isAkin(expected: Type, actual: Type): boolean {
  const wanted = known(expected).kind;
  const given = known(actual).kind;
  if (wanted === given || wanted === 'TypeAlias' || given === 'TypeAlias') return true;
  return (wanted === 'Struct' && given === 'Hash') || (wanted === 'Tuple' && given === 'Array');
}

function widest(type: Type): Type {
  return builtinType(known(type).kind) ?? ANY;
}

function detailedName(actual: Type, choices: readonly Type[]): string {
  const close = choices.some((type) => isAkin(type, actual) || isAssignable(type, generalize(actual)));
  return close ? printExpanded(actual) : simpleNameOfType(actual);
}

function shortName(subject: Type): string {
  const type = known(subject);
  const inner = 'type' in type ? type.type : undefined;
  return inner && inner !== ANY ? `${nameOfType(type)}[${nameOfType(inner)}]` : nameOfType(type);
}
