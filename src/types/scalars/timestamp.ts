import { argumentError, PupcError } from '../../base/errors.js';
import { strftime } from '../../text/strftime.js';
import { daysFromCivil, SECONDS_PER_DAY } from '../../text/time/calendar.js';
import type { TimeFields } from '../../text/time/fields.js';
import { strptime } from '../../text/time/strptime.js';
import type { Hash, Numeric } from '../../values/value.js';
import { nanosecondsOf, SECOND, TimeValue, unparsable } from './time-value.js';

const ZONELESS_FORMATS = ['%FT%T.%N', '%FT%T', '%F %T.%N', '%F %T', '%F'];
const DEFAULT_FORMATS = [...ZONELESS_FORMATS.map((format) => `${format} %Z`), ...ZONELESS_FORMATS];

export class Timestamp extends TimeValue {
  static fromSeconds(seconds: Numeric): Timestamp {
    return new Timestamp(nanosecondsOf(seconds));
  }

  static fromMilliseconds(milliseconds: number): Timestamp {
    return new Timestamp(BigInt(Math.floor(milliseconds)) * 1_000_000n);
  }

  /** Takes `string`, `format` and `timezone`. */
  static fromHash(hash: Hash): Timestamp {
    const [text, formats, timezone] = ['string', 'format', 'timezone'].map((key) => hash.get(key) ?? undefined);
    if (typeof text !== 'string') throw argumentError('no implicit conversion of nil into String');
    return Timestamp.parse(text, formats as string | string[] | undefined, timezone as string | undefined);
  }

  static parse(text: string, formats?: string | readonly string[], timezone?: string): Timestamp {
    const tried = formats ?? (timezone ? ZONELESS_FORMATS : DEFAULT_FORMATS);
    for (const format of typeof tried === 'string' ? [tried] : tried) {
      const time = strptime(text, format);
      if (!time || time.leftover !== undefined) continue;
      if (!timezone || time.zone === undefined) return new Timestamp(instantOf(time, timezone || time.zone));
      if (typeof tried === 'string') {
        throw argumentError(
          'Using a Timezone designator in format specification is mutually exclusive to providing an explicit timezone argument',
        );
      }
    }
    throw unparsable(text, tried);
  }

  get typeName(): string {
    return 'Timestamp';
  }

  format(format: string, timezone?: string): string {
    const seconds = this.toInteger();
    const nanoseconds = Number(this.nanoseconds - BigInt(seconds) * SECOND);
    // Puppet hands Ruby only the offset, in whole minutes, so a named zone has no name in the result.
    const offset = timezone ? Math.floor(offsetOf(timezone) / 60) * 60 : 0;
    return strftime(format, { seconds: Number(seconds), nanoseconds, offset, zone: timezone ? '' : 'UTC' });
  }

  toString(): string {
    return this.format(DEFAULT_FORMATS[0]);
  }
}

function instantOf(time: TimeFields, zone: string | undefined): bigint {
  const { year, mon: month = 1, mday: day = 1, hour = 0, min: minute = 0, sec: second = 0, fraction = '' } = time;
  if (year === undefined) throw new PupcError('no implicit conversion of nil into Integer', { rubyClass: 'TypeError' });
  if (hour === 24 && minute + second > 0) throw argumentError(`${minute > 0 ? 'min' : 'sec'} out of range`);
  const midnight = (daysFromCivil(year, month, 1) + day - 1) * SECONDS_PER_DAY;
  const seconds = midnight + hour * 3600 + minute * 60 + second - (zone === undefined ? 0 : offsetOf(zone));
  return BigInt(seconds) * SECOND + BigInt(fraction.padEnd(9, '0').slice(0, 9));
}

/** The `current` zone is UTC, so that a catalog does not depend on where it was compiled. */
function offsetOf(timezone: string): number {
  const offset = timezone.toLowerCase() === 'current' ? 0 : strptime(timezone, '%z')?.offset;
  if (offset === undefined) throw argumentError(`Illegal timezone '${timezone}'`);
  return offset;
}
