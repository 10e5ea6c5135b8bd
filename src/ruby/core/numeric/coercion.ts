// What a number does with an operand of a class that it does not know.
import { compareNumbers } from '../../../values/numbers.js';
import {
  comparisonError,
  inspect,
  isNumeric,
  type Methods,
  type NativeMethod,
  type Numeric,
  RArray,
  RObject,
  type RValue,
  truthy,
  type VM,
} from '../../api.js';

function coerced(vm: VM, self: RValue, other: RValue): RValue[] | undefined {
  if (!vm.respondsTo(other, 'coerce', true)) return undefined;
  const pair = vm.send(other, 'coerce', [self]);
  if (pair instanceof RArray && pair.items.length === 2) return pair.items;
  throw vm.error('TypeError', 'coerce must return [x, y]');
}

export function coercionError(vm: VM, self: RValue, other: RValue): RObject {
  const shown = other instanceof RObject ? vm.className(other) : inspect(vm, other);
  return vm.error('TypeError', `${shown} can't be coerced into ${vm.className(self)}`);
}

export function operateCoerced(vm: VM, self: RValue, operator: string, other: RValue): RValue {
  const pair = coerced(vm, self, other);
  if (!pair) throw coercionError(vm, self, other);
  return vm.send(pair[0], operator, [pair[1]]);
}

/** Nil where the two have no order. */
export function compareCoerced(vm: VM, self: RValue, operator: string, other: RValue): RValue {
  const pair = coerced(vm, self, other);
  return pair ? vm.send(pair[0], operator, [pair[1]]) : null;
}

function relation(operator: string, holds: (order: number) => boolean): NativeMethod<Numeric> {
  return [
    1,
    1,
    (vm, self, args) => {
      const other = args[0];
      if (isNumeric(other)) return holds(compareNumbers(self, other));
      const answer = compareCoerced(vm, self, operator, other);
      if (answer === null) throw comparisonError(vm, self, other);
      return answer;
    },
  ];
}

/** Shared by Integer and Float. */
export const comparisonMethods: Methods<Numeric> = {
  '== ===': [
    1,
    1,
    (vm, self, args) => {
      const other = args[0];
      if (isNumeric(other)) return compareNumbers(self, other) === 0;
      return other instanceof RObject && other.klass !== undefined && truthy(vm.send(other, '==', [self]));
    },
  ],
  '<=>': [
    1,
    1,
    (vm, self, [other]) => {
      if (!isNumeric(other)) return compareCoerced(vm, self, '<=>', other);
      const order = compareNumbers(self, other);
      return Number.isNaN(order) ? null : order;
    },
  ],
  '<': relation('<', (order) => order < 0),
  '<=': relation('<=', (order) => order <= 0),
  '>': relation('>', (order) => order > 0),
  '>=': relation('>=', (order) => order >= 0),
};
