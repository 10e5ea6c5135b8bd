// A match made in a test or a branch is forgotten when the whole conditional ends.
import type { Block, Case, Conditional, Expression, Selector } from '../../syntax/index.js';
import { rubyToS } from '../../values/printing.js';
import { isTruthy, type Value } from '../../values/value.js';
import { type Code, failure, locate } from '../code.js';
import type { Scope } from '../scope.js';
import { compileBlock, compileExpression, withoutParentheses } from './compile.js';
import { matches } from './matching.js';

export function compileConditional(node: Conditional): Code {
  const test = compileExpression(node.test);
  const body = compileBranch(node, 0, node.body);
  const otherwise = compileBranch(node, 1, node.otherwise);
  const wanted = node.kind === 'if';
  return (scope) => {
    const { match } = scope;
    const value = isTruthy(test(scope)) === wanted ? body(scope) : otherwise(scope);
    scope.match = match;
    return value;
  };
}

function compileBranch(node: Expression, index: number, block: Block): Code {
  const body = compileBlock(block);
  return (scope) => {
    scope.run.onStep?.(node, index);
    return body(scope);
  };
}

export function compileCase(node: Case): Code {
  const branches = node.options.flatMap((option, i) => {
    const body = compileBranch(node, i, option.body);
    return option.values.map((pattern): Branch => [pattern, body]);
  });
  return compileChoice(node, branches, () => null);
}

export function compileSelector(node: Selector): Code {
  const branches = node.options.map((option, i): Branch => [option.match, compileBranch(node, i, [option.value])]);
  return compileChoice(node, branches, (value) => {
    throw failure(`No matching entry for selector parameter with value '${rubyToS(value)}'`, node.test);
  });
}

type Branch = [pattern: Expression, body: Code];

interface Option {
  readonly pattern: Code;
  readonly isSplat: boolean;
  readonly body: Code;
}

function compileChoice(node: Case | Selector, branches: Branch[], unmatched: (value: Value) => Value): Code {
  const test = compileExpression(node.test);
  const options: Option[] = [];
  let fallback: Code | undefined;
  for (const [written, body] of branches) {
    const pattern = withoutParentheses(written);
    if (pattern.kind === 'default') fallback = body;
    else options.push({ pattern: compileExpression(pattern), isSplat: pattern.kind === 'splat', body });
  }
  const choose = (value: Value, scope: Scope): Code | undefined => {
    try {
      for (const { pattern, isSplat, body } of options) {
        const wanted = pattern(scope);
        const found = isSplat
          ? (wanted as Value[]).some((item) => matches(value, item, scope))
          : matches(value, wanted, scope);
        if (found) return body;
      }
      return fallback;
    } catch (thrown) {
      throw locate(thrown, node);
    }
  };
  return (scope) => {
    const { match } = scope;
    const value = test(scope);
    const body = choose(value, scope);
    if (!body) scope.run.onStep?.(node, node.options.length);
    const result = body ? body(scope) : unmatched(value);
    scope.match = match;
    return result;
  };
}
