import { childrenOf, LINE_START, type RegexNode, type Repeat } from './tree.js';

/**
 * How far JavaScript's engine agrees with Onigmo on a pattern. It clears captures at each round of a loop,
 * drops a round that matched nothing, and lets a reference to an unset group succeed.
 */
export type Agreement = 'fully' | 'on whether it matches' | 'not at all';

const SHARED_KINDS: ReadonlySet<string> = new Set([
  'character',
  'anchor',
  'sequence',
  'choice',
  'capture',
  'look',
  'repeat',
]);

export function agreementOn(root: RegexNode): Agreement {
  if (holds(root, (node) => !SHARED_KINDS.has(node.kind))) return 'not at all';
  const differs = (node: RegexNode): boolean =>
    node.kind === 'repeat' && node.most > 1 && (canBeEmpty(node.body) || holds(node.body, canSkipCapture));
  return holds(root, differs) ? 'on whether it matches' : 'fully';
}

function holds(node: RegexNode, test: (node: RegexNode) => boolean): boolean {
  return test(node) || childrenOf(node).some((child) => holds(child, test));
}

function canSkipCapture(node: RegexNode): boolean {
  const isOptional = node.kind === 'choice' || (node.kind === 'repeat' && node.least === 0);
  return isOptional && holds(node, ({ kind }) => kind === 'capture');
}

function canBeEmpty(node: RegexNode): boolean {
  if (node.kind === 'choice') return node.parts.some(canBeEmpty);
  if (node.kind === 'look' || (node.kind === 'repeat' && node.least === 0)) return true;
  return node.kind !== 'character' && childrenOf(node).every(canBeEmpty);
}

/**
 * `flags` are JavaScript's. Plain text gets simpler forms of the pattern. V8 takes milliseconds to compile a Unicode
 * property, as in `\b` or `[[:alpha:]]`, and it tries Ruby's `^` at every offset but its own at only one.
 */
export class NativeForm {
  private readonly source: string;
  private readonly hasProperties: boolean;
  private readonly startsAtLine: boolean;
  /** By the sum of `ALL_ASCII` and `ONE_LINE`. */
  private readonly forms: (RegExp | undefined)[] = [undefined, undefined, undefined, undefined];

  constructor(
    root: RegexNode,
    private readonly flags: string,
  ) {
    this.source = javascriptSource(root);
    this.hasProperties = this.source.includes('\\p{');
    this.startsAtLine = this.source.startsWith(LINE_START);
  }

  for(text: string, lastIndex: number): RegExp {
    let traits = 0;
    if (text.length <= LONGEST_CHECKED_TEXT) {
      if (this.hasProperties && !NOT_ASCII.test(text)) traits += ALL_ASCII;
      if (this.startsAtLine && !text.includes('\n')) traits += ONE_LINE;
    }
    const native = this.forms[traits] ?? this.make(traits);
    native.lastIndex = lastIndex;
    return native;
  }

  private make(traits: number): RegExp {
    let { source } = this;
    if (traits & ONE_LINE) source = `^${source.slice(LINE_START.length)}`;
    if (traits & ALL_ASCII)
      source = source.replace(/\\p\{(\w+)\}/g, (written, name) => ASCII_MEMBERS.get(name) ?? written);
    const native = new RegExp(source, this.flags);
    this.forms[traits] = native;
    return native;
  }
}

const ALL_ASCII = 1;
const ONE_LINE = 2;
const NOT_ASCII = /[^\0-\x7f]/;
/** A look through a longer text could cost more than the match. */
export const LONGEST_CHECKED_TEXT = 4096;
const ASCII_MEMBERS: ReadonlyMap<string, string> = new Map([
  ['Alpha', 'A-Za-z'],
  ['Lowercase', 'a-z'],
  ['Uppercase', 'A-Z'],
  ['Nd', '0-9'],
  ['M', ''],
  ['Pc', '_'],
  ['Cn', ''],
]);

function javascriptSource(node: RegexNode): string {
  switch (node.kind) {
    case 'sequence':
      return node.parts.map(javascriptSource).join('');
    case 'choice':
      return `(?:${node.parts.map(javascriptSource).join('|')})`;
    case 'capture':
      return `(${javascriptSource(node.body)})`;
    case 'look':
      return `(?${node.behind ? '<' : ''}${node.negated ? '!' : '='}${javascriptSource(node.body)})`;
    case 'repeat':
      return repeatSource(node);
    default:
      return 'source' in node ? node.source : '';
  }
}

function repeatSource({ body, least, most, lazy }: Repeat): string {
  const source = javascriptSource(body);
  // Written as a choice, `(.*)?` captures an empty string, as it does in Ruby.
  if (least === 0 && most === 1) return lazy ? `(?:|${source})` : `(?:${source}|)`;
  return `(?:${source}){${least},${Number.isFinite(most) ? most : ''}}${lazy ? '?' : ''}`;
}
