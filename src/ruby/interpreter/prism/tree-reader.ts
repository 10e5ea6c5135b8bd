// Reads prism's serialised tree into prism's own nodes. Its own reader is one function of 1,500 lines that decodes
// each name with a TextDecoder, and takes three times as long in a first compile.
import { isUtf8 } from 'node:buffer';
import { type Node, type ProgramNode, type RubyString, StringFlags } from '@ruby/prism/src/nodes.js';
import { LAYOUTS } from './layouts.js';

/** 'PRISM', its version, a zero for having locations, and the name of the encoding with its length. */
const HEADER = 'PRISM\x02\x01\x00\x00\x05UTF-8';
const ABSENT = 0;
const SKIPPED = 255;

/** As much of prism's `Location` as the interpreter uses. */
class Location {
  constructor(
    private readonly code: Buffer,
    readonly startOffset: number,
    readonly length: number,
  ) {}

  endOffset(): number {
    return this.startOffset + this.length;
  }

  slice(): string {
    return this.code.toString('utf8', this.startOffset, this.endOffset());
  }
}

/** Undefined for code that has errors or is not UTF-8, which are left to prism's reader. */
export function readTree(code: Buffer, serialised: Buffer): ProgramNode | undefined {
  if (serialised.toString('latin1', 0, HEADER.length) !== HEADER) return undefined;
  return new TreeReader(code, serialised).read();
}

class TreeReader {
  private at = HEADER.length;
  /** Children come before their parent. */
  private readonly finished: (Node | null)[] = [];
  private readonly names: string[] = [];

  constructor(
    private readonly code: Buffer,
    private readonly bytes: Buffer,
  ) {}

  read(): ProgramNode | undefined {
    if (!this.skipPreamble()) return undefined;
    const { bytes } = this;
    const pool = bytes.readUInt32LE(this.at);
    this.at += 4;
    for (let entry = pool, end = pool + 8 * this.number(); entry < end; entry += 8) {
      const start = bytes.readUInt32LE(entry);
      this.names.push(bytes.toString('utf8', start, start + bytes.readUInt32LE(entry + 4)));
    }
    while (this.at < pool) {
      const type = bytes[this.at++];
      if (type === SKIPPED) this.at += 8;
      else this.finished.push(type === ABSENT ? null : this.node(type));
    }
    return this.finished[0] as ProgramNode;
  }

  /** False where there are errors. */
  private skipPreamble(): boolean {
    this.skipNumbers(1); // The first line's number
    this.at += 8; // A digest of the code
    this.skipNumbers(this.number()); // Where each line starts
    this.skipNumbers(3 * this.number()); // Comments
    for (let commented = this.number(); commented > 0; commented--) {
      this.skipNumbers(1);
      this.skipNumbers(this.number());
    }
    this.skipNumbers(4 * this.number()); // Magic comments
    this.skipNumbers(2 * this.number()); // __END__
    if (this.number() > 0) return false;
    for (let warnings = this.number(); warnings > 0; warnings--) {
      this.skipNumbers(1);
      this.skipBytes(this.number());
      this.skipNumbers(3);
    }
    this.at++; // Whether more input could mend an error
    return true;
  }

  private node(type: number): Node {
    const layout = LAYOUTS[type - 1];
    const letters = layout[1];
    const fields: unknown[] = [this.number(), this.location(), this.number()];
    for (let i = 0; i < letters.length; i++) fields.push(this.field(letters[i], fields[2] as number));
    const { finished } = this;
    for (let i = letters.length - 1; i >= 0; i--) {
      if (letters[i] === 'n') fields[i + 3] = finished.pop();
      else if (letters[i] === 'N') fields[i + 3] = finished.splice(finished.length - (fields[i + 3] as number));
    }
    return Reflect.construct(layout[0], fields);
  }

  /** For a list of nodes, its length. */
  private field(letter: string, flags: number): unknown {
    switch (letter) {
      case 'o':
        return this.bytes[this.at++] === 0 ? null : this.location();
      case 'n':
        return null;
      case 'l':
        return this.location();
      case 'c':
        return this.name();
      case 's':
        return this.string(flags);
      case 'C': {
        const names = [];
        for (let left = this.number(); left > 0; left--) names.push(this.name());
        return names;
      }
      case 'i':
        return this.integer();
      case 'b':
        return this.bytes[this.at++];
      case 'd':
        return this.bytes.readDoubleLE(this.skipBytes(8));
      default:
        return this.number();
    }
  }

  private location(): Location {
    return new Location(this.code, this.number(), this.number());
  }

  private name(): string | null {
    const number = this.number();
    return number === 0 ? null : this.names[number - 1];
  }

  private string(flags: number): RubyString {
    const { bytes } = this;
    const start = this.skipBytes(this.number());
    const isBinary = (flags & StringFlags.FORCED_BINARY_ENCODING) !== 0;
    const value = bytes.toString(isBinary ? 'latin1' : 'utf8', start, this.at);
    if (value.includes('\ufffd') && !isUtf8(bytes.subarray(start, this.at))) {
      return { value: bytes.toString('latin1', start, this.at), encoding: 'utf-8', validEncoding: false };
    }
    return { value, encoding: isBinary ? 'ascii-8bit' : 'utf-8', validEncoding: true };
  }

  private integer(): number | bigint {
    const isNegative = this.bytes[this.at++] !== 0;
    const words = this.number();
    if (words === 1) return isNegative ? -this.number() : this.number();
    let size = 0n;
    for (let word = 0; word < words; word++) size |= BigInt(this.number()) << BigInt(32 * word);
    return isNegative ? -size : size;
  }

  /** Seven bits a byte, the lowest first. */
  private number(): number {
    const { bytes } = this;
    let byte = bytes[this.at++];
    let value = byte & 0x7f;
    for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = bytes[this.at++];
      value += (byte & 0x7f) * scale;
    }
    return value;
  }

  private skipNumbers(count: number): void {
    const { bytes } = this;
    let { at } = this;
    for (let left = count; left > 0; ) if (bytes[at++] < 0x80) left--;
    this.at = at;
  }

  /** Gives where they start. */
  private skipBytes(count: number): number {
    this.at += count;
    return this.at - count;
  }
}
