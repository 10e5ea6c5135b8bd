import * as N from '@ruby/prism/src/nodes.js';
import { RHash } from '../object/hash.js';
import { RArray, type RValue, symbol, truthy } from '../object/objects.js';
import type { Frame } from '../runtime/frame.js';
import { caseEqual, inspect } from '../runtime/protocols.js';
import { compileTarget } from './assignment.js';
import { type Rule, rule, type Scope } from './scope.js';

/** Why the last test failed, which Ruby reports where there was only one pattern. */
interface Failure {
  reason?: (show: (value: RValue) => string) => string;
  isKey?: boolean;
}

type Matcher = (frame: Frame, value: RValue, failure: Failure) => boolean;

export const patternRules = (): Rule[] => [
  rule(N.MatchPredicateNode, (node, scope) => {
    const [subject, matches] = [scope.compile(node.value), compilePattern(node.pattern, scope)] as const;
    return (frame) => matches(frame, subject(frame), {});
  }),
  rule(N.MatchRequiredNode, (node, scope) => {
    const [subject, matches] = [scope.compile(node.value), compilePattern(node.pattern, scope)] as const;
    return (frame) => {
      const value = subject(frame);
      const failure = {};
      if (matches(frame, value, failure)) return null;
      frame.at = scope.span(node.location);
      throw noMatch(frame, value, failure);
    };
  }),
  rule(N.CaseMatchNode, (node, scope, flow) => {
    const subject = scope.compile(node.predicate);
    const options = (node.conditions as N.InNode[]).map(({ pattern, statements }) => ({
      matches: compilePattern(pattern, scope),
      body: scope.compile(statements, flow),
    }));
    const otherwise = node.elseClause && scope.compile(node.elseClause, flow);
    return (frame) => {
      const value = subject(frame);
      const failure = {};
      for (const { matches, body } of options) if (matches(frame, value, failure)) return body(frame);
      if (otherwise) return otherwise(frame);
      frame.at = scope.span(node.location);
      throw noMatch(frame, value, options.length === 1 ? failure : {});
    };
  }),
];

function noMatch({ vm }: Frame, value: RValue, { reason, isKey }: Failure): unknown {
  const show = (part: RValue): string => inspect(vm, part);
  const message = reason ? `${show(value)}: ${reason(show)}` : show(value);
  return vm.error(isKey ? 'NoMatchingPatternKeyError' : 'NoMatchingPatternError', message);
}

function fail(failure: Failure, reason: Failure['reason'], isKey = false): false {
  Object.assign(failure, { reason, isKey });
  return false;
}

function compilePattern(node: N.Node, scope: Scope): Matcher {
  if (node instanceof N.ImplicitNode) return compilePattern(node.value, scope);
  if (node instanceof N.ParenthesesNode && node.body) return compilePattern(node.body, scope);
  if (node instanceof N.LocalVariableTargetNode || node instanceof N.SplatNode || node instanceof N.ImplicitRestNode) {
    const assign = compileTarget(node, scope);
    return (frame, value) => {
      assign(frame, value);
      return true;
    };
  }
  if (node instanceof N.IfNode || node instanceof N.UnlessNode) {
    const matches = compilePattern((node.statements as N.StatementsNode).body[0], scope);
    const guard = scope.compile(node.predicate);
    const wanted = node instanceof N.IfNode;
    return (frame, value, failure) =>
      matches(frame, value, failure) &&
      (truthy(guard(frame)) === wanted || fail(failure, () => 'guard clause does not return true'));
  }
  if (node instanceof N.AlternationPatternNode) {
    const [left, right] = [compilePattern(node.left, scope), compilePattern(node.right, scope)];
    return (frame, value, failure) => left(frame, value, failure) || right(frame, value, failure);
  }
  if (node instanceof N.CapturePatternNode)
    return both(compilePattern(node.value, scope), compilePattern(node.target, scope));
  if (node instanceof N.ArrayPatternNode) return withConstant(node, scope, compileArrayPattern(node, scope));
  if (node instanceof N.FindPatternNode) return withConstant(node, scope, compileFindPattern(node, scope));
  if (node instanceof N.HashPatternNode) return withConstant(node, scope, compileHashPattern(node, scope));
  const pinned = node instanceof N.PinnedVariableNode ? node.variable : node;
  const code = scope.compile(pinned instanceof N.PinnedExpressionNode ? pinned.expression : pinned);
  return (frame, value, failure) => {
    const pattern = code(frame);
    return (
      caseEqual(frame.vm, pattern, value) ||
      fail(failure, (show) => `${show(pattern)} === ${show(value)} does not return true`)
    );
  };
}

