// Marshal's format 4.8, for the values that code copies with `Marshal.load(Marshal.dump(x))`.

import { textFromBytes } from '../../base/bytes.js';
import { toInteger } from '../../values/numbers.js';
import {
  asString,
  BINARY,
  type Definitions,
  Float,
  RArray,
  RHash,
  RModule,
  RObject,
  RRange,
  RString,
  RSymbol,
  type RValue,
  str,
  symbol,
  US_ASCII,
  UTF_8,
  type VM,
} from '../api.js';
import { partly } from './declarations.js';

const SMALL = 2 ** 30;

class Writer {
  readonly bytes: number[] = [4, 8];
  private readonly symbols = new Map<string, number>();
  private readonly objects = new Map<unknown, number>();

  constructor(private readonly vm: VM) {}

  value(value: RValue): void {
    if (value === null || typeof value === 'boolean') this.tag(value === null ? '0' : value ? 'T' : 'F');
    else if (typeof value === 'number' && value >= -SMALL && value < SMALL) this.tag('i', value);
    else if (value instanceof RSymbol) this.symbol(value.name);
    else {
      const identity = value instanceof Float ? `f${value}` : value instanceof RObject ? value : {};
      const seen = this.objects.get(identity);
      if (seen !== undefined) this.tag('@', seen);
      else {
        this.objects.set(identity, this.objects.size);
        if (value instanceof RObject) this.object(value);
        else if (value instanceof Float) this.text('f', floatText(value.value));
        else this.bigInteger(BigInt(value));
      }
    }
  }

  private object(value: RObject): void {
    const { vm } = this;
    const isBare = !value.klass && !value.ivars;
    if (value instanceof RString && isBare && [UTF_8, US_ASCII, BINARY].includes(value.encoding)) {
      if (value.encoding !== BINARY) this.tag('I');
      this.text('"', value.text);
      if (value.encoding !== BINARY) this.fields([['E', value.encoding === UTF_8]]);
    } else if (value instanceof RArray && isBare) {
      this.tag('[', value.items.length);
      for (const item of value.items) this.value(item);
    } else if (value instanceof RHash && isBare && !value.byIdentity) {
      if (value.defaultProc) throw vm.error('TypeError', "can't dump hash with default proc");
      this.tag(value.defaultValue === null ? '{' : '}', value.size);
      for (const entry of value.entries()) for (const part of [entry.key, entry.value]) this.value(part);
      if (value.defaultValue !== null) this.value(value.defaultValue);
    } else if (value instanceof RModule && value.name) this.text(vm.isA(value, 'Class') ? 'c' : 'm', value.name);
    else if (value instanceof RRange)
      this.instance('Range', [
        ['excl', value.exclusive],
        ['begin', value.begin],
        ['end', value.end],
      ]);
    else if (
      value.constructor === RObject &&
      value.klass?.name &&
      !['marshal_dump', '_dump'].some((hook) => vm.respondsTo(value, hook, true))
    ) {
      this.instance(value.klass.name, [...(value.ivars ?? [])]);
    } else throw vm.unsupported(`Marshal.dump of ${vm.className(value)}`);
  }

  private instance(className: string, fields: [string, RValue][]): void {
    this.tag('o');
    this.symbol(className);
    this.fields(fields);
  }

  private fields(fields: [string, RValue][]): void {
    this.number(fields.length);
    for (const [name, value] of fields) {
      this.symbol(name);
      this.value(value);
    }
  }

  private symbol(name: string): void {
    const seen = this.symbols.get(name);
    if (seen !== undefined) this.tag(';', seen);
    else {
      this.symbols.set(name, this.symbols.size);
      const isAscii = /^[\0-\x7f]*$/.test(name);
      if (!isAscii) this.tag('I');
      this.text(':', name);
      if (!isAscii) this.fields([['E', true]]);
    }
  }

  private bigInteger(value: bigint): void {
    const hex = (value < 0n ? -value : value).toString(16);
    const words = Math.ceil(hex.length / 4);
    this.tag('l');
    this.tag(value < 0n ? '-' : '+', words);
    for (const byte of Buffer.from(hex.padStart(words * 4, '0'), 'hex').reverse()) this.bytes.push(byte);
  }

  private text(tag: string, text: string): void {
    const bytes = str(text).bytes();
    this.tag(tag, bytes.length);
    for (const byte of bytes) this.bytes.push(byte);
  }

  private tag(tag: string, count?: number): void {
    this.bytes.push(tag.charCodeAt(0));
    if (count !== undefined) this.number(count);
  }

  private number(value: number): void {
    const parts: number[] = [];
    for (let rest = value; rest !== 0 && rest !== -1; rest >>= 8) parts.push(rest & 0xff);
    if (value > -124 && value < 123) this.bytes.push((value + 5 * Math.sign(value)) & 0xff);
    else this.bytes.push((parts.length * Math.sign(value)) & 0xff, ...parts);
  }
}

function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, 0) ? '0' : '-0';
  const [digits, exponent] = value.toExponential().split('e');
  const isPlain = Number(exponent) >= -4 && Number(exponent) < digits.replace(/\D/g, '').length;
  return isPlain ? String(value) : `${digits}e${Number(exponent)}`;
}

