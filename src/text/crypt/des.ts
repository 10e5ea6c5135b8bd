// The traditional crypt(3). Its salt changes DES itself, so node:crypto cannot serve. The tables are those of FIPS 46-3.
import { CRYPT_ALPHABET } from './digests.js';

const KEY_CHOICE =
  '57 49 41 33 25 17 9 1 58 50 42 34 26 18 10 2 59 51 43 35 27 19 11 3 60 52 44 36 ' +
  '63 55 47 39 31 23 15 7 62 54 46 38 30 22 14 6 61 53 45 37 29 21 13 5 28 20 12 4';
const ROUND_KEY_CHOICE =
  '14 17 11 24 1 5 3 28 15 6 21 10 23 19 12 4 26 8 16 7 27 20 13 2 ' +
  '41 52 31 37 47 55 30 40 51 45 33 48 44 49 39 56 34 53 46 42 50 36 29 32';
const ROTATIONS = [1, 2, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23, 25, 27, 28];
const PERMUTATION = '16 7 20 21 29 12 28 17 1 15 23 26 5 18 31 10 2 8 24 14 32 27 3 9 19 13 30 6 22 11 4 25';
const FINAL_ROW = [40, 8, 48, 16, 56, 24, 64, 32];
const S_BOXES = [
  'e4d12fb83a6c59070f74e2d1a6cb953841e8d62bfc973a50fc8249175b3ea06d',
  'f18e6b34972dc05a3d47f28ec01a69b50e7ba4d158c6932fd8a13f42b67c05e9',
  'a09e63f51dc7b428d709346a285ecbf1d6498f30b12c5ae71ad069874fe3b52c',
  '7de3069a1285bc4fd8b56f03472c1ae9a690cb7df13e52843f06a1d8945bc72e',
  '2c417ab6853fd0e9eb2c47d150fa3986421bad78f9c5630eb8c71e2d6f09a453',
  'c1af92680d34e75baf427c9561de0b389ef528c3704a1db6432c95fabe17608d',
  '4b2ef08d3c975a61d0b7491ae35c2f8614bdc37eaf6805926bd814a7950fe23c',
  'd2846fb1a93e50c71fd8a374c56b0e927b419ce206adf35821e74a8dfc90356b',
];

type Bits = readonly number[];

export function desCrypt(key: Buffer, setting: string): string {
  const roundKeys = scheduleKeys(key);
  const expansion = saltedExpansion(CRYPT_ALPHABET.indexOf(setting[0]) | (CRYPT_ALPHABET.indexOf(setting[1]) << 6));
  const permutation = positions(PERMUTATION);
  let left: Bits = new Array(32).fill(0);
  let right = left;
  for (let pass = 0; pass < 25; pass++) {
    for (const roundKey of roundKeys) {
      const mixed = substitute(expansion.map((from, i) => right[from] ^ roundKey[i]));
      [left, right] = [right, left.map((bit, i) => bit ^ mixed[permutation[i]])];
    }
    [left, right] = [right, left];
  }
  const block = [...left, ...right];
  const bits = `${block.map((_, i) => block[FINAL_ROW[i % 8] - (i >> 3) - 1]).join('')}00`;
  return setting.slice(0, 2) + bits.replace(/.{6}/g, (six) => CRYPT_ALPHABET[Number.parseInt(six, 2)]);
}

function positions(table: string): number[] {
  return table.split(' ').map((position) => Number(position) - 1);
}

function scheduleKeys(key: Buffer): Bits[] {
  const halves = positions(KEY_CHOICE).map((at) => ((key[at >> 3] ?? 0) >> (6 - (at & 7))) & 1);
  const choice = positions(ROUND_KEY_CHOICE);
  return ROTATIONS.map((turn) => choice.map((at) => halves[(at < 28 ? 0 : 28) + ((at + turn) % 28)]));
}

function saltedExpansion(salt: number): number[] {
  return Array.from({ length: 48 }, (_, i) => {
    const at = (salt >> (i % 24)) & 1 ? (i + 24) % 48 : i;
    return (Math.floor(at / 6) * 4 + (at % 6) + 31) % 32;
  });
}

function substitute(bits: Bits): Bits {
  return S_BOXES.flatMap((box, i) => {
    const [a, b, c, d, e, f] = bits.slice(i * 6, i * 6 + 6);
    const value = Number.parseInt(box[a * 32 + f * 16 + b * 8 + c * 4 + d * 2 + e], 16);
    return [value >> 3, (value >> 2) & 1, (value >> 1) & 1, value & 1];
  });
}
