import { formatIPv4, fullIPv6, reversedDigits } from '../../../text/ip-addresses.js';

export type IpVersion = 4 | 6;

const WIDTHS = { 4: 32n, 6: 128n };

/** By version: the leading bits of a block of addresses, and how many they are. */
type Blocks = Readonly<Record<IpVersion, readonly (readonly [leading: bigint, length: bigint])[]>>;

const BLOCKS = {
  loopback: { 4: [[127n, 8n]], 6: [[1n, 128n]] },
  private: {
    4: [
      [10n, 8n],
      [0xac1n, 12n],
      [0xc0a8n, 16n],
    ],
    6: [[0x7en, 7n]],
  },
  linkLocal: { 4: [[0xa9fen, 16n]], 6: [[0x3fan, 10n]] },
  mapped: { 4: [], 6: [[0xffffn, 96n]] },
} satisfies Record<string, Blocks>;

export function allOnes(version: IpVersion): bigint {
  return (1n << WIDTHS[version]) - 1n;
}

/** An address with a mask. Its bits may lie outside the mask. */
export class Subnet {
  constructor(
    readonly version: IpVersion,
    readonly bits: bigint,
    readonly mask = allOnes(version),
  ) {}

  get isValid(): boolean {
    return this.bits >= 0n && this.bits <= allOnes(this.version);
  }

  get hostMask(): bigint {
    return allOnes(this.version) ^ this.mask;
  }

  get first(): bigint {
    return this.bits & this.mask;
  }

  get last(): bigint {
    return this.bits | this.hostMask;
  }

  get prefixLength(): number {
    return Number(WIDTHS[this.version]) - (this.hostMask === 0n ? 0 : this.hostMask.toString(2).length);
  }

  /** The deprecated `::1.2.3.4`. */
  get isCompatible(): boolean {
    return this.version === 6 && this.bits > 1n && this.bits <= allOnes(4);
  }

  isIn(kind: keyof typeof BLOCKS): boolean {
    const blocks: Blocks = BLOCKS[kind];
    return blocks[this.version].some(([leading, length]) => this.bits >> (WIDTHS[this.version] - length) === leading);
  }

  covers(other: Subnet): boolean {
    return other.version === this.version && this.first <= other.first && this.last >= other.last;
  }

  at(bits: bigint, version = this.version): Subnet {
    return new Subnet(version, bits, this.mask & allOnes(version));
  }

  masked(mask: bigint): Subnet {
    return new Subnet(this.version, this.bits & mask, mask);
  }

  /** Undefined for a length that the version does not have. */
  withPrefix(length: bigint): Subnet | undefined {
    const ones = allOnes(this.version);
    return length < 0n || length > WIDTHS[this.version] ? undefined : this.masked(ones ^ (ones >> length));
  }

  /** In full, with no zeros left out. */
  format(bits = this.bits): string {
    return this.version === 4 ? formatIPv4(bits) : fullIPv6(bits);
  }

  reversed(): string {
    return reversedDigits(this.format());
  }
}
