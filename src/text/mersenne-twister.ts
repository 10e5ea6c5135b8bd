const SIZE = 624;
const SHIFT = 397;

/** MT19937, seeded and bounded as Ruby's `Random` does it. */
export class MersenneTwister {
  private readonly state = new Int32Array(SIZE);
  private index = SIZE;

  /** The sign of the seed is ignored. */
  constructor(seed: number | bigint) {
    const words: number[] = [];
    let rest = BigInt(seed < 0 ? -seed : seed);
    do {
      words.push(Number(rest & 0xffffffffn));
      rest >>= 32n;
    } while (rest > 0n);
    // Ruby takes a top word of 1 for a guard and drops it, so 2**32 seeds as 0 does.
    if (words.length > 1 && words.at(-1) === 1) words.pop();
    if (words.length === 1) this.fill(words[0]);
    else this.fillFromKey(words);
  }

  /** 32 bits. */
  next(): number {
    if (this.index === SIZE) this.twist();
    let bits = this.state[this.index++];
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

  private fill(seed: number): void {
    const { state } = this;
    state[0] = seed;
    for (let i = 1; i < SIZE; i++) state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  }

  private fillFromKey(key: readonly number[]): void {
    const { state } = this;
    this.fill(19650218);
    let i = 1;
    const mix = (factor: number, addend: number): void => {
      state[i] = (state[i] ^ Math.imul(state[i - 1] ^ (state[i - 1] >>> 30), factor)) + addend;
      if (++i === SIZE) [state[0], i] = [state[SIZE - 1], 1];
    };
    for (let step = 0; step < Math.max(SIZE, key.length); step++)
      mix(1664525, key[step % key.length] + (step % key.length));
    for (let step = 1; step < SIZE; step++) mix(1566083941, -i);
    state[0] = 0x80000000;
  }

  private twist(): void {
    const { state } = this;
    for (let i = 0; i < SIZE; i++) {
      const bits = (state[i] & 0x80000000) | (state[(i + 1) % SIZE] & 0x7fffffff);
      state[i] = state[(i + SHIFT) % SIZE] ^ (bits >>> 1) ^ (bits & 1 ? 0x9908b0df : 0);
    }
    this.index = 0;
  }
}
