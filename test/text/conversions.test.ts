import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack } from '../../src/text/packing/pack.js';
import { unpack } from '../../src/text/packing/unpack.js';
import { fractionOf, fractionToDouble } from '../../src/text/rounding.js';
import { strftime } from '../../src/text/strftime.js';
import { civilFromDays, daysFromCivil, daysFromIsoWeek, isoWeekOf } from '../../src/text/time/calendar.js';
import { parseFreeForm } from '../../src/text/time/free-form.js';
import { strptime } from '../../src/text/time/strptime.js';
import { splitLines } from '../../src/text/trimming.js';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 200 });
const same = (value) => value;

function repack(template, items) {
  const { bytes } = pack(template, { items, integer: same, double: same, bytes: same, checkSize: same });
  return unpack(template, bytes, same).map((field) => field.bytes ?? field);
}

test('unpack undoes pack', () => {
  const bytes = fc.uint8Array({ maxLength: 150 }).map((array) => Buffer.from(array).toString('latin1'));
  holds(fc.constantFrom('m', 'm0', 'u', 'M', 'a*'), bytes, (template, text) => {
    expect(repack(template, [text])).toEqual([text]);
  });
  holds(
    fc.constantFrom('N*', 'V*', 'q*', 'l>*', 'U*', 'w*'),
    fc.array(fc.bigInt(0n, 2n ** 31n - 1n)),
    (template, list) => {
      expect(repack(template, list)).toEqual(list);
    },
  );
});

test('a double survives the trip through its exact fraction', () => {
  holds(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    (value) => fractionToDouble(...fractionOf(value)) === value,
  );
});

test('days survive the trip through the calendar and through ISO weeks', () => {
  holds(fc.integer({ min: -1e9, max: 1e9 }), (days) => {
    const date = civilFromDays(days);
    const week = isoWeekOf(days);
    expect(daysFromCivil(date.year, date.month, date.day)).toBe(days);
    expect(daysFromIsoWeek(week.year, week.week, week.day)).toBe(days);
  });
});

test('both time parsers read what strftime wrote', () => {
  const formats = fc.constantFrom('%FT%T%:z', '%a, %d %b %Y %T %z', '%B %d %Y %I:%M:%S %p %z', '%Y%m%dT%H%M%S%z');
  holds(formats, fc.nat(), fc.integer({ min: -48, max: 48 }), (format, seconds, quarters) => {
    const text = strftime(format, { seconds, nanoseconds: 0, offset: quarters * 900, zone: '' });
    for (const { year, mon, mday, hour, min, sec, offset } of [strptime(text, format), parseFreeForm(text)]) {
      expect(daysFromCivil(year, mon, mday) * 86_400 + hour * 3600 + min * 60 + sec - offset).toBe(seconds);
    }
  });
});

test('lines lose nothing', () => {
  holds(fc.string({ unit: fc.constantFrom('a', '\n', '\r') }), (text) => splitLines(text).join('') === text);
});
