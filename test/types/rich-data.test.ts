import fc from 'fast-check';
import { expect, test } from 'vitest';
import '../../src/types/index.js';
import { fromRichData, toRichData } from '../../src/types/data/index.js';
import { SemVerRange, Timestamp } from '../../src/types/scalars/index.js';
import { fromPlain, toPlain } from '../../src/values/plain.js';
import { keyOf } from '../../src/values/value.js';
import { richValue, SEEDED, timestamp, version } from './rich-values.js';

test('a value survives the trip through rich data', () => {
  fc.assert(
    fc.property(richValue, (value) => keyOf(fromRichData(toRichData(value))) === keyOf(value)),
    SEEDED,
  );
});

test('an object of an unknown type is written back as it came', () => {
  const data = { __ptype: 'Site::Thing', size: { __ptype: 'Default' } };
  expect(toPlain(toRichData(fromRichData(fromPlain(data))))).toEqual(data);
});

test('a string that is not UTF-8 travels as a Binary', () => {
  expect(toPlain(toRichData('\udcff'))).toEqual({ __ptype: 'Binary', __pvalue: '/w==' });
});

test('a timestamp is the same instant in any zone', () => {
  const format = '%F %T.%N %z';
  fc.assert(
    fc.property(timestamp, fc.constantFrom('UTC', 'PST', '+05:45'), (time, zone) =>
      Timestamp.parse(time.format(format, zone), format).equals(time),
    ),
    SEEDED,
  );
});

test('a range of two alternatives holds the releases that either holds', () => {
  const release = version.filter(({ isStable }) => isStable);
  const range = fc.tuple(fc.constantFrom('', '~', '^', '>=', '<', '<='), release).map((parts) => parts.join(''));
  const upperEnd = (text) => String(SemVerRange.parse(text).intervals[0].high.version);
  fc.assert(
    fc.property(range, range, release, (a, b, probe) => {
      // Puppet fails where the two overlap and end together.
      fc.pre(upperEnd(a) !== upperEnd(b));
      const [first, second, both] = [a, b, `${a} || ${b}`].map((text) => SemVerRange.parse(text).includes(probe));
      return both === (first || second);
    }),
    SEEDED,
  );
});
