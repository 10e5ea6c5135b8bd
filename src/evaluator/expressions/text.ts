import { checkValueSize } from '../../base/limits.js';
import {
  checkHeredocSyntax,
  type Heredoc,
  type Interpolation,
  type Render,
  type RenderText,
} from '../../syntax/index.js';
import { interpolate } from '../../values/printing.js';
import { Sensitive } from '../../values/rich.js';
import { type Code, locate } from '../code.js';
import { compileBlock, compileExpression } from './compile.js';

export function compileInterpolation(node: Interpolation): Code<string> {
  const parts = node.parts.map(compileExpression);
  const literals = node.parts.map((part) => (part.kind === 'string' ? part.value : undefined));
  return (scope) => {
    let text = '';
    for (let i = 0; i < parts.length; i++) text += literals[i] ?? interpolate(parts[i](scope));
    try {
      checkValueSize(scope.run.host.limits, text.length, 'A string');
    } catch (thrown) {
      throw locate(thrown, node);
    }
    return text;
  };
}

export function compileRender(node: Render | RenderText): Code {
  const body: Code = node.kind === 'render' ? compileBlock(node.body) : () => node.value;
  return (scope) => {
    const value = body(scope);
    scope.output?.push(value instanceof Sensitive ? value : interpolate(value));
    return null;
  };
}

/** The parser has checked the syntax of a heredoc that interpolates nothing. */
export function compileHeredoc(node: Heredoc): Code {
  const text = compileExpression(node.text);
  if (node.syntax === '' || node.text.kind === 'string') return text;
  return (scope) => {
    const value = text(scope) as string;
    checkHeredocSyntax(node.syntax, value, node.text);
    return value;
  };
}
