import type { DefNode, Node } from '@ruby/prism/src/nodes.js';
import { bytesFromText, textFromBytes } from '../../base/bytes.js';
import type { Source, Span } from '../../base/source.js';
import { parseBytes } from '../../ruby/interpreter/prism.js';

export interface MethodDefinition {
  readonly name: string;
  /** The bytes before the name on its line. */
  readonly column: number;
  readonly span: Span;
}

function definitionsIn(node: Node): DefNode[] {
  return 'defKeywordLoc' in node ? [node as DefNode] : node.compactChildNodes().flatMap(definitionsIn);
}

/** Every `def` in a file of Ruby. A parser for `files.parsed`. */
export function methodDefinitions(source: Source): MethodDefinition[] {
  if (!/\bdef\b/.test(source.text)) return [];
  const bytes = bytesFromText(source.text);
  return definitionsIn(parseBytes(bytes).value).map(({ name, nameLoc, location }) => {
    const start = textFromBytes(bytes.subarray(0, location.startOffset)).length;
    const column = nameLoc.startOffset - bytes.lastIndexOf(0x0a, nameLoc.startOffset) - 1;
    return { name, column, span: { source, start, end: start + 'def'.length } };
  });
}
