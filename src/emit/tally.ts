import { counted } from '../base/wording.js';
import { SKIP_KINDS, type SkipKind } from './emitter.js';
import type { Entry } from './entries.js';
import type { Plan } from './plan.js';

/** Counts by name, for one node or summed over many. */
export type Tally = ReadonlyMap<string, number>;

const SKIP_LABELS: Readonly<Record<SkipKind, string>> = {
  action: 'act on the running node',
  unsupported: 'have no form as files',
  deferred: 'hold a Deferred value',
  source: 'have a source that is not here',
  missing: 'change something that the catalog does not make',
  noop: 'have noop set',
  partly: 'are there only in part',
  fails: 'would fail on the node',
};
const TYPES_SHOWN = 5;

function countsOf(pairs: Iterable<readonly [string, number]>): Tally {
  const counts = new Map<string, number>();
  for (const [name, count] of pairs) counts.set(name, (counts.get(name) ?? 0) + count);
  return counts;
}

function namesOf({ kind, redacted, removes }: Entry): string[] {
  return [removes ? 'removal' : kind, ...(redacted ? ['redacted'] : [])];
}

export function tallyOf({ entries, packages, services, skipped }: Plan): Tally {
  const names = [
    ...Array.from(entries.values(), namesOf).flat(),
    ...skipped.map(({ kind, resource }) => `${kind} ${resource.type.toLowerCase()}`),
  ];
  return countsOf([
    ['package', packages.length],
    ['service', services.length],
    ...names.map((name) => [name, 1] as const),
  ]);
}

export function sumOfTallies(tallies: readonly Tally[]): Tally {
  return countsOf(tallies.flatMap((tally) => [...tally]));
}

export function describeTally(tally: Tally): string[] {
  const count = (name: string, noun = name): string => counted(tally.get(name) ?? 0, noun);
  const lines = [
    `${count('file')}, ${count('directory', 'folder')} and ${count('link')}; ${count('package')} and ${count('service')} wanted.`,
  ];
  if (tally.has('removal')) lines.push(`Whiteouts remove ${count('removal', 'path')} of the base.`);
  if (tally.has('redacted'))
    lines.push(`Placeholders stand for secrets in ${count('redacted', 'path')} (see --show-secrets).`);
  const groups = SKIP_KINDS.map((kind) => {
    const types = [...tally].filter(([name]) => name.startsWith(`${kind} `)).sort((a, b) => b[1] - a[1]);
    return { kind, types, total: types.reduce((sum, [, number]) => sum + number, 0) };
  }).filter(({ total }) => total > 0);
  const skipped = groups.reduce((sum, { total }) => sum + total, 0);
  if (skipped > 0) lines.push(`Skipped ${counted(skipped, 'resource')}:`);
  for (const { kind, types } of groups) {
    const shown = types.slice(0, TYPES_SHOWN).map(([name, number]) => `${number} ${name.slice(kind.length + 1)}`);
    const rest = types.slice(TYPES_SHOWN).reduce((sum, [, number]) => sum + number, 0);
    lines.push(`  ${kind} (they ${SKIP_LABELS[kind]}): ${shown.join(', ')}${rest > 0 ? `, and ${rest} more` : ''}`);
  }
  return lines;
}
