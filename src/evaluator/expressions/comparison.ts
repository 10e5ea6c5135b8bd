import { isRescuable, PupcError } from '../../base/errors.js';
import type { Comparison, In, Match } from '../../syntax/index.js';
import { isAssignableForCertain } from '../../types/algebra/assignable.js';
import { typesEqual } from '../../types/index.js';
import { SemVerRange } from '../../types/scalars/index.js';
import { puppetCompare, puppetEquals } from '../../values/equality.js';
import { labelOf, rubyClassName, withArticle } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { Type } from '../../values/rich.js';
import { isText, unboxed } from '../../values/strings.js';
import type { Value } from '../../values/value.js';
import { type Code, failure, located } from '../code.js';
import { compileExpression } from './compile.js';
import { isIn, matchRegexp, rangeIncludes } from './matching.js';

function equals(left: Value, right: Value): boolean {
  return left instanceof Type ? right instanceof Type && typesEqual(left, right) : puppetEquals(left, right);
}

export function compileComparison(node: Comparison): Code {
  const left = compileExpression(node.left);
  const right = compileExpression(node.right);
  if (node.operator === '==') return (scope) => equals(left(scope), right(scope));
  if (node.operator === '!=') return (scope) => !equals(left(scope), right(scope));
  return (scope) => isOrdered(node, left(scope), right(scope));
}

function isOrdered(node: Comparison, left: Value, right: Value): boolean {
  const { operator } = node;
  const less = operator[0] === '<';
  const orEqual = operator.length === 2;
  if (left instanceof Type) {
    if (!(right instanceof Type)) return false;
    return (
      (less ? isAssignableForCertain(right, left) : isAssignableForCertain(left, right)) &&
      (orEqual || !typesEqual(left, right))
    );
  }
  try {
    const order = puppetCompare(left, right);
    return order === 0 ? orEqual : less ? order < 0 : order > 0;
  } catch (thrown) {
    if (!(thrown instanceof PupcError)) throw thrown;
    const operands = `${labelOf(left)} ${operator} ${labelOf(right)}`;
    throw failure(`Comparison of: ${operands}, is not possible. Caused by '${thrown.message}'.`, node);
  }
}

export function compileMatch(node: Match): Code {
  const leftCode = compileExpression(node.left);
  const rightCode = compileExpression(node.right);
  const wanted = node.operator === '=~';
  return located(node, (scope) => {
    const left = leftCode(scope);
    const pattern = rightCode(scope);
    if (pattern instanceof Type) return pattern.isInstance(left) === wanted;
    if (pattern instanceof SemVerRange) return rangeIncludes(pattern, left) === wanted;
    const regexp = asRegexp(pattern, node);
    if (isText(left)) {
      scope.run.matching = node;
      const isMatch = matchRegexp(regexp, left, scope);
      scope.run.matching = undefined;
      return isMatch === wanted;
    }
    throw failure(`Left match operand must result in a String value. Got ${withArticle(labelOf(left))}.`, node.left);
  });
}

function asRegexp(pattern: Value, node: Match): Regexp {
  if (pattern instanceof Regexp) return pattern;
  let cause = `no implicit conversion of ${pattern === null ? 'nil' : rubyClassName(pattern)} into String`;
  try {
    if (isText(pattern)) return Regexp.of(unboxed(pattern));
  } catch (thrown) {
    if (!isRescuable(thrown)) throw thrown;
    cause = thrown.message;
  }
  throw failure(`Can not convert right match operand to a regular expression. Caused by '${cause}'.`, node.right);
}

export function compileIn(node: In): Code {
  const left = compileExpression(node.left);
  const right = compileExpression(node.right);
  return located(node, (scope) => isIn(left(scope), right(scope), scope));
}
