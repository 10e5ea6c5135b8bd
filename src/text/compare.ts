import { bytesFromText } from '../base/bytes.js';

/** Ruby's `<=>`: -1, 0 or 1 in the order of UTF-8 bytes, which is not JavaScript's order. */
export function compareStrings(a: string, b: string): number {
  if (a === b) return 0;
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    const left = a.charCodeAt(at);
    const right = b.charCodeAt(at);
    if (left === right) continue;
    if (left >= 0xd800 || right >= 0xd800) return Buffer.compare(bytesFromText(a), bytesFromText(b));
    return left < right ? -1 : 1;
  }
  return a.length < b.length ? -1 : 1;
}

/** Ruby's `casecmp`, which folds ASCII letters only. */
export function compareIgnoringCase(a: string, b: string): number {
  return compareStrings(asciiLowerCase(a), asciiLowerCase(b));
}

export function equalsIgnoringCase(a: string, b: string): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) {
    const left = a.charCodeAt(at);
    const difference = left ^ b.charCodeAt(at);
    if (difference !== 0 && (difference !== 32 || (left | 32) < 97 || (left | 32) > 122)) return false;
  }
  return true;
}

export function asciiLowerCase(text: string): string {
  return /[^\0-\x7f]/.test(text) ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text.toLowerCase();
}

/** Ruby's `length`: code points, and one for each byte that is not UTF-8. */
export function characterCount(text: string): number {
  if (!/[\ud800-\udbff]/.test(text)) return text.length;
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}
