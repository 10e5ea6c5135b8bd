import { type Hash, type Integer, isTruthy, type Numeric } from '../../values/value.js';
import { nanosecondsOf, TimeValue, unparsable } from './time-value.js';
import { formatTimespan, parseTimespan } from './timespan-format.js';

const DEFAULT_FORMATS = [
  '%D-%H:%M:%S.%-N',
  '%H:%M:%S.%-N',
  '%M:%S.%-N',
  '%S.%-N',
  '%D-%H:%M:%S',
  '%H:%M:%S',
  '%D-%H:%M',
  '%S',
];

const FIELDS: readonly (readonly [name: string, nanoseconds: bigint])[] = [
  ['days', 86_400_000_000_000n],
  ['hours', 3_600_000_000_000n],
  ['minutes', 60_000_000_000n],
  ['seconds', 1_000_000_000n],
  ['milliseconds', 1_000_000n],
  ['microseconds', 1000n],
  ['nanoseconds', 1n],
];

export class Timespan extends TimeValue {
  static fromSeconds(seconds: Numeric): Timespan {
    return new Timespan(nanosecondsOf(seconds));
  }

  /** Days first, down to nanoseconds. */
  static fromFields(counts: readonly Integer[]): Timespan {
    return new Timespan(counts.reduce<bigint>((sum, count, index) => sum + BigInt(count) * FIELDS[index][1], 0n));
  }

  /** Takes `string` and `format`, or the fields by name and `negative`. */
  static fromHash(hash: Hash): Timespan {
    const text = hash.get('string');
    if (typeof text === 'string') return Timespan.parse(text, (hash.get('format') ?? undefined) as string | string[]);
    const span = Timespan.fromFields(FIELDS.map(([name]) => (hash.get(name) ?? 0) as Integer));
    return isTruthy(hash.get('negative')) ? new Timespan(-span.nanoseconds) : span;
  }

  static parse(text: string, formats: string | readonly string[] = DEFAULT_FORMATS): Timespan {
    for (const format of typeof formats === 'string' ? [formats] : formats) {
      const nanoseconds = parseTimespan(text, format, typeof formats !== 'string');
      if (nanoseconds !== undefined) return new Timespan(nanoseconds);
    }
    throw unparsable(text, formats);
  }

  get typeName(): string {
    return 'Timespan';
  }

  format(format: string): string {
    return formatTimespan(this.nanoseconds, format);
  }

  toString(): string {
    return this.format(DEFAULT_FORMATS[0]);
  }
}
