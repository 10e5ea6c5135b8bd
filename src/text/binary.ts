/** Holds every byte beyond ASCII as a raw one (base/bytes.ts), as in a Ruby string whose encoding is binary. */
export function asBinaryText(bytes: Buffer): string {
  const units = Buffer.allocUnsafe(2 * bytes.length);
  for (let at = 0; at < bytes.length; at++) {
    units[2 * at] = bytes[at];
    units[2 * at + 1] = bytes[at] < 0x80 ? 0 : 0xdc;
  }
  return units.toString('utf16le');
}
