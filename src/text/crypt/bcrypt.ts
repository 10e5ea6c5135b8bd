const ALPHABET = './ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const SUBKEYS = 18;
const STATE_WORDS = SUBKEYS + 4 * 256;

let initialState: Int32Array | undefined;

export function bcrypt(key: Buffer, setting: string): string | undefined {
  const found = /^(\$2.\$(0[4-9]|[12]\d|3[01])\$)([./\dA-Za-z]{22})/.exec(setting);
  if (!found) return undefined;
  const salt = Buffer.from(respell(found[3], ALPHABET, BASE64), 'base64');
  const saltWords = cycledWords(salt);
  const keyWords = cycledWords(Buffer.concat([key, Buffer.of(0)]));
  initialState ??= fractionOfPi();
  const state = initialState.slice();
  expandKey(state, keyWords, saltWords);
  const noSalt = new Int32Array(4);
  for (let round = 2 ** Number(found[2]); round > 0; round--) {
    expandKey(state, keyWords, noSalt);
    expandKey(state, saltWords, noSalt);
  }
  const text = cycledWords(Buffer.from('OrpheanBeholderScryDoubt')).slice(0, 6);
  for (let step = 0; step < 64 * 3; step++) encipher(state, text, (step % 3) * 2);
  const hash = Buffer.alloc(24);
  for (let i = 0; i < 6; i++) hash.writeInt32BE(text[i], i * 4);
  return found[1] + encode(salt) + encode(hash.subarray(0, 23));
}

function encode(bytes: Buffer): string {
  return respell(bytes.toString('base64').replaceAll('=', ''), BASE64, ALPHABET);
}

function respell(text: string, from: string, to: string): string {
  return text.replace(/./g, (character) => to[from.indexOf(character)]);
}

function cycledWords(bytes: Buffer): Int32Array {
  const cycled = Buffer.alloc(SUBKEYS * 4, bytes);
  return Int32Array.from({ length: SUBKEYS }, (_, i) => cycled.readInt32BE(i * 4));
}

function expandKey(state: Int32Array, key: Int32Array, salt: Int32Array): void {
  for (let i = 0; i < SUBKEYS; i++) state[i] ^= key[i];
  const block = new Int32Array(2);
  for (let i = 0; i < STATE_WORDS; i += 2) {
    block[0] ^= salt[i & 2];
    block[1] ^= salt[(i & 2) + 1];
    encipher(state, block, 0);
    state[i] = block[0];
    state[i + 1] = block[1];
  }
}

function encipher(state: Int32Array, words: Int32Array, at: number): void {
  let left = words[at] ^ state[0];
  let right = words[at + 1];
  for (let round = 1; round <= 16; round++) {
    const high = state[SUBKEYS + (left >>> 24)] + state[SUBKEYS + 256 + ((left >>> 16) & 255)];
    const mixed = (high ^ state[SUBKEYS + 512 + ((left >>> 8) & 255)]) + state[SUBKEYS + 768 + (left & 255)];
    const next = right ^ mixed ^ state[round];
    right = left;
    left = next;
  }
  words[at] = right ^ state[17];
  words[at + 1] = left;
}

/** Blowfish starts from the digits of pi. Machin's formula gives them in less room than a table. */
function fractionOfPi(): Int32Array {
  const one = 1n << BigInt(STATE_WORDS * 32 + 64);
  const inverseTangent = (x: bigint): bigint => {
    let sum = 0n;
    for (let term = one / x, odd = 1n; term !== 0n; term /= -x * x, odd += 2n) sum += term / odd;
    return sum;
  };
  const digits = (16n * inverseTangent(5n) - 4n * inverseTangent(239n)).toString(16).slice(1);
  return Int32Array.from({ length: STATE_WORDS }, (_, i) => Number.parseInt(digits.slice(i * 8, i * 8 + 8), 16));
}
