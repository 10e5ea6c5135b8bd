import { fractionToDouble, type Rounding, roundFraction } from '../../../text/rounding.js';
import { dayOfYear, weekdayOf } from '../../../text/time/calendar.js';
import { compareNumbers, toInteger } from '../../../values/numbers.js';
import {
  asString,
  asText,
  type Definitions,
  Float,
  hashCode,
  type Methods,
  type NativeMethod,
  RArray,
  type RValue,
  type VM,
} from '../../api.js';
import { asCount } from '../enumerable/traversal.js';
import { RRational } from '../numeric/rational-value.js';
import { ascii, like } from '../string/text.js';
import { asZone, initialize, timeIn, timeStatics, UTC, type Zone } from './construction.js';
import {
  clockMethods,
  dayMethods,
  formatted,
  NANOSECONDS,
  nanosecondOf,
  RTime,
  secondFraction,
  toNanoseconds,
  wallClock,
} from './time-value.js';

function moved(vm: VM, self: RTime, nanoseconds: bigint): RTime {
  return timeIn(vm, nanoseconds, self, vm.classOf(self));
}

function rounded(rounding: Rounding): NativeMethod<RTime> {
  return [
    0,
    1,
    (vm, self, [digits]) => {
      const unit = 10n ** BigInt(Math.max(9 - asCount(vm, digits ?? 0, 'negative ndigits given'), 0));
      const fraction = nanosecondOf(self);
      return moved(vm, self, self.nanoseconds - fraction + roundFraction(fraction, unit, rounding) * unit);
    },
  ];
}

function rezone(vm: VM, self: RTime, zone: Zone): RTime {
  if (self.kind !== zone.kind || self.offset !== zone.offset) self.modify(vm);
  return Object.assign(self, zone);
}

const zoneName = (self: RTime): RValue => (self.kind === 'fixed' ? null : ascii('UTC'));

function inspectTime(self: RTime): RValue {
  const fraction = `.${String(nanosecondOf(self)).padStart(9, '0')}`.replace(/\.?0*$/, '');
  const offsetSeconds = Math.abs(self.offset % 60);
  const zone = self.kind === 'utc' ? 'UTC' : `%z${offsetSeconds ? String(offsetSeconds).padStart(2, '0') : ''}`;
  return formatted(self, `%Y-%m-%d %T${fraction} ${zone}`);
}

const methods: Methods<RTime> = {
  initialize: [0, 8, initialize],
  'to_i tv_sec': [0, 0, (_vm, self) => toInteger(roundFraction(self.nanoseconds, NANOSECONDS, 'floor'))],
  to_f: [0, 0, (_vm, self) => new Float(fractionToDouble(self.nanoseconds, NANOSECONDS))],
  to_r: [0, 0, (vm, self) => new RRational(vm, self.nanoseconds, NANOSECONDS)],
  'usec tv_usec': [0, 0, (_vm, self) => Number(nanosecondOf(self) / 1000n)],
  'nsec tv_nsec': [0, 0, (_vm, self) => Number(nanosecondOf(self))],
  subsec: [0, 0, (vm, self) => (nanosecondOf(self) === 0n ? 0 : secondFraction(vm, self))],
  to_a: [
    0,
    0,
    (_vm, self) => {
      const { second, minute, hour, day, month, year, days } = wallClock(self);
      return new RArray([
        second,
        minute,
        hour,
        day,
        month,
        year,
        weekdayOf(days),
        dayOfYear(days),
        false,
        zoneName(self),
      ]);
    },
  ],
  to_s: [0, 0, (_vm, self) => formatted(self, `%Y-%m-%d %T ${self.kind === 'utc' ? 'UTC' : '%z'}`)],
  inspect: [0, 0, (_vm, self) => inspectTime(self)],
  strftime: [1, 1, (vm, self, [format]) => like(asString(vm, format), formatted(self, asText(vm, format)).text)],

  zone: [0, 0, (_vm, self) => zoneName(self)],
  'utc_offset gmt_offset gmtoff': [0, 0, (_vm, self) => self.offset],
  'utc? gmt?': [0, 0, (_vm, self) => self.kind === 'utc'],
  'dst? isdst': [0, 0, () => false],
  'utc gmtime': [0, 0, (vm, self) => rezone(vm, self, UTC)],
  localtime: [0, 1, (vm, self, [zone = null]) => rezone(vm, self, asZone(vm, zone))],
  'getutc getgm': [0, 0, (vm, self) => rezone(vm, moved(vm, self, self.nanoseconds), UTC)],
  getlocal: [0, 1, (vm, self, [zone = null]) => rezone(vm, moved(vm, self, self.nanoseconds), asZone(vm, zone))],

  '+': [
    1,
    1,
    (vm, self, [other]) => {
      if (other instanceof RTime) throw vm.error('TypeError', 'time + time?');
      return moved(vm, self, self.nanoseconds + toNanoseconds(vm, other));
    },
  ],
  '-': [
    1,
    1,
    (vm, self, [other]) =>
      other instanceof RTime
        ? new Float(fractionToDouble(self.nanoseconds - other.nanoseconds, NANOSECONDS))
        : moved(vm, self, self.nanoseconds + toNanoseconds(vm, other, -NANOSECONDS)),
  ],
  round: rounded('up'),
  floor: rounded('floor'),
  ceil: rounded('ceil'),
  '<=>': [
    1,
    1,
    (_vm, self, [other]) => (other instanceof RTime ? compareNumbers(self.nanoseconds, other.nanoseconds) : null),
  ],
  'eql?': [1, 1, (_vm, self, [other]) => other instanceof RTime && other.nanoseconds === self.nanoseconds],
  hash: [0, 0, (_vm, self) => hashCode(self.nanoseconds)],
};

export const timeClass: Definitions = {
  Time: {
    superclass: 'Object',
    includes: ['Comparable'],
    allocate: (vm) => new RTime(vm, 0n),
    methods: [dayMethods, clockMethods, methods],
    statics: timeStatics,
  },
};
