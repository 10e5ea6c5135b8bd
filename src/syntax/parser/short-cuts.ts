import type { IToken, TokenType } from 'chevrotain';
import * as T from '../lexer/tokens.js';
import type * as N from '../tree.js';
import { numberNode, type textNode } from './building.js';
import { BINDING, CARRIES_ON } from './operators.js';
import { TokenReader } from './reader.js';

/**
 * Most values are one token, and most optional parts are absent. These give what the rules would, in fewer steps.
 * None applies while Chevrotain records the grammar, so that stays whole.
 */
export abstract class ShortCuts extends TokenReader {
  /** Whether the next token is not of a type. */
  protected lacks(type: TokenType): boolean {
    return !this.RECORDING_PHASE && this.tokVector[this.currIdx + 1].tokenType !== type;
  }

  /** Whether the statement that has been read so far can go no further. */
  protected isComplete(): boolean {
    return !this.RECORDING_PHASE && CARRIES_ON[this.tokVector[this.currIdx + 1].tokenTypeIdx] === 0;
  }

  /** How tightly the next token binds to what came before. */
  protected binding(): number {
    return BINDING[this.tokVector[this.currIdx + 1].tokenTypeIdx];
  }

  /** Reads a value of one token, if it is a whole expression and a whole statement too. */
  protected loneValue(): N.Expression | undefined {
    if (this.RECORDING_PHASE || CARRIES_ON[this.tokVector[this.currIdx + 2].tokenTypeIdx] !== 0) return undefined;
    return this.canDescend() ? this.oneTokenOperand() : undefined;
  }

  protected oneTokenOperand(): N.Expression | undefined {
    const node = this.RECORDING_PHASE ? undefined : this.operandOf(this.tokVector[this.currIdx + 1]);
    if (node) this.currIdx++;
    return node;
  }

  private operandOf(token: IToken): N.Expression | undefined {
    switch (token.tokenType) {
      case T.Variable:
        return this.variableNode(token);
      case T.PlainString:
        return this.literal('string', token);
      case T.Name:
        return this.literal('name', token);
      case T.TypeName:
        return this.literal('typeName', token);
      case T.Truth:
      case T.Undef:
      case T.Numeral:
        return this.constantNode(token);
      default:
        return undefined;
    }
  }

  protected literal<Kind extends string>(kind: Kind, token: IToken): ReturnType<typeof textNode<Kind>> {
    return { kind, source: this.source, start: token.startOffset, end: (token as T.Token).end, value: token.image };
  }

  protected variableNode(token: IToken): N.Variable {
    const { end } = token as T.Token;
    return { kind: 'variable', source: this.source, start: token.startOffset, end, name: token.image };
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
}
