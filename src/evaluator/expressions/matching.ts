// What `case`, selectors and `in` take for a match.

import { bytesFromText } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { isAscii, isWide, US_ASCII, UTF_8 } from '../../text/encodings.js';
import { SemVer, SemVerRange } from '../../types/scalars/index.js';
import { puppetEquals } from '../../values/equality.js';
import { toDouble } from '../../values/numbers.js';
import { Regexp } from '../../values/regexp.js';
import { Binary, DEFAULT, Type } from '../../values/rich.js';
import { isForeign, isText, type Text, textLike, unboxed } from '../../values/strings.js';
import { Hash, isNumeric, type StringObject, type Value } from '../../values/value.js';
import type { Scope } from '../scope.js';

/** A match sets `$0` and the groups; a miss leaves those of the last match. */
export function matchRegexp(regexp: Regexp, text: Text, scope: Scope): boolean {
  const groups = typeof text === 'string' ? regexp.regex.match(text)?.groups : encodedGroups(regexp, text);
  if (!groups) return false;
  scope.match = groups;
  scope.run.secrecy.noteMatch(groups, text);
  return true;
}

function encodedGroups({ regex, pattern }: Regexp, string: StringObject): Scope['match'] {
  if (isWide(string.encoding) || (isForeign(string) && !isAscii(pattern))) {
    const encoding = isAscii(pattern) ? US_ASCII : UTF_8;
    throw new PupcError(`incompatible encoding regexp match (${encoding} regexp with ${string.encoding} string)`);
  }
  const match = regex.match(string.text);
  return match && Array.from(match.groups, (group) => (group === undefined ? group : textLike(string, group)));
}

export function matches(value: Value, pattern: Value, scope: Scope): boolean {
  if (typeof pattern !== 'object' || pattern === null) return puppetEquals(value, pattern);
  if (pattern instanceof Regexp) return isText(value) && matchRegexp(pattern, value, scope);
  return pattern instanceof Type ? pattern.isInstance(value) : matchesStructure(value, pattern, scope);
}

export function matchesAny(value: Value, patterns: readonly Value[], scope: Scope): boolean {
  for (let i = 0; i < patterns.length; i++) if (matches(value, patterns[i], scope)) return true;
  return false;
}

function matchesStructure(value: Value, pattern: Value, scope: Scope): boolean {
  if (Array.isArray(pattern)) {
    if (!Array.isArray(value) || value.length !== pattern.length) return false;
    return pattern.every((item, i) => matches(value[i], item, scope));
  }
  if (pattern instanceof Hash) {
    return (
      value instanceof Hash &&
      [...pattern].every(([key, item]) => matches(value.get(unboxed(key)) ?? null, item, scope))
    );
  }
  if (pattern instanceof SemVer) return pattern.equals(asVersion(value) ?? null);
  if (pattern instanceof SemVerRange) return rangeIncludes(pattern, value);
  return pattern === DEFAULT || puppetEquals(value, pattern);
}

export function rangeIncludes(range: SemVerRange, value: Value): boolean {
  const version = asVersion(value);
  return version !== undefined && range.includes(version);
}

function asVersion(value: Value): SemVer | undefined {
  if (!isText(value)) return value instanceof SemVer ? value : undefined;
  try {
    return SemVer.parse(unboxed(value));
  } catch (thrown) {
    if (thrown instanceof PupcError) return undefined;
    throw thrown;
  }
}

export function isIn(sought: Value, haystack: Value, scope: Scope): boolean {
  const needle = unboxed(sought);
  if (isText(haystack)) {
    if (typeof needle === 'string') return unboxed(haystack).toLowerCase().includes(needle.toLowerCase());
    return needle instanceof Regexp && matchRegexp(needle, haystack, scope);
  }
  if (Array.isArray(haystack)) return isAmong(needle, haystack, scope);
  if (haystack instanceof Hash) {
    return (typeof needle === 'string' && haystack.has(needle)) || isAmong(needle, [...haystack.keys()], scope);
  }
  if (haystack instanceof SemVerRange) return rangeIncludes(haystack, needle);
  if (!(haystack instanceof Binary)) return false;
  if (isNumeric(needle)) return haystack.bytes.some((byte) => byte === toDouble(needle));
  if (typeof needle === 'string') return haystack.bytes.includes(bytesFromText(needle));
  return needle instanceof Binary && haystack.bytes.includes(needle.bytes);
}

/** A regexp or type looks for its matches, while a string or version takes the items for patterns. */
function isAmong(needle: Value, items: Value[], scope: Scope): boolean {
  if (typeof needle === 'string' || needle instanceof SemVer) return matchesAny(needle, items, scope);
  if (needle instanceof Regexp || needle instanceof Type) return items.some((item) => matches(item, needle, scope));
  return items.some((item) => puppetEquals(item, needle));
}
