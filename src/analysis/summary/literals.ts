// Names and templates that a manifest writes as strings.
import { isRescuable } from '../../base/errors.js';
import { oncePer } from '../../base/once-per.js';
import { Source, type Span } from '../../base/source.js';
import { type Call, type EppTemplate, type Expression, type MethodCall, parseEpp, walk } from '../../syntax/index.js';
import { plainName } from '../../syntax/names.js';
import { spanOfName } from '../symbols.js';

export type AnyCall = Call | MethodCall;

export function literalText(node: Expression | undefined): string | undefined {
  if (node?.kind === 'heredoc') return literalText(node.text);
  return node?.kind === 'string' || node?.kind === 'name' ? node.value : undefined;
}

export function itemsOf(node: Expression): Expression[] {
  return node.kind === 'array' ? node.items.flatMap(itemsOf) : [node];
}

export function withoutParentheses(node: Expression): Expression {
  return node.kind === 'parenthesized' ? withoutParentheses(node.operand) : node;
}

/** `new` for a call of a type. */
export function calledName(call: AnyCall): string {
  if (call.kind === 'methodCall') return plainName(call.name);
  return call.callee.kind === 'name' ? plainName(call.callee.value) : 'new';
}

export function argumentsOf(call: AnyCall): readonly Expression[] {
  if (call.kind === 'methodCall') return [call.receiver, ...call.args];
  return call.callee.kind === 'name' ? call.args : [call.callee, ...call.args];
}

export type Placing = (start: number, end: number) => Span;

/** From offsets in a string's value to its place in the file. Escapes or a margin leave only the whole string. */
export function placingOf(node: Expression, text: string): Placing {
  const { source, start, end } = spanOfName(node.kind === 'heredoc' ? node.text : node, text);
  if (!source.text.startsWith(text, start)) return () => ({ source, start, end });
  return (from, to) => ({ source, start: start + from, end: start + to });
}

const inlineTree = oncePer((node: Expression): EppTemplate | null => {
  const text = literalText(node);
  if (text === undefined) return null;
  try {
    const tree = parseEpp(new Source('', text, node.source.limits));
    const place = placingOf(node, text);
    // Nothing else has seen this tree, so it can still be moved into the file that holds it.
    walk(tree, (inner) => {
      if ('first' in inner) Object.assign(inner, { first: place(inner.first, inner.end).start });
      if ('nameSpan' in inner) Object.assign(inner, { nameSpan: place(inner.nameSpan.start, inner.nameSpan.end) });
      Object.assign(inner, place(inner.start, inner.end));
    });
    return tree;
  } catch (thrown) {
    if (isRescuable(thrown)) return null;
    throw thrown;
  }
});

/** The template of a call of `inline_epp`, where it is written out and parses. */
export function inlineEppOf(call: AnyCall): EppTemplate | undefined {
  const [text] = calledName(call) === 'inline_epp' ? argumentsOf(call) : [];
  return (text && inlineTree(text)) ?? undefined;
}
