// The crypt schemes of Poul-Henning Kamp ($1$) and Ulrich Drepper ($5$, $6$).
import { createHash } from 'node:crypto';

export const CRYPT_ALPHABET = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

const NOTHING = new Uint8Array();
const MD5_ORDER = [[0, 6, 12], [1, 7, 13], [2, 8, 14], [3, 9, 15], [4, 10, 5], [11]];

export function md5Crypt(key: Buffer, setting: string, magic = '$1$'): string {
  const saltText = setting.slice(magic.length).split('$')[0].slice(0, 8);
  const salt = Buffer.from(saltText);
  const parts = [key, Buffer.from(magic), salt, Buffer.alloc(key.length, digest('md5', [key, salt, key]))];
  for (let bits = key.length; bits > 0; bits >>= 1) parts.push(Buffer.of(bits & 1 ? 0 : key[0]));
  return `${magic}${saltText}$${encode(stretch('md5', digest('md5', parts), key, salt, 1000), MD5_ORDER)}`;
}

export function shaCrypt(key: Buffer, setting: string): string | undefined {
  const found = /^(\$([56])\$(?:rounds=([1-9]\d{3,8})\$|(?!rounds=))([^$]{0,16}))/.exec(setting);
  if (!found) return undefined;
  const [, prefix, id, rounds = '5000', saltText] = found;
  const algorithm = id === '5' ? 'sha256' : 'sha512';
  const salt = Buffer.from(saltText);
  const alternate = digest(algorithm, [key, salt, key]);
  const parts = [key, salt, Buffer.alloc(key.length, alternate)];
  for (let bits = key.length; bits > 0; bits >>= 1) parts.push(bits & 1 ? alternate : key);
  const start = digest(algorithm, parts);
  const disguise = (bytes: Buffer, copies: number): Buffer =>
    Buffer.alloc(bytes.length, digest(algorithm, new Array(copies).fill(bytes)));
  const result = stretch(algorithm, start, disguise(key, key.length), disguise(salt, 16 + start[0]), Number(rounds));
  return `${prefix}$${encode(result, shaOrder(result.length))}`;
}

function digest(algorithm: string, parts: readonly Uint8Array[]): Buffer {
  return createHash(algorithm).update(Buffer.concat(parts)).digest();
}

function stretch(algorithm: string, start: Buffer, key: Buffer, salt: Buffer, rounds: number): Buffer {
  let state = start;
  for (let round = 0; round < rounds; round++) {
    const [first, last] = round & 1 ? [key, state] : [state, key];
    state = digest(algorithm, [first, round % 3 ? salt : NOTHING, round % 7 ? key : NOTHING, last]);
  }
  return state;
}

/** Each group takes a byte from each third of the digest; SHA-256 and SHA-512 rotate them in opposite ways. */
function shaOrder(length: number): number[][] {
  const third = Math.floor(length / 3);
  const turn = length === 32 ? 2 : 1;
  const groups = Array.from({ length: third }, (_, i) =>
    [0, 1, 2].map((place) => i + third * ((place + i * turn) % 3)),
  );
  return [...groups, length === 32 ? [31, 30] : [63]];
}

function encode(bytes: Buffer, order: readonly (readonly number[])[]): string {
  let text = '';
  for (const group of order) {
    const bits = group.reduce((sum, index) => (sum << 8) | bytes[index], 0);
    for (let place = 0; place <= group.length; place++) text += CRYPT_ALPHABET[(bits >> (6 * place)) & 63];
  }
  return text;
}
