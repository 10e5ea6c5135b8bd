// What is wrong with a value, as data. A fault is found with no place, and gains one as it is passed outwards.
import type { Type } from '../../values/rich.js';
import { normalize } from '../algebra/normalize.js';
import type { IntegerType } from '../model/scalars.js';
import { variantOf } from '../model/wrappers.js';

export type Problem =
  | { readonly about: 'type'; readonly wanted: Type; readonly got: Type; readonly isMatch: boolean }
  | { readonly about: 'range'; readonly wanted: IntegerType; readonly got: IntegerType; readonly of: Counted }
  | { readonly about: 'remark'; readonly text: string; readonly isOfBlock: boolean };

export type Counted = 'entries' | 'arguments';

export interface Fault {
  readonly problem: Problem;
  /** Where in the value it is, such as ` entry 'a' index 0`. */
  readonly place: string;
  /** The place as a message gives it, which also names each variant that was being tried. */
  readonly route: string;
}

function here(problem: Problem): Fault[] {
  return [{ problem, place: '', route: '' }];
}

/** `isMatch` is for a type that lists strings or patterns. */
export function wrongType(wanted: Type, got: Type, isMatch = false): Fault[] {
  return here({ about: 'type', wanted: normalize(wanted), got: normalize(got), isMatch });
}

/** None where the range is within the one wanted. */
export function outOfRange(wanted: IntegerType, got: IntegerType, of: Counted): Fault[] {
  return wanted.covers(got) ? [] : here({ about: 'range', wanted, got, of });
}

export function remark(text: string, isOfBlock = false): Fault[] {
  return here({ about: 'remark', text, isOfBlock });
}

export function inside(part: string, faults: readonly Fault[]): Fault[] {
  return faults.map(({ problem, place, route }) => ({ problem, place: ` ${part}${place}`, route: ` ${part}${route}` }));
}

export function whileTrying(choice: string, faults: readonly Fault[]): Fault[] {
  return faults.map((fault) => ({ ...fault, route: ` ${choice}${fault.route}` }));
}

/**
 * One fault that stands for the failure of several choices, where there is one.
 * Puppet asks only that there be as many like faults as choices, not that each choice has one.
 */
export function commonFault(
  failures: readonly (readonly Fault[])[],
  choices: 'variants' | 'signatures',
): Fault | undefined {
  const all = failures.flat();
  if (all.length === 1) return all[0];
  for (const sort of choices === 'variants' ? ['range', 'type'] : ['arguments', 'block', 'type']) {
    const alike = all.filter(({ problem }) => isOfSort(problem, sort));
    if (alike.length === 0 || alike.length !== failures.length) continue;
    if (alike.some(({ place }) => place !== alike[0].place)) continue;
    const problem = alike.map((fault): Problem | undefined => fault.problem).reduce(either);
    if (problem) return { ...alike[0], problem };
  }
  return undefined;
}

function isOfSort(problem: Problem, sort: string): boolean {
  if (problem.about === 'remark') return sort === 'block' && problem.isOfBlock;
  return sort === problem.about || (problem.about === 'range' && sort === problem.of);
}

/** The problem of being neither of two things. */
function either(one: Problem | undefined, other: Problem | undefined): Problem | undefined {
  if (one?.about === 'type' && other?.about === 'type') {
    return { ...one, wanted: normalize(variantOf([one.wanted, other.wanted])), got: normalize(one.got) };
  }
  if (one?.about === 'range' && other?.about === 'range') return { ...one, wanted: one.wanted.spanning(other.wanted) };
  return one?.about === 'remark' && other?.about === 'remark' && one.text === other.text ? one : undefined;
}
