import type { Activity, Profiler } from '../../base/profiler.js';
import { printable } from '../../base/wording.js';

const HEADINGS: readonly (readonly [Activity, string])[] = [
  ['class', 'Classes'],
  ['define', 'Defines'],
  ['template', 'Templates'],
  ['lookup', 'Lookups'],
  ['function', 'Functions'],
];
const MOST_ROWS = 8;

export function formatProfile(profiler: Profiler): string {
  const costs = profiler.results();
  const time = (milliseconds: number): string => `${milliseconds.toFixed(1).padStart(9)} ms`;
  const lines = HEADINGS.flatMap(([activity, heading]) => {
    const rows = costs.filter((cost) => cost.activity === activity);
    if (rows.length === 0) return [];
    return [
      `${time(rows.reduce((sum, { own }) => sum + own, 0))}  ${heading}`,
      ...rows
        .slice(0, MOST_ROWS)
        .map(({ own, name, count }) => `${time(own)}    ${printable(name)}${count > 1 ? ` (${count} times)` : ''}`),
      ...(rows.length > MOST_ROWS ? [`${' '.repeat(16)}and ${rows.length - MOST_ROWS} more`] : []),
    ];
  });
  return `Time spent in each, without what it called, and with the reading of its files:\n${lines.join('\n')}\n`;
}
