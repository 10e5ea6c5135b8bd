import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RHash, str } from '../../src/ruby/api.js';

const step = fc.tuple(fc.nat(2), fc.constantFrom('set', 'set', 'set', 'set', 'delete', 'delete', 'copy'), fc.nat(24));

test('hashes and their copies each behave as a Map of their own, whatever their size', () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 50, maxLength: 400 }), (steps) => {
      const pairs = Array.from({ length: 3 }, () => [new RHash(), new Map()]);
      steps.forEach(([which, action, number], value) => {
        const [hash, model] = pairs[which];
        const key = `k${number}`;
        expect(hash.get(str(key))).toBe(model.get(key));
        if (action === 'copy') pairs[number % 3] = [hash.copy(), new Map(model)];
        else
          for (const [one, own] of [
            [hash, str(key)],
            [model, key],
          ])
            one[action](own, value);
      });
      for (const [hash, model] of pairs) {
        expect(hash.size).toBe(model.size);
        expect(Array.from(hash.entries(), ({ key, value }) => [key.text, value])).toEqual([...model]);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('a visit meets no entry that was deleted on the way, even once the list has been compacted', () => {
  const hash = new RHash(Array.from({ length: 40 }, (_, key) => [key, key]));
  const met = [];
  hash.visit(({ key }) => {
    met.push(key);
    for (let other = key; other < key + 10; other++) hash.delete(other);
  });
  expect(met).toEqual([0, 10, 20, 30]);
  expect(hash.size).toBe(0);
});
