import {
  civilFromDays,
  daysFromCivil,
  daysFromIsoWeek,
  daysFromWeek,
  daysInMonth,
  isoWeekOf,
  weekdayOf,
} from '../../../text/time/calendar.js';
import { type TimeFields, zoneOffset } from '../../../text/time/fields.js';
import { parseFreeForm } from '../../../text/time/free-form.js';
import { strptime } from '../../../text/time/strptime.js';
import {
  asInt,
  asText,
  equal,
  isInteger,
  type Methods,
  type NativeMethod,
  type RClass,
  RHash,
  RString,
  type RValue,
  str,
  symbol,
  truthy,
  type VM,
} from '../../api.js';
import { RRational } from '../../core/numeric/rational-value.js';
import { currentInstant, instantOf, NANOSECONDS, toNanoseconds, wallClock } from '../../core/time/time-value.js';
import { DAY, EPOCH_DAY, invalidDate, RDate, REFORM_DAY } from './date-value.js';
import { type DateForm, HTTP_DATE, ISO_8601, RFC_2822, RFC_3339, readForm, XML_SCHEMA } from './forms.js';

/** Days since the epoch, or undefined for a date that does not exist. A negative part counts from the end. */
type Calendar = (...parts: (number | undefined)[]) => number | undefined;

function place(index: number, count: number): number | undefined {
  const positive = index < 0 ? index + count + 1 : index;
  return positive >= 1 && positive <= count ? positive : undefined;
}

const civil: Calendar = (year = -4712, monthIndex = 1, dayIndex = 1) => {
  const month = place(monthIndex, 12);
  const day = month && place(dayIndex, daysInMonth(year, month));
  return month && day && daysFromCivil(year, month, day);
};

const ordinal: Calendar = (year = -4712, dayIndex = 1) => {
  const day = place(dayIndex, daysInMonth(year, 2) + 337);
  return day && daysFromCivil(year, 1, day);
};

const commercial: Calendar = (year = -4712, weekIndex = 1, dayIndex = 1) => {
  const week = place(weekIndex, isoWeekOf(daysFromCivil(year, 12, 28)).week);
  const day = place(dayIndex, 7);
  return week && day && daysFromIsoWeek(year, week, day);
};

const julianDay: Calendar = (number = 0) => number - EPOCH_DAY;

export function asOffset(vm: VM, value: RValue): number {
  return value instanceof RString ? (zoneOffset(value.text) ?? 0) : Number(toNanoseconds(vm, value, 86_400n));
}

function hasClock(vm: VM, klass: RClass): boolean {
  return klass.descendsFrom(vm.classNamed('DateTime'));
}

function dateAt(vm: VM, klass: RClass, days: number | undefined, clock: readonly RValue[]): RDate {
  if (days === undefined) throw invalidDate(vm);
  if (!hasClock(vm, klass)) return new RDate(klass, BigInt(days) * DAY);
  const [hour, minute] = [24, 60].map((count, at) => {
    const value = asInt(vm, clock[at] ?? 0);
    return value < 0 ? value + count : value;
  });
  const seconds = toNanoseconds(vm, clock[2] ?? 0);
  const isMidnight = hour === 24 && minute === 0 && seconds === 0n;
  const fits = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && seconds >= 0n && seconds < 60n * NANOSECONDS;
  if (!fits && !isMidnight) throw invalidDate(vm);
  const offset = asOffset(vm, clock[3] ?? 0);
  return new RDate(klass, instantOf(days, hour, minute, offset) + seconds, offset);
}

function builder(calendar: Calendar, names: readonly string[]): NativeMethod<RClass> {
  return [
    0,
    names.length + 5,
    (vm, klass, args) => {
      const isFractional = (part: RValue): boolean => vm.isA(part, 'Numeric') && !equal(vm, part, asInt(vm, part));
      if (hasClock(vm, klass) && args.slice(0, names.length + 2).some(isFractional)) {
        throw vm.unsupported('DateTime with a fraction of a day, an hour or a minute');
      }
      const parts = args.splice(0, names.length).map((part, at) => {
        if (!vm.isA(part, 'Numeric')) throw vm.error('TypeError', `invalid ${names[at]} (not numeric)`);
        return asInt(vm, part);
      });
      const reform = args[hasClock(vm, klass) ? 4 : 0] ?? REFORM_DAY;
      if (reform !== REFORM_DAY) throw vm.unsupported('dates with another day of calendar reform');
      return dateAt(vm, klass, calendar(...parts), args);
    },
  ];
}

function validator(calendar: Calendar, count: number): NativeMethod<RClass> {
  return [
    count,
    count + 1,
    (_vm, _klass, args) => {
      const parts = args.slice(0, count);
      return parts.every(isInteger) && calendar(...parts.map(Number)) !== undefined;
    },
  ];
}

