import { argumentError, PupcError } from '../../base/errors.js';
import { divideIntegers, moduloIntegers, toDouble, toInteger } from '../../values/numbers.js';
import { Float, type Numeric, type Value } from '../../values/value.js';
import { nanosecondsOf, TimeValue, wholePart } from './time-value.js';
import { Timespan } from './timespan.js';
import { Timestamp } from './timestamp.js';

type Operand = Numeric | TimeValue;

/** `+ - * / % << >>` where at least one side is a Timestamp or a Timespan. */
export function arithmetic(operator: string, left: Operand, right: Operand): Value {
  if (operator === '%' && left instanceof Float) throw notApplicable(operator, left);
  if (operator === '%' && right instanceof Float) throw notApplicable(operator, left, right);
  if (left instanceof Timespan) return onTimespan(operator, left, right);
  if (left instanceof TimeValue) return onTimestamp(operator, left, right);
  if (operator === '+' || (operator === '*' && right instanceof Timespan)) return arithmetic(operator, right, left);
  if (operator === '-' && right instanceof Timespan) return onTimespan(operator, Timespan.fromSeconds(left), right);
  throw notApplicable(operator, left, right);
}

function onTimestamp(operator: string, left: TimeValue, right: Operand): Value {
  if (operator === '+') {
    if (right instanceof Timestamp) throw argumentError('A Timestamp cannot be added to a Timestamp');
    return new Timestamp(left.nanoseconds + lengthOf(right));
  }
  if (operator !== '-') throw notApplicable(operator, left);
  const difference = left.nanoseconds - lengthOf(right);
  return right instanceof Timestamp ? new Timespan(difference) : new Timestamp(difference);
}

function onTimespan(operator: string, left: Timespan, right: Operand): Value {
  const length = left.nanoseconds;
  switch (operator) {
    case '+':
      return right instanceof Timestamp ? onTimestamp(operator, right, left) : new Timespan(length + lengthOf(right));
    case '-':
      if (right instanceof Timestamp) throw argumentError('A Timestamp cannot be subtracted from a Timespan');
      return new Timespan(length - lengthOf(right));
    case '*':
      if (right instanceof TimeValue) throw argumentError(`A Timestamp cannot be multiplied by ${label(right)}`);
      return new Timespan(right instanceof Float ? wholePart(Number(length) * right.value) : length * BigInt(right));
    case '/':
      return divide(length, right);
    case '%':
      if (typeof right === 'object') throw argumentError(`Can not do modulus on a Timespan using a ${label(right)}`);
      if (right === 0) throw new PupcError('Division by 0');
      return moduloIntegers(left.toInteger(), right);
    default:
      throw notApplicable(operator, left);
  }
}

function divide(length: bigint, divisor: Operand): Value {
  if (divisor instanceof Timespan) {
    const ratio = Number(length) / Number(divisor.nanoseconds);
    if (Math.abs(ratio) === Infinity) throw new PupcError('The result of the / expression is Infinity');
    return new Float(ratio);
  }
  if (divisor instanceof TimeValue) throw argumentError(`A Timespan cannot be divided by ${label(divisor)}`);
  if (toDouble(divisor) === 0) throw new PupcError('Division by 0');
  if (divisor instanceof Float) return new Timespan(wholePart(Math.floor(Number(length) / divisor.value)));
  return new Timespan(BigInt(divideIntegers(toInteger(length), divisor)));
}

function lengthOf(operand: Operand): bigint {
  return operand instanceof TimeValue ? operand.nanoseconds : nanosecondsOf(operand);
}

function label(operand: Operand): string {
  if (operand instanceof TimeValue) return `a ${operand.typeName}`;
  return operand instanceof Float ? 'a Float' : 'an Integer';
}

function notApplicable(operator: string, left: Operand, right?: Operand): PupcError {
  const when = right === undefined ? '' : ` when right side is ${label(right)}`;
  return new PupcError(`Operator '${operator}' is not applicable to ${label(left)}${when}.`);
}
