import { roundInteger } from '../../../text/rounding.js';
import { addIntegers, moduloIntegers, subtractIntegers, toInteger } from '../../../values/numbers.js';
import {
  asInt,
  asInteger,
  BINARY,
  compare,
  type Definitions,
  Float,
  type Integer,
  isInteger,
  type Methods,
  type NativeMethod,
  RArray,
  type RClass,
  RRange,
  type RValue,
  US_ASCII,
  type VM,
} from '../../api.js';
import { yielding } from '../enumerator/enumerator.js';
import { stepCount } from '../range/sequence.js';
import { asEncoding } from '../string/encodings.js';
import { ascii, characterOf } from '../string/text.js';
import { arithmeticMethods, bitLength } from './arithmetic.js';
import { coercionError, comparisonMethods, operateCoerced } from './coercion.js';
import { convertToDouble } from './conversion.js';
import { greatestDivisor, zeroDivision } from './rational-value.js';
import { roundingMethods } from './rounding.js';

function isWord(value: RValue): value is number {
  return typeof value === 'number' && value >>> 0 === value;
}

function bitwise(
  name: string,
  onWords: (a: number, b: number) => number,
  combine: (a: bigint, b: bigint) => bigint,
): NativeMethod<Integer> {
  return [
    1,
    1,
    (vm, self, [other]) => {
      if (isWord(self) && isWord(other)) return onWords(self, other) >>> 0;
      if (isInteger(other)) return toInteger(combine(BigInt(self), BigInt(other)));
      if (other instanceof Float) throw coercionError(vm, self, other);
      return operateCoerced(vm, self, name, other);
    },
  ];
}

function shiftLeft(vm: VM, value: Integer, places: Integer): Integer {
  if (value === 0) return 0;
  if (isWord(value) && typeof places === 'number' && Math.abs(places) <= 21) return Math.floor(value * 2 ** places);
  vm.checkSize(Number(places));
  return toInteger(BigInt(value) << BigInt(places));
}

function bitsAt(vm: VM, self: Integer, [index, count]: RValue[]): Integer {
  const isRange = index instanceof RRange;
  if (isRange && index.begin === null) throw vm.unsupported('Integer#[] with a beginless range');
  const start = asInt(vm, isRange ? index.begin : index);
  const shifted = shiftLeft(vm, self, -start);
  let width = count === undefined ? 1 : asInt(vm, count);
  if (isRange) {
    if (index.end === null || asInt(vm, index.end) < start) return shifted;
    width = asInt(vm, index.end) - start + (index.exclusive ? 0 : 1);
  }
  return width < 0 ? shifted : toInteger(BigInt(shifted) & (BigInt(shiftLeft(vm, 1, width)) - 1n));
}

function masked(test: (common: bigint, mask: bigint) => boolean): NativeMethod<Integer> {
  return [
    1,
    1,
    (vm, self, [value]) => {
      const mask = BigInt(asInteger(vm, value));
      return test(BigInt(self) & mask, mask);
    },
  ];
}

function gcdAndLcm(vm: VM, self: Integer, other: RValue): Integer[] {
  if (!isInteger(other)) throw vm.error('TypeError', 'not an integer');
  const divisor = greatestDivisor(BigInt(self), BigInt(other));
  const product = BigInt(self) * BigInt(other);
  return [divisor, divisor && (product < 0n ? -product : product) / divisor].map(toInteger);
}

function modularPower(vm: VM, self: Integer, exponent: RValue, modulus: RValue): Integer {
  if (!isInteger(exponent) || !isInteger(modulus)) {
    const which = isInteger(exponent) ? 'all arguments are integers' : 'a 1st argument is integer';
    throw vm.error('TypeError', `Integer#pow() 2nd argument not allowed unless ${which}`);
  }
  if (exponent < 0) {
    throw vm.error('RangeError', 'Integer#pow() 1st argument cannot be negative when 2nd argument specified');
  }
  if (modulus === 0) throw zeroDivision(vm);
  let result = 1n;
  for (const bit of exponent.toString(2))
    result = (result * result * (bit === '1' ? BigInt(self) : 1n)) % BigInt(modulus);
  return moduloIntegers(toInteger(result), modulus);
}

function digits(vm: VM, self: Integer, [base = 10]: RValue[]): RArray {
  const radix = BigInt(asInteger(vm, base));
  if (radix < 2n) throw vm.error('ArgumentError', radix < 0n ? 'negative radix' : `invalid radix ${radix}`);
  if (self < 0) throw vm.error('Math::DomainError', 'out of domain');
  const found: RValue[] = [];
  for (let rest = BigInt(self); rest > 0n || found.length === 0; rest /= radix) found.push(toInteger(rest % radix));
  return new RArray(found);
}

