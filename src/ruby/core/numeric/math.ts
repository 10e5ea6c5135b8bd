import { binaryExponent } from '../../../text/rounding.js';
import {
  asDouble,
  asInt,
  type Definitions,
  Float,
  type Methods,
  type NativeMethod,
  RArray,
  type RValue,
  type VM,
} from '../../api.js';
import { bitLength } from './arithmetic.js';

function inDomain(vm: VM, name: string, value: RValue, least: number, most: number): number {
  const double = asDouble(vm, value);
  if (double < least || double > most) {
    throw vm.error('Math::DomainError', `Numerical argument is out of domain - ${name}`);
  }
  return double;
}

type Unary =
  | 'sin'
  | 'cos'
  | 'tan'
  | 'asin'
  | 'acos'
  | 'atan'
  | 'sinh'
  | 'cosh'
  | 'tanh'
  | 'asinh'
  | 'acosh'
  | 'atanh'
  | 'exp'
  | 'sqrt'
  | 'cbrt';

function unary(name: Unary, least = Number.NEGATIVE_INFINITY, most = Number.POSITIVE_INFINITY): Methods {
  return { [name]: [1, 1, (vm, _self, [value]) => new Float(Math[name](inDomain(vm, name, value, least, most)))] };
}

function binary(compute: (a: number, b: number) => number): NativeMethod {
  return [2, 2, (vm, _self, [a, b]) => new Float(compute(asDouble(vm, a), asDouble(vm, b)))];
}

/** Also for an integer beyond the largest double. */
function logarithm(vm: VM, name: 'log' | 'log2' | 'log10', value: RValue): number {
  const double = inDomain(vm, name, value, 0, Number.POSITIVE_INFINITY);
  if (typeof value !== 'bigint' || Number.isFinite(double)) return Math[name](double);
  const dropped = bitLength(value) - 53;
  return Math[name](Number(value >> BigInt(dropped))) + dropped * Math[name](2);
}

function gamma(vm: VM, value: RValue): number {
  const double = asDouble(vm, value);
  if (!Number.isInteger(double) || double < 1 || double > 23) throw vm.unsupported('Math.gamma beyond small integers');
  let product = 1;
  for (let factor = 2; factor < double; factor++) product *= factor;
  return product;
}

function scaled(value: number, exponent: number): number {
  const half = Math.trunc(exponent / 2);
  return value * 2 ** half * 2 ** (exponent - half);
}

const functions: Methods = {
  ...unary('sin'),
  ...unary('cos'),
  ...unary('tan'),
  ...unary('asin', -1, 1),
  ...unary('acos', -1, 1),
  ...unary('atan'),
  ...unary('sinh'),
  ...unary('cosh'),
  ...unary('tanh'),
  ...unary('asinh'),
  ...unary('acosh', 1),
  ...unary('atanh', -1, 1),
  ...unary('exp'),
  ...unary('sqrt', 0),
  ...unary('cbrt'),
  atan2: binary(Math.atan2),
  hypot: binary(Math.hypot),
  log: [
    1,
    2,
    (vm, _self, [value, base]) =>
      new Float(logarithm(vm, 'log', value) / (base === undefined ? 1 : logarithm(vm, 'log', base))),
  ],
  log2: [1, 1, (vm, _self, [value]) => new Float(logarithm(vm, 'log2', value))],
  log10: [1, 1, (vm, _self, [value]) => new Float(logarithm(vm, 'log10', value))],
  gamma: [1, 1, (vm, _self, [value]) => new Float(gamma(vm, value))],
  ldexp: [2, 2, (vm, _self, [value, exponent]) => new Float(scaled(asDouble(vm, value), asInt(vm, exponent)))],
  frexp: [
    1,
    1,
    (vm, _self, [value]) => {
      const double = asDouble(vm, value);
      const exponent = double !== 0 && Number.isFinite(double) ? binaryExponent(double) : 0;
      return new RArray([new Float(scaled(double, -exponent)), exponent]);
    },
  ],
};

export const mathModule: Definitions = {
  Math: { functions, constants: { PI: () => new Float(Math.PI), E: () => new Float(Math.E) } },
  'Math::DomainError': { superclass: 'ArgumentError' },
};
