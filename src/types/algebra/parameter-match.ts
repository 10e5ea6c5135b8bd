import { puppetEquals } from '../../values/equality.js';
import { Regexp } from '../../values/regexp.js';
import { DEFAULT, Type } from '../../values/rich.js';
import { unboxed } from '../../values/strings.js';
import { Hash, type Value } from '../../values/value.js';
import { SemVer, SemVerRange } from '../scalars/index.js';

/** How a value meets a parameter of a URI or object type: as it would an option of `case`. */
export function matchesParameter(given: Value, wanted: Value): boolean {
  const value = unboxed(given);
  if (wanted === DEFAULT) return true;
  if (wanted instanceof Type) return wanted.isInstance(value);
  if (wanted instanceof Regexp) return typeof value === 'string' && wanted.regex.test(value);
  if (wanted instanceof SemVerRange) {
    const version = typeof value === 'string' && SemVer.isValid(value) ? SemVer.parse(value) : value;
    return version instanceof SemVer && wanted.includes(version);
  }
  if (Array.isArray(wanted)) {
    const sameLength = Array.isArray(value) && value.length === wanted.length;
    return sameLength && wanted.every((item, index) => matchesParameter(value[index], item));
  }
  if (wanted instanceof Hash) {
    return value instanceof Hash && [...wanted].every(([key, item]) => matchesParameter(value.get(key) ?? null, item));
  }
  return puppetEquals(value, wanted);
}
