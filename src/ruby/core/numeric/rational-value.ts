import { fractionOf, fractionToDouble } from '../../../text/rounding.js';
import { Float, isInteger, RObject, type RValue, type VM } from '../../api.js';

export function greatestDivisor(a: bigint, b: bigint): bigint {
  let [x, y] = [a, b];
  while (y !== 0n) [x, y] = [y, x % y];
  return x < 0n ? -x : x;
}

export function zeroDivision(vm: VM): RObject {
  return vm.error('ZeroDivisionError', 'divided by 0');
}

/** In lowest terms, with a positive denominator. */
export class RRational extends RObject {
  readonly numerator: bigint;
  readonly denominator: bigint;

  constructor(vm: VM, numerator: bigint, denominator: bigint) {
    super(vm.classNamed('Rational'));
    if (denominator === 0n) throw zeroDivision(vm);
    const divisor = greatestDivisor(numerator, denominator) * (denominator < 0n ? -1n : 1n);
    this.numerator = numerator / divisor;
    this.denominator = denominator / divisor;
    this.freeze();
  }

  toDouble(): number {
    return fractionToDouble(this.numerator, this.denominator);
  }
}

export function finite(vm: VM, value: number): number {
  if (!Number.isFinite(value)) throw vm.error('FloatDomainError', String(value));
  return value;
}

/** The exact value of a number. */
export function toRational(vm: VM, value: RValue): RRational {
  if (value instanceof RRational) return value;
  if (isInteger(value)) return new RRational(vm, BigInt(value), 1n);
  if (value instanceof Float) return new RRational(vm, ...fractionOf(finite(vm, value.value)));
  const converted = vm.isA(value, 'Numeric') && vm.respondsTo(value, 'to_r') ? vm.send(value, 'to_r') : undefined;
  if (converted instanceof RRational) return converted;
  throw vm.error('TypeError', `can't convert ${vm.className(value)} into an exact number`);
}
