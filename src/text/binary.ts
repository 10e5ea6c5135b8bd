/** Holds every byte beyond ASCII as a raw one (base/bytes.ts), as in a Ruby string whose encoding is binary. */
export function asBinaryText(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
}
