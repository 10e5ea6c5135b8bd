import { type IOrAlt, type IToken, type TokenType, tokenMatcher } from 'chevrotain';
import * as T from '../lexer/tokens.js';
import type * as N from '../tree.js';
import {
  type ArgumentList,
  isStatementFunction,
  joinStatementCalls,
  operation,
  untitledBlock,
  withForm,
} from './building.js';
import { ExpressionRules } from './expression-rules.js';
import type { Rule } from './literal-rules.js';
import type { ListShape } from './recovery.js';

const NEVER_A_TITLE: ReadonlySet<TokenType> = new Set([
  T.RightBrace,
  T.Comma,
  T.And,
  T.Or,
  T.In,
  T.Else,
  T.Elsif,
  T.Inherits,
]);

const ATTRIBUTES: ListShape = { closers: [T.RightBrace], separator: T.Comma };
const BODY_ATTRIBUTES: ListShape = { closers: [T.RightBrace, T.Semicolon], separator: T.Comma };

/** Statements, resources and conditionals. */
export abstract class StatementRules extends ExpressionRules {
  /** Each `name { attributes }` that is no call. Validation reports them. */
  protected untitled = new Set<N.Node>();

  protected readonly block: Rule<N.Block> = this.RULE('block', (): N.Block => {
    this.CONSUME(T.LeftBrace);
    const body = this.SUBRULE(this.statements, { ARGS: [T.RightBrace] });
    this.close(T.RightBrace);
    return body;
  });

  protected readonly statements = this.RULE('statements', (closer: TokenType): N.Block => {
    const statements: (N.Expression | ArgumentList)[] = [];
    const semicolon = (): IToken => this.CONSUME(T.Semicolon);
    this.list({ closers: [closer], separator: T.Semicolon }, () =>
      this.OPTION(() => {
        statements.push(this.SUBRULE(this.statement));
        this.MANY(() => {
          this.OPTION1(semicolon);
          statements.push(this.SUBRULE1(this.statement));
        });
      }),
    );
    return joinStatementCalls(statements, this.report);
  });

  private readonly statement = this.RULE('statement', (): N.Expression | ArgumentList => {
    const first = this.SUBRULE(this.assignment);
    let list: ArgumentList | undefined;
    this.MANY(() => {
      const comma = this.CONSUME(T.Comma);
      list ??= { kind: 'argumentList', items: [first], comma: this.spanOf(comma) };
      list.items.push(this.SUBRULE1(this.assignment));
    });
    return list ?? first;
  });

  protected readonly assignment: Rule<N.Expression> = this.RULE('assignment', (): N.Expression => {
    let left = this.SUBRULE(this.resource);
    this.MANY(() => {
      left = operation('relationship', this.CONSUME(T.ChainingArrow), left, this.SUBRULE1(this.resource));
    });
    this.OPTION(() => {
      this.descend();
      left = operation('assignment', this.CONSUME(T.AssignmentOperator), left, this.SUBRULE(this.assignment));
      this.ascend();
    });
    return left;
  });

  private readonly resourceHeads: IOrAlt<N.Expression>[] = [
    { ALT: () => this.SUBRULE(this.markedResource) },
    { GATE: () => this.peek(2) === T.LeftBrace, ALT: () => this.SUBRULE(this.classResource) },
    { ALT: () => this.SUBRULE(this.expression) },
  ];

  private readonly resource: Rule<N.Expression> = this.RULE('resource', (): N.Expression => {
    let left = this.OR(this.resourceHeads);
    this.MANY(() => {
      left = this.SUBRULE(this.resourceBlock, { ARGS: [left] });
    });
    return left;
  });

  private readonly markedResource = this.RULE('markedResource', (): N.Expression => {
    const mark = this.CONSUME(T.FormMark);
    this.descend();
    const resource = this.SUBRULE(this.resource);
    this.ascend();
    return this.ACTION(() => withForm(mark, this.spanOf(mark), resource));
  });

  private readonly classResource = this.RULE('classResource', (): N.Expression => {
    const type = this.literal('name', this.CONSUME(T.Class));
    this.CONSUME(T.LeftBrace);
    return this.SUBRULE(this.resourceBodies, { ARGS: [type] });
  });

  private readonly resourceBlock = this.RULE('resourceBlock', (left: N.Expression): N.Expression => {
    const brace = this.CONSUME(T.LeftBrace);
    const untitled = (): N.Expression => {
      const operations = this.SUBRULE(this.attributes);
      this.close(T.RightBrace);
      return this.ACTION(() => {
        const node = untitledBlock(left, this.spanOf(brace), operations, this.endOffset());
        if (node.kind === 'call' && !isStatementFunction(left)) this.untitled.add(node);
        return node;
      });
    };
    const forms = [
      { GATE: () => NEVER_A_TITLE.has(this.peek()) || this.atAttribute(), ALT: untitled },
      { ALT: () => this.SUBRULE(this.resourceBodies, { ARGS: [left] }) },
    ];
    return this.OR({ DEF: forms, ERR_MSG: 'a title or an attribute' });
  });

