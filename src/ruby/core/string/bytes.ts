import { crypt } from '../../../text/crypt.js';
import { isAscii } from '../../../text/encodings.js';
import { pack } from '../../../text/packing/pack.js';
import { type Unpacked, unpack } from '../../../text/packing/unpack.js';
import { toInteger } from '../../../values/numbers.js';
import {
  asDouble,
  asInt,
  asInteger,
  asString,
  asText,
  BINARY,
  Float,
  type Methods,
  RArray,
  RRange,
  RString,
  type RValue,
  str,
  takeKeywords,
  toS,
  US_ASCII,
  UTF_8,
  type VM,
} from '../../api.js';
import { clampSpan, rangeSpan } from '../range/span.js';
import { append } from './text.js';

export function bytesOf(vm: VM, value: RValue): Buffer {
  return asString(vm, value).bytes();
}

function fromLatin(bytes: string, encoding: string): RString {
  return RString.fromBytes(Buffer.from(bytes, 'latin1'), encoding);
}

function unpackAll(vm: VM, self: RString, args: RValue[]): RValue[] {
  const offset = asInt(vm, takeKeywords(vm, args, ['offset'])?.option('offset') ?? 0);
  const bytes = self.bytes();
  if (offset < 0) throw vm.error('ArgumentError', "offset can't be negative");
  if (offset > bytes.length) throw vm.error('ArgumentError', 'offset outside of string');
  return unpack(asText(vm, args[0]), bytes.toString('latin1', offset), (size) => vm.checkSize(size)).map(fieldValue);
}

function fieldValue(field: Unpacked): RValue {
  if (typeof field === 'bigint') return toInteger(field);
  if (typeof field === 'number') return new Float(field);
  return field && fromLatin(field.bytes, field.isAscii ? US_ASCII : BINARY);
}

/** True where each UTF-16 unit stands for one byte, which is its low half. */
function isBytewise({ text, encoding }: RString): boolean {
  return encoding !== UTF_8 || isAscii(text);
}

function byteAt(self: RString, index: number): number | undefined {
  if (!isBytewise(self)) return self.bytes().at(index);
  const unit = self.text.at(index);
  return unit === undefined ? unit : unit.charCodeAt(0) & 0xff;
}

function byteSlice(vm: VM, self: RString, [index, count]: RValue[]): RValue {
  const bytes = self.bytes();
  const isRange = index instanceof RRange && count === undefined;
  const span = isRange
    ? rangeSpan(vm, index, bytes.length)
    : clampSpan(asInt(vm, index), count === undefined ? 1 : asInt(vm, count), bytes.length);
  if (!span || (!isRange && count === undefined && span[1] === 0)) return null;
  return RString.fromBytes(bytes.subarray(span[0], span[0] + span[1]), self.encoding);
}

export const byteMethods: Methods<RString> = {
  bytesize: [0, 0, (_vm, self) => (isBytewise(self) ? self.text.length : self.bytes().length)],
  byteslice: [1, 2, byteSlice],
  getbyte: [1, 1, (vm, self, [index]) => byteAt(self, asInt(vm, index)) ?? null],
  setbyte: [
    2,
    2,
    (vm, self, [index, value]) => {
      const bytes = self.bytes();
      const at = asInt(vm, index);
      if (bytes.at(at) === undefined) throw vm.error('IndexError', `index ${at} out of string`);
      self.modify(vm);
      bytes[at < 0 ? at + bytes.length : at] = Number(BigInt(asInteger(vm, value)) & 255n);
      self.text = RString.fromBytes(bytes, self.encoding).text;
      return value;
    },
  ],
  sum: [
    0,
    1,
    (vm, self, [width = 16]) => {
      const total = self.bytes().reduce((sum, byte) => sum + byte, 0);
      const bits = asInt(vm, width);
      return bits > 0 ? total % 2 ** bits : total;
    },
  ],
  crypt: [1, 1, (vm, self, [salt]) => new RString(crypt(self.text, asText(vm, salt)), BINARY)],
  unpack: [
    1,
    2,
    (vm, self, args, block) => {
      const values = unpackAll(vm, self, args);
      if (block) for (const value of values) block.call1(value);
      return block ? null : new RArray(values);
    },
  ],
  unpack1: [1, 2, (vm, self, args) => unpackAll(vm, self, args)[0] ?? null],
};

export const packMethods: Methods<RArray> = {
  pack: [
    1,
    2,
    (vm, { items }, args) => {
      const buffer = takeKeywords(vm, args, ['buffer'])?.option('buffer') ?? null;
      const { bytes, encoding } = pack(asText(vm, args[0]), {
        items,
        integer: (item) => {
          if (item === null) throw vm.error('TypeError', 'no implicit conversion of nil into Integer');
          return BigInt(asInteger(vm, item));
        },
        double: (item) => asDouble(vm, item),
        bytes: (item, letter) => {
          if (item === null && !'mu'.includes(letter)) return '';
          return (letter === 'M' ? str(toS(vm, item)) : asString(vm, item)).bytes().toString('latin1');
        },
        checkSize: (size) => vm.checkSize(size),
      });
      if (buffer === null) return fromLatin(bytes, encoding);
      const target = asString(vm, buffer);
      target.modify(vm);
      return append(vm, target, fromLatin(bytes, target.encoding));
    },
  ],
};
