import { PupcError } from '../../base/errors.js';
import { checkValueSize } from '../../base/limits.js';
import { type Arithmetic, labelOfNode, type Negate } from '../../syntax/index.js';
import { TimeValue, arithmetic as timeArithmetic, Uri } from '../../types/scalars/index.js';
import { withoutItems } from '../../values/equality.js';
import {
  addIntegers,
  divideIntegers,
  MAX_INTEGER,
  MIN_INTEGER,
  moduloIntegers,
  multiplyIntegers,
  subtractIntegers,
  toDouble,
  toInteger,
  truncate,
} from '../../values/numbers.js';
import { labelOf, withArticle } from '../../values/printing.js';
import { Binary } from '../../values/rich.js';
import { isText, unboxed } from '../../values/strings.js';
import { Float, Hash, type Integer, isNumeric, type Numeric, type Value } from '../../values/value.js';
import { type Code, failure, locate, located } from '../code.js';
import type { Scope } from '../scope.js';
import { addsToMemo } from './accumulation.js';
import { compileExpression } from './compile.js';
import { coerceNumber } from './numbers.js';

// Any longer shift overflows or gives 0 or -1, so there is no need to carry it out in full.
const LONGEST_SHIFT = 4096;

export function compileNegation(node: Negate): Code {
  const operand = compileExpression(node.operand);
  return located(node, (scope) => {
    const value = coerceNumber(operand(scope), scope, node);
    if (value instanceof TimeValue) return timeArithmetic('*', value, -1);
    return value instanceof Float ? new Float(-value.value) : subtractIntegers(0, value);
  });
}

export function compileArithmetic(node: Arithmetic): Code {
  const leftCode = compileExpression(node.left);
  const rightCode = compileExpression(node.right);
  const step = addsToMemo(node) ? accumulate : combine;
  return (scope) => {
    const left = leftCode(scope);
    const right = rightCode(scope);
    try {
      const { secrecy } = scope.run;
      const result = step(node, left, right, scope) ?? calculate(node, left, right, scope);
      return secrecy.isAttentive && isNumeric(result) ? secrecy.derive([left, right], result) : result;
    } catch (thrown) {
      throw locate(thrown, node);
    }
  };
}

function accumulate(node: Arithmetic, left: Value, right: Value, scope: Scope): Value | undefined {
  const { accumulator } = scope.run;
  const result = combine(node, left, right, scope, accumulator.owns(left));
  if (result !== undefined) accumulator.take(result);
  return result;
}

/** The operators on collections, URIs and binaries. Undefined where the operands must be numbers. */
function combine(node: Arithmetic, left: Value, right: Value, scope: Scope, inPlace = false): Value | undefined {
  const { operator } = node;
  if (Array.isArray(left)) {
    if (operator === '-') return withoutItems(left, itemsOf(right));
    if (operator !== '+' && operator !== '<<') return undefined;
    const added = operator === '+' ? itemsOf(right) : [right];
    checkValueSize(scope.run.host.limits, left.length + added.length, 'An array');
    if (!inPlace) return left.concat(added);
    for (const item of added) left.push(item);
    return left;
  }
  if (left instanceof Hash) {
    if (operator === '<<') throw notApplicable(node, left);
    if (operator !== '+' && operator !== '-') return undefined;
    const result = inPlace ? left : new Hash(left);
    if (operator === '+') for (const [key, value] of entriesOf(right)) result.set(key, value);
    else for (const key of right instanceof Hash ? right.keys() : itemsOf(right)) result.delete(unboxed(key));
    checkValueSize(scope.run.host.limits, result.size, 'A hash');
    return result;
  }
  if (operator !== '+') return undefined;
  if (left instanceof Uri) {
    if (isText(right) || right instanceof Uri) return left.merge(unboxed(right));
    throw new PupcError('An URI can only be merged with an URI or String');
  }
  if (!(left instanceof Binary)) return undefined;
  if (right instanceof Binary) return new Binary(Buffer.concat([left.bytes, right.bytes]));
  throw new PupcError('Can only append Binary to a Binary');
}

function itemsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  return value instanceof Hash ? [...value] : [value];
}

/** A hash, a list of pairs, or a flat list of keys and values. */
function entriesOf(value: Value): Iterable<readonly [Value, Value]> {
  if (value instanceof Hash) return value;
  if (!Array.isArray(value)) throw new PupcError('Can only append Array or Hash to a Hash');
  if (value.length > 0 && value.every(Array.isArray)) {
    return value.map((pair, i) => {
      if (pair.length !== 2) throw new PupcError(`wrong array length at ${i} (expected 2, was ${pair.length})`);
      return [pair[0], pair[1]];
    });
  }
  if (value.length === 1 && value[0] instanceof Hash) return value[0];
  if (value.length % 2 !== 0) throw new PupcError('odd number of arguments for Hash');
  return Array.from({ length: value.length / 2 }, (_, i) => [value[2 * i], value[2 * i + 1]]);
}

function calculate(node: Arithmetic, leftValue: Value, rightValue: Value, scope: Scope): Value {
  const { operator } = node;
  const left = coerceNumber(leftValue, scope, node.left);
  const right = coerceNumber(rightValue, scope, node.right);
  if (operator === '%' && left instanceof Float) throw notApplicable(node, left);
  if (operator === '%' && right instanceof Float) throw notApplicable(node, left, right);
  if (left instanceof TimeValue || right instanceof TimeValue) return timeArithmetic(operator, left, right);
  if (operator === '<<' || operator === '>>') {
    if (left instanceof Float) throw notApplicable(node, left);
    return checked(node, shift(left, Number(truncate(toDouble(right))) * (operator === '<<' ? 1 : -1)));
  }
  if (left instanceof Float || right instanceof Float) return calculateFloat(node, left, right);
  if (operator === '+') return checked(node, addIntegers(left, right));
  if (operator === '-') return checked(node, subtractIntegers(left, right));
  if (operator === '*') return checked(node, multiplyIntegers(left, right));
  if (right === 0) throw failure('Division by 0', node.right);
  return checked(node, operator === '/' ? divideIntegers(left, right) : moduloIntegers(left, right));
}

function calculateFloat(node: Arithmetic, left: Numeric, right: Numeric): Float {
  const { operator } = node;
  const a = toDouble(left);
  const b = toDouble(right);
  const result = operator === '+' ? a + b : operator === '-' ? a - b : operator === '*' ? a * b : a / b;
  if (Math.abs(result) !== Number.POSITIVE_INFINITY) return new Float(result);
  throw failure(`The result of the ${operator} expression is Infinity`, node.left);
}

function shift(value: Integer, leftwards: number): Integer {
  return toInteger(BigInt(value) << BigInt(Math.max(-LONGEST_SHIFT, Math.min(LONGEST_SHIFT, leftwards))));
}

function checked(node: Arithmetic, value: Integer): Integer {
  if (typeof value === 'number' || (value >= MIN_INTEGER && value <= MAX_INTEGER)) return value;
  const [end, hex] = value > 0 ? ['max', `+0x${value.toString(16)}`] : ['min', `-0x${(-value).toString(16)}`];
  const expression = `A${withArticle(labelOfNode(node)).slice(1)}`;
  throw failure(`${expression} resulted in a value outside of Puppet Integer ${end} range, got '${hex}'`, node);
}

function notApplicable(node: Arithmetic, left: Value, right?: Value): PupcError {
  const when = right === undefined ? '' : ` when right side is ${withArticle(labelOf(right))}`;
  return failure(`Operator '${node.operator}' is not applicable to ${withArticle(labelOf(left))}${when}.`, node.left);
}
