import { roundFraction } from '../../../text/rounding.js';
import { strftime, type ZonedTime } from '../../../text/strftime.js';
import {
  clockAt,
  DAY_NAMES,
  dayOfYear,
  SECONDS_PER_DAY,
  type WallClock,
  weekdayOf,
} from '../../../text/time/calendar.js';
import { type Methods, type NativeMethod, RObject, type RString, type RValue, str, type VM } from '../../api.js';
import { RRational, toRational } from '../numeric/rational-value.js';

export const NANOSECONDS = 1_000_000_000n;

/** An instant, and the offset at which a clock shows it. */
export interface Moment {
  /** Since the epoch. */
  readonly nanoseconds: bigint;
  /** Seconds east of UTC. */
  readonly offset: number;
}

/** The local zone is always UTC, but a local time prints as `+0000`. */
export type ZoneKind = 'utc' | 'local' | 'fixed';

export class RTime extends RObject implements Moment {
  constructor(
    vm: VM,
    public nanoseconds: bigint,
    public offset = 0,
    public kind: ZoneKind = 'local',
  ) {
    super(vm.classNamed('Time'));
  }
}

export function wholeSeconds({ nanoseconds }: Moment): number {
  return Number(roundFraction(nanoseconds, NANOSECONDS, 'floor'));
}

export function nanosecondOf({ nanoseconds }: Moment): bigint {
  return ((nanoseconds % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
}

export function wallClock(moment: Moment): WallClock {
  return clockAt(wholeSeconds(moment) + moment.offset);
}

/** The instant at which a clock at the offset shows a time, but for its seconds. */
export function instantOf(days: number, hour: number, minute: number, offset: number): bigint {
  return (BigInt(days) * BigInt(SECONDS_PER_DAY) + BigInt(hour * 3600 + minute * 60 - offset)) * NANOSECONDS;
}

/** A number of units, in whole nanoseconds. */
export function toNanoseconds(vm: VM, amount: RValue, unit = NANOSECONDS): bigint {
  const { numerator, denominator } = toRational(vm, amount);
  return roundFraction(numerator * unit, denominator, 'floor');
}

export function currentInstant(vm: VM): bigint {
  return BigInt(Math.round(vm.host.now() * 1000)) * 1000n;
}

export function zonedTime(
  moment: Moment,
  zone = moment instanceof RTime && moment.kind !== 'fixed' ? 'UTC' : '',
): ZonedTime {
  return { seconds: wholeSeconds(moment), nanoseconds: Number(nanosecondOf(moment)), offset: moment.offset, zone };
}

export function formatted(moment: Moment, format: string): RString {
  return str(strftime(format, zonedTime(moment)));
}

function field(read: (clock: WallClock) => RValue): NativeMethod<Moment> {
  return [0, 0, (_vm, self) => read(wallClock(self))];
}

/** Shared by Time and Date. */
export const dayMethods: Methods<Moment> = {
  year: field(({ year }) => year),
  'month mon': field(({ month }) => month),
  'day mday': field(({ day }) => day),
  wday: field(({ days }) => weekdayOf(days)),
  yday: field(({ days }) => dayOfYear(days)),
  'ctime asctime': [0, 0, (_vm, self) => formatted(self, '%a %b %e %T %Y')],
  ...Object.fromEntries(
    DAY_NAMES.map((name, at) => [`${name.toLowerCase()}?`, field(({ days }) => weekdayOf(days) === at)]),
  ),
};

/** Shared by Time and DateTime. */
export const clockMethods: Methods<Moment> = {
  hour: field(({ hour }) => hour),
  min: field(({ minute }) => minute),
  sec: field(({ second }) => second),
};

export function secondFraction(vm: VM, moment: Moment): RRational {
  return new RRational(vm, nanosecondOf(moment), NANOSECONDS);
}
