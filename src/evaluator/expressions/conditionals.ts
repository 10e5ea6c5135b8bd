// A match made in a test or a branch is forgotten when the whole conditional ends.
import type { Case, Conditional, Expression, Selector } from '../../syntax/index.js';
import { rubyToS } from '../../values/printing.js';
import { isTruthy, type Value } from '../../values/value.js';
import { type Code, failure, locate } from '../code.js';
import type { Scope } from '../scope.js';
import { compileBlock, compileExpression, withoutParentheses } from './compile.js';
import { matches, matchesAny } from './matching.js';

export function compileConditional(node: Conditional): Code {
  const test = compileExpression(node.test);
  const body = compileBlock(node.body, node, 0);
  const otherwise = compileBlock(node.otherwise, node, 1);
  const wanted = node.kind === 'if';
  return (scope) => {
    const { match } = scope;
    const value = isTruthy(test(scope)) === wanted ? body(scope) : otherwise(scope);
    scope.match = match;
    return value;
  };
}

export function compileCase(node: Case): Code {
  const branches = node.options.flatMap((option, i) => {
    const body = compileBlock(option.body, node, i);
    return option.values.map((pattern): Branch => [pattern, body]);
  });
  return compileChoice(node, branches, () => null);
}

export function compileSelector(node: Selector): Code {
  const branches = node.options.map((option, i): Branch => [option.match, compileBlock([option.value], node, i)]);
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
      for (let i = 0; i < options.length; i++) {
        const { pattern, isSplat, body } = options[i];
        const wanted = pattern(scope);
        if (isSplat ? matchesAny(value, wanted as Value[], scope) : matches(value, wanted, scope)) return body;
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
