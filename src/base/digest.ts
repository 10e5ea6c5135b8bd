import { createHash, hash } from 'node:crypto';

/** Node has had the one-shot form since 20.12. For a short input it takes a third of the time. */
export function digestText(algorithm: string, data: string | Uint8Array, encoding: 'hex' | 'binary' = 'hex'): string {
  return hash ? hash(algorithm, data, encoding) : createHash(algorithm).update(data).digest(encoding);
}

/** FNV-1a, for spreading texts over names or buckets. It is no digest: two texts may give the same. */
export function quickHash(text: string, start = 0): number {
  let code = start;
  for (let at = 0; at < text.length; at++) code = Math.imul(code ^ text.charCodeAt(at), 0x01000193);
  return code;
}
