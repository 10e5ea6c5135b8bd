/** Up to this length, as for a digest, a string is made sooner from its codes than through a buffer. */
const SHORT = 64;

/** Holds every byte beyond ASCII as a raw one (base/bytes.ts), as in a Ruby string whose encoding is binary. */
export function asBinaryText(bytes: Uint8Array): string {
  if (bytes.length <= SHORT) {
    const codes = new Array<number>(bytes.length);
    for (let at = 0; at < bytes.length; at++) codes[at] = bytes[at] < 0x80 ? bytes[at] : 0xdc00 + bytes[at];
    return String.fromCharCode(...codes);
  }
  const units = Buffer.allocUnsafe(2 * bytes.length);
  for (let at = 0; at < bytes.length; at++) {
    units[2 * at] = bytes[at];
    units[2 * at + 1] = bytes[at] < 0x80 ? 0 : 0xdc;
  }
  return units.toString('utf16le');
}
