import { expect, test } from 'vitest';
import { callFaults, erbFaults, queryFaults, rubyFaults } from './fuzzing.js';
import {
  archiveFaults,
  envelopeFaults,
  hoconFaults,
  jsonFaults,
  marshalFaults,
  regexFaults,
  yamlFaults,
} from './fuzzing-formats.js';

// For a longer search: FUZZ_SEED=2 FUZZ_SCALE=50 npx vitest run test/safety/fuzz
const seed = Number(process.env.FUZZ_SEED ?? 1);
const scale = Number(process.env.FUZZ_SCALE ?? 1);

test.each([
  ["calls of Ruby's built-in methods", callFaults, 2000],
  ['mutated Ruby', rubyFaults, 400],
  ['generated ERB', erbFaults, 500],
  ['mutated queries', queryFaults, 1500],
  ['mutated YAML', yamlFaults, 1000],
  ['mutated JSON', jsonFaults, 500],
  ['mutated HOCON', hoconFaults, 500],
  ['mutated regular expressions', regexFaults, 1000],
  ['damaged Marshal dumps', marshalFaults, 500],
  ['damaged PKCS #7 envelopes', envelopeFaults, 300],
  ['damaged archives', archiveFaults, 300],
])('%s give a result or an error of their own', { timeout: 60_000 * scale }, (_, faults, count) => {
  expect([...faults(seed, count * scale)]).toEqual([]);
});
