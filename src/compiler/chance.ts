// Where the numbers come from that Puppet leaves to chance.
import { createHmac, randomBytes } from 'node:crypto';
import seedrandom from 'seedrandom';
import type { ProjectOptions } from './options.js';

const DRAW_BYTES = 8;

export const freshEntropy = (): string => randomBytes(32).toString('hex');

/** For results that may be used, and not only compared. A seed still wins. */
export function withEntropy(options: ProjectOptions): ProjectOptions {
  return { ...options, entropy: freshEntropy() };
}

/** Numbers in [0, 1), the same for one purpose and one seed or entropy. Those from entropy tell nothing of each other. */
export function chanceFor(purpose: string, { seed, entropy }: Pick<ProjectOptions, 'seed' | 'entropy'>): () => number {
  if (seed !== undefined || entropy === undefined) return seedrandom(`${purpose}\0${seed ?? ''}`);
  let [blocks, rest] = [0, Buffer.alloc(0)];
  return () => {
    if (rest.length === 0) rest = createHmac('sha512', entropy).update(`${blocks++}\0${purpose}`).digest();
    const bits = rest.readBigUInt64BE() >> 11n;
    rest = rest.subarray(DRAW_BYTES);
    return Number(bits) / 2 ** 53;
  };
}
