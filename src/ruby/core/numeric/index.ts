import {
  type Definitions,
  equal,
  Float,
  type Methods,
  type NativeMethod,
  RArray,
  type RProc,
  type RValue,
  takeKeywords,
  truthy,
  type VM,
} from '../../api.js';
import { refused } from '../declarations.js';
import { eachStep, RSequence } from '../range/sequence.js';
import { conversionFunctions, convertToDouble } from './conversion.js';
import { floatClass } from './float.js';
import { integerClass } from './integer.js';
import { mathModule } from './math.js';
import { rationalClass } from './rational.js';
import { toRational, zeroDivision } from './rational-value.js';
import { roundingMethods } from './rounding.js';

const isNegative = (vm: VM, value: RValue): boolean => truthy(vm.send(value, '<', [0]));

function floorDivide(vm: VM, self: RValue, other: RValue): RValue {
  if (equal(vm, 0, other)) throw zeroDivision(vm);
  return vm.send(vm.send(self, '/', [other]), 'floor');
}

function modulo(vm: VM, self: RValue, other: RValue): RValue {
  return vm.send(self, '-', [vm.send(other, '*', [floorDivide(vm, self, other)])]);
}

function step(vm: VM, self: RValue, args: RValue[], block: RProc | undefined): RValue {
  const positional = args.slice();
  const options = takeKeywords(vm, positional, ['by', 'to']);
  const end = options?.option('to') ?? positional[0] ?? null;
  const steps = { begin: self, end, step: options?.option('by') ?? positional[1] ?? 1, exclusive: false };
  if (equal(vm, steps.step, 0)) throw vm.error('ArgumentError', "step can't be 0");
  if (!block) return new RSequence(vm, self, 'step', args, steps);
  eachStep(vm, steps, block);
  return self;
}

function byRational(name: string): NativeMethod {
  return [0, 0, (vm, self) => vm.send(toRational(vm, self), name)];
}

/** Each is put in terms of a subclass's operators. */
const numericMethods: Methods = {
  '+@ real conj conjugate dup': [0, 0, (_vm, self) => self],
  clone: [0, 1, (_vm, self) => self],
  '-@': [0, 0, (vm, self) => vm.send(0, '-', [self])],
  '<=>': [1, 1, (_vm, self, [other]) => (self === other ? 0 : null)],
  'eql?': [1, 1, (vm, self, [other]) => vm.classOf(self) === vm.classOf(other) && equal(vm, self, other)],
  coerce: [
    1,
    1,
    (vm, self, [other]) =>
      new RArray(
        [other, self].map((value) =>
          vm.classOf(self) === vm.classOf(other) ? value : new Float(convertToDouble(vm, value)),
        ),
      ),
  ],
  div: [1, 1, (vm, self, [other]) => floorDivide(vm, self, other)],
  '% modulo': [1, 1, (vm, self, [other]) => modulo(vm, self, other)],
  divmod: [1, 1, (vm, self, [other]) => new RArray([floorDivide(vm, self, other), modulo(vm, self, other)])],
  remainder: [
    1,
    1,
    (vm, self, [other]) => {
      const rest = vm.send(self, '%', [other]);
      const differInSign = isNegative(vm, self) !== isNegative(vm, other);
      if (!differInSign || equal(vm, rest, 0)) return rest;
      return other instanceof Float && !Number.isFinite(other.value) ? self : vm.send(rest, '-', [other]);
    },
  ],
  fdiv: [1, 1, (vm, self, [other]) => vm.send(new Float(convertToDouble(vm, self)), '/', [other])],
  quo: [1, 1, (vm, self, [other]) => vm.send(toRational(vm, self), '/', [other])],
  'abs magnitude': [0, 0, (vm, self) => (isNegative(vm, self) ? vm.send(self, '-@') : self)],
  abs2: [0, 0, (vm, self) => vm.send(self, '*', [self])],
  numerator: byRational('numerator'),
  denominator: byRational('denominator'),
  to_int: [0, 0, (vm, self) => vm.send(self, 'to_i')],
  step: [0, 3, step],

  'integer?': [0, 0, () => false],
  'real? finite?': [0, 0, () => true],
  'infinite?': [0, 0, () => null],
  'zero?': [0, 0, (vm, self) => equal(vm, self, 0)],
  'nonzero?': [0, 0, (vm, self) => (equal(vm, self, 0) ? null : self)],
  'positive?': [0, 0, (vm, self) => truthy(vm.send(self, '>', [0]))],
  'negative?': [0, 0, isNegative],

  'imag imaginary': [0, 0, () => 0],
  'arg angle phase': [0, 0, (vm, self) => (isNegative(vm, self) ? new Float(Math.PI) : 0)],
  'rect rectangular': [0, 0, (_vm, self) => new RArray([self, 0])],
  polar: [0, 0, (vm, self) => new RArray([vm.send(self, 'abs'), vm.send(self, 'arg')])],
  ...roundingMethods((vm, self: RValue, digits, rounding) => {
    const name = ['floor', 'ceil', 'truncate'].includes(rounding) ? rounding : 'round';
    return vm.send(new Float(convertToDouble(vm, self)), name, [digits]);
  }),
};

export const numericClasses: readonly Definitions[] = [
  {
    Numeric: { superclass: 'Object', includes: ['Comparable'], methods: numericMethods },
    Kernel: { functions: [conversionFunctions, { Complex: refused('complex numbers') }] },
  },
  integerClass,
  floatClass,
  rationalClass,
  mathModule,
];
