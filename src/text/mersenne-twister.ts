const SIZE = 624;
const SHIFT = 397;

let beforeKey: Int32Array | undefined;

/** MT19937, seeded and bounded as Ruby's `Random` does it. */
export class MersenneTwister {
  private readonly state = new Int32Array(SIZE);
  private index = 0;

  /** The sign of the seed is ignored. */
  constructor(seed: number | bigint) {
    const words: number[] = [];
    let rest = BigInt(seed < 0 ? -seed : seed);
    do {
      words.push(Number(rest & 0xffffffffn) | 0);
      rest >>= 32n;
    } while (rest > 0n);
    // Ruby takes a top word of 1 for a guard and drops it, so 2**32 seeds as 0 does.
    if (words.length > 1 && words.at(-1) === 1) words.pop();
    if (words.length === 1) fill(this.state, words[0]);
    else this.fillFromKey(words);
  }

  /** 32 bits. */
  next(): number {
    // Each word is twisted as it is drawn, since most generators give one number.
    const { state, index } = this;
    this.index = (index + 1) % SIZE;
    const joined = (state[index] & 0x80000000) | (state[this.index] & 0x7fffffff);
    let bits = state[(index + SHIFT) % SIZE] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[index] = bits;
    bits ^= bits >>> 11;
    bits ^= (bits << 7) & 0x9d2c5680;
    bits ^= (bits << 15) & 0xefc60000;
    return (bits ^ (bits >>> 18)) >>> 0;
  }

  /** `rand`: in [0, 1). */
  float(): number {
    return ((this.next() >>> 5) * 2 ** 26 + (this.next() >>> 6)) / 2 ** 53;
  }

  /** In [0, 1], for an inclusive range of floats. */
  inclusiveFloat(): number {
    const bits = (BigInt(this.next()) << 32n) | BigInt(this.next());
    return Number((bits * (2n ** 53n + 1n)) >> 64n) / 2 ** 53;
  }

  /** `rand(count)` for a positive count: in [0, count). */
  below(count: number): number;
  below(count: number | bigint): number | bigint;
  below(count: number | bigint): number | bigint {
    if (count > 2 ** 32) {
      const value = this.bigUpTo(BigInt(count) - 1n);
      return value > Number.MAX_SAFE_INTEGER ? value : Number(value);
    }
    const limit = Number(count) - 1;
    if (limit <= 0) return 0;
    const mask = -1 >>> Math.clz32(limit);
    for (;;) {
      const value = (this.next() & mask) >>> 0;
      if (value <= limit) return value;
    }
  }

  bytes(count: number): Buffer {
    const bytes = Buffer.alloc(Math.ceil(count / 4) * 4);
    for (let at = 0; at < count; at += 4) bytes.writeUInt32LE(this.next(), at);
    return bytes.subarray(0, count);
  }

  /** Draws words from the top down, and starts again as soon as the value is too large. */
  private bigUpTo(limit: bigint): bigint {
    const bits = limit.toString(2).length;
    const mask = (1n << BigInt(bits)) - 1n;
    for (;;) {
      let value = 0n;
      for (let word = Math.ceil(bits / 32) - 1; word >= 0 && value <= limit; word--) {
        value |= (BigInt(this.next()) << BigInt(word * 32)) & mask;
      }
      if (value <= limit) return value;
    }
  }

  private fillFromKey(key: readonly number[]): void {
    const { state } = this;
    beforeKey ??= fill(new Int32Array(SIZE), 19650218);
    state.set(beforeKey);
    const keyedSteps = Math.max(SIZE, key.length);
    let last = state[0];
    for (let step = 0, i = 1; step < keyedSteps + SIZE - 1; step++, i = i === SIZE - 1 ? 1 : i + 1) {
      const spread = last ^ (last >>> 30);
      const at = step % key.length;
      last =
        step < keyedSteps
          ? ((state[i] ^ Math.imul(spread, 1664525)) + key[at] + at) | 0
          : ((state[i] ^ Math.imul(spread, 1566083941)) - i) | 0;
      state[i] = last;
    }
    state[0] = 0x80000000;
  }
}

function fill(state: Int32Array, seed: number): Int32Array {
  state[0] = seed;
  for (let i = 1; i < SIZE; i++) state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  return state;
}
