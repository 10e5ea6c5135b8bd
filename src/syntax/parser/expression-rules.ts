import type { IOrAlt, IToken, TokenType } from 'chevrotain';
import * as T from '../lexer/tokens.js';
import type * as N from '../tree.js';
import { access, call, operation, variableNode } from './building.js';
import { LiteralRules, type Rule } from './literal-rules.js';
import { BINARY_LEVELS, BINDING, LOOSEST, SUFFIX } from './operators.js';

const UNARY_KINDS: Readonly<Record<string, 'not' | 'negate' | 'splat'>> = { '!': 'not', '-': 'negate', '*': 'splat' };
const TIGHTEST = { ARGS: [SUFFIX] as [number] };

/** Operators by precedence climbing, so that a plain value passes through two rules and not twelve. */
export abstract class ExpressionRules extends LiteralRules {
  protected abstract readonly block: Rule<N.Block>;
  protected abstract readonly attributes: Rule<N.AttributeOperation[]>;
  protected abstract readonly conditional: Rule<N.Expression>;
  protected abstract readonly definition: Rule<N.Expression>;
  protected abstract readonly rendering: Rule<N.Expression>;

  protected readonly expression: Rule<N.Expression, [loosest?: number]> = this.RULE(
    'expression',
    (loosest: number = LOOSEST): N.Expression => {
      this.descend();
      let left = this.SUBRULE(this.operand);
      this.MANY({
        GATE: () => BINDING[this.LA(1).tokenTypeIdx] >= loosest,
        DEF: () => {
          left = this.SUBRULE(this.suffix, { ARGS: [left] });
        },
      });
      this.ascend();
      return left;
    },
  );

  private readonly operandForms: IOrAlt<N.Expression>[] = [
    { ALT: () => variableNode(this.source, this.CONSUME(T.Variable)) },
    { ALT: () => this.literal('string', this.CONSUME(T.Text)) },
    { ALT: () => this.literal('name', this.CONSUME(T.Name)) },
    { ALT: () => this.literal('typeName', this.CONSUME(T.TypeName)) },
    { ALT: () => this.SUBRULE(this.constant) },
    { ALT: () => this.SUBRULE(this.interpolation) },
    { ALT: () => this.SUBRULE(this.heredoc) },
    { ALT: () => this.SUBRULE(this.array) },
    { ALT: () => this.SUBRULE(this.hash) },
    { ALT: () => this.SUBRULE(this.unary) },
    { ALT: () => this.SUBRULE(this.parenthesized) },
    { ALT: () => this.SUBRULE(this.conditional) },
    { GATE: () => this.peek(2) === T.LeftParenthesis, ALT: () => this.literal('name', this.CONSUME(T.TypeKeyword)) },
    { ALT: () => this.SUBRULE(this.definition) },
    { ALT: () => this.SUBRULE(this.rendering) },
  ];

  private readonly operand = this.RULE('operand', (): N.Expression => this.OR(this.operandForms));

  private readonly constantForms: IOrAlt<IToken>[] = [
    { ALT: () => this.CONSUME(T.Numeral) },
    { ALT: () => this.CONSUME(T.Truth) },
    { ALT: () => this.CONSUME(T.Undef) },
    { ALT: () => this.CONSUME(T.Default) },
    { ALT: () => this.CONSUME(T.Regex) },
    { ALT: () => this.CONSUME(T.Reserved) },
  ];

  private readonly constant = this.RULE('constant', (): N.Expression => this.constantNode(this.OR(this.constantForms)));

  private readonly unary = this.RULE('unary', (): N.Expression => {
    const { image, startOffset } = this.CONSUME(T.UnaryOperator);
    const operand = this.SUBRULE(this.expression, TIGHTEST);
    return { kind: UNARY_KINDS[image], source: this.source, start: startOffset, end: operand.end, operand };
  });

  private readonly parenthesized = this.RULE('parenthesized', (): N.Expression => {
    const start = this.CONSUME(T.AnyParenthesis).startOffset;
    const operand = this.SUBRULE(this.assignment);
    this.CONSUME(T.RightParenthesis);
    return { kind: 'parenthesized', source: this.source, start, end: this.endOffset(), operand };
  });

  private readonly suffix = this.RULE('suffix', (left: N.Expression): N.Expression => {
    const after = { ARGS: [left] as [N.Expression] };
    return this.OR<N.Expression>([
      { ALT: () => this.SUBRULE(this.index, after) },
      { ALT: () => this.SUBRULE(this.binary, after) },
      { ALT: () => this.SUBRULE(this.call, after) },
      { ALT: () => this.SUBRULE(this.methodCall, after) },
      { ALT: () => this.SUBRULE(this.selector, after) },
      { ALT: () => this.SUBRULE(this.collector, after) },
    ]);
  });

  private readonly binary = this.RULE('binary', (left: N.Expression): N.Expression => {
    const operator = this.CONSUME(T.BinaryOperator);
    const level = BINDING[operator.tokenTypeIdx];
    const right = this.SUBRULE(this.expression, { ARGS: [level + 1] });
    return this.ACTION(() => operation(BINARY_LEVELS[level - LOOSEST][0], operator, left, right));
  });

  protected readonly index = this.RULE('index', (target: N.Expression): N.Access => {
    this.CONSUME(T.LeftBracket);
    const keys = this.SUBRULE(this.items, { ARGS: ['keys'] });
    this.OPTION(() => this.CONSUME(T.Comma));
    this.CONSUME(T.RightBracket);
    return this.ACTION(() => access(target, keys, this.endOffset()));
  });

