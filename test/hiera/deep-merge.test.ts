import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PupcError } from '../../src/base/errors.js';
import { DeepMerge } from '../../src/hiera/deep-merge.js';
import { fromPlain, toPlain } from '../../src/values/plain.js';

// Random operands and options, with the results of the deep_merge gem.
const rows = readFileSync('fixtures/hiera/deep-merge.jsonl', 'utf8').trim().split('\n');

test('a deep merge gives what the gem gives, in the same order', () => {
  const differing = rows.flatMap((row) => {
    const { high, low, options } = JSON.parse(row);
    let outcome: object;
    try {
      outcome = { result: toPlain(new DeepMerge(fromPlain(options)).merge(fromPlain(high), fromPlain(low))) };
    } catch (thrown) {
      if (!(thrown instanceof PupcError)) throw thrown;
      outcome = { fails: true };
    }
    return JSON.stringify({ high, low, options, ...outcome }) === row ? [] : [`${row} gave ${JSON.stringify(outcome)}`];
  });
  expect(differing.sort((a, b) => a.length - b.length).slice(0, 5)).toEqual([]);
});