function counting(name: string, step: number): NativeMethod<Integer> {
  return yielding(
    name,
    (vm, self: Integer, block, [last]) => {
      for (let at = self; compare(vm, at, last) * step <= 0; at = addIntegers(at, step)) block.call1(at);
      return self;
    },
    { least: 1, size: (vm, begin, [end]) => stepCount(vm, { begin, end, step, exclusive: false }) },
  );
}

const isEven = (value: Integer): boolean => (typeof value === 'number' ? value % 2 === 0 : value % 2n === 0n);

const methods: Methods<Integer> = {
  'to_s inspect': [
    0,
    1,
    (vm, self, [base = 10]) => {
      const radix = asInt(vm, base);
      if (radix < 2 || radix > 36) throw vm.error('ArgumentError', `invalid radix ${radix}`);
      return ascii(self.toString(radix));
    },
  ],
  'to_i to_int ord numerator': [0, 0, (_vm, self) => self],
  denominator: [0, 0, () => 1],
  to_f: [0, 0, (_vm, self) => new Float(Number(self))],
  chr: [
    0,
    1,
    (vm, self, [name]) =>
      characterOf(vm, self, name === undefined ? (self < 128 ? US_ASCII : BINARY) : asEncoding(vm, name)),
  ],
  coerce: [
    1,
    1,
    (vm, self, [other]) =>
      new RArray(isInteger(other) ? [other, self] : [new Float(convertToDouble(vm, other)), new Float(Number(self))]),
  ],
  '-@': [0, 0, (_vm, self) => subtractIntegers(0, self)],
  'abs magnitude': [0, 0, (_vm, self) => (self < 0 ? subtractIntegers(0, self) : self)],
  'succ next': [0, 0, (_vm, self) => addIntegers(self, 1)],
  pred: [0, 0, (_vm, self) => addIntegers(self, -1)],
  pow: [
    1,
    2,
    (vm, self, [exponent, modulus]) =>
      modulus === undefined ? vm.send(self, '**', [exponent]) : modularPower(vm, self, exponent, modulus),
  ],
  gcd: [1, 1, (vm, self, [other]) => gcdAndLcm(vm, self, other)[0]],
  lcm: [1, 1, (vm, self, [other]) => gcdAndLcm(vm, self, other)[1]],
  gcdlcm: [1, 1, (vm, self, [other]) => new RArray(gcdAndLcm(vm, self, other))],
  digits: [0, 1, digits],
  'integer?': [0, 0, () => true],
  'zero?': [0, 0, (_vm, self) => self === 0],
  'even?': [0, 0, (_vm, self) => isEven(self)],
  'odd?': [0, 0, (_vm, self) => !isEven(self)],

  '&': bitwise(
    '&',
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  '|': bitwise(
    '|',
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  '^': bitwise(
    '^',
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
  '~': [0, 0, (_vm, self) => subtractIntegers(-1, self)],
  '<<': [1, 1, (vm, self, [places]) => shiftLeft(vm, self, asInteger(vm, places))],
  '>>': [1, 1, (vm, self, [places]) => shiftLeft(vm, self, subtractIntegers(0, asInteger(vm, places)))],
  '[]': [1, 2, bitsAt],
  'allbits?': masked((common, mask) => common === mask),
  'anybits?': masked((common) => common !== 0n),
  'nobits?': masked((common) => common === 0n),
  bit_length: [0, 0, (_vm, self) => bitLength(self)],
  size: [0, 0, (_vm, self) => Math.max(Math.ceil(bitLength(self < 0 ? -self : self) / 8), 8)],

  times: yielding(
    'times',
    (_vm, self, block) => {
      for (let at = 0; at < self; at++) block.call1(at);
      return self;
    },
    { size: (_vm, self) => (self >= 1 ? self : 0) },
  ),
  upto: counting('upto', 1),
  downto: counting('downto', -1),
  ...roundingMethods((_vm, self: Integer, places, rounding) =>
    places >= 0 ? self : toInteger(roundInteger(BigInt(self), places, rounding)),
  ),
};

const statics: Methods<RClass> = {
  sqrt: [
    1,
    1,
    (vm, _klass, [value]) => {
      const square = BigInt(asInteger(vm, value));
      if (square < 0n) throw vm.error('Math::DomainError', 'Numerical argument is out of domain - "isqrt"');
      let root = 1n << BigInt(Math.ceil(bitLength(square) / 2));
      while (root * root > square) root = (root + square / root) / 2n;
      return toInteger(root);
    },
  ],
  try_convert: [1, 1, (vm, _klass, [value]) => (vm.respondsTo(value, 'to_int') ? vm.send(value, 'to_int') : null)],
};

export const integerClass: Definitions = {
  Integer: { superclass: 'Numeric', allocate: null, methods: [arithmeticMethods, comparisonMethods, methods], statics },
};
