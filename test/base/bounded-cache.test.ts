import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedCache } from '../../src/base/bounded-cache.js';

test('an entry that is in use outlives any number that are not', () => {
  const cache = new BoundedCache(4);
  cache.set('hot', 1);
  for (let key = 0; key < 100; key++) {
    cache.set(key, key);
    expect(cache.get('hot')).toBe(1);
  }
  expect([cache.get(0), cache.get(99)]).toEqual([undefined, 99]);
});

test('it gives the latest value or none, and holds no more than its capacity', () => {
  const step = fc.tuple(fc.constantFrom('set', 'get', 'delete'), fc.nat(12), fc.integer({ min: 1, max: 6 }));
  const property = fc.property(fc.array(step, { size: 'large' }), (steps) => {
    const [cache, all] = [new BoundedCache(10), new Map()];
    for (const [action, key, weight] of steps) {
      if (action === 'get') expect([undefined, all.get(key)]).toContain(cache.get(key));
      else for (const table of [cache, all]) table[action](key, weight, weight);
    }
    expect([...all.keys()].reduce((sum, key) => sum + (cache.get(key) ?? 0), 0)).toBeLessThanOrEqual(10);
  });
  fc.assert(property, { seed: 1 });
});
