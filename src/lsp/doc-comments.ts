// The comment above a definition, in the tags of Puppet Strings or in the older `[*name*]` form.
import { type Span, textOf } from '../base/source.js';

const PARAMETER = /^(?:@param\s+(?:\[.*?\]+\s+)?\$?(\w+)(?:\s+\[.*?\]+(?=\s|$))?|\[\*\$?(\w+)\*\]):?/;
const NOT_PROSE = /^(SPDX-|vim:|-\*-|lint:|pupc:|frozen_string_literal|=+ *(Class|Define|Parameters)\b)/;

export interface DocComment {
  readonly text: string;
  readonly parameters: ReadonlyMap<string, string>;
}

export function docAbove({ source, start }: Span): DocComment {
  const lines: string[] = [];
  for (let line = source.lineAt(start) - 1; line > 0; line--) {
    const text = /^\s*#+ ?(.*)/.exec(textOf(source.lineSpan(line)))?.[1];
    if (text === undefined) break;
    if (!NOT_PROSE.test(text.trim())) lines.push(text);
  }
  const text: string[] = [];
  const parameters = new Map<string, string[]>();
  let open = text;
  for (const line of lines.reverse().map((one) => one.trim())) {
    const parameter = PARAMETER.exec(line);
    const tag = parameter?.[0] ?? /^@\w+/.exec(line)?.[0] ?? '';
    if (tag) open = tag === '@summary' ? text : [];
    if (parameter) parameters.set(parameter[1] ?? parameter[2], open);
    open.push(line.slice(tag.length).trim());
  }
  const joined = (all: readonly string[]): string => all.join('\n').trim();
  return { text: joined(text), parameters: new Map(Array.from(parameters, ([name, all]) => [name, joined(all)])) };
}