class Reader {
  private at = 2;
  private readonly symbols: RSymbol[] = [];
  private readonly objects: RValue[] = [];

  constructor(
    private readonly vm: VM,
    private readonly bytes: Buffer,
  ) {}

  value(): RValue {
    const tag = String.fromCharCode(this.take(1)[0]);
    switch (tag) {
      case '0':
        return null;
      case 'T':
      case 'F':
        return tag === 'T';
      case 'i':
        return this.number();
      case ';':
        return this.symbols[this.number()] ?? null;
      case '@':
        return this.objects[this.number()] ?? null;
      case ':':
        return this.symbols[this.symbols.push(symbol(this.text())) - 1];
      case '"':
        return this.keep(RString.fromBytes(this.take(this.number())));
      case 'f':
        return this.keep(new Float(Number(this.text().replace('inf', 'Infinity'))));
      case 'l': {
        const sign = this.take(1)[0] === 0x2d ? -1n : 1n;
        return this.keep(
          toInteger(
            sign *
              BigInt(
                `0x0${Buffer.from(this.take(this.number() * 2))
                  .reverse()
                  .toString('hex')}`,
              ),
          ),
        );
      }
      case 'c':
      case 'm':
        return this.keep(this.vm.constant(this.text()));
      case 'I':
        return this.encoded();
      case '[': {
        const array = this.keep(new RArray());
        for (let left = this.number(); left > 0; left--) array.items.push(this.value());
        return array;
      }
      case '{':
      case '}': {
        const hash = this.keep(new RHash());
        for (let left = this.number(); left > 0; left--) hash.set(this.value(), this.value());
        if (tag === '}') hash.defaultValue = this.value();
        return hash;
      }
      case 'o':
        return this.instance();
      default:
        throw this.vm.unsupported(`Marshal.load of type '${tag}'`);
    }
  }

  private encoded(): RValue {
    const value = this.value();
    const fields = this.fields();
    if (fields.size !== 1 || !fields.has('E'))
      throw this.vm.unsupported('Marshal.load of a value with instance variables');
    if (value instanceof RString)
      Object.assign(
        value,
        fields.get('E') ? { text: textFromBytes(value.bytes()), encoding: UTF_8 } : { encoding: US_ASCII },
      );
    return value;
  }

  private instance(): RValue {
    const name = this.name();
    if (name === 'Range') {
      const range = this.keep(new RRange(null, null, false));
      const fields = this.fields();
      return Object.assign(range, {
        begin: fields.get('begin') ?? null,
        end: fields.get('end') ?? null,
        exclusive: fields.get('excl') === true,
      }).freeze();
    }
    const klass = this.vm.constant(name);
    if (!this.vm.isA(klass, 'Class')) throw this.vm.error('ArgumentError', `${name} does not refer to class`);
    const object = this.keep(this.vm.allocate(this.vm.classNamed(name)));
    for (const [ivar, value] of this.fields()) object.setIvar(ivar, value);
    return object;
  }

  private fields(): Map<string, RValue> {
    const fields = new Map<string, RValue>();
    for (let left = this.number(); left > 0; left--) fields.set(this.name(), this.value());
    return fields;
  }

  private name(): string {
    const name = this.value();
    if (name instanceof RSymbol) return name.name;
    throw this.vm.error('ArgumentError', 'dump format error for symbol');
  }

  private keep<T extends RValue>(value: T): T {
    this.objects.push(value);
    return value;
  }

  private text(): string {
    return textFromBytes(this.take(this.number()));
  }

  private number(): number {
    const first = this.take(1).readInt8();
    if (first === 0 || Math.abs(first) > 4) return first - 5 * Math.sign(first);
    const size = Math.abs(first);
    return this.take(size).readUIntLE(0, size) - (first < 0 ? 2 ** (8 * size) : 0);
  }

  private take(count: number): Buffer {
    if (count < 0 || this.at + count > this.bytes.length)
      throw this.vm.error('ArgumentError', 'marshal data too short');
    this.at += count;
    return this.bytes.subarray(this.at - count, this.at);
  }
}

export const marshalModule: Definitions = {
  Marshal: {
    functions: {
      dump: [
        1,
        2,
        (vm, _self, [value, target]) => {
          const writer = new Writer(vm);
          writer.value(value);
          const dumped = RString.fromBytes(Uint8Array.from(writer.bytes));
          return target instanceof RObject ? vm.send(target, '<<', [dumped]) : dumped;
        },
      ],
      'load restore': partly('Marshal.load', [
        1,
        1,
        (vm, _self, [source]) => {
          const bytes = asString(vm, source instanceof RString ? source : vm.send(source, 'read')).bytes();
          if (bytes.length < 2 || (bytes[0] === 4 && bytes[1] === 8)) return new Reader(vm, bytes).value();
          throw vm.error(
            'TypeError',
            `incompatible marshal file format (can't be read)\n\tformat version 4.8 required; ${bytes[0]}.${bytes[1]} given`,
          );
        },
      ]),
    },
  },
};
