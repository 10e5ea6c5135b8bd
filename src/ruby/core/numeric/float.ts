import { roundFloat, roundFloatToInteger } from '../../../text/rounding.js';
import { toInteger, truncate } from '../../../values/numbers.js';
import { type Definitions, Float, hashCode, type Methods, RArray } from '../../api.js';
import { ascii } from '../string/text.js';
import { arithmeticMethods } from './arithmetic.js';
import { comparisonMethods } from './coercion.js';
import { convertToDouble } from './conversion.js';
import { finite } from './rational-value.js';
import { roundingMethods } from './rounding.js';

/** The nearest double above. */
export function nextDouble(value: number): number {
  if (value === 0) return Number.MIN_VALUE;
  if (!(value < Number.POSITIVE_INFINITY)) return value;
  const double = Float64Array.of(value);
  new BigInt64Array(double.buffer)[0] += value > 0 ? 1n : -1n;
  return double[0];
}

const methods: Methods<Float> = {
  'to_s inspect': [0, 0, (_vm, self) => ascii(self.toString())],
  to_f: [0, 0, (_vm, self) => self],
  'to_i to_int': [0, 0, (vm, self) => truncate(finite(vm, self.value))],
  coerce: [1, 1, (vm, self, [other]) => new RArray([new Float(convertToDouble(vm, other)), self])],
  quo: arithmeticMethods['/'],
  '-@': [0, 0, (_vm, self) => new Float(-self.value)],
  'abs magnitude': [0, 0, (_vm, self) => new Float(Math.abs(self.value))],
  next_float: [0, 0, (_vm, self) => new Float(nextDouble(self.value))],
  prev_float: [0, 0, (_vm, self) => new Float(-nextDouble(-self.value))],
  'nan?': [0, 0, (_vm, self) => Number.isNaN(self.value)],
  'finite?': [0, 0, (_vm, self) => Number.isFinite(self.value)],
  'infinite?': [0, 0, (_vm, { value }) => (Math.abs(value) === Number.POSITIVE_INFINITY ? Math.sign(value) : null)],
  'eql?': [1, 1, (_vm, self, [other]) => other instanceof Float && other.value === self.value],
  hash: [0, 0, (_vm, self) => hashCode(self)],
  ...roundingMethods((vm, { value }: Float, digits, rounding) =>
    digits > 0
      ? new Float(roundFloat(value, digits, rounding))
      : toInteger(roundFloatToInteger(finite(vm, value), digits, rounding)),
  ),
};

export const floatClass: Definitions = {
  Float: {
    superclass: 'Numeric',
    allocate: null,
    methods: [arithmeticMethods, comparisonMethods, methods],
    constants: {
      INFINITY: () => new Float(Number.POSITIVE_INFINITY),
      NAN: () => new Float(Number.NaN),
      EPSILON: () => new Float(Number.EPSILON),
      MAX: () => new Float(Number.MAX_VALUE),
      MIN: () => new Float(2 ** -1022),
      DIG: () => 15,
      MANT_DIG: () => 53,
      RADIX: () => 2,
      MAX_EXP: () => 1024,
      MIN_EXP: () => -1021,
      MAX_10_EXP: () => 308,
      MIN_10_EXP: () => -307,
    },
  },
};
