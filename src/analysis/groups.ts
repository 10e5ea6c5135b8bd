import { entryOf } from '../base/tables.js';
import { groupsOf } from '../catalog/graph-walks.js';

/** All that can be reached from a start, in groups that reach each other. A group comes after those that it leads to. */
export function groupsFrom<T>(start: T, next: (one: T) => readonly T[]): T[][] {
  const numbers = new Map([[start, 0]]);
  const successors: number[][] = [];
  for (const one of numbers.keys())
    successors.push(next(one).map((other) => entryOf(numbers, other, () => numbers.size)));
  const all = [...numbers.keys()];
  return all.length === 1
    ? [all]
    : groupsOf(successors)
        .reverse()
        .map((group) => Array.from(group, (number) => all[number]));
}
