// Ruby counts characters, and JavaScript counts UTF-16 units. Offsets here are units, and indexes are characters.
import { bytesFromText, isValidText, textFromBytes } from '../../../base/bytes.js';
import { characterCount } from '../../../text/compare.js';
import { compatibleEncoding, incompatibleEncodings, isWide } from '../../../text/encodings.js';
import { asString, type Integer, RString, type RValue, US_ASCII, UTF_8, type VM } from '../../api.js';

const ASTRAL = /[\ud800-\udbff]/;

export function ascii(text: string): RString {
  return new RString(text, US_ASCII);
}

/** A new string in another's encoding. */
export function like(model: { readonly encoding: string }, text: string): RString {
  return new RString(text, model.encoding);
}

/** The offset that lies `count` characters after `from`. */
export function offsetAfter(text: string, count: number, from = 0): number {
  if (!ASTRAL.test(text)) return from + count;
  let offset = from;
  for (let left = count; left > 0; left--) offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  return offset;
}

export function indexAt(text: string, offset: number): number {
  return ASTRAL.test(text) ? characterCount(text.slice(0, offset)) : offset;
}

/** The offset of an index that may count from the end. Undefined outside the text; its very end is inside. */
export function offsetOf(text: string, index: number): number | undefined {
  if (index === 0) return 0;
  const length = characterCount(text);
  return Math.abs(index) > length ? undefined : offsetAfter(text, index < 0 ? index + length : index);
}

export function hasValidEncoding({ text, encoding }: RString): boolean {
  return (encoding !== UTF_8 && encoding !== US_ASCII) || isValidText(text);
}

export function validText(vm: VM, string: RString): string {
  if (!hasValidEncoding(string)) throw vm.error('ArgumentError', `invalid byte sequence in ${string.encoding}`);
  return string.text;
}

export function commonEncoding(vm: VM, a: RString, b: RString): string {
  const encoding = compatibleEncoding(a, b);
  if (encoding) return encoding;
  throw vm.error('Encoding::CompatibilityError', incompatibleEncodings(a, b));
}

/** The text of an argument that is to be looked for in a string. */
export function partText(vm: VM, whole: RString, value: RValue): string {
  const part = asString(vm, value);
  commonEncoding(vm, whole, part);
  return part.text;
}

/** Without the modify hook. */
export function append(vm: VM, target: RString, part: RString): RString {
  if (target.encoding !== part.encoding) target.encoding = commonEncoding(vm, target, part);
  const first = part.text.charCodeAt(0);
  vm.checkSize(target.text.length + part.text.length, part.text.length);
  target.text += part.text;
  const mayCompleteCharacter = first >= 0xdc80 && first <= 0xdcbf && target.encoding === UTF_8;
  if (mayCompleteCharacter) target.text = textFromBytes(bytesFromText(target.text));
  return target;
}

/** The character with a code, as `Integer#chr` gives it. */
export function characterOf(vm: VM, code: Integer, encoding: string): RString {
  if (isWide(encoding)) throw vm.unsupported(`Integer#chr in ${encoding}`);
  if (typeof code === 'bigint') throw vm.error('RangeError', 'bignum out of char range');
  const isInvalid =
    encoding === UTF_8 ? code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) : encoding === US_ASCII && code > 0x7f;
  if (code < 0 || code > (encoding === UTF_8 ? 0xffffffff : 0xff))
    throw vm.error('RangeError', `${code} out of char range`);
  if (isInvalid) throw vm.error('RangeError', `invalid codepoint 0x${code.toString(16).toUpperCase()} in ${encoding}`);
  return encoding === UTF_8
    ? new RString(String.fromCodePoint(code))
    : RString.fromBytes(Uint8Array.of(code), encoding);
}
