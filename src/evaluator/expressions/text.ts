import { PupcError } from '../../base/errors.js';
import { limitExceeded } from '../../base/limits.js';
import { Source } from '../../base/source.js';
import { parseJson } from '../../formats/index.js';
import {
  type Heredoc,
  type Interpolation,
  parseEpp,
  parseManifest,
  type Render,
  type RenderText,
} from '../../syntax/index.js';
import { interpolate } from '../../values/printing.js';
import { Sensitive } from '../../values/rich.js';
import { type Code, failure, locate } from '../code.js';
import { compileBlock, compileExpression } from './compile.js';

export function compileInterpolation(node: Interpolation): Code<string> {
  const parts = node.parts.map(compileExpression);
  return (scope) => {
    let text = '';
    for (let i = 0; i < parts.length; i++) text += interpolate(parts[i](scope));
    const { limits } = scope.run.host;
    if (text.length > limits.valueSize) throw locate(limitExceeded(limits, 'valueSize', 'A string is too long'), node);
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

export function compileHeredoc(node: Heredoc): Code {
  const text = compileExpression(node.text);
  const syntax = node.syntax.slice(node.syntax.lastIndexOf('+') + 1);
  const check = SYNTAX_CHECKS.get(syntax);
  if (!check) return text;
  return (scope) => {
    const value = text(scope) as string;
    const mistake = check(value);
    if (mistake) throw failure(`Invalid produced text having syntax: '${node.syntax}'. ${mistake}`, node.text);
    return value;
  };
}

function mistakeIn(text: string, parse: (source: Source) => unknown, preface: string): string | undefined {
  try {
    parse(new Source('', text));
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof PupcError) || thrown.isFatal) throw thrown;
    return `${preface}"${thrown.message.slice(0, 500).replace(/\r?\n/g, '\\n')}"`;
  }
}

function mistakeInBase64(text: string): string | undefined {
  const letters = text.replace(/[\r\n \t]/g, '');
  if (Buffer.from(letters, 'base64').toString('base64') === letters) return undefined;
  const cause =
    (Buffer.byteLength(letters) * 8) % 6 === 0
      ? 'contains letters outside strict base 64 range (or whitespace)'
      : 'padding is not correct';
  return `Base64 syntax checker: Cannot parse invalid Base64 string - ${cause}`;
}

const SYNTAX_CHECKS: ReadonlyMap<string, (text: string) => string | undefined> = new Map([
  ['json', (text: string) => mistakeIn(text, parseJson, 'JSON syntax checker: Cannot parse invalid JSON string. ')],
  ['pp', (text: string) => mistakeIn(text, parseManifest, 'PP syntax checker: ')],
  ['epp', (text: string) => mistakeIn(text, parseEpp, 'EPP syntax checker: ')],
  ['base64', mistakeInBase64],
]);
