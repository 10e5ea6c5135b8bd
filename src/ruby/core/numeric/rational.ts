import { roundFraction } from '../../../text/rounding.js';
import { compareNumbers, toInteger } from '../../../values/numbers.js';
import {
  type Definitions,
  describeType,
  Float,
  hashCode,
  inspect,
  isInteger,
  type Methods,
  type NativeMethod,
  RArray,
  RString,
  type RValue,
  str,
  type VM,
} from '../../api.js';
import { floatPower, integerPower } from './arithmetic.js';
import { compareCoerced, operateCoerced } from './coercion.js';
import { conversion } from './conversion.js';
import { nextDouble } from './float.js';
import { RRational, toRational } from './rational-value.js';
import { roundingMethods } from './rounding.js';

type Fraction = readonly [numerator: bigint, denominator: bigint];
type Combine = (a: RRational, b: RRational) => Fraction;

const add: Combine = (a, b) => [
  a.numerator * b.denominator + b.numerator * a.denominator,
  a.denominator * b.denominator,
];
const subtract: Combine = (a, b) => [
  a.numerator * b.denominator - b.numerator * a.denominator,
  a.denominator * b.denominator,
];
const multiply: Combine = (a, b) => [a.numerator * b.numerator, a.denominator * b.denominator];
const divide: Combine = (a, b) => [a.numerator * b.denominator, a.denominator * b.numerator];

const isExact = (value: RValue): boolean => isInteger(value) || value instanceof RRational;

function operator(name: string, combine: Combine): NativeMethod<RRational> {
  return [
    1,
    1,
    (vm, self, [other]) => {
      if (isExact(other)) return new RRational(vm, ...combine(self, toRational(vm, other)));
      return other instanceof Float
        ? vm.send(new Float(self.toDouble()), name, [other])
        : operateCoerced(vm, self, name, other);
    },
  ];
}

function power(vm: VM, self: RRational, [other]: RValue[]): RValue {
  if (other instanceof Float) return floatPower(self.toDouble(), other.value, vm);
  if (!isExact(other)) return operateCoerced(vm, self, '**', other);
  const exponent = toRational(vm, other);
  if (exponent.denominator !== 1n) return floatPower(self.toDouble(), exponent.toDouble(), vm);
  const times = exponent.numerator < 0n ? -exponent.numerator : exponent.numerator;
  const [top, bottom] = [self.numerator, self.denominator].map((part) => integerPower(vm, part, times));
  return exponent.numerator < 0n ? new RRational(vm, bottom, top) : new RRational(vm, top, bottom);
}

function compareWith(vm: VM, self: RRational, other: RValue): RValue {
  if (isExact(other)) return compareNumbers(subtract(self, toRational(vm, other))[0], 0);
  return other instanceof Float
    ? vm.send(new Float(self.toDouble()), '<=>', [other])
    : compareCoerced(vm, self, '<=>', other);
}

/** The fraction with the smallest denominator in `low...high`, by continued fractions. Both are positive. */
function simplestBetween([a, b]: Fraction, [c, d]: Fraction): Fraction {
  const whole = roundFraction(a, b, 'ceil');
  if (whole * d < c) return [whole, 1n];
  const base = whole - 1n;
  const [numerator, denominator] = simplestBetween([d, c - base * d], [b, a - base * b]);
  return [base * numerator + denominator, numerator];
}

function rationalize(vm: VM, self: RValue, [tolerance]: RValue[]): RRational {
  const exact = toRational(vm, self);
  const sign = exact.numerator < 0n ? -1n : 1n;
  const size = new RRational(vm, exact.numerator * sign, exact.denominator);
  let margin = new RRational(vm, 0n, 1n);
  if (tolerance !== undefined && !isInteger(self)) margin = toRational(vm, vm.send(tolerance, 'abs'));
  else if (self instanceof Float && exact.denominator !== 1n) {
    const gap = subtract(toRational(vm, new Float(nextDouble(Math.abs(self.value)))), size);
    margin = new RRational(vm, gap[0], gap[1] * 2n);
  }
  if (margin.numerator === 0n) return exact;
  const [numerator, denominator] = simplestBetween(subtract(size, margin), add(size, margin));
  return new RRational(vm, numerator * sign, denominator);
}

