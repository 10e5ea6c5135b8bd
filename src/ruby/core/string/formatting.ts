import { isValidText } from '../../../base/bytes.js';
import { isAscii, UTF_8 } from '../../../text/encodings.js';
import { type FormatAdapter, sprintf } from '../../../text/sprintf.js';
import {
  asString,
  inspect,
  isInteger,
  RHash,
  RString,
  type RValue,
  symbol,
  toS,
  tryString,
  type VM,
} from '../../api.js';
import { lookUp } from '../hash/access.js';
import { convertToDouble, convertToInteger } from '../numeric/conversion.js';
import { RRational } from '../numeric/rational-value.js';
import { commonEncoding } from './text.js';

const newAdapter = (vm: VM): FormatAdapter<RValue> => ({
  toS: (value) => toS(vm, value),
  inspect: (value) => inspect(vm, value),
  toInteger: (value) => convertToInteger(vm, value),
  toFloat: (value) => convertToDouble(vm, value),
  asString: (value) => tryString(vm, value)?.text,
  asFraction: (value) => {
    if (isInteger(value)) return [BigInt(value), 1n];
    return value instanceof RRational ? [value.numerator, value.denominator] : undefined;
  },
  isHash: (value) => value instanceof RHash,
  entry: (hash, name) => {
    const key = symbol(name);
    const value = lookUp(vm, hash as RHash, key);
    return value === null && !(hash as RHash).has(key) ? undefined : value;
  },
});

/** `Kernel#format`. */
export function format(vm: VM, template: RValue, args: readonly RValue[]): RString {
  const { text, encoding } = asString(vm, template);
  const result = sprintf(text, args, vm.state(newAdapter));
  vm.checkSize(result.length);
  if (isAscii(result)) return new RString(result, encoding);
  const beyondAscii = [new RString(text, encoding), ...args].filter(
    (part) => part instanceof RString && !isAscii(part.text),
  ) as RString[];
  // An argument that is only inspected brings no byte of its own.
  const mixed = isValidText(result) ? beyondAscii.filter((part) => part.encoding === UTF_8) : beyondAscii;
  for (const part of mixed) commonEncoding(vm, mixed[0], part);
  return new RString(result, mixed[0]?.encoding ?? encoding);
}
