import { DAY_NAMES, daysFromCivil, daysInMonth, isoWeekOf, MONTH_NAMES } from '../../../text/time/calendar.js';
import { compareNumbers } from '../../../values/numbers.js';
import {
  asInt,
  asText,
  compare,
  Float,
  hashCode,
  type Library,
  type Methods,
  type NativeMethod,
  RArray,
  type RProc,
  type RValue,
  str,
  type VM,
} from '../../api.js';
import { unknownSize, yielding } from '../../core/enumerator/enumerator.js';
import { RRational } from '../../core/numeric/rational-value.js';
import {
  clockMethods,
  currentInstant,
  dayMethods,
  type Moment,
  nanosecondOf,
  RTime,
  secondFraction,
  toNanoseconds,
  wallClock,
} from '../../core/time/time-value.js';
import { asOffset, dateStatics } from './construction.js';
import { DAY, EPOCH_DAY, formatDate, RDate, REFORM_DAY } from './date-value.js';

function plusDays(vm: VM, self: RDate, days: RValue, sign = 1n): RDate {
  if (!vm.isA(days, 'Numeric')) throw vm.error('TypeError', 'expected numeric');
  return new RDate(vm.classOf(self), self.nanoseconds + toNanoseconds(vm, days, DAY) * sign, self.offset);
}

/** A day that the new month lacks becomes its last. */
function plusMonths(vm: VM, self: RDate, months: number): RDate {
  const { year, month, day, days } = wallClock(self);
  return plusDays(
    vm,
    self,
    daysFromCivil(year, month + months, Math.min(day, daysInMonth(year, month + months))) - days,
  );
}

function byMonths(least: number, factor: number): NativeMethod<RDate> {
  return [least, 1, (vm, self, [count = 1]) => plusMonths(vm, self, asInt(vm, count) * factor)];
}

function walk(vm: VM, self: RDate, block: RProc, last: RValue, step: RValue): RDate {
  const direction = Math.sign(compare(vm, step, 0));
  for (let date = self; compare(vm, date, last) * direction <= 0; date = plusDays(vm, date, step)) block.call1(date);
  return self;
}

function format(template: string): NativeMethod<RDate> {
  return [0, 0, (_vm, self) => formatDate(self, template)];
}

function astronomicalDay(vm: VM, { nanoseconds }: RDate): RRational {
  return new RRational(vm, nanoseconds + BigInt(EPOCH_DAY) * DAY - DAY / 2n, DAY);
}

function inspectDate(vm: VM, self: RDate): string {
  const { days, hour, minute, second } = wallClock({ nanoseconds: self.nanoseconds, offset: 0 });
  const instant = `${days + EPOCH_DAY}j,${hour * 3600 + minute * 60 + second}s,${nanosecondOf(self)}n`;
  const offset = `${self.offset < 0 ? '' : '+'}${self.offset}s`;
  return `#<${vm.className(self)}: ${asText(vm, vm.send(self, 'to_s'))} ((${instant}),${offset},${REFORM_DAY}j)>`;
}

const conversions: Methods<Moment> = {
  to_date: [0, 0, (vm, self) => new RDate(vm.classNamed('Date'), BigInt(wallClock(self).days) * DAY)],
  to_datetime: [0, 0, (vm, self) => new RDate(vm.classNamed('DateTime'), self.nanoseconds, self.offset)],
};

