import type { Span } from '../../base/source.js';
import type { Definition, Expression, Node } from '../../syntax/index.js';
import { plainName, withoutRoot } from '../../syntax/names.js';
import { type Role, resourceName, type SymbolKind, spanOfName } from '../symbols.js';
import type { Summary } from './summary.js';

/** The literal text around each unknown stretch. One part is a whole name. */
interface Spelling {
  readonly parts: readonly string[];
  readonly node: Expression;
  readonly isTentative: boolean;
}

const UNKNOWN = ['', ''];
const MOST_STEPS = 4;

/** Works out which names an expression could be, as far as one body's own text shows, and notes them. */
export class NameReader {
  owner: Definition | undefined = undefined;
  isCertain = true;
  /** What each variable of the body is assigned. A parameter is undefined. */
  assigned = new Map<string, (Expression | undefined)[]>();

  constructor(readonly summary: Summary) {}

  mention(kind: SymbolKind, name: string, role: Role, span: Span, node?: Node, isTentative = false): void {
    const { owner } = this;
    const isCertain = this.isCertain && !isTentative;
    this.summary.mentions.push({ kind, name, role, span, node, owner, isCertain, isTentative });
  }

  /** `named` makes a symbol's name of the text. */
  names(kind: SymbolKind, role: Role, given: Expression, within?: Node, named = plainName): void {
    for (const spelling of this.spellings(given)) this.note(kind, role, spelling, within, named);
  }

  titles(type: string, role: Role, given: Expression, within?: Node, mayRepeat = false): void {
    for (const { parts, node, isTentative } of this.spellings(given)) {
      if (type === 'class')
        this.note('class', role, { parts, node, isTentative: isTentative || mayRepeat }, within, plainName);
      else if (parts.length === 1) {
        const name = resourceName(type, parts[0]);
        this.mention('resource', name, role, spanOfName(node, parts[0]), within ?? node, isTentative || mayRepeat);
      } else if (role === 'declaration') {
        const framed = parts.with(0, `${type}[${parts[0]}`).with(-1, `${parts.at(-1)}]`);
        this.summary.computed.push({ kind: 'resource', role, parts: framed, span: node });
      }
    }
  }

  /** The one expression that a variable is assigned, or else the expression itself. */
  behind(node: Expression): Expression {
    const values = node.kind === 'variable' ? this.assigned.get(node.name) : undefined;
    return (values?.length === 1 && values[0]) || node;
  }

  partsOf(pieces: readonly Expression[]): string[] {
    const parts = [''];
    for (const piece of pieces) {
      const text = this.textOf(piece);
      if (text === undefined) parts.push('');
      else parts[parts.length - 1] += text;
    }
    return parts;
  }

  private note(
    kind: SymbolKind,
    role: Role,
    { parts, node, isTentative }: Spelling,
    within: Node | undefined,
    named: (text: string) => string,
  ): void {
    const start = withoutRoot(parts[0]);
    if (parts.length > 1) this.summary.computed.push({ kind, role, parts: parts.with(0, start), span: node });
    else if (start !== '')
      this.mention(kind, named(parts[0]), role, spanOfName(node, start), within ?? node, isTentative);
  }

  private textOf(node: Expression): string | undefined {
    if (node.kind === 'string') return node.value;
    if (node.kind !== 'variable') return undefined;
    const { owner } = this;
    if (node.name === 'module_name' && owner?.kind !== 'functionDefinition' && owner)
      return this.summary.file.module?.name;
    const isOwnName = (node.name === 'title' || node.name === 'name') && !this.assigned.has(node.name);
    if (isOwnName && owner?.kind === 'classDefinition') return plainName(owner.name);
    const value = this.behind(node);
    return value.kind === 'string' ? value.value : undefined;
  }

  private spellings(node: Expression, isTentative = false, steps = 0): Spelling[] {
    switch (node.kind) {
      case 'string':
      case 'name':
        return [{ parts: [node.value], node, isTentative }];
      case 'undef':
      case 'default':
        return [];
      case 'interpolation':
        return [{ parts: this.partsOf(node.parts), node, isTentative }];
      case 'parenthesized':
        return this.spellings(node.operand, isTentative, steps);
      case 'array':
        return node.items.flatMap((item) => this.spellings(item, isTentative, steps));
      case 'selector':
        return node.options.flatMap(({ value }) => this.spellings(value, true, steps));
      case 'variable': {
        const values = this.assigned.get(node.name);
        if (!values || steps >= MOST_STEPS) break;
        const isOneOfMany = isTentative || values.length > 1;
        const unknown = { parts: UNKNOWN, node, isTentative };
        return values.flatMap((value) => (value ? this.spellings(value, isOneOfMany, steps + 1) : unknown));
      }
    }
    const text = this.textOf(node);
    return [{ parts: text === undefined ? UNKNOWN : [text], node, isTentative }];
  }
}
