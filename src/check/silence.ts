// `# pupc:ignore RULE, ...` silences its own line, or where it stands alone, the next.
import type { Summary } from '../analysis/index.js';
import type { Place } from '../base/source.js';

const DIRECTIVE = /(?:<%-?\s*#|#|\/\*)[ \t]*pupc:[ \t]*ignore\b(?!-)((?:[ \t,]+[a-z]+(?:-[a-z]+)*)*)/g;

export function silencedIn({
  source,
  tree,
}: Pick<Summary, 'source' | 'tree'>): (rule: string, place: Place) => boolean {
  const byLine = new Map<number, string[]>();
  for (const { index, 0: whole, 1: listed } of source.text.includes('pupc:') ? source.text.matchAll(DIRECTIVE) : []) {
    const mark = index + whole.indexOf('pupc:');
    if (tree && !tree.comments.some(({ start, end }) => start <= mark && mark < end)) continue;
    const line = source.lineAt(index);
    const { start, end } = source.lineSpan(line);
    const after = /(?:%>|\*\/)(.*)/.exec(source.text.slice(mark, end))?.[1] ?? '';
    const isAlone = (source.text.slice(start, index) + after).trim() === '';
    byLine.set(isAlone ? line + 1 : line, listed.match(/[a-z-]+/g) ?? []);
  }
  return (rule, { file, line = 1 }) => {
    // A finding for the whole file has no line, and a comment at the top stands for it.
    const rules =
      file === source.path
        ? (byLine.get(line) ?? (line === 1 && byLine.get(2) && isAtTop(source.text) ? byLine.get(2) : undefined))
        : undefined;
    return rules !== undefined && (rules.length === 0 || rules.includes(rule));
  };
}

function isAtTop(text: string): boolean {
  return /^\s*#[ \t]*pupc:/.test(text);
}