/** Larger parts that are left out are today's, and smaller ones are the first. */
export function daysOf(fields: TimeFields, today: number): number | undefined {
  const now = civilFromDays(today);
  const { year = now.year, mon, mday, yday, wday, cweek, wnum0, wnum1 } = fields;
  const weekday = fields.cwday ?? (wday === 0 ? 7 : wday);
  if (mon !== undefined || mday !== undefined) {
    return civil(year, mon ?? (fields.year === undefined ? now.month : 1), mday);
  }
  if (yday !== undefined) return ordinal(year, yday);
  if (cweek !== undefined || fields.cwyear !== undefined) return commercial(fields.cwyear ?? now.year, cweek, weekday);
  if (wnum0 !== undefined) return daysFromWeek(year, wnum0, (weekday ?? 0) % 7, 0);
  if (wnum1 !== undefined) return daysFromWeek(year, wnum1, (weekday ?? 1) % 7, 1);
  if (fields.year !== undefined) return civil(year);
  return weekday === undefined ? undefined : today - weekdayOf(today) + (weekday % 7);
}

export function secondsOf(vm: VM, { sec = 0, fraction = '' }: TimeFields): RRational {
  return new RRational(vm, BigInt(`${sec}${fraction}`), 10n ** BigInt(fraction.length));
}

function todayOf(vm: VM): number {
  return wallClock({ nanoseconds: currentInstant(vm), offset: 0 }).days;
}

function fromFields(vm: VM, klass: RClass, fields: TimeFields | undefined): RDate {
  if (!fields) throw invalidDate(vm);
  const { epochMilliseconds, hour, min, sec, offset = 0 } = fields;
  if (epochMilliseconds !== undefined) {
    const exact = new RDate(klass, epochMilliseconds * 1_000_000n, offset);
    return hasClock(vm, klass) ? exact : dateAt(vm, klass, wallClock(exact).days, []);
  }
  const isToday = hasClock(vm, klass) && (hour ?? min ?? sec) !== undefined;
  const seconds = secondsOf(vm, { ...fields, sec: Math.min(sec ?? 0, 59) });
  const clock = [hour ?? 0, min ?? 0, seconds, new RRational(vm, BigInt(offset), 86_400n)];
  const hasDay = Object.keys(fields).some((key) => /year|mon|day|week|wnum/.test(key));
  return dateAt(vm, klass, isToday && !hasDay ? todayOf(vm) : daysOf(fields, todayOf(vm)), clock);
}

function fieldHash(vm: VM, { fraction, epochMilliseconds, ...plain }: TimeFields): RHash {
  const hash = new RHash(
    Object.entries(plain).map(([key, value]) => [
      symbol(key),
      typeof value === 'string' ? str(value) : (value ?? null),
    ]),
  );
  if (fraction !== undefined) hash.set(symbol('sec_fraction'), secondsOf(vm, { fraction }));
  if (epochMilliseconds === undefined) return hash;
  const seconds = new RRational(vm, epochMilliseconds, 1000n);
  return hash.set(symbol('seconds'), seconds.denominator === 1n ? vm.send(seconds, 'to_i') : seconds);
}

function parser(form: DateForm): NativeMethod<RClass> {
  return [
    1,
    3,
    (vm, klass, [text]) => fromFields(vm, klass, text === null ? undefined : readForm(vm, asText(vm, text), form)),
  ];
}

/** A false second argument leaves a short year as it is. */
function freeFields(vm: VM, [text, widens = true]: RValue[]): TimeFields {
  return parseFreeForm(asText(vm, text), truthy(widens) ? undefined : (year) => year);
}

function scan(vm: VM, klass: RClass, [text, format]: RValue[]): TimeFields | undefined {
  return strptime(
    asText(vm, text),
    format === undefined ? (hasClock(vm, klass) ? '%FT%T%z' : '%F') : asText(vm, format),
  );
}

export const dateStatics: Methods<RClass> = {
  'new civil': builder(civil, ['year', 'month', 'day']),
  ordinal: builder(ordinal, ['year', 'yday']),
  commercial: builder(commercial, ['year', 'cweek', 'cwday']),
  jd: builder(julianDay, ['jd']),
  today: [0, 1, (vm, klass) => dateAt(vm, klass, todayOf(vm), [])],
  'valid_date? valid_civil?': validator(civil, 3),
  'valid_ordinal?': validator(ordinal, 2),
  'valid_commercial?': validator(commercial, 3),
  'valid_jd?': validator(julianDay, 1),
  'leap? gregorian_leap?': [1, 1, (vm, _klass, [year]) => daysInMonth(asInt(vm, year), 2) === 29],
  'julian_leap?': [1, 1, (vm, _klass, [year]) => asInt(vm, year) % 4 === 0],
  parse: [1, 4, (vm, klass, args) => fromFields(vm, klass, freeFields(vm, args))],
  iso8601: parser(ISO_8601),
  xmlschema: parser(XML_SCHEMA),
  rfc3339: parser(RFC_3339),
  'rfc2822 rfc822': parser(RFC_2822),
  httpdate: parser(HTTP_DATE),
  strptime: [1, 3, (vm, klass, args) => fromFields(vm, klass, scan(vm, klass, args))],
  _parse: [1, 3, (vm, _klass, args) => fieldHash(vm, freeFields(vm, args))],
  _strptime: [
    1,
    2,
    (vm, klass, args) => {
      const fields = scan(vm, klass, args);
      return fields ? fieldHash(vm, fields) : null;
    },
  ],
};
