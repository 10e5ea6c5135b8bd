import { civilFromDays } from '../../text/time/calendar.js';
import { type TimeFields, zoneOffset } from '../../text/time/fields.js';
import { parseFreeForm } from '../../text/time/free-form.js';
import { strptime } from '../../text/time/strptime.js';
import {
  asInt,
  asText,
  inspect,
  type Library,
  type Methods,
  type NativeMethod,
  type RClass,
  type RProc,
  type RValue,
  type VM,
} from '../api.js';
import { instantFrom, LOCAL, timeIn, UTC, type Zone } from '../core/time/construction.js';
import { currentInstant, formatted, RTime, wallClock } from '../core/time/time-value.js';
import { daysOf, secondsOf } from './date/construction.js';
import { type DateForm, HTTP_DATE, RFC_2822, readForm, widenAtFifty } from './date/forms.js';

/** Time knows far fewer names than Date, and takes the rest for local time. */
function zoneOf(name: string | undefined): Zone {
  if (name === undefined) return LOCAL;
  if (/^(?:z|utc?|-00(?::?00)?)$/i.test(name)) return UTC;
  const offset = /^(?:[-+]\d\d(?::?\d\d){0,2}|[a-z]|gmt|[ecmp][sd]t)$/i.test(name) ? zoneOffset(name) : undefined;
  return offset ? { offset, kind: 'fixed' } : LOCAL;
}

/** Larger parts that are left out come from `now`, and smaller ones are the first. Undefined where all are left out. */
function timeFrom(
  vm: VM,
  klass: RClass,
  fields: TimeFields,
  now: RValue | undefined,
  zone = zoneOf(fields.zone),
): RTime | undefined {
  if (fields.epochMilliseconds !== undefined) {
    const whole = fields.epochMilliseconds * 1_000_000n;
    const fraction = BigInt((fields.fraction ?? '').padEnd(9, '0').slice(0, 9));
    return timeIn(vm, whole < 0n ? whole - fraction : whole + fraction, zone, klass);
  }
  const clock = wallClock({
    nanoseconds: now instanceof RTime ? now.nanoseconds : currentInstant(vm),
    offset: zone.offset,
  });
  const isByWeek =
    (fields.yday ?? fields.cweek ?? fields.wnum0 ?? fields.wnum1) !== undefined && fields.mday === undefined;
  const days = isByWeek ? daysOf(fields, clock.days) : undefined;
  if (isByWeek && days === undefined) throw vm.error('ArgumentError', `yday ${fields.yday} out of range`);
  const { year, month, day } =
    days === undefined ? { year: fields.year, month: fields.mon, day: fields.mday } : civilFromDays(days);
  const given = [year, month, day, fields.hour, fields.min, fields.sec];
  const first = given.findIndex((part) => part !== undefined);
  if (first < 0) return undefined;
  const current = [clock.year, clock.month, clock.day, clock.hour, clock.minute];
  const parts = current.map((part, at): RValue => (at < first ? part : (given[at] ?? null)));
  return timeIn(vm, instantFrom(vm, [...parts, secondsOf(vm, fields)], zone.offset), zone, klass);
}

/** A block decides what a year means. */
function withYearFrom(vm: VM, block: RProc | undefined, fields: TimeFields): TimeFields {
  return block && fields.year !== undefined ? { ...fields, year: asInt(vm, block.call1(fields.year)) } : fields;
}

const TIMESTAMP: DateForm = {
  usual: /^-?\d+-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d(?::?\d\d)?)?$/i,
  widen: (year) => year,
};

function strictParser(form: DateForm, fault: string, zone?: Zone): NativeMethod<RClass> {
  return [
    1,
    1,
    (vm, klass, [value]) => {
      const text = asText(vm, value);
      // A mail header may end with a comment.
      const fields = readForm(vm, form === RFC_2822 ? text.replace(/\(.*/s, '') : text, form);
      const time = fields && timeFrom(vm, klass, fields, undefined, zone);
      if (!time) throw vm.error('ArgumentError', `${fault}: ${inspect(vm, value)}`);
      return time;
    },
  ];
}

const statics: Methods<RClass> = {
  parse: [
    1,
    2,
    (vm, klass, [text, now], block) => {
      const fields = parseFreeForm(asText(vm, text), block && ((year) => year));
      const time = timeFrom(vm, klass, withYearFrom(vm, block, fields), now);
      if (!time) throw vm.error('ArgumentError', `no time information in ${inspect(vm, text)}`);
      return time;
    },
  ],
  strptime: [
    2,
    3,
    (vm, klass, args, block) => {
      const [text, format] = [asText(vm, args[0]), asText(vm, args[1])];
      const fields = strptime(text, format);
      if (!fields) throw vm.error('ArgumentError', `invalid date or strptime format - \`${text}' \`${format}'`);
      const time = timeFrom(vm, klass, withYearFrom(vm, block, fields), args[2]);
      if (!time) throw vm.error('ArgumentError', `no time information in ${inspect(vm, args[0])}`);
      return time;
    },
  ],
  'iso8601 xmlschema': strictParser(TIMESTAMP, 'invalid xmlschema format'),
  'rfc2822 rfc822': strictParser(RFC_2822, 'not RFC 2822 compliant date'),
  httpdate: strictParser({ ...HTTP_DATE, widen: widenAtFifty }, 'not RFC 2616 compliant date', UTC),
  zone_offset: [
    1,
    2,
    (vm, _klass, [value]) => {
      const name = asText(vm, value);
      const { offset, kind } = zoneOf(name);
      return kind !== 'local' || /^(?:\+00(?::?00)?|gmt)$/i.test(name) ? offset : null;
    },
  ],
};

const methods: Methods<RTime> = {
  'iso8601 xmlschema': [
    0,
    1,
    (vm, self, [places]) => {
      const digits = asInt(vm, vm.send(places ?? 0, 'to_i'));
      return formatted(self, `%Y-%m-%dT%T${digits > 0 ? `.%${digits}N` : ''}${self.kind === 'utc' ? 'Z' : '%:z'}`);
    },
  ],
  'rfc2822 rfc822': [0, 0, (_vm, self) => formatted(self, `%a, %d %b %Y %T ${self.kind === 'utc' ? '-0000' : '%z'}`)],
  httpdate: [0, 0, (_vm, { nanoseconds }) => formatted({ nanoseconds, offset: 0 }, '%a, %d %b %Y %T GMT')],
};

export const timeLibrary: Library = { requires: ['date'], definitions: { Time: { methods, statics } } };
