import fc from 'fast-check';
import { SemVer, SemVerRange, Timespan, Timestamp, Uri } from '../../src/types/scalars/index.js';
import { toInteger } from '../../src/values/numbers.js';
import { Regexp } from '../../src/values/regexp.js';
import { Binary, DEFAULT, Sensitive } from '../../src/values/rich.js';
import { Float, Hash } from '../../src/values/value.js';

export const SEEDED = { seed: 8, numRuns: 200 };

export const text = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 6 }), fc.constantFrom('"\\\n', '{[,:]}', ''));

export const version = fc
  .tuple(fc.nat(3), fc.nat(3), fc.nat(3), fc.constantFrom('', '', '-1', '-10', '-rc.1', '-rc'))
  .map(([major, minor, patch, prerelease]) => SemVer.parse(`${major}.${minor}.${patch}${prerelease}`));

export const timestamp = fc.bigInt(-(10n ** 19n), 10n ** 19n).map((count) => new Timestamp(count));

const scalar = fc.oneof(
  fc.constantFrom(null, true, false, DEFAULT, '__ptype', Regexp.of('a/\\d+'), SemVerRange.parse('>=1.2 <3')),
  fc.constant(Uri.parse('https://user@example.com:8/a?b#c')),
  text,
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(toInteger),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => new Float(value)),
  fc.uint8Array({ maxLength: 5 }).map((bytes) => new Binary(Buffer.from(bytes))),
  // Whole seconds only: Puppet prints 0.05 seconds as 0.5.
  fc.integer().map((seconds) => Timespan.fromSeconds(seconds)),
  timestamp,
  version,
);

export const { value: richValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(fc.tuple(fc.oneof(text, tie('value')), tie('value')), { maxLength: 3 }).map((pairs) => new Hash(pairs)),
    tie('value').map((value) => new Sensitive(value)),
  ),
}));
