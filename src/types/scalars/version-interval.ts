// One unbroken stretch of versions. A range is a list of them.
import { addIntegers } from '../../values/numbers.js';
import { compareReleases, compareVersions, SemVer } from './semver.js';

export interface Bound {
  readonly version: SemVer;
  readonly open: boolean;
}

export interface Interval {
  readonly low: Bound;
  readonly high: Bound;
}

export const LOWEST: Bound = { version: SemVer.MIN, open: false };
export const HIGHEST: Bound = { version: SemVer.MAX, open: false };
/** `*`, which alone takes in every pre-release. */
export const EVERYTHING: Interval = { low: LOWEST, high: HIGHEST };
export const NOTHING: Interval = { low: LOWEST, high: { version: SemVer.MIN, open: true } };

export function spans({ low, high }: Interval, version: SemVer): boolean {
  return (
    compareVersions(version, low.version) >= Number(low.open) &&
    compareVersions(high.version, version) >= Number(high.open)
  );
}

/** A pre-release counts only where a bound is a pre-release of the same version. */
export function admits(interval: Interval, version: SemVer): boolean {
  if (!spans(interval, version)) return false;
  if (version.isStable || interval === EVERYTHING) return true;
  return [interval.low, interval.high].some(({ version: end }) => !end.isStable && compareReleases(end, version) === 0);
}

export function intersect(a: Interval, b: Interval): Interval | undefined {
  if (a === EVERYTHING) return b;
  const low = compareLows(a.low, b.low) > 0 ? a.low : b.low;
  const high = compareHighs(a.high, b.high) < 0 ? a.high : b.high;
  const gap = compareVersions(high.version, low.version);
  return gap < 0 || (gap === 0 && (low.open || high.open)) ? undefined : { low, high };
}

/** The one interval that two make, where they overlap or touch. */
export function unite(a: Interval, b: Interval): Interval | undefined {
  if (a === EVERYTHING) return a;
  if (!spans(a, b.low.version) && !spans(b, a.low.version) && !leadsInto(a, b) && !leadsInto(b, a)) return undefined;
  return {
    low: compareLows(a.low, b.low) <= 0 ? a.low : b.low,
    high: compareHighs(a.high, b.high) >= 0 ? a.high : b.high,
  };
}

/** Joins items until no two can be joined. */
export function coalesce<T>(items: readonly T[], join: (a: T, b: T) => T | undefined): T[] {
  const apart: T[] = [];
  for (let item of items) {
    for (let index = apart.length - 1; index >= 0; index--) {
      const joined = join(item, apart[index]);
      if (joined === undefined) continue;
      item = joined;
      apart.splice(index, 1);
      index = apart.length;
    }
    apart.push(item);
  }
  return apart;
}

export function describeInterval(interval: Interval): string {
  if (interval === EVERYTHING) return '*';
  if (interval === NOTHING) return '<0.0.0';
  const { low, high } = interval;
  if (compareVersions(low.version, high.version) === 0) return `${low.version}`;
  const from = `${low.open ? '>' : '>='}${low.version}`;
  const to = `${high.open ? '<' : '<='}${high.version}`;
  if (low.version === SemVer.MIN) return to;
  return high.version === SemVer.MAX && !high.open ? from : `${from} ${to}`;
}

function leadsInto({ high }: Interval, { low }: Interval): boolean {
  const { major, minor, patch } = high.version;
  return !low.open && low.version.equals(high.open ? high.version : new SemVer(major, minor, addIntegers(patch, 1)));
}

function compareLows(a: Bound, b: Bound): number {
  return compareVersions(a.version, b.version) || Number(a.open) - Number(b.open);
}

export function compareHighs(a: Bound, b: Bound): number {
  return compareVersions(a.version, b.version) || Number(b.open) - Number(a.open);
}