const WRITTEN = /^\s*([-+]?)(\d(?:_?\d)*)?(?:\.(\d(?:_?\d)*))?(?:e([-+]?\d+))?(?:\/(\d(?:_?\d)*))?\s*/i;

function parseRational(vm: VM, text: RString, isStrict: boolean): RRational {
  const [all, sign, whole = '', fraction = '', exponent = '0', divisor = '1'] = Array.from(
    WRITTEN.exec(text.text) as RegExpExecArray,
    (part, at) => (at > 0 ? part?.replaceAll('_', '') : part),
  );
  if (isStrict && (all !== text.text || whole + fraction === '')) {
    throw vm.error('ArgumentError', `invalid value for convert(): ${inspect(vm, text)}`);
  }
  const shift = Number(exponent) - fraction.length;
  const scale = integerPower(vm, 10n, BigInt(Math.abs(shift)));
  const digits = BigInt(`${sign}0${whole}${fraction}`);
  return new RRational(vm, shift < 0 ? digits : digits * scale, BigInt(divisor) * (shift < 0 ? scale : 1n));
}

function convertToRational(vm: VM, value: RValue): RRational {
  if (value instanceof RString) return parseRational(vm, value, true);
  if (value !== null && vm.respondsTo(value, 'to_r')) return toRational(vm, vm.send(value, 'to_r'));
  throw vm.error('TypeError', `can't convert ${describeType(vm, value)} into Rational`);
}

const methods: Methods<RRational> = {
  numerator: [0, 0, (_vm, self) => toInteger(self.numerator)],
  denominator: [0, 0, (_vm, self) => toInteger(self.denominator)],
  '+': operator('+', add),
  '-': operator('-', subtract),
  '*': operator('*', multiply),
  '/ quo': operator('/', divide),
  '**': [1, 1, power],
  '-@': [0, 0, (vm, self) => new RRational(vm, -self.numerator, self.denominator)],
  '<=>': [1, 1, (vm, self, [other]) => compareWith(vm, self, other)],
  '==': [1, 1, (vm, self, [other]) => compareWith(vm, self, other) === 0],
  hash: [0, 0, (_vm, self) => hashCode(new RArray([self.numerator, self.denominator]))],
  coerce: [
    1,
    1,
    (vm, self, [other]) => {
      if (isExact(other)) return new RArray([toRational(vm, other), self]);
      if (other instanceof Float) return new RArray([other, new Float(self.toDouble())]);
      throw vm.error('TypeError', `${vm.className(other)} can't be coerced into Rational`);
    },
  ],
  to_i: [0, 0, (_vm, self) => toInteger(self.numerator / self.denominator)],
  to_f: [0, 0, (_vm, self) => new Float(self.toDouble())],
  to_s: [0, 0, (_vm, self) => str(`${self.numerator}/${self.denominator}`)],
  inspect: [0, 0, (_vm, self) => str(`(${self.numerator}/${self.denominator})`)],
  ...roundingMethods((vm, { numerator, denominator }: RRational, digits, rounding) => {
    const unit = integerPower(vm, 10n, BigInt(Math.abs(digits)));
    if (digits > 0) return new RRational(vm, roundFraction(numerator * unit, denominator, rounding), unit);
    return toInteger(roundFraction(numerator, denominator * unit, rounding) * unit);
  }),
};

const exactMethods: Methods = {
  to_r: [0, 0, toRational],
  rationalize: [0, 1, rationalize],
};

const stringMethods: Methods<RString> = { to_r: [0, 0, (vm, self) => parseRational(vm, self, false)] };

export const rationalClass: Definitions = {
  Rational: { superclass: 'Numeric', allocate: null, methods: [methods, exactMethods] },
  Integer: { methods: exactMethods },
  Float: { methods: exactMethods },
  String: { methods: stringMethods },
  NilClass: { methods: { 'to_r rationalize': [0, 1, (vm) => toRational(vm, 0)] } },
  Kernel: {
    functions: {
      Rational: conversion(
        2,
        (vm, [top, bottom = 1]) =>
          new RRational(vm, ...divide(convertToRational(vm, top), convertToRational(vm, bottom))),
      ),
    },
  },
};
