import { childrenOf, type RegexNode, type Repeat } from './tree.js';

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
 * `flags` are JavaScript's. V8 takes milliseconds to compile a Unicode property, as in `\b` or `[[:alpha:]]`,
 * so text that is all ASCII gets a form of the pattern without them.
 */
export class NativeForm {
  private readonly source: string;
  private readonly hasProperties: boolean;
  private general: RegExp | undefined = undefined;
  private ascii: RegExp | undefined = undefined;

  constructor(
    root: RegexNode,
    private readonly flags: string,
  ) {
    this.source = javascriptSource(root);
    this.hasProperties = this.source.includes('\\p{');
  }

  for(text: string, lastIndex: number): RegExp {
    let native: RegExp;
    if (this.hasProperties && text.length <= LONGEST_CHECKED_TEXT && !/[^\0-\x7f]/.test(text)) {
      this.ascii ??= new RegExp(
        this.source.replace(/\\p\{(\w+)\}/g, (written, name) => ASCII_MEMBERS.get(name) ?? written),
        this.flags,
      );
      native = this.ascii;
    } else {
      this.general ??= new RegExp(this.source, this.flags);
      native = this.general;
    }
    native.lastIndex = lastIndex;
    return native;
  }
}

const LONGEST_CHECKED_TEXT = 4096;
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
