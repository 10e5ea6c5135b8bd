import { requireInteger } from '../../../text/numbers.js';
import { daysFromCivil, MONTH_NAMES } from '../../../text/time/calendar.js';
import { militaryOffset } from '../../../text/time/fields.js';
import {
  asInt,
  asName,
  conversionError,
  type Methods,
  type NativeMethod,
  type RClass,
  RString,
  type RValue,
  symbol,
  takeKeywords,
  type VM,
} from '../../api.js';
import { toRational } from '../numeric/rational-value.js';
import { currentInstant, instantOf, NANOSECONDS, RTime, toNanoseconds, type ZoneKind } from './time-value.js';

export interface Zone {
  readonly offset: number;
  readonly kind: ZoneKind;
}

export const UTC: Zone = { offset: 0, kind: 'utc' };
export const LOCAL: Zone = { offset: 0, kind: 'local' };

const UNITS: ReadonlyMap<string, bigint> = new Map([
  ['millisecond', 1_000_000n],
  ['usec', 1000n],
  ['microsecond', 1000n],
  ['nsec', 1n],
  ['nanosecond', 1n],
]);

function writtenOffset(text: string): number | undefined {
  const found = /^([-+])(\d\d)(?:(:?)([0-5]\d)(?:\3([0-5]\d))?)?$/.exec(text);
  if (!found) return militaryOffset(text);
  const [, sign, hours, , minutes = 0, seconds = 0] = found;
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) + 0;
}

export function asZone(vm: VM, value: RValue): Zone {
  if (value === null) return LOCAL;
  if (value instanceof RString && ['UTC', 'Z', '-00:00'].includes(value.text)) return UTC;
  const offset = value instanceof RString ? writtenOffset(value.text) : Math.round(toRational(vm, value).toDouble());
  if (offset === undefined) {
    const expected = '"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset';
    throw vm.error('ArgumentError', `${expected}: ${(value as RString).text}`);
  }
  if (Math.abs(offset) >= 86_400) throw vm.error('ArgumentError', 'utc_offset out of range');
  return { offset, kind: 'fixed' };
}

export function timeIn(vm: VM, nanoseconds: bigint, { offset, kind }: Zone, klass?: RClass): RTime {
  const time = new RTime(vm, nanoseconds, offset, kind);
  time.klass = klass ?? time.klass;
  return time;
}

function asNumber(value: RValue): RValue {
  return value instanceof RString ? requireInteger(value.text, 10) : value;
}

/** From a year, month, day, hour, minute, second and microsecond. A day past the month's end runs on. */
export function instantFrom(vm: VM, parts: readonly RValue[], offset: number): bigint {
  const bounded = (name: string, value: number, least: number, most: number, storable: number): number => {
    if (value >= least && value <= most) return value;
    throw vm.error('ArgumentError', `${value < 0 || value > storable ? 'argument' : name} out of range`);
  };
  const whole = (at: number, fallback: number): number => asInt(vm, asNumber(parts[at] ?? fallback));
  if (parts[0] === null) throw conversionError(vm, null, 'Integer');
  const monthName = parts[1] instanceof RString ? parts[1].text.toLowerCase() : undefined;
  const month = MONTH_NAMES.findIndex((name) => name.slice(0, 3).toLowerCase() === monthName) + 1 || whole(1, 1);
  const days = daysFromCivil(whole(0, 0), bounded('mon', month, 1, 12, 15), bounded('mday', whole(2, 1), 1, 31, 31));
  if (!Number.isSafeInteger(days * 86_400)) throw vm.unsupported('times that far from the present');
  const hour = bounded('hour', whole(3, 0), 0, 24, 31);
  const minute = bounded('min', whole(4, 0), 0, hour === 24 ? 0 : 59, 63);
  const seconds = toNanoseconds(vm, asNumber(parts[5] ?? 0));
  bounded('sec', Number(seconds / NANOSECONDS), 0, hour === 24 ? 0 : 60, 63);
  const exact =
    parts[6] == null ? seconds : seconds - (seconds % NANOSECONDS) + toNanoseconds(vm, asNumber(parts[6]), 1000n);
  return instantOf(days, hour, minute, offset) + exact;
}

function zoneKeyword(vm: VM, args: RValue[]): RValue {
  return takeKeywords(vm, args, ['in'])?.option('in') ?? null;
}

export function initialize(vm: VM, self: RTime, args: RValue[]): RValue {
  const given = zoneKeyword(vm, args) ?? args[6] ?? null;
  const zone = asZone(vm, given === symbol('dst') || given === symbol('std') ? null : given);
  self.nanoseconds = args.length > 0 ? instantFrom(vm, args.slice(0, 6), zone.offset) : currentInstant(vm);
  return Object.assign(self, zone);
}

function fromParts(zone: Zone): NativeMethod<RClass> {
  return [
    1,
    10,
    (vm, klass, args) => {
      // Ten arguments are in the order of `to_a`.
      const parts = args.length === 10 ? args.slice(0, 6).reverse() : args.slice(0, args.length === 7 ? 7 : 6);
      return timeIn(vm, instantFrom(vm, parts, 0), zone, klass);
    },
  ];
}

function at(vm: VM, klass: RClass, args: RValue[]): RTime {
  const zone = zoneKeyword(vm, args);
  const [seconds, fraction = 0, unitName = symbol('usec')] = args;
  if (seconds instanceof RTime)
    return timeIn(vm, seconds.nanoseconds, zone === null ? seconds : asZone(vm, zone), klass);
  const unit = UNITS.get(asName(vm, unitName));
  if (!unit) throw vm.error('ArgumentError', `unexpected unit: ${asName(vm, unitName)}`);
  return timeIn(vm, toNanoseconds(vm, seconds) + toNanoseconds(vm, fraction, unit), asZone(vm, zone), klass);
}

export const timeStatics: Methods<RClass> = {
  now: [0, 1, (vm, klass, args) => timeIn(vm, currentInstant(vm), asZone(vm, zoneKeyword(vm, args)), klass)],
  at: [1, 4, at],
  'utc gm': fromParts(UTC),
  'local mktime': fromParts(LOCAL),
};
