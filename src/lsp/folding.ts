import { type FoldingRange, FoldingRangeKind } from 'vscode-languageserver';
import type { Summary } from '../analysis/index.js';
import type { Source, Span } from '../base/source.js';
import { type Node, walk } from '../syntax/index.js';
import { linesOf } from './documents.js';

/** Each ends in a bracket, whose line stays in sight. */
const BRACKETED: ReadonlySet<Node['kind']> = new Set([
  ...(['classDefinition', 'defineDefinition', 'functionDefinition', 'nodeDefinition', 'lambda'] as const),
  ...(['resource', 'resourceDefaults', 'resourceOverride', 'collector'] as const),
  ...(['if', 'unless', 'case', 'caseOption', 'selector', 'array', 'hash', 'access', 'call'] as const),
]);
const ERB_TAG = /<%(?![%=#])-?(.*?)-?%>/gs;

export function foldsOf({ source, tree, file }: Summary): FoldingRange[] {
  const folds = tree
    ? foldsOfTree(tree, tree.comments)
    : file.language === 'erb'
      ? foldsOfErb(source)
      : foldsOfIndents(source);
  const widest = new Map<number, FoldingRange>();
  for (const fold of folds)
    if (fold.endLine > (widest.get(fold.startLine)?.endLine ?? fold.startLine)) widest.set(fold.startLine, fold);
  return [...widest.values()].sort((a, b) => a.startLine - b.startLine);
}

const lineAt = (source: Source, offset: number): number => linesOf(source).positionAt(offset).line;

function foldsOfTree(tree: Node, comments: readonly Span[]): FoldingRange[] {
  const { source } = tree;
  const folds: FoldingRange[] = [];
  walk(tree, (node) => {
    const startLine = lineAt(source, node.start);
    if (BRACKETED.has(node.kind)) folds.push({ startLine, endLine: lineAt(source, node.end) - 1 });
    else if (node.kind === 'heredoc') folds.push({ startLine, endLine: lineAt(source, node.text.end - 1) });
  });
  let run: FoldingRange | undefined;
  for (const { start, end } of comments) {
    const [startLine, endLine] = [lineAt(source, start), lineAt(source, end)];
    if (source.text.slice(linesOf(source).offsetAt({ line: startLine, character: 0 }), start).trim() !== '') continue;
    if (run?.endLine === startLine - 1) run.endLine = endLine;
    else {
      run = { startLine, endLine, kind: FoldingRangeKind.Comment };
      folds.push(run);
    }
  }
  return folds;
}

function foldsOfErb(source: Source): FoldingRange[] {
  const open: number[] = [];
  return [...source.text.matchAll(ERB_TAG)].flatMap(({ 1: written, index }) => {
    const [code, line] = [written.trim(), lineAt(source, index)];
    const startLine = /^(end\b|\})/.test(code) ? open.pop() : undefined;
    const opens = /^(if|unless|case|while|until|for|begin)\b|(\bdo|\{)\s*(\|[^|]*\|)?$/.test(code);
    if (opens && !/\bend$/.test(code)) open.push(line);
    return startLine === undefined ? [] : { startLine, endLine: line - 1 };
  });
}

/** A list in YAML may be indented no further than its key. */
function foldsOfIndents({ text }: Source): FoldingRange[] {
  const folds: FoldingRange[] = [];
  const open: [depth: number, fold: FoldingRange][] = [];
  for (const [line, content] of text.split(/\r\n?|\n/).entries()) {
    const indent = content.search(/[^\s]/);
    if (indent < 0 || content[indent] === '#') continue;
    const depth = indent + (content.startsWith('- ', indent) ? 0.5 : 0);
    while (open.length > 0 && open[open.length - 1][0] >= depth) open.pop();
    for (const [, fold] of open) fold.endLine = line;
    folds.push({ startLine: line, endLine: line });
    open.push([depth, folds[folds.length - 1]]);
  }
  return folds;
}