  private readonly resourceBodies = this.RULE('resourceBodies', (type: N.Expression): N.Resource => {
    const start = this.ACTION(() => type.start);
    const bodies = [this.SUBRULE(this.resourceBody, { ARGS: [start] })];
    this.MANY({
      GATE: () => this.peek(2) !== T.RightBrace,
      DEF: () => {
        this.CONSUME(T.Semicolon);
        bodies.push(this.SUBRULE1(this.resourceBody, { ARGS: [start] }));
      },
    });
    this.OPTION(() => this.CONSUME1(T.Semicolon));
    this.close(T.RightBrace);
    return { kind: 'resource', source: this.source, start, end: this.endOffset(), form: 'regular', type, bodies };
  });

  private readonly resourceBody = this.RULE('resourceBody', (start: number): N.ResourceBody => {
    const title = this.SUBRULE(this.expression);
    this.CONSUME(T.Colon);
    const operations = this.SUBRULE(this.attributes, { ARGS: [BODY_ATTRIBUTES] });
    return { kind: 'resourceBody', source: this.source, start, end: this.endOffset(), title, operations };
  });

  protected readonly attributes: Rule<N.AttributeOperation[], [shape?: ListShape]> = this.RULE(
    'attributes',
    (shape = ATTRIBUTES): N.AttributeOperation[] => {
      const operations: N.AttributeOperation[] = [];
      this.list(shape, () => {
        this.OPTION(() => operations.push(this.SUBRULE(this.attribute)));
        this.MANY({
          GATE: () => this.peek(2) === T.Star || tokenMatcher(this.LA(2), T.AttributeName),
          DEF: () => {
            this.CONSUME(T.Comma);
            operations.push(this.SUBRULE1(this.attribute));
          },
        });
        this.OPTION1(() => this.CONSUME1(T.Comma));
      });
      return operations;
    },
  );

  private readonly attributeForms: IOrAlt<N.AttributeOperation>[] = [
    {
      ALT: () => {
        const { image: name, startOffset: start } = this.CONSUME(T.AttributeName);
        const operator = this.CONSUME(T.AttributeOperator).image as '=>' | '+>';
        const value = this.SUBRULE(this.expression);
        return { kind: 'attribute', source: this.source, start, end: value.end, name, operator, value };
      },
    },
    {
      ALT: () => {
        const start = this.CONSUME(T.Star).startOffset;
        this.CONSUME(T.FatArrow);
        const value = this.SUBRULE1(this.expression);
        return { kind: 'attributeSplat', source: this.source, start, end: value.end, value };
      },
    },
  ];

  private readonly attribute = this.RULE('attribute', (): N.AttributeOperation => this.OR(this.attributeForms));

  private readonly conditionalForms: IOrAlt<N.Expression>[] = [
    { ALT: () => this.SUBRULE(this.ifBranches, { ARGS: [this.CONSUME(T.If).startOffset] }) },
    { ALT: () => this.SUBRULE(this.unless) },
    { ALT: () => this.SUBRULE(this.case) },
  ];

  protected readonly conditional: Rule<N.Expression> = this.RULE('conditional', () => this.OR(this.conditionalForms));

  private readonly ifBranches: Rule<N.Conditional, [number]> = this.RULE(
    'ifBranches',
    (start: number): N.Conditional => {
      const test = this.SUBRULE(this.expression);
      const body = this.SUBRULE(this.block);
      const otherwise = this.OPTION(() =>
        this.OR<N.Block>([
          { ALT: () => [this.SUBRULE(this.ifBranches, { ARGS: [this.CONSUME(T.Elsif).startOffset] })] },
          { ALT: () => this.SUBRULE(this.else) },
        ]),
      );
      return { kind: 'if', source: this.source, start, end: this.endOffset(), test, body, otherwise: otherwise ?? [] };
    },
  );

  private readonly unless = this.RULE('unless', (): N.Conditional => {
    const start = this.CONSUME(T.Unless).startOffset;
    const test = this.SUBRULE(this.expression);
    const body = this.SUBRULE(this.block);
    const otherwise = this.OPTION(() => this.SUBRULE(this.else)) ?? [];
    return { kind: 'unless', source: this.source, start, end: this.endOffset(), test, body, otherwise };
  });

  private readonly else = this.RULE('else', (): N.Block => {
    this.CONSUME(T.Else);
    return this.SUBRULE(this.block);
  });

  private readonly case = this.RULE('case', (): N.Case => {
    const start = this.CONSUME(T.Case).startOffset;
    const test = this.SUBRULE(this.expression);
    const options: N.CaseOption[] = [];
    this.CONSUME(T.LeftBrace);
    this.AT_LEAST_ONE({ DEF: () => options.push(this.SUBRULE(this.caseOption)), ERR_MSG: 'a value to match' });
    this.CONSUME(T.RightBrace);
    return { kind: 'case', source: this.source, start, end: this.endOffset(), test, options };
  });

  private readonly caseOption = this.RULE('caseOption', (): N.CaseOption => {
    const values: N.Expression[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => values.push(this.SUBRULE(this.expression)) });
    const start = this.CONSUME(T.Colon).startOffset;
    const body = this.SUBRULE(this.block);
    return { kind: 'caseOption', source: this.source, start, end: this.endOffset(), values, body };
  });

  private atAttribute(): boolean {
    if (this.peek() === T.Star) return this.peek(2) === T.FatArrow;
    return tokenMatcher(this.LA(1), T.AttributeName) && tokenMatcher(this.LA(2), T.AttributeOperator);
  }
}
