import { createHash } from 'node:crypto';
import { bytesFromText } from '../../base/bytes.js';
import { digestText } from '../../base/digest.js';
import { MersenneTwister } from '../../text/mersenne-twister.js';

export function digest(algorithm: string, ...parts: (string | Buffer)[]): Buffer {
  const hash = createHash(algorithm);
  for (const part of parts) hash.update(typeof part === 'string' ? bytesFromText(part) : part);
  return hash.digest();
}

/** Ruby's `Random`, with the text's digest for its seed. */
export function seededBy(algorithm: string, text: string): MersenneTwister {
  return new MersenneTwister(BigInt(`0x${digestText(algorithm, bytesFromText(text))}`));
}
