import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesFromText, textFromBytes } from '../../src/base/bytes.js';
import { formatFloat } from '../../src/text/float.js';
import { addIntegers, divideIntegers, moduloIntegers, multiplyIntegers, toInteger } from '../../src/values/numbers.js';
import { Float, Hash } from '../../src/values/value.js';

const SEEDED = { seed: 1, numRuns: 500 };

test('any bytes survive the trip to text and back', () => {
  fc.assert(
    fc.property(fc.uint8Array(), fc.string({ unit: 'binary' }), (noise, text) => {
      const bytes = Buffer.concat([Buffer.from(text), noise, Buffer.from(text)]);
      expect(bytesFromText(textFromBytes(bytes))).toEqual(bytes);
    }),
    SEEDED,
  );
});

test('division rounds down, and its remainder makes up the rest', () => {
  const integer = fc.oneof(fc.bigInt(-9n, 9n), fc.bigInt(-(2n ** 54n), 2n ** 54n), fc.bigInt()).map(toInteger);
  fc.assert(
    fc.property(integer, integer, (a, b) => {
      fc.pre(b !== 0);
      const rest = moduloIntegers(a, b);
      expect(addIntegers(multiplyIntegers(divideIntegers(a, b), b), rest)).toBe(a);
      expect(b > 0 ? rest >= 0 && rest < b : rest <= 0 && rest > b).toBe(true);
    }),
    SEEDED,
  );
});

test('floats print as in Ruby', () => {
  const printed = [1, -0, 1e15, 1e16, 0.0001, 0.00001, 1.5e300].map(formatFloat);
  expect(printed).toEqual(['1.0', '-0.0', '1.0e+15', '1.0e+16', '0.0001', '1.0e-05', '1.5e+300']);
});

test('a hash tells 1, 1.0 and "1" apart, and finds a key by its structure', () => {
  const hash = new Hash([
    [1, 'integer'],
    [new Float(1), 'float'],
    ['1', 'text'],
    [[Hash.of({ a: 1, b: 2 })], 'list'],
  ]);
  expect([1, new Float(1), '1', [Hash.of({ b: 2, a: 1 })]].map((key) => hash.get(key))).toEqual([...hash.values()]);
  hash.delete(new Float(1));
  expect([...hash.values()]).toEqual(['integer', 'text', 'list']);
});
