// The operators that Integer and Float share.
import { fractionOf, fractionToDouble } from '../../../text/rounding.js';
import {
  addIntegers,
  divideIntegers,
  moduloIntegers,
  multiplyIntegers,
  subtractIntegers,
  toDouble,
  toInteger,
  truncate,
} from '../../../values/numbers.js';
import {
  Float,
  type Integer,
  isInteger,
  isNumeric,
  type Methods,
  type NativeMethod,
  type Numeric,
  RArray,
  type RValue,
  type VM,
} from '../../api.js';
import { operateCoerced } from './coercion.js';
import { finite, RRational, zeroDivision } from './rational-value.js';

function operator(
  name: string,
  onIntegers: (a: Integer, b: Integer, vm: VM) => RValue,
  onDoubles: (a: number, b: number, vm: VM) => RValue,
): NativeMethod<Numeric> {
  return [
    1,
    1,
    (vm, self, args) => {
      const other = args[0];
      if (isInteger(self) && isInteger(other)) return onIntegers(self, other, vm);
      return isNumeric(other) ? onDoubles(toDouble(self), toDouble(other), vm) : operateCoerced(vm, self, name, other);
    },
  ];
}

function nonZero<Divisor extends Integer>(vm: VM, divisor: Divisor): Divisor {
  if (divisor === 0) throw zeroDivision(vm);
  return divisor;
}

function floatModulo(a: number, b: number): number {
  const rest = a % b;
  return rest * b < 0 ? rest + b : rest;
}

export function bitLength(value: Integer): number {
  const size = value < 0 ? -BigInt(value) - 1n : BigInt(value);
  const hex = size.toString(16);
  return (hex.length - 1) * 4 + 32 - Math.clz32(Number.parseInt(hex[0], 16));
}

/** The limit on sizes counts an integer's bits. */
export function integerPower(vm: VM, base: bigint, exponent: bigint): bigint {
  if (base >= -1n && base <= 1n) return base ** (exponent === 0n ? 0n : 2n + (exponent % 2n));
  vm.checkSize(bitLength(base) * Number(exponent));
  return base ** exponent;
}

export function floatPower(base: number, exponent: number, vm: VM): Float {
  if (base < 0 && Number.isFinite(exponent) && !Number.isInteger(exponent)) throw vm.unsupported('complex numbers');
  if (base === 1 || (base === -1 && Math.abs(exponent) === Number.POSITIVE_INFINITY)) return new Float(1);
  if (base === 0 || !Number.isFinite(base) || !Number.isInteger(exponent) || Math.abs(exponent) > 400) {
    return new Float(exponent === 0.5 ? Math.sqrt(base) : base ** exponent);
  }
  // C's pow rounds correctly where V8's can miss by a bit, as for 10.0 ** -5.
  const [numerator, denominator] = fractionOf(Math.abs(base)).map((part) => part ** BigInt(Math.abs(exponent)));
  const size = exponent < 0 ? fractionToDouble(denominator, numerator) : fractionToDouble(numerator, denominator);
  return new Float(base < 0 && exponent % 2 ? -size : size);
}

function power(a: Integer, b: Integer, vm: VM): RValue {
  const size = integerPower(vm, BigInt(a), BigInt(b < 0 ? -b : b));
  return b < 0 ? new RRational(vm, 1n, size) : toInteger(size);
}

function multiply(a: Integer, b: Integer, vm: VM): Integer {
  if (typeof a === 'bigint' && typeof b === 'bigint') vm.checkSize(bitLength(a) + bitLength(b));
  return multiplyIntegers(a, b);
}

export const arithmeticMethods: Methods<Numeric> = {
  '+': operator('+', addIntegers, (a, b) => new Float(a + b)),
  '-': operator('-', subtractIntegers, (a, b) => new Float(a - b)),
  '*': operator('*', multiply, (a, b) => new Float(a * b)),
  '/': operator(
    '/',
    (a, b, vm) => divideIntegers(a, nonZero(vm, b)),
    (a, b) => new Float(a / b),
  ),
  '% modulo': operator(
    '%',
    (a, b, vm) => moduloIntegers(a, nonZero(vm, b)),
    (a, b, vm) => new Float(floatModulo(a, nonZero(vm, b))),
  ),
  '**': operator('**', power, floatPower),
  div: operator(
    'div',
    (a, b, vm) => divideIntegers(a, nonZero(vm, b)),
    (a, b, vm) => truncate(finite(vm, Math.floor(a / nonZero(vm, b)))),
  ),
  fdiv: operator(
    'fdiv',
    (a, b) =>
      new Float(
        a === 0 || b === 0 ? Number(a) / Number(b) : fractionToDouble(BigInt(b < 0 ? -a : a), BigInt(b < 0 ? -b : b)),
      ),
    (a, b) => new Float(a / b),
  ),
  divmod: operator(
    'divmod',
    (a, b, vm) => new RArray([divideIntegers(a, nonZero(vm, b)), moduloIntegers(a, b)]),
    (a, b, vm) => {
      const rest = a % nonZero(vm, b);
      const quotient = Number.isFinite(a) ? Math.round((a - rest) / b) - (rest * b < 0 ? 1 : 0) : a;
      return new RArray([truncate(finite(vm, quotient)), new Float(floatModulo(a, b))]);
    },
  ),
};
