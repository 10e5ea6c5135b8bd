// Questions about Ruby code that is read and not run.
import * as N from '@ruby/prism/src/nodes.js';
import { bytesFromText } from '../base/bytes.js';
import { parseBytes } from './interpreter/prism.js';

/** None where the code does not parse. */
export function statementsOf(code: string): N.Node[] {
  const { value, errors } = parseBytes(bytesFromText(code));
  return errors.length > 0 ? [] : value.statements.body;
}

/** The statements of the block that a call is given. */
export function blockOf({ block }: N.CallNode): N.Node[] {
  return block instanceof N.BlockNode && block.body ? statementsIn(block.body) : [];
}

export function statementsIn(body: N.Node): N.Node[] {
  return body instanceof N.StatementsNode ? body.body : [body];
}

export function isCallTo(name: string, node: N.Node | null | undefined): node is N.CallNode {
  return node instanceof N.CallNode && node.name === name;
}

export function argumentsOf(call: N.CallNode): N.Node[] {
  return call.arguments_?.arguments_ ?? [];
}

/** The text of a string or symbol with nothing to interpolate. */
export function literalText(node: N.Node | undefined): string | undefined {
  return node instanceof N.StringNode || node instanceof N.SymbolNode ? node.unescaped.value : undefined;
}

/** The nodes and all below them. */
export function everyNode(nodes: readonly N.Node[]): N.Node[] {
  return nodes.flatMap((node) => [node, ...everyNode(node.compactChildNodes())]);
}

/** Whether two pieces of code differ only in layout, comments and quotes. */
export function isSameCode(one: N.Node, other: N.Node): boolean {
  if (ownPartOf(one) !== ownPartOf(other)) return false;
  const [ours, theirs] = [one.compactChildNodes(), other.compactChildNodes()];
  return ours.length === theirs.length && ours.every((child, at) => isSameCode(child, theirs[at]));
}

/** A bare name may be a call in a snippet and a local variable in its place. */
function ownPartOf(node: N.Node): string {
  const isBareName = node instanceof N.LocalVariableReadNode || (node instanceof N.CallNode && node.isVariableCall());
  if (isBareName) return node.name;
  const { name, value, unescaped } = node as { name?: unknown; value?: unknown; unescaped?: N.RubyString };
  const flag = node instanceof N.RegularExpressionNode && node.isIgnoreCase();
  return [node.constructor.name, name, typeof value === 'object' ? '' : value, unescaped?.value, flag].join(' ');
}
