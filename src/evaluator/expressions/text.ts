import { checkValueSize } from '../../base/limits.js';
import {
  checkHeredocSyntax,
  type Heredoc,
  type Interpolation,
  type Render,
  type RenderText,
  type StringLiteral,
} from '../../syntax/index.js';
import { interpolateEncoded } from '../../values/printing.js';
import { Sensitive } from '../../values/rich.js';
import { concatenate, type Text, unboxed } from '../../values/strings.js';
import { type Code, locate } from '../code.js';
import { compileBlock, compileExpression } from './compile.js';

/** Puppet freezes a string in single quotes, and leaves one in double quotes or in a heredoc open to change. */
export function compileString(node: StringLiteral, isFrozen = node.source.text[node.start] === "'"): Code<Text> {
  const { value } = node;
  if (isFrozen) return () => value;
  return ({ run: { identities } }) => (identities.isRetry ? identities.literal(node, value) : value);
}

export function compileInterpolation(node: Interpolation): Code<Text> {
  const written = node.parts.filter((part) => part.kind !== 'string' || part.value !== '');
  const parts = written.map(compileExpression);
  const literals = written.map((part) => (part.kind === 'string' ? part.value : undefined));
  return (scope) => {
    let text = '';
    // From the first part that has an encoding or an identity, with all before it as one.
    let pending: Text[] | undefined;
    for (let i = 0; i < parts.length; i++) {
      const value = literals[i] ?? parts[i](scope);
      const part = typeof value === 'string' ? value : interpolateEncoded(value);
      if (pending) pending.push(part);
      else if (typeof part === 'string') text += part;
      else pending = i === 0 ? [part] : [text, part];
    }
    const { host, identities } = scope.run;
    try {
      const result = pending ? concatenate(pending) : text;
      checkValueSize(host.limits, unboxed(result).length, 'A string');
      return identities.fresh(result);
    } catch (thrown) {
      throw locate(thrown, node);
    }
  };
}

export function compileRender(node: Render | RenderText): Code {
  const body: Code = node.kind === 'render' ? compileBlock(node.body) : () => node.value;
  return (scope) => {
    const value = body(scope);
    scope.output?.push(value instanceof Sensitive ? value : interpolateEncoded(value));
    return null;
  };
}

/** The parser has checked the syntax of a heredoc that interpolates nothing. */
export function compileHeredoc(node: Heredoc): Code {
  if (node.text.kind === 'string') return compileString(node.text, false);
  const text = compileExpression(node.text);
  if (node.syntax === '') return text;
  return (scope) => {
    const value = text(scope);
    checkHeredocSyntax(node.syntax, String(value), node.text);
    return value;
  };
}
