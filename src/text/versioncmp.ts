import { PupcError } from '../base/errors.js';
import { compareStrings } from './compare.js';

const SEGMENT = /[-.]|\d+|[^-.\d]+/g;

/** Puppet's `versioncmp`: -1, 0 or 1. */
export function versioncmp(a: string, b: string, ignoreTrailingZeroes = false): number {
  if (ignoreTrailingZeroes) return versioncmp(withoutTrailingZeroes(a), withoutTrailingZeroes(b));
  const left = a.match(SEGMENT) ?? [];
  const right = b.match(SEGMENT) ?? [];
  for (let i = 0; i < Math.min(left.length, right.length); i++) {
    if (left[i] !== right[i]) return compareSegments(left[i], right[i]);
  }
  return compareStrings(a, b);
}

/** A number with a leading zero is compared as text. */
function compareSegments(a: string, b: string): number {
  for (const separator of '-.') if (a === separator || b === separator) return a === separator ? -1 : 1;
  if (a.length !== b.length && /^[1-9]/.test(a) && /^[1-9]/.test(b)) return Math.sign(a.length - b.length);
  return compareStrings(a.toUpperCase(), b.toUpperCase());
}

/** Puppet strips any run of dots and zeroes, so that 10 equals 1. */
function withoutTrailingZeroes(version: string): string {
  const trimmed = version.replace(/-+$/, '');
  if (trimmed === '') throw new PupcError("undefined method `sub!' for nil:NilClass", { rubyClass: 'NoMethodError' });
  return trimmed.replace(/^[^-]*/, (first) => first.replace(/[.0]+(?=\n|$)/, ''));
}
