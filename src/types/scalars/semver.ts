import { argumentError } from '../../base/errors.js';
import { toInteger } from '../../values/numbers.js';
import { type Integer, Rich, type Value } from '../../values/value.js';

const IDENTIFIERS = '[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*';
export const QUALIFIERS_PATTERN = `(?:-(${IDENTIFIERS}))?(?:\\+(${IDENTIFIERS}))?`;
export const VERSION_PATTERN = `(0|[1-9]\\d*)\\.(0|[1-9]\\d*)\\.(0|[1-9]\\d*)${QUALIFIERS_PATTERN}`;
const VERSION = new RegExp(`^${VERSION_PATTERN}\\n?$`);

type Identifier = Integer | string;

export class SemVer extends Rich {
  /** Below every pre-release of 0.0.0. */
  static readonly MIN = new SemVer(0, 0, 0, []);
  static readonly MAX = new SemVer(Infinity, 0, 0);

  constructor(
    readonly major: Integer,
    readonly minor: Integer,
    readonly patch: Integer,
    readonly prerelease?: readonly Identifier[],
    readonly build?: string,
  ) {
    super();
  }

  static parse(text: string): SemVer {
    const match = VERSION.exec(text);
    if (!match) throw argumentError(`Unable to parse '${text}' as a semantic version identifier`);
    const [major, minor, patch] = match.slice(1, 4).map((digits) => toInteger(BigInt(digits)));
    return new SemVer(major, minor, patch, parsePrerelease(match[4]), match[5]);
  }

  static isValid(text: string): boolean {
    const match = VERSION.exec(text);
    return match !== null && !/(^|\.)0\d+(\.|$)/.test(match[4] ?? '');
  }

  get typeName(): string {
    return 'SemVer';
  }

  get isStable(): boolean {
    return !this.prerelease?.length;
  }

  override key(): string {
    return this.toString();
  }

  override compare(other: Value): number | undefined {
    return other instanceof SemVer ? compareVersions(this, other) : undefined;
  }

  toString(): string {
    const prerelease = this.prerelease ? `-${this.prerelease.join('.')}` : '';
    return `${this.major}.${this.minor}.${this.patch}${prerelease}${this.build ? `+${this.build}` : ''}`;
  }
}

export function parsePrerelease(text: string | undefined): Identifier[] | undefined {
  return text?.split('.').map((part) => {
    if (/^0\d+$/.test(part)) throw argumentError('Numeric pre-release identifiers MUST NOT contain leading zeroes');
    return /^\d+$/.test(part) ? toInteger(BigInt(part)) : part;
  });
}

export function compareReleases(a: SemVer, b: SemVer): number {
  return order(a.major, b.major) || order(a.minor, b.minor) || order(a.patch, b.patch);
}

export function compareVersions(a: SemVer, b: SemVer): number {
  const byRelease = compareReleases(a, b);
  if (byRelease !== 0) return byRelease;
  if (!a.prerelease || !b.prerelease) return Number(!a.prerelease) - Number(!b.prerelease);
  for (let index = 0; index < Math.min(a.prerelease.length, b.prerelease.length); index++) {
    const result = order(a.prerelease[index], b.prerelease[index]);
    if (result !== 0) return result;
  }
  return order(a.prerelease.length, b.prerelease.length);
}

/** Numbers come before words. */
function order(a: Identifier, b: Identifier): number {
  if ((typeof a === 'string') !== (typeof b === 'string')) return typeof a === 'string' ? 1 : -1;
  return a < b ? -1 : a > b ? 1 : 0;
}