function both(first: Matcher, second: Matcher): Matcher {
  return (frame, value, failure) => first(frame, value, failure) && second(frame, value, failure);
}

function withConstant(node: { constant: N.Node | null }, scope: Scope, matches: Matcher): Matcher {
  return node.constant ? both(compilePattern(node.constant, scope), matches) : matches;
}

type ItemsMatcher = (frame: Frame, items: RValue[], failure: Failure) => boolean;

function ofItems(least: number, isOpen: boolean, matches: ItemsMatcher): Matcher {
  return (frame, value, failure) => {
    const { vm } = frame;
    const isArray = value instanceof RArray && !value.klass;
    if (!isArray && !vm.respondsTo(value, 'deconstruct')) {
      return fail(failure, (show) => `${show(value)} does not respond to #deconstruct`);
    }
    const array = isArray ? value : vm.send(value, 'deconstruct');
    if (!(array instanceof RArray)) throw vm.error('TypeError', 'deconstruct must return Array');
    const { length } = array.items;
    if (isOpen ? length >= least : length === least) return matches(frame, array.items, failure);
    return fail(
      failure,
      (show) => `${show(array)} length mismatch (given ${length}, expected ${least}${isOpen ? '+' : ''})`,
    );
  };
}

function compileArrayPattern(node: N.ArrayPatternNode, scope: Scope): Matcher {
  const leading = node.requireds.map((part) => compilePattern(part, scope));
  const rest = node.rest && compilePattern(node.rest, scope);
  const trailing = node.posts.map((part) => compilePattern(part, scope));
  return ofItems(leading.length + trailing.length, rest !== null, (frame, items, failure) => {
    const end = items.length - trailing.length;
    return (
      leading.every((matches, i) => matches(frame, items[i], failure)) &&
      (!rest || rest(frame, new RArray(items.slice(leading.length, end)), failure)) &&
      trailing.every((matches, i) => matches(frame, items[end + i], failure))
    );
  });
}

function compileFindPattern(node: N.FindPatternNode, scope: Scope): Matcher {
  const [before, after] = [compilePattern(node.left, scope), compilePattern(node.right, scope)];
  const middle = node.requireds.map((part) => compilePattern(part, scope));
  return ofItems(middle.length, true, (frame, items, failure) => {
    for (let at = 0; at + middle.length <= items.length; at++) {
      if (!middle.every((matches, i) => matches(frame, items[at + i], failure))) continue;
      before(frame, new RArray(items.slice(0, at)), failure);
      return after(frame, new RArray(items.slice(at + middle.length)), failure);
    }
    return fail(failure, (show) => `${show(new RArray(items))} does not match to find pattern`);
  });
}

function compileHashPattern(node: N.HashPatternNode, scope: Scope): Matcher {
  const fields = (node.elements as N.AssocNode[]).map(({ key, value }) => ({
    key: symbol((key as N.SymbolNode).unescaped.value),
    matches: compilePattern(value, scope),
  }));
  const rest =
    node.rest instanceof N.AssocSplatNode && node.rest.value ? compilePattern(node.rest.value, scope) : undefined;
  const isClosed = node.rest ? node.rest instanceof N.NoKeywordsParameterNode : fields.length === 0;
  return (frame, value, failure) => {
    const { vm } = frame;
    if (!vm.respondsTo(value, 'deconstruct_keys')) {
      return fail(failure, (show) => `${show(value)} does not respond to #deconstruct_keys`);
    }
    const wanted = rest || fields.length === 0 ? null : new RArray(fields.map(({ key }) => key));
    const hash = vm.send(value, 'deconstruct_keys', [wanted]);
    if (!(hash instanceof RHash)) throw vm.error('TypeError', 'deconstruct_keys must return Hash');
    for (const { key, matches } of fields) {
      const field = hash.get(key);
      if (field === undefined) return fail(failure, (show) => `key not found: ${show(key)}`, true);
      if (!matches(frame, field, failure)) return false;
    }
    if (!rest && !isClosed) return true;
    const others = hash.copy();
    for (const { key } of fields) others.delete(key);
    if (rest) return rest(frame, others, failure);
    return (
      others.size === 0 || fail(failure, (show) => `${fields.length > 0 ? 'rest of ' : ''}${show(others)} is not empty`)
    );
  };
}
