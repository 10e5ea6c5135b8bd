import { argumentError } from '../base/errors.js';
import { compareIgnoringCase, compareStrings, equalsIgnoringCase } from '../text/compare.js';
import { compatibleEncoding, incompatibleEncodings } from '../text/encodings.js';
import { compareNumbers } from './numbers.js';
import { DEFAULT, isUndef, RubySymbol } from './rich.js';
import { encodedText, isText, unboxed } from './strings.js';
import { Float, Hash, isNumeric, Rich, StringObject, type Value } from './value.js';

/** Puppet's `==`: strings ignore ASCII case at any depth, though hash keys don't. */
export function puppetEquals(a: Value, b: Value): boolean {
  if (typeof a === 'string')
    return typeof b === 'string'
      ? equalsIgnoringCase(a, b)
      : b instanceof StringObject && equalsIgnoringCase(a, b.text);
  if (a === null) return isUndef(b);
  return typeof a === 'boolean' ? a === b : compoundEquals(a, b);
}

function compoundEquals(a: Value, b: Value): boolean {
  if (a instanceof StringObject) return puppetEquals(a.text, b);
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((x, i) => puppetEquals(x, b[i]));
  if (a instanceof Hash) {
    if (!(b instanceof Hash) || a.size !== b.size) return false;
    // A missing key counts as undef, so {a => undef} == {b => 1}.
    for (const [key, entry] of a) if (!puppetEquals(b.get(unboxed(key)) ?? null, entry)) return false;
    return true;
  }
  return isUndef(a) ? isUndef(b) : rubyEquals(a, b);
}

/** Ruby's `==`. */
export function rubyEquals(a: Value, b: Value): boolean {
  if (a === b) return !(a instanceof Float && Number.isNaN(a.value));
  if (isNumeric(a)) return isNumeric(b) ? compareNumbers(a, b) === 0 : isTime(b) && b.equals(a);
  if (typeof a !== 'object' || a === null) return b instanceof StringObject && a === b.text;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((x, i) => rubyEquals(x, b[i]));
  if (a instanceof Rich) return a.equals(b);
  if (!(b instanceof Hash) || a.size !== b.size) return false;
  for (const [key, entry] of a) {
    const other = b.get(unboxed(key));
    if (other === undefined || !rubyEquals(entry, other)) return false;
  }
  return true;
}

/** Texts and integers are looked up, so that a long list of them costs no square. */
export function withoutItems(items: Value[], unwanted: readonly Value[]): Value[] {
  const texts = new Set(unwanted.filter(isText).map(String));
  const integers = new Set(unwanted.filter((item) => typeof item === 'number'));
  const others = unwanted.filter((item) => !isText(item));
  const rest = others.filter((item) => typeof item !== 'number');
  return items.filter((item) => {
    if (isText(item)) return !texts.has(unboxed(item));
    const isInteger = typeof item === 'number';
    return !(isInteger && integers.has(item)) && !(isInteger ? rest : others).some((other) => rubyEquals(item, other));
  });
}

/** The order behind Puppet's `<`, `<=`, `>` and `>=` for anything but types. NaN where a float is NaN. */
export function puppetCompare(a: Value, b: Value): number {
  if (isText(a)) {
    if (!isText(b)) return refuse('A String is not comparable to a non String');
    const [first, second] = [encodedText(a), encodedText(b)];
    return compatibleEncoding(first, second)
      ? compareIgnoringCase(first.text, second.text)
      : refuse(incompatibleEncodings(first, second));
  }
  if (isNumeric(a)) {
    if (isNumeric(b)) return compareNumbers(a, b);
    return isTime(b) ? 0 - (b.compare(a) ?? Number.NaN) : refuse('A Numeric is not comparable to non Numeric');
  }
  if (isSymbol(a)) return rubyCompare(a, b) ?? refuse('Symbol not comparable to non Symbol');
  if (isTime(a)) {
    return a.compare(b) ?? refuse(`${a.typeName}s are only comparable to ${a.typeName}s, Integers, and Floats`);
  }
  if (a instanceof Rich && a.typeName === 'SemVer') {
    return a.compare(b) ?? refuse('Versions not comparable to non Versions');
  }
  return refuse('Only Strings, Numbers, Timespans, Timestamps, and Versions are comparable');
}

/** The evaluator puts "Comparison of: A < B, is not possible. Caused by '...'." around the reason. */
function refuse(reason: string): never {
  throw argumentError(reason);
}

/** Ruby's `<=>`: undefined where the two have no order. */
export function rubyCompare(a: Value, b: Value): number | undefined {
  if (isText(a)) return isText(b) ? compareStrings(unboxed(a), unboxed(b)) : undefined;
  if (isNumeric(a)) {
    const order = isNumeric(b) ? compareNumbers(a, b) : isTime(b) ? 0 - (b.compare(a) ?? Number.NaN) : Number.NaN;
    return Number.isNaN(order) ? undefined : order;
  }
  if (Array.isArray(a)) return Array.isArray(b) ? compareArrays(a, b) : undefined;
  if (isSymbol(a)) return isSymbol(b) ? compareStrings(a.toString(), b.toString()) : undefined;
  return (a instanceof Rich ? a.compare(b) : undefined) ?? (rubyEquals(a, b) ? 0 : undefined);
}

function compareArrays(a: readonly Value[], b: readonly Value[]): number | undefined {
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    const order = rubyCompare(a[i], b[i]);
    if (order !== 0) return order;
  }
  return Math.sign(a.length - b.length);
}

/** Ruby's `uniq`: the first of each value, by `eql?`. */
export function uniqueValues(values: readonly Value[]): Value[] {
  if (values.length < 2) return values.slice();
  const seen = new Hash();
  for (const value of values) if (!seen.has(unboxed(value))) seen.set(value, value);
  return [...seen.values()];
}

function isTime(value: Value): value is Rich {
  return value instanceof Rich && (value.typeName === 'Timestamp' || value.typeName === 'Timespan');
}

function isSymbol(value: Value): value is Rich {
  return value === DEFAULT || value instanceof RubySymbol;
}
