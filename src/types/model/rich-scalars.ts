import { Hash, type Value } from '../../values/value.js';
import { matchesParameter } from '../algebra/parameter-match.js';
import { mergeRanges, SemVer, type SemVerRange, TimeValue, Uri } from '../scalars/index.js';
import { DataType } from './data-type.js';
import { reversedRange } from './scalars.js';

/** An open end is undefined. */
export class TimeType extends DataType {
  constructor(
    readonly kind: 'Timestamp' | 'Timespan',
    readonly min?: TimeValue,
    readonly max?: TimeValue,
  ) {
    super();
    if (this.low > this.high) throw reversedRange(String(min), String(max));
  }

  get low(): bigint | number {
    return this.min?.nanoseconds ?? -Infinity;
  }

  get high(): bigint | number {
    return this.max?.nanoseconds ?? Infinity;
  }

  isInstance(value: Value): boolean {
    if (!(value instanceof TimeValue) || value.typeName !== this.kind) return false;
    return value.nanoseconds >= this.low && value.nanoseconds <= this.high;
  }
}

export class SemVerType extends DataType {
  readonly kind = 'SemVer';
  readonly ranges: readonly SemVerRange[];

  constructor(ranges: readonly SemVerRange[] = []) {
    super();
    this.ranges = ranges.length > 1 ? mergeRanges(ranges) : ranges;
  }

  isInstance(value: Value): boolean {
    return value instanceof SemVer && (this.ranges.length === 0 || this.ranges.some((range) => range.includes(value)));
  }
}

export class UriType extends DataType {
  readonly kind = 'URI';
  /** What the scheme, host and other parts must match. */
  readonly parts: Hash | undefined;

  constructor(parts?: Hash) {
    super();
    this.parts = parts?.size ? parts : undefined;
  }

  /** Puppet keeps the port as a string here, so a type with one matches no URI. */
  static of(uri: Uri): UriType {
    const scheme = uri.scheme?.toLowerCase();
    const usualPort = (uri.port === 80 && scheme === 'http') || (uri.port === 443 && scheme === 'https');
    return new UriType(
      Hash.of({
        scheme,
        userinfo: uri.userinfo ?? undefined,
        host: uri.host?.toLowerCase() || undefined,
        port: usualPort ? undefined : uri.port?.toString(),
        path: uri.path || undefined,
        query: uri.query ?? undefined,
        fragment: uri.fragment ?? undefined,
        opaque: uri.opaque ?? undefined,
      }),
    );
  }

  isInstance(value: Value): boolean {
    if (!(value instanceof Uri)) return false;
    return [...(this.parts ?? [])].every(([name, wanted]) => matchesParameter(value.member(`${name}`) ?? null, wanted));
  }
}
