import { type IToken, type ParserMethod, tokenMatcher } from 'chevrotain';
import * as T from '../lexer/tokens.js';
import type * as N from '../tree.js';
import { access, gatherEntries, numberNode, type textNode } from './building.js';
import { TokenReader } from './reader.js';
import type { ListShape } from './recovery.js';

export type Rule<Result, Args extends unknown[] = []> = ParserMethod<Args, Result>;
type Item = N.Expression | N.HashEntry;

const STATEMENT_KINDS: ReadonlySet<string> = new Set([
  ...['assignment', 'relationship', 'resource', 'resourceDefaults', 'resourceOverride'],
]);

const ENTRIES: ListShape = { closers: [T.RightBrace], separator: T.Comma };

/** Strings, arrays, hashes, and the lists inside brackets. */
export abstract class LiteralRules extends TokenReader {
  protected abstract readonly assignment: Rule<N.Expression>;

  private readonly stringForms = [
    { ALT: (): N.StringLiteral => this.literal('string', this.CONSUME(T.Text)) },
    { ALT: (): N.Interpolation => this.SUBRULE(this.interpolation) },
  ];

  protected readonly string = this.RULE('string', () => this.OR<N.Heredoc['text']>(this.stringForms));

  protected readonly interpolation = this.RULE('interpolation', (): N.Interpolation => {
    const parts: N.Expression[] = [];
    const addText = (token: IToken): void => {
      if (token.image !== '') parts.push(this.literal('string', token));
    };
    const first = this.CONSUME(T.StringStart);
    addText(first);
    parts.push(this.SUBRULE(this.assignment));
    this.MANY(() => {
      addText(this.CONSUME(T.StringMiddle));
      parts.push(this.SUBRULE1(this.assignment));
    });
    addText(this.CONSUME(T.StringEnd));
    return { kind: 'interpolation', source: this.source, start: first.startOffset, end: this.endOffset(), parts };
  });

  protected readonly heredoc = this.RULE('heredoc', (): N.Heredoc => {
    const tag = this.CONSUME(T.HeredocTag);
    const { source, start, end } = this.spanOf(tag);
    const text = this.SUBRULE(this.string);
    this.endHeredocAt(end);
    return { kind: 'heredoc', source, start, end, syntax: tag.image, text };
  });

  protected readonly array = this.RULE('array', (): N.ArrayLiteral => {
    const start = this.CONSUME(T.AnyBracket).startOffset;
    const items = this.OPTION(() => {
      const list = this.SUBRULE(this.items, { ARGS: ['array'] });
      this.OPTION1(() => this.CONSUME(T.Comma));
      return list;
    });
    this.CONSUME(T.RightBracket);
    return { kind: 'array', source: this.source, start, end: this.endOffset(), items: items ?? [] };
  });

  protected readonly hash = this.RULE('hash', (): N.HashLiteral => {
    const start = this.CONSUME(T.LeftBrace).startOffset;
    const entries: N.HashEntry[] = [];
    this.list(ENTRIES, () =>
      this.OPTION(() => {
        entries.push(this.SUBRULE(this.hashValue, { ARGS: [this.SUBRULE(this.element)] }));
        this.MANY({
          GATE: () => this.peek(2) !== T.RightBrace,
          DEF: () => {
            this.CONSUME(T.Comma);
            entries.push(this.SUBRULE1(this.hashValue, { ARGS: [this.SUBRULE1(this.element)] }));
          },
        });
        this.OPTION1(() => this.CONSUME1(T.Comma));
      }),
    );
    this.close(T.RightBrace);
    return { kind: 'hash', source: this.source, start, end: this.endOffset(), entries };
  });

  private readonly hashValue = this.RULE('hashValue', (key: N.Expression): N.HashEntry => {
    const start = this.CONSUME(T.FatArrow).startOffset;
    const value = this.SUBRULE(this.element);
    return { kind: 'hashEntry', source: this.source, start, end: value.end, key, value };
  });

  private readonly elementForms = [
    { GATE: () => this.atDataKeyword(), ALT: (): N.Expression => this.literal('string', this.CONSUME(T.DataKeyword)) },
    { ALT: (): N.Expression => this.SUBRULE(this.assignment) },
  ];

  /** In a hash or an array, `type` and `function` may stand unquoted. */
  private readonly element = this.RULE('element', (): N.Expression => this.OR(this.elementForms));

  /** Leaves a last comma unread, since not every list may end with one. */
  protected readonly items = this.RULE('items', (list: 'array' | 'arguments' | 'keys'): N.Expression[] => {
    const items = [this.SUBRULE(this.item, { ARGS: [list] })];
    this.MANY({
      GATE: () => this.peek(2) !== T.RightBracket && this.peek(2) !== T.RightParenthesis,
      DEF: () => {
        this.CONSUME(T.Comma);
        items.push(this.SUBRULE1(this.item, { ARGS: [list] }));
      },
    });
    return gatherEntries(items);
  });

  private readonly item = this.RULE('item', (list: 'array' | 'arguments' | 'keys'): Item => {
    const keyword = list !== 'array' && this.atDataKeyword();
    const value = this.SUBRULE(this.element);
    const entry = this.OPTION(() => this.SUBRULE(this.hashValue, { ARGS: [value] }));
    if (entry) return entry;
    if (keyword || (list === 'keys' && STATEMENT_KINDS.has(value.kind))) this.expected("'=>'");
    return value;
  });

  /** A type before a parameter or after `>>`. Its list takes no last comma. */
  protected readonly typeReference = this.RULE('typeReference', (): N.TypeName | N.Access => {
    const name = this.literal('typeName', this.CONSUME(T.TypeName));
    const parameterized = this.OPTION(() => {
      this.CONSUME(T.LeftBracket);
      const keys = this.SUBRULE(this.items, { ARGS: ['keys'] });
      this.refuseLastComma();
      this.CONSUME(T.RightBracket);
      return access(name, keys, this.endOffset());
    });
    return parameterized ?? name;
  });

  protected literal<Kind extends string>(kind: Kind, token: IToken): ReturnType<typeof textNode<Kind>> {
    return { kind, source: this.source, start: token.startOffset, end: (token as T.Token).end, value: token.image };
  }

  protected constantNode(token: IToken): N.Expression {
    const { source, start, end } = this.spanOf(token);
    switch (token.tokenType) {
      case T.Numeral:
        return numberNode({ source, start, end }, token.image);
      case T.Truth:
        return { kind: 'boolean', source, start, end, value: token.image === 'true' };
      case T.Undef:
        return { kind: 'undef', source, start, end };
      case T.Default:
        return { kind: 'default', source, start, end };
      case T.Regex:
        return { kind: 'regex', source, start, end, pattern: token.image };
      default:
        return { kind: 'reserved', source, start, end, word: token.image };
    }
  }

  protected refuseLastComma(): void {
    if (this.peek() !== T.Comma) return;
    this.SKIP_TOKEN();
    this.expected('a value: this list cannot end with a comma');
  }

  private atDataKeyword(): boolean {
    const type = this.peek();
    if (type === T.TypeKeyword) return this.peek(2) !== T.TypeName && this.peek(2) !== T.LeftParenthesis;
    return type === T.FunctionKeyword && !tokenMatcher(this.LA(2), T.DefinitionName);
  }
}
