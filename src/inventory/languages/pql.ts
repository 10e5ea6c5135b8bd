// The Puppet Query Language, read into PuppetDB's AST form.
import type { IToken } from 'chevrotain';
import { PupcError } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import { toInteger } from '../../values/numbers.js';
import { Float, type Value } from '../../values/value.js';
import { QueryParser, type Rule, sharedTokens, type Tokens, type Vocabulary } from './query-parser.js';

type TokenName =
  | 'Field'
  | 'NullTest'
  | 'Direction'
  | 'Window'
  | 'PathMatch'
  | 'In'
  | 'GroupBy'
  | 'OrderBy'
  | 'Not'
  | 'Comma'
  | 'Text'
  | 'Numeral'
  | 'Dotted'
  | 'Name';

function pqlTokens(vocabulary: Vocabulary): Tokens<TokenName> {
  const Field = vocabulary.category('FIELD', 'a field');
  const NullTest = vocabulary.category('NULL_TEST', "'is null'");
  const Direction = vocabulary.category('DIRECTION', "'asc' or 'desc'");
  const Window = vocabulary.category('WINDOW', "'limit' or 'offset'");
  const PathMatch = vocabulary.symbol('PATH_MATCH', '~>');
  const shared = sharedTokens(vocabulary);
  for (const text of ['is null', 'is not null']) vocabulary.word(text, NullTest);
  for (const text of ['asc', 'desc']) vocabulary.word(text, Direction);
  for (const text of ['limit', 'offset']) vocabulary.word(text, Window);
  const step = /\.(?:match\(".*?"\)|".*?"(?=\.|\s)|[^\s.",[\]!<=>~(){}]+(?:\[\d+\])?)/;
  return {
    ...shared,
    ...{ Field, NullTest, Direction, Window, PathMatch },
    In: vocabulary.word('in'),
    GroupBy: vocabulary.word('group by'),
    OrderBy: vocabulary.word('order by'),
    Not: vocabulary.symbol('NOT', '!'),
    Comma: vocabulary.symbol('COMMA', ','),
    Text: vocabulary.pattern('STRING', 'a string', /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/),
    Numeral: vocabulary.pattern('NUMBER', 'a number', /-?\d+(?:\.\d+(?:[eE][-+]?\d+)?)?/),
    Dotted: vocabulary.pattern(
      'DOTTED_FIELD',
      'a field',
      new RegExp(`(?:facts|trusted|parameters)(?:${step.source})+`),
      Field,
    ),
    Name: vocabulary.pattern('NAME', 'a name', /\w+\??/, Field),
  };
}

export class PqlParser extends QueryParser<TokenName> {
  constructor(validateGrammar = false) {
    super(pqlTokens, validateGrammar);
    this.performSelfAnalysis();
  }

  parse(text: string): Value[] {
    return this.read(text, () => this.query());
  }

  private readonly query: Rule = this.RULE('query', () => {
    const entity = this.CONSUME(this.is.Name);
    const fields = this.OPTION(() => {
      const bracket = this.CONSUME(this.is.LeftBracket);
      const list = this.OPTION1(() => this.SUBRULE(this.fields));
      this.CONSUME(this.is.RightBracket);
      return this.from(bracket, ['extract', list ?? []]);
    });
    this.CONSUME(this.is.LeftBrace);
    const filter = this.OPTION2(() => this.SUBRULE(this.disjunction));
    const groupBy = this.OPTION3(() => this.SUBRULE(this.grouping));
    const paging: Value[] = [];
    // PuppetDB takes grouping or paging, never both.
    this.MANY({ GATE: () => !groupBy, DEF: () => paging.push(this.SUBRULE(this.paging)) });
    this.CONSUME(this.is.RightBrace);
    return this.ACTION(() => {
      const extract = fields ?? ['extract', []];
      extract.push(...[filter, groupBy].filter((part) => part !== undefined));
      return this.placedAt(entity, ['from', entity.image, extract, ...paging]);
    });
  });

  private readonly fields: Rule = this.RULE('fields', () => {
    const fields: Value[] = [];
    const field = (): void => {
      const name = this.CONSUME(this.is.Field);
      const args = this.OPTION(() => this.SUBRULE(this.arguments));
      this.ACTION(() => fields.push(args ? this.from(name, ['function', name.image, ...args]) : name.image));
    };
    this.AT_LEAST_ONE_SEP({ SEP: this.is.Comma, DEF: field, ERR_MSG: 'a field' });
    return fields;
  });

  private readonly arguments: Rule = this.RULE('arguments', () => {
    const args: Value[] = [];
    this.CONSUME(this.is.LeftParenthesis);
    const forms = [{ ALT: () => this.CONSUME(this.is.Field).image }, { ALT: () => this.SUBRULE(this.string) }];
    this.MANY_SEP({ SEP: this.is.Comma, DEF: () => args.push(this.OR({ DEF: forms, ERR_MSG: 'a field' })) });
    this.CONSUME(this.is.RightParenthesis);
    return args;
  });

  private readonly grouping: Rule = this.RULE('grouping', () => {
    const keyword = this.CONSUME(this.is.GroupBy);
    const fields = this.SUBRULE(this.fields);
    return this.ACTION(() => this.from(keyword, ['group_by', ...fields]));
  });

  private readonly paging: Rule = this.RULE('paging', () => {
    const window = (): Value[] => {
      const keyword = this.CONSUME(this.is.Window);
      return this.from(keyword, [keyword.image, this.SUBRULE(this.number)]);
    };
    const order = (): Value[] => {
      const keyword = this.CONSUME(this.is.OrderBy);
      const keys: Value[] = [];
      const key = (): number =>
        keys.push([
          this.CONSUME(this.is.Field).image,
          this.OPTION(() => this.CONSUME(this.is.Direction).image) ?? 'asc',
        ]);
      this.AT_LEAST_ONE_SEP({ SEP: this.is.Comma, DEF: key, ERR_MSG: 'a field' });
      return this.from(keyword, ['order_by', keys]);
    };
    return this.OR([{ ALT: window }, { ALT: order }]);
  });

  protected readonly condition: Rule = this.RULE('condition', () =>
    this.OR([
      { ALT: () => this.from(this.CONSUME(this.is.Not), ['not', this.SUBRULE(this.condition)]) },
      { ALT: () => this.SUBRULE(this.parenthesized) },
      { GATE: () => this.LA(2).tokenType === this.is.LeftBrace, ALT: () => this.SUBRULE(this.subquery) },
      { ALT: () => this.SUBRULE(this.comparison) },
      { ALT: () => this.SUBRULE(this.rowMembership) },
    ]),
  );

  private readonly subquery: Rule = this.RULE('subquery', () => {
    const entity = this.CONSUME(this.is.Name);
    return this.placedAt(entity, ['subquery', entity.image, this.SUBRULE(this.block)]);
  });

  private readonly comparison: Rule = this.RULE('comparison', () => {
    const field = this.CONSUME(this.is.Field);
    const clause = (operator: string, value: Value): Value[] => this.from(field, [operator, field.image, value]);
    const compared = (): Value[] => {
      const operator = this.CONSUME(this.is.Comparator).image;
      const value = this.SUBRULE(this.literal);
      return operator[0] === '!' ? ['not', clause(operator[1], value)] : clause(operator, value);
    };
    const member = (): Value[] => {
      this.CONSUME(this.is.In);
      const forms = [
        { ALT: () => this.SUBRULE(this.query) },
        { ALT: (): Value[] => ['array', this.SUBRULE(this.array)] },
      ];
      return clause('in', this.OR1({ DEF: forms, ERR_MSG: 'a subquery or an array' }));
    };
    const forms = [
      { ALT: compared },
      { ALT: member },
      { ALT: () => clause(this.CONSUME(this.is.PathMatch).image, this.SUBRULE1(this.array)) },
      { ALT: () => clause('null?', this.CONSUME(this.is.NullTest).image === 'is null') },
    ];
    return this.OR({ DEF: forms, ERR_MSG: "an operator such as =, ~, 'in' or 'is null'" });
  });

  private readonly rowMembership: Rule = this.RULE('rowMembership', () => {
    const bracket = this.CONSUME(this.is.LeftBracket);
    const fields = this.SUBRULE(this.fields);
    this.CONSUME(this.is.RightBracket);
    this.CONSUME(this.is.In);
    return this.from(bracket, ['in', fields, this.SUBRULE(this.query)]);
  });

  private readonly literal: Rule<Value> = this.RULE('literal', () => {
    const forms = [
      { ALT: () => this.SUBRULE(this.string) },
      { ALT: () => this.SUBRULE(this.number) },
      { ALT: () => this.CONSUME(this.is.Truth).image === 'true' },
      { ALT: () => this.SUBRULE(this.array) },
    ];
    return this.OR<Value>({ DEF: forms, ERR_MSG: 'a quoted string, a number, true, false or an array' });
  });

  private readonly array: Rule = this.RULE('array', () => {
    const items: Value[] = [];
    this.CONSUME(this.is.LeftBracket);
    this.AT_LEAST_ONE_SEP({ SEP: this.is.Comma, DEF: () => items.push(this.SUBRULE(this.literal)) });
    this.CONSUME(this.is.RightBracket);
    return items;
  });

  private readonly number: Rule<Value> = this.RULE('number', () => {
    const { image } = this.CONSUME(this.is.Numeral);
    return this.ACTION(() => (image.includes('.') ? new Float(Number(image)) : toInteger(BigInt(image))));
  });

  private readonly string: Rule<string> = this.RULE('string', () => {
    const token = this.CONSUME(this.is.Text);
    return this.ACTION(() => {
      if (token.image[0] === "'") return token.image.slice(1, -1).replaceAll("\\'", "'");
      try {
        return JSON.parse(token.image) as string;
      } catch {
        throw this.syntaxError(
          this.spanOf(token),
          token,
          'Double quotes hold a JSON string: write \\\\ for a backslash, or use single quotes.',
        );
      }
    });
  });

  protected syntaxError(span: Span, token: IToken | undefined, hint: string): PupcError {
    const { source, start } = span;
    const place = `line ${source.lineAt(start)}, column ${source.columnAt(start)}`;
    const found = token ? `unexpected ${token.image}` : 'the query ends too soon';
    return new PupcError(`PQL parse error at ${place}: ${found}`, { kind: 'query', span, hint });
  }
}

let parser: PqlParser | undefined;

export function parsePql(text: string): Value[] {
  parser ??= new PqlParser();
  return parser.parse(text);
}
