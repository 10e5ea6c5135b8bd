import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { Source } from '../../src/base/source.js';
import { ProgressBar } from '../../src/cli/progress.js';
import { groupFailures } from '../../src/cli/summary.js';
import { isInShard, parseSelector, pickedBy } from '../../src/compiler/fleet/selection.js';
import { fromWire, toWire } from '../../src/system/pool/wire.js';
import { Sensitive } from '../../src/values/rich.js';
import { Float, Hash } from '../../src/values/value.js';

const sent = (data) => fromWire(structuredClone(toWire(data)));

test('values cross between threads unchanged', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom(null, true, '\udc80', 2n ** 60n),
      fc.integer(),
      fc.string(),
      fc.double().map((number) => new Float(number)),
      fc.string().map((text) => new Sensitive(text)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc
        .array(fc.tuple(fc.oneof(fc.integer(), fc.string()), tie('value')), { maxLength: 3 })
        .map((pairs) => new Hash(pairs)),
    ),
  }));
  fc.assert(
    fc.property(value, (one) => void expect(sent({ one })).toStrictEqual({ one })),
    { seed: 1 },
  );
});

test('an error keeps its place, notes and chain between threads', () => {
  const span = { source: new Source('/a.pp', 'x\ny'), start: 2, end: 3 };
  const error = new PupcError('no', { kind: 'data', span, hint: 'h', notes: [{ message: 'n', span }] });
  error.chain.push({ message: 'class c', span });
  const copy = sent(error);
  expect([copy instanceof PupcError, copy.message, { ...copy }]).toEqual([true, 'no', { ...error }]);
  expect(copy.location).toEqual({ file: '/a.pp', line: 2, column: 1 });
});

test('what is not data is refused, not damaged', () => {
  expect(() => toWire({ at: new Date() })).toThrow('A Date cannot pass between threads');
});

const NAMES = ['db1.example.com', 'web1.example.com', 'web10.example.org', 'web2.example.com'];

test.each([
  ['db1.example.com', [0]],
  ['web*', [1, 2, 3]],
  ['web?.*', [1, 3]],
  ['web[12].*', [1, 3]],
  ['{db,web}1.*', [0, 1]],
  ['db*,*.org', [0, 2]],
  ['/^web\\d\\./', [1, 3]],
])('--nodes %s', (text, indexes) => {
  expect(pickedBy(parseSelector(text, 0), NAMES, [])).toEqual(indexes.map((index) => NAMES[index]));
});

test.each(['role=web', 'Class[Nginx]', 'nodes{}', 'inventory[certname] { facts.a = 1 }', '["from","nodes"]'])(
  '--nodes %s is a query',
  (text) => expect(parseSelector(text, 0).query[0]).toBe('from'),
);

test('a node is in exactly one shard, and shards are of about one size', () => {
  const names = Array.from({ length: 2000 }, (_, index) => `web${index}.example.com`);
  const shards = [1, 2, 3, 4].map((index) => names.filter((name) => isInShard(name, { index, count: 4 })));
  expect(shards.flat().sort()).toEqual([...names].sort());
  expect(Math.max(...shards.map(({ length }) => length))).toBeLessThan(560);
});

test("failures that differ only by the node's name have one cause", () => {
  const failure = (certname, message) => ({ certname, error: new PupcError(message) });
  const reports = [
    failure('a.x', 'other'),
    failure('b.x', 'no key for b on b.x'),
    failure('c.x', 'no key for c on c.x'),
  ];
  expect(groupFailures([...reports, { certname: 'd.x' }]).map(({ certnames }) => certnames)).toEqual([
    ['b.x', 'c.x'],
    ['a.x'],
  ]);
});

test.each([
  [true, '\rSettling, round 2 [######..................] 1/4\x1b[K\r\x1b[K'],
  [false, ''],
])('the progress bar, where isTTY is %s', (isTTY, expected) => {
  vi.stubEnv('TERM', 'xterm');
  let written = '';
  const bar = new ProgressBar('Compiling', { isTTY, write: (text) => (written += text) });
  bar.update({ round: 2, done: 1, total: 4 });
  bar.clear();
  vi.unstubAllEnvs();
  expect(written).toBe(expected);
});