  private readonly call = this.RULE('call', (callee: N.Expression): N.Call => {
    this.CONSUME(T.LeftParenthesis);
    const args = this.OPTION(() => {
      const list = this.SUBRULE(this.items, { ARGS: ['arguments'] });
      this.OPTION1(() => this.CONSUME(T.Comma));
      return list;
    });
    this.CONSUME(T.RightParenthesis);
    const lambda = this.OPTION2(() => this.SUBRULE(this.lambda));
    return this.ACTION(() => call(callee, args ?? [], lambda, this.endOffset()));
  });

  private readonly methodCall = this.RULE('methodCall', (receiver: N.Expression): N.MethodCall => {
    let start = this.CONSUME(T.Dot).startOffset;
    const method = this.CONSUME(T.MethodName);
    let args: N.Block = [];
    this.OPTION(() => {
      start = this.CONSUME(T.LeftParenthesis).startOffset;
      this.OPTION1(() => {
        args = this.SUBRULE(this.items, { ARGS: ['arguments'] });
        this.refuseLastComma();
      });
      this.CONSUME(T.RightParenthesis);
    });
    const lambda = this.OPTION2(() => this.SUBRULE(this.lambda));
    const [name, nameSpan, end] = [method.image, this.spanOf(method), this.endOffset()];
    return { kind: 'methodCall', source: this.source, start, end, receiver, name, nameSpan, args, lambda };
  });

  private readonly lambda = this.RULE('lambda', (): N.Lambda => {
    const start = this.CONSUME(T.Pipe).startOffset;
    const parameters = this.SUBRULE(this.parameters, { ARGS: [T.Pipe] });
    this.close(T.Pipe);
    const returnType = this.OPTION(() => this.SUBRULE(this.returnType));
    const body = this.SUBRULE(this.block);
    return { kind: 'lambda', source: this.source, start, end: this.endOffset(), parameters, returnType, body };
  });

  protected readonly returnType = this.RULE('returnType', (): N.Expression => {
    this.CONSUME(T.ShiftRight);
    return this.SUBRULE(this.typeReference);
  });

  protected readonly parameters = this.RULE('parameters', (closer: TokenType): N.Parameter[] => {
    const parameters: N.Parameter[] = [];
    this.list({ closers: [closer], separator: T.Comma }, () =>
      this.OPTION(() => {
        parameters.push(this.SUBRULE(this.parameter));
        this.MANY({
          GATE: () => this.peek(2) !== closer,
          DEF: () => {
            this.CONSUME(T.Comma);
            parameters.push(this.SUBRULE1(this.parameter));
          },
        });
        this.OPTION1(() => this.CONSUME1(T.Comma));
      }),
    );
    return parameters;
  });

  private readonly parameter = this.RULE('parameter', (): N.Parameter => {
    const first = this.LA(1).startOffset;
    const type = this.OPTION(() => this.SUBRULE(this.typeReference));
    const capturesRest = this.OPTION1(() => this.CONSUME(T.Star)) !== undefined;
    const { image: name, startOffset: start } = this.CONSUME(T.Variable);
    const defaultValue = this.OPTION2(() => {
      this.CONSUME(T.Equals);
      return this.SUBRULE(this.expression);
    });
    const end = this.endOffset();
    return { kind: 'parameter', source: this.source, start, end, first, name, type, defaultValue, capturesRest };
  });

  private readonly selector = this.RULE('selector', (test: N.Expression): N.Selector => {
    this.CONSUME(T.Question);
    const options: N.SelectorOption[] = [];
    const braced = (): void => {
      this.CONSUME(T.SelectorBrace);
      options.push(this.SUBRULE(this.selectorOption));
      this.MANY({
        GATE: () => this.peek(2) !== T.RightBrace,
        DEF: () => {
          this.CONSUME(T.Comma);
          options.push(this.SUBRULE1(this.selectorOption));
        },
      });
      this.OPTION(() => this.CONSUME1(T.Comma));
      this.CONSUME(T.RightBrace);
    };
    this.OR({
      DEF: [{ ALT: braced }, { ALT: () => options.push(this.SUBRULE2(this.selectorOption)) }],
      ERR_MSG: "'{'",
    });
    const end = this.endOffset();
    return this.ACTION(() => ({ kind: 'selector', source: this.source, start: test.start, end, test, options }));
  });

  private readonly selectorOption = this.RULE('selectorOption', (): N.SelectorOption => {
    const match = this.SUBRULE(this.expression);
    const start = this.CONSUME(T.FatArrow).startOffset;
    const value = this.SUBRULE1(this.expression);
    return { kind: 'selectorOption', source: this.source, start, end: value.end, match, value };
  });

  private readonly collector = this.RULE('collector', (type: N.Expression): N.Collector => {
    const exported = this.peek() === T.ExportedStart;
    const between = (index: number, opener: TokenType, closer: TokenType): N.Expression | undefined => {
      this.consume(index, opener);
      const query = this.option(index, () => this.subrule(index, this.expression));
      this.consume(index, closer);
      return query;
    };
    const query = this.OR([
      { ALT: () => between(1, T.VirtualStart, T.VirtualEnd) },
      { ALT: () => between(2, T.ExportedStart, T.ExportedEnd) },
    ]);
    let operations: N.AttributeOperation[] = [];
    this.OPTION(() => {
      this.CONSUME(T.LeftBrace);
      operations = this.SUBRULE(this.attributes);
      this.close(T.RightBrace);
    });
    const { source } = this;
    const end = this.endOffset();
    return this.ACTION(() => ({
      kind: 'collector',
      source,
      start: type.start,
      end,
      type,
      exported,
      query,
      operations,
    }));
  });
}
