/** A Ruby pattern, with its options already applied to the leaves. */
export type RegexNode =
  /** JavaScript source that can match in one way only. An `anchor` matches no text. */
  | { readonly kind: 'character' | 'anchor'; readonly source: string }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly RegexNode[] }
  | { readonly kind: 'capture'; readonly number: number; readonly body: RegexNode }
  | { readonly kind: 'look'; readonly behind: boolean; readonly negated: boolean; readonly body: RegexNode }
  | { readonly kind: 'atomic' | 'absent'; readonly body: RegexNode }
  | Repeat
  | { readonly kind: 'backreference'; readonly target: Target; readonly foldCase: boolean }
  | { readonly kind: 'call'; readonly target: Target }
  | { readonly kind: 'condition'; readonly target: Target; readonly parts: readonly RegexNode[] }
  /** `\K` and `\G`. */
  | { readonly kind: 'keep' | 'searchStart' };

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: RegexNode;
  readonly least: number;
  readonly most: number;
  readonly lazy: boolean;
}

/** A group's number or name. */
export type Target = number | string;

export interface RegexTree {
  readonly root: RegexNode;
  readonly groupCount: number;
  readonly names: ReadonlyMap<string, readonly number[]>;
}

export function childrenOf(node: RegexNode): readonly RegexNode[] {
  return 'parts' in node ? node.parts : 'body' in node ? [node.body] : [];
}

/** Ruby's `^` in JavaScript. */
export const LINE_START = '(?:^|(?<=\\n)(?!$))';

/** The longest run of plain characters at the pattern's top level. It may be empty. */
export function neededText(root: RegexNode): string {
  let longest = '';
  let run = '';
  for (const part of root.kind === 'sequence' ? root.parts : [root]) {
    const text = part.kind === 'character' ? plainText(part.source) : undefined;
    run = text === undefined ? '' : run + text;
    if (run.length > longest.length) longest = run;
  }
  return longest;
}

function plainText(source: string): string | undefined {
  if (/^[\w ,/:;<=>@-]+$/.test(source)) return source;
  const code = /^\\u\{([0-7]?[\da-f])\}$/.exec(source)?.[1];
  return code && String.fromCharCode(Number.parseInt(code, 16));
}
