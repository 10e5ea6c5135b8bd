// Version ranges in the dialect of the semantic_puppet gem, which is close to npm's.
import { argumentError, PupcError } from '../../base/errors.js';
import { addIntegers, toInteger } from '../../values/numbers.js';
import { type Integer, Rich } from '../../values/value.js';
import { compareVersions, parsePrerelease, QUALIFIERS_PATTERN, SemVer } from './semver.js';
import {
  admits,
  type Bound,
  coalesce,
  compareHighs,
  describeInterval,
  EVERYTHING,
  HIGHEST,
  type Interval,
  intersect,
  LOWEST,
  NOTHING,
  unite,
} from './version-interval.js';

const PART = '([xX*]|0|[1-9]\\d*)';
const PARTIAL = new RegExp(`^${PART}(?:\\.${PART}(?:\\.${PART}${QUALIFIERS_PATTERN})?)?$`);

export class SemVerRange extends Rich {
  static readonly ALL = new SemVerRange([EVERYTHING], '*');

  readonly intervals: readonly Interval[];
  private readonly text: string;

  constructor(intervals: readonly (Interval | undefined)[], text?: string) {
    super();
    const present = intervals.filter((interval) => interval !== undefined);
    this.intervals = present.length > 0 ? coalesce(present, uniteAsTheGem) : [NOTHING];
    this.text = text ?? this.inspect();
  }

  static parse(text: string): SemVerRange {
    const alternatives = text.replace(/([><=~^])(?:\s+|\s*v)/g, '$1').split(/\s*\|\|\s*/);
    while (alternatives.at(-1) === '') alternatives.pop();
    if (alternatives.length === 0) return SemVerRange.ALL;
    return new SemVerRange(
      alternatives.map((alternative) => parseInterval(alternative, text)),
      text,
    );
  }

  static between(min: SemVer, max: SemVer, excludeMax = false): SemVerRange {
    // The gem writes the two ends the wrong way round.
    const text = excludeMax ? `>=${max} <${min}` : `${max} - ${min}`;
    return new SemVerRange([intersect(from(min), upTo(max, excludeMax))], text);
  }

  get typeName(): string {
    return 'SemVerRange';
  }

  includes(version: SemVer): boolean {
    return this.intervals.some((interval) => admits(interval, version));
  }

  override key(): string {
    return this.inspect();
  }

  toString(): string {
    return this.text;
  }

  override inspect(): string {
    return this.intervals.map(describeInterval).join(' || ');
  }
}

/** Whether every version of `inner` is within the bounds of `outer`. */
export function rangeCovers(outer: SemVerRange, inner: SemVerRange): boolean {
  return inner.intervals.every(({ low, high }) =>
    outer.intervals.some(
      (wide) => compareVersions(wide.low.version, low.version) <= 0 && compareHighs(wide.high, high) >= 0,
    ),
  );
}

/** Joins the ranges that overlap or touch, as the SemVer type does with its parameters. */
export function mergeRanges(ranges: readonly SemVerRange[]): SemVerRange[] {
  return coalesce(ranges, (a, b) => {
    if (a.intervals.length > 1 || b.intervals.length > 1) return undefined;
    const [first, second] = [a.intervals[0], b.intervals[0]];
    const overlap = a.includes(second.low.version) || b.includes(first.low.version);
    if (!overlap && !endsAt(first.high, second.low) && !endsAt(second.high, first.low)) return undefined;
    const low = compareVersions(first.low.version, second.low.version) <= 0 ? first.low : second.low;
    const high = compareHighs(first.high, second.high) >= 0 ? first.high : second.high;
    return SemVerRange.between(low.version, high.version, high.open);
  });
}

/** The gem has a slip in its code for two alternatives that overlap and end at the same version. */
function uniteAsTheGem(a: Interval, b: Interval): Interval | undefined {
  const united = unite(a, b);
  if (!united || a === EVERYTHING || compareVersions(a.high.version, b.high.version) !== 0) return united;
  if (describeInterval(a) === describeInterval(b)) return united;
  throw new PupcError(`undefined local variable or method \`exclude_end' for ${describeInterval(a)}`, {
    rubyClass: 'NameError',
    hint: 'Puppet fails on alternatives that overlap up to the same version. Write them as one.',
  });
}

function endsAt(high: Bound, low: Bound): boolean {
  return high.open && high.version.equals(low.version);
}

function from(version: SemVer, open = false): Interval {
  return { low: { version, open }, high: HIGHEST };
}

function upTo(version: SemVer, open: boolean): Interval {
  return { low: LOWEST, high: { version, open } };
}

/** A version whose later numbers may be left out or wild. */
interface PartialVersion {
  /** With zeros for what was left out. */
  readonly version: SemVer;
  /** How many leading numbers were given. */
  readonly given: number;
}

function parsePartial(text: string): PartialVersion | undefined {
  const match = PARTIAL.exec(text);
  if (!match) return undefined;
  const numbers = match.slice(1, 4).map((part) => (/^\d/.test(part ?? '') ? toInteger(BigInt(part)) : undefined));
  const [major = 0, minor = 0, patch = 0] = numbers;
  const version = new SemVer(major, minor, patch, parsePrerelease(match[4]), match[5]);
  return { version, given: [...numbers, undefined].indexOf(undefined) };
}

function parseInterval(text: string, whole: string): Interval | undefined {
  const [first, last] = /^(\S+)\s+-\s+(\S+)$/.exec(text)?.slice(1).map(parsePartial) ?? [];
  if (first && last) return intersect(from(first.version), upTo(last.version, false));
  if (text === '') return undefined;
  const comparisons = text
    .trimEnd()
    .split(/\s+/)
    .map((comparison) => {
      const operator = /^(?:[<>~]=|~>|[<>=~^])?/.exec(comparison)?.[0] ?? '';
      const partial = parsePartial(comparison.slice(operator.length));
      if (!partial) throw argumentError(`Unparsable version range: "${whole}"`);
      return compared(operator, partial);
    });
  return comparisons.reduce<Interval | undefined>((all, next) => all && intersect(all, next), EVERYTHING);
}

function compared(operator: string, { version, given }: PartialVersion): Interval {
  if (operator === '>=') return from(version);
  if (operator === '<') return upTo(version, true);
  if (given === 0) return operator === '>' ? NOTHING : EVERYTHING;
  const next = (number: Integer): Integer => addIntegers(number, 1);
  const { major, minor } = version;
  const wholeMajor = given === 1 || (operator === '^' && major !== 0);
  const after = wholeMajor ? new SemVer(next(major), 0, 0) : new SemVer(major, next(minor), 0);
  if (operator === '>') return given === 3 ? from(version, true) : from(after);
  if (operator === '<=') return given === 3 ? upTo(version, false) : upTo(after, true);
  const low = { version: given === 3 ? version : new SemVer(major, given === 2 ? minor : 0, 0), open: false };
  const exact = given === 3 && (operator === '' || operator === '=');
  return { low, high: exact ? low : { version: after, open: true } };
}