const dateMethods: Methods<RDate> = {
  jd: [0, 0, (_vm, self) => wallClock(self).days + EPOCH_DAY],
  mjd: [0, 0, (_vm, self) => wallClock(self).days + EPOCH_DAY - 2_400_001],
  ld: [0, 0, (_vm, self) => wallClock(self).days + EPOCH_DAY - REFORM_DAY + 1],
  ajd: [0, 0, astronomicalDay],
  cwyear: [0, 0, (_vm, self) => isoWeekOf(wallClock(self).days).year],
  cweek: [0, 0, (_vm, self) => isoWeekOf(wallClock(self).days).week],
  cwday: [0, 0, (_vm, self) => isoWeekOf(wallClock(self).days).day],
  'leap?': [0, 0, (_vm, self) => daysInMonth(wallClock(self).year, 2) === 29],
  'gregorian?': [0, 0, () => true],
  'julian? infinite?': [0, 0, () => false],
  start: [0, 0, () => new Float(REFORM_DAY)],

  '+': [1, 1, (vm, self, [days]) => plusDays(vm, self, days)],
  '-': [
    1,
    1,
    (vm, self, [other]) =>
      other instanceof RDate
        ? new RRational(vm, self.nanoseconds - other.nanoseconds, DAY)
        : plusDays(vm, self, other, -1n),
  ],
  'next_day next succ': [0, 1, (vm, self, [days = 1]) => plusDays(vm, self, days)],
  prev_day: [0, 1, (vm, self, [days = 1]) => plusDays(vm, self, days, -1n)],
  '>>': byMonths(1, 1),
  '<<': byMonths(1, -1),
  next_month: byMonths(0, 1),
  prev_month: byMonths(0, -1),
  next_year: byMonths(0, 12),
  prev_year: byMonths(0, -12),
  step: yielding('step', (vm, self: RDate, block, [last, step = 1]) => walk(vm, self, block, last, step), {
    least: 1,
    most: 2,
    size: unknownSize,
  }),
  upto: yielding('upto', (vm, self: RDate, block, [last]) => walk(vm, self, block, last, 1), {
    least: 1,
    size: unknownSize,
  }),
  downto: yielding('downto', (vm, self: RDate, block, [last]) => walk(vm, self, block, last, -1), {
    least: 1,
    size: unknownSize,
  }),

  '<=>': [
    1,
    1,
    (vm, self, [other]) => {
      if (other instanceof RDate) return compareNumbers(self.nanoseconds, other.nanoseconds);
      return vm.isA(other, 'Numeric') ? vm.send(astronomicalDay(vm, self), '<=>', [other]) : null;
    },
  ],
  '===': [
    1,
    1,
    (_vm, self, [other]) => (other instanceof RDate ? wallClock(self).days === wallClock(other).days : null),
  ],
  'eql?': [1, 1, (_vm, self, [other]) => other instanceof RDate && other.nanoseconds === self.nanoseconds],
  hash: [0, 0, (_vm, self) => hashCode(self.nanoseconds)],

  strftime: [0, 1, (vm, self, [template]) => formatDate(self, template === undefined ? '%F' : asText(vm, template))],
  'to_s iso8601 xmlschema': format('%F'),
  rfc3339: format('%FT%T%:z'),
  'rfc2822 rfc822': format('%a, %-d %b %Y %T %z'),
  httpdate: [0, 0, (vm, self) => formatDate(new RDate(vm.classOf(self), self.nanoseconds), '%a, %d %b %Y %T GMT')],
  inspect: [0, 0, (vm, self) => str(inspectDate(vm, self))],
  to_time: [0, 0, (vm, self) => new RTime(vm, BigInt(wallClock(self).days) * DAY)],
};

const dateTimeMethods: Methods<RDate> = {
  minute: clockMethods.min,
  second: clockMethods.sec,
  'sec_fraction second_fraction': [0, 0, secondFraction],
  offset: [0, 0, (vm, self) => new RRational(vm, BigInt(self.offset), 86_400n)],
  zone: format('%:z'),
  new_offset: [0, 1, (vm, self, [offset = 0]) => new RDate(vm.classOf(self), self.nanoseconds, asOffset(vm, offset))],
  strftime: [
    0,
    1,
    (vm, self, [template]) => formatDate(self, template === undefined ? '%FT%T%:z' : asText(vm, template)),
  ],
  'to_s iso8601 xmlschema rfc3339': [
    0,
    1,
    (vm, self, [digits = 0]) => formatDate(self, `%FT%T${asInt(vm, digits) > 0 ? `.%${asInt(vm, digits)}N` : ''}%:z`),
  ],
  to_time: [0, 0, (vm, self) => new RTime(vm, self.nanoseconds, self.offset, 'fixed')],
};

function nameList(names: readonly string[], length: number | undefined, before: RValue[]): RArray {
  return new RArray([...before, ...names.map((name) => str(name.slice(0, length)).freeze())]).freeze();
}

export const dateLibrary: Library = {
  definitions: {
    Date: {
      superclass: 'Object',
      includes: ['Comparable'],
      allocate: null,
      methods: [dayMethods, conversions, dateMethods],
      statics: dateStatics,
      lacks: {
        methods: 'amjd day_fraction england gregorian italy jisx0301 julian marshal_dump marshal_load new_start',
        statics: '_httpdate _iso8601 _jisx0301 _load _rfc2822 _rfc3339 _rfc822 _xmlschema jisx0301',
        constants: 'ENGLAND GREGORIAN JULIAN Infinity VERSION',
      },
      constants: {
        MONTHNAMES: () => nameList(MONTH_NAMES, undefined, [null]),
        ABBR_MONTHNAMES: () => nameList(MONTH_NAMES, 3, [null]),
        DAYNAMES: () => nameList(DAY_NAMES, undefined, []),
        ABBR_DAYNAMES: () => nameList(DAY_NAMES, 3, []),
        ITALY: () => REFORM_DAY,
      },
    },
    'Date::Error': { superclass: 'ArgumentError' },
    DateTime: {
      superclass: 'Date',
      methods: [clockMethods, dateTimeMethods],
      statics: { now: [0, 1, (vm) => new RDate(vm.classNamed('DateTime'), currentInstant(vm))] },
    },
    Time: { methods: [conversions, { to_time: [0, 0, (_vm, self) => self] }] },
  },
};
