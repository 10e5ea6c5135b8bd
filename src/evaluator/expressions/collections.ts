import type { Expression, HashLiteral, Splat } from '../../syntax/index.js';
import { PuppetIterator } from '../../types/index.js';
import { Hash, type Value } from '../../values/value.js';
import { type Code, located } from '../code.js';
import { compileExpression, plainLiteralOf, withoutParentheses } from './compile.js';

/** Array items or arguments, with splats unfolded. */
export function compileList(nodes: readonly Expression[]): Code<Value[]> {
  const items = nodes.map(compileExpression);
  const unfolds = nodes.map((node) => withoutParentheses(node).kind === 'splat');
  if (unfolds.includes(true)) {
    return (scope) => items.flatMap((item, i) => (unfolds[i] ? (item(scope) as Value[]) : [item(scope)]));
  }
  const [first, second, third] = items;
  if (items.length === 0) return () => [];
  if (items.length === 1) return (scope) => [first(scope)];
  if (items.length === 2) return (scope) => [first(scope), second(scope)];
  if (items.length === 3) return (scope) => [first(scope), second(scope), third(scope)];
  return (scope) => {
    const values: Value[] = [];
    for (let i = 0; i < items.length; i++) values.push(items[i](scope));
    return values;
  };
}

export function compileSplat(node: Splat): Code<Value[]> {
  const operand = compileExpression(node.operand);
  return located(node, (scope) => {
    const value = operand(scope);
    if (value === null) return [];
    if (Array.isArray(value)) return value;
    if (value instanceof Hash) return [...value];
    return value instanceof PuppetIterator ? value.toArray() : [value];
  });
}

export function compileHash(node: HashLiteral): Code {
  const keys = node.entries.map((entry) => compileExpression(entry.key));
  const literalKeys = node.entries.map((entry) => plainLiteralOf(entry.key));
  const values = node.entries.map((entry) => compileExpression(entry.value));
  return (scope) => {
    const hash = new Hash();
    for (let i = 0; i < keys.length; i++) hash.set(literalKeys[i] ?? keys[i](scope), values[i](scope));
    return hash;
  };
}
