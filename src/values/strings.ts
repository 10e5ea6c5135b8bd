// Strings in either form: JavaScript's own, which stands for UTF-8, and a StringObject.
import { isValidText } from '../base/bytes.js';
import { PupcError, unsupported } from '../base/errors.js';
import { asBinaryText } from '../text/binary.js';
import {
  BINARY,
  compatibleEncoding,
  type EncodedText,
  incompatibleEncodings,
  isAscii,
  isWide,
  UTF_8,
} from '../text/encodings.js';
import { mapLeaves } from './nested.js';
import { Sensitive } from './rich.js';
import { Hash, StringObject, textIn, type Value } from './value.js';

export type Text = string | StringObject;

export function isText(value: unknown): value is Text {
  return typeof value === 'string' || value instanceof StringObject;
}

export function binaryString(bytes: Uint8Array): Text {
  return textIn(BINARY, asBinaryText(bytes));
}

/** A new string in another's encoding. */
export function textLike(model: Value, text: string): Text {
  return model instanceof StringObject ? textIn(model.encoding, text) : text;
}

export function encodedText(text: Text): EncodedText {
  return typeof text === 'string' ? { text, encoding: UTF_8 } : text;
}

/** For code that needs only a string's characters. Any other value passes through. */
export function unboxed<T>(value: T | StringObject): T | string {
  return value instanceof StringObject ? value.text : value;
}

/** The first StringObject at any depth, keys included, that passes the test. */
export function findStringObject(value: Value, test?: (found: StringObject) => boolean): StringObject | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (value instanceof StringObject) return !test || test(value) ? value : undefined;
  if (value instanceof Sensitive) return findStringObject(value.value, test);
  let found: StringObject | undefined;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length && !found; i++) found = findStringObject(value[i], test);
  } else if (value instanceof Hash) {
    value.forEach((entry, key) => {
      found ??= findStringObject(key, test) ?? findStringObject(entry, test);
    });
  }
  return found;
}

/** A copy with each string changed, those in keys and Sensitive values too. */
export function mapStrings(value: Value, change: (text: Text) => Value): Value {
  return mapLeaves(value, (leaf) => {
    if (isText(leaf)) return change(leaf);
    return leaf instanceof Sensitive ? new Sensitive(mapStrings(leaf.value, change)) : leaf;
  });
}

/** The value itself where it holds no StringObject. */
export function deeplyUnboxed(value: Value): Value {
  return findStringObject(value) ? mapStrings(value, String) : value;
}

/** Ruby's `Array#join`. The result has the first part's encoding, unless only another's can hold it. */
export function concatenate(parts: readonly Text[]): Text {
  if (parts.every((part) => typeof part === 'string')) return parts.join('');
  const texts: string[] = [];
  // It stands for all the parts so far, so that none is scanned twice.
  let decisive: EncodedText = { text: '', encoding: encodedText(parts[0]).encoding };
  for (const part of parts.map(encodedText)) {
    const encoding = compatibleEncoding(decisive, part);
    if (!encoding) {
      throw new PupcError(incompatibleEncodings(decisive, part), { rubyClass: 'Encoding::CompatibilityError' });
    }
    if (decisive.text === '' || !isAscii(part.text)) decisive = { text: sampleOf(part.text), encoding };
    texts.push(part.text);
  }
  return textIn(decisive.encoding, texts.join(''));
}

/** Text that is empty, ASCII or neither, as the whole is. */
function sampleOf(text: string): string {
  return isAscii(text) ? text.slice(0, 1) : '\x80';
}

/**
 * Gives an encoding to text that was made from the characters of other strings, by the rule of `concatenate`:
 * that of `first`, unless the text holds characters that only UTF-8 has, or bytes that came from `foreign`.
 */
export function derivedText(text: string, first: Value, foreign: StringObject | undefined): Text {
  if (isAscii(text)) return textLike(first, text);
  if (!foreign || isValidText(text)) return text;
  if (!/[^\0-\x7f\udc80-\udcff]/u.test(text)) return textLike(foreign, text);
  const pair = [encodedText(''), foreign];
  if (first instanceof StringObject && !isAscii(first.text)) pair.reverse();
  throw new PupcError(incompatibleEncodings(pair[0], pair[1]), { rubyClass: 'Encoding::CompatibilityError' });
}

/** True for a string whose characters are not those of UTF-8. */
export function isForeign({ text, encoding }: StringObject): boolean {
  return encoding !== UTF_8 && !isAscii(text);
}

/** Refuses a string whose characters only Ruby can make out, for code that would take its bytes for them. */
export function assertReadable(reader: string, value: Value): void {
  const found = findStringObject(value, (one) => isWide(one.encoding) || (one.encoding !== BINARY && isForeign(one)));
  if (!found) return;
  throw unsupported(`pupc cannot give ${reader} a string in ${found.encoding}`, {
    hint: "Convert it with encode('UTF-8') in the Ruby code that makes it.",
  });
}
