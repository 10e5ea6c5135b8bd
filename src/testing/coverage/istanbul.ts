// Coverage in Istanbul's form, which is how JavaScript's test runners hold it.
import type { FileCoverage } from './report.js';

interface Range {
  readonly start: { readonly line: number; readonly column: number };
  readonly end: { readonly line: number; readonly column: number };
}

const byIndex = <T>(items: readonly T[]): Record<number, T> => ({ ...items });

/** Each line that starts a statement counts as one statement. */
export function toIstanbul({ path, lines, forks }: FileCoverage, text: string): object {
  const lengths = text.split('\n').map(({ length }) => length);
  const whole = (line: number): Range => ({
    start: { line, column: 0 },
    end: { line, column: lengths[line - 1] ?? 0 },
  });
  const branches = forks.map(({ line, taken }) => ({
    type: 'switch',
    line,
    loc: whole(line),
    locations: taken.map(() => whole(line)),
  }));
  return {
    path,
    statementMap: byIndex([...lines.keys()].map(whole)),
    s: byIndex([...lines.values()]),
    branchMap: byIndex(branches),
    b: byIndex(forks.map(({ taken }) => taken)),
    fnMap: {},
    f: {},
  };
}
