// The language of the puppetdbquery module, such as `Class[Ntp] and os.family=Debian`, read into PuppetDB's AST form.
import type { IToken } from 'chevrotain';
import { PupcError, unsupported } from '../../base/errors.js';
import { Source, type Span } from '../../base/source.js';
import { parseYaml } from '../../formats/index.js';
import { capitalize } from '../../text/letter-case.js';
import { escapeRegex } from '../../text/regex.js';
import { toInteger } from '../../values/numbers.js';
import { Float, type Integer, type Value } from '../../values/value.js';
import { QueryParser, type Rule, sharedTokens, type Tokens, type Vocabulary } from './query-parser.js';

/**
 * What a name in a comparison is: a fact, a resource's parameter, or a field of the entity of a `#` subquery.
 * Under `facts` a clause selects by certname; under `bare` it is a condition on the resource or fact itself.
 */
export type Subject = 'facts' | 'bare' | 'parameters' | 'fields';

interface Step {
  readonly value: string | Integer;
  readonly isRegex: boolean;
}

type TokenName = 'Not' | 'Star' | 'Mark' | 'Dot' | 'Exported' | 'At' | 'Numeral' | 'Text';

const SECONDS: Readonly<Record<string, number>> = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };

function nodeQueryTokens(vocabulary: Vocabulary): Tokens<TokenName> {
  return {
    ...sharedTokens(vocabulary),
    Not: vocabulary.word('not'),
    Star: vocabulary.symbol('STAR', '*'),
    Mark: vocabulary.symbol('MARK', '#'),
    Dot: vocabulary.symbol('DOT', '.'),
    Exported: vocabulary.symbol('EXPORTED', '@@'),
    At: vocabulary.symbol('AT', '@'),
    Numeral: vocabulary.pattern('NUMBER', 'a number', /-?\d+/),
    Text: vocabulary.pattern('STRING', 'a name or a string', /"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'|[\w:]+/),
  };
}

export class NodeQueryParser extends QueryParser<TokenName> {
  private subject: Subject = 'facts';
  private now = 0;

  constructor(validateGrammar = false) {
    super(nodeQueryTokens, validateGrammar);
    this.performSelfAnalysis();
  }

  parse(text: string, subject: Subject, now: number): Value[] | undefined {
    this.subject = subject;
    this.now = now;
    return this.read(text, () => this.query());
  }

  private readonly query: Rule<Value[] | undefined> = this.RULE('query', () =>
    this.OPTION(() => this.SUBRULE(this.disjunction)),
  );

  protected readonly condition: Rule = this.RULE('condition', () => {
    const atResource = (): boolean =>
      this.LA(1).tokenType === this.is.Exported || this.LA(2).tokenType === this.is.LeftBracket;
    return this.OR([
      { ALT: () => this.from(this.CONSUME(this.is.Not), ['not', this.SUBRULE(this.condition)]) },
      { ALT: () => this.SUBRULE(this.parenthesized) },
      { ALT: () => this.SUBRULE(this.subquery) },
      { GATE: atResource, ALT: () => this.SUBRULE(this.resource) },
      { ALT: () => this.SUBRULE(this.comparison) },
    ]);
  });

  private readonly subquery: Rule = this.RULE('subquery', () => {
    const mark = this.CONSUME(this.is.Mark);
    const entity = this.SUBRULE(this.string);
    const field = (): Value[] => {
      this.CONSUME(this.is.Dot);
      return this.SUBRULE(this.comparison);
    };
    const forms = [{ ALT: field }, { ALT: () => this.SUBRULE(this.block) }];
    return this.selecting(
      mark,
      `${entity}s`,
      this.about('fields', () => this.OR({ DEF: forms, ERR_MSG: "'.' or '{'" })),
    );
  });

  private readonly resource: Rule = this.RULE('resource', () => {
    const first = this.LA(1);
    const exported = this.OPTION(() => this.CONSUME(this.is.Exported)) !== undefined;
    const written = this.SUBRULE(this.string);
    this.CONSUME(this.is.LeftBracket);
    const { value, isRegex } = this.SUBRULE(this.step);
    this.CONSUME(this.is.RightBracket);
    const parameters = this.about('parameters', () => this.OPTION1(() => this.SUBRULE(this.block)));
    return this.ACTION(() => {
      const type = capitalized(written);
      const title = this.from(first, [
        isRegex ? '~' : '=',
        'title',
        type === 'Class' && !isRegex ? capitalized(String(value)) : value,
      ]);
      const tests = [['=', 'type', type], title, ['=', 'exported', exported], ...(parameters ? [parameters] : [])];
      return this.selecting(first, 'resources', ['and', ...tests]);
    });
  });

  /** With no operator, the path is a part of a certname. */
  private readonly comparison: Rule = this.RULE('comparison', () => {
    const first = this.LA(1);
    const path: Step[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: this.is.Dot, DEF: () => path.push(this.SUBRULE(this.step)), ERR_MSG: 'a name' });
    const test = this.OPTION(() => ({
      operator: this.CONSUME(this.is.Comparator).image,
      value: this.SUBRULE(this.literal),
    }));
    return this.ACTION(() => {
      if (test) return this.compared(first, path, test.operator, test.value);
      if (path.some(({ value }) => typeof value !== 'string')) {
        const details = { span: this.spanOf(first, this.LA(0)), hint: 'Quote a number in a part of a certname.' };
        throw new PupcError('no implicit conversion of Integer into String', { kind: 'query', ...details });
      }
      // The module escapes each step and then the whole, so that a quoted name with a dot matches nothing.
      return ['~', 'certname', escapeRegex(path.map(asPattern).join('.'))];
    });
  });

  private readonly step: Rule<Step> = this.RULE('step', () => {
    const regex = (): Step => {
      this.CONSUME(this.is.Tilde);
      return { value: this.SUBRULE1(this.string), isRegex: true };
    };
    const forms = [
      { ALT: () => ({ value: this.SUBRULE(this.string), isRegex: false }) },
      { ALT: () => ({ value: this.SUBRULE(this.integer), isRegex: false }) },
      { ALT: regex },
      { ALT: () => ({ value: `.${this.CONSUME(this.is.Star).image}`, isRegex: true }) },
    ];
    return this.OR<Step>({ DEF: forms, ERR_MSG: 'a name' });
  });

  private readonly literal: Rule<Value> = this.RULE('literal', () => {
    const number = (): Value => {
      const whole = this.SUBRULE(this.integer);
      const fraction = this.OPTION(() => {
        this.CONSUME(this.is.Dot);
        return this.SUBRULE1(this.integer);
      });
      // The module reads the two halves as integers, so 0.05 means 0.5.
      return fraction === undefined ? whole : new Float(Number.parseFloat(`${whole}.${fraction}`));
    };
    const date = (): Value => {
      const at = this.CONSUME(this.is.At);
      const text = this.SUBRULE1(this.string);
      return this.ACTION(() => timeOf(text, this.now, this.spanOf(at, this.LA(0))));
    };
    const forms = [
      { ALT: () => this.SUBRULE(this.string) },
      { ALT: number },
      { ALT: () => this.CONSUME(this.is.Truth).image === 'true' },
      { ALT: date },
    ];
    return this.OR<Value>({ DEF: forms, ERR_MSG: 'a value' });
  });

  private readonly integer: Rule<Integer> = this.RULE('integer', () => {
    const { image } = this.CONSUME(this.is.Numeral);
    return this.ACTION(() => toInteger(BigInt(image)));
  });

  private readonly string: Rule<string> = this.RULE('string', () => {
    const token = this.CONSUME(this.is.Text);
    const { image } = token;
    if (!/^['"]/.test(image)) return image;
    if (!/[\\\n]/.test(image)) return image.slice(1, -1);
    try {
      return String(parseYaml(new Source('', image)));
    } catch {
      throw this.syntaxError(
        this.spanOf(token),
        token,
        'A quoted string is YAML: in double quotes, write \\\\ for a backslash.',
      );
    }
  });

  private about<Result>(subject: Subject, read: () => Result): Result {
    const outer = this.subject;
    this.subject = subject;
    const result = read();
    this.subject = outer;
    return result;
  }

  private compared(first: IToken, path: readonly Step[], operator: string, value: Value): Value[] {
    const test = (field: Value): Value[] => {
      const clause = this.from(first, [operator.replace('!', ''), field, value]);
      return operator[0] === '!' ? ['not', clause] : clause;
    };
    const names = path.map((step) => step.value);
    if (this.subject === 'fields') return test(names.length === 1 ? names[0] : names);
    if (this.subject === 'parameters') return test(names[0] === 'tag' ? 'tag' : ['parameter', names[0]]);
    const place = path.some(({ isRegex }) => isRegex) ? ['~>', 'path', path.map(asPattern)] : ['=', 'path', names];
    return this.selecting(first, 'fact_contents', ['and', this.from(first, place), test('value')]);
  }

  private selecting(first: IToken, entity: string, condition: Value[]): Value[] {
    if (this.subject === 'bare') return condition;
    return ['in', 'certname', this.from(first, ['extract', 'certname', [`select_${entity}`, condition]])];
  }

  protected syntaxError(span: Span, token: IToken | undefined, hint: string): PupcError {
    const found = token ? `${JSON.stringify(token.image)} (${token.tokenType.name})` : '"$" ($end)';
    const quoting = token?.image[0] === '-' ? " Quote a value that holds a '-'." : '';
    return new PupcError(`parse error on value ${found}`, { kind: 'query', span, hint: hint + quoting });
  }
}

function asPattern({ value, isRegex }: Step): string {
  return isRegex ? String(value) : escapeRegex(String(value));
}

function capitalized(name: string): string {
  return name.split('::').map(capitalize).join('::');
}

function timeOf(text: string, now: number, span: Span): string {
  const relative = /^(?:now|(\d+) (second|minute|hour|day|week)s? (ago|from now))$/i.exec(text.trim());
  const [, count = '0', unit = 'second', direction = 'ago'] = relative ?? [];
  const shift = Number(count) * SECONDS[unit.toLowerCase()] * (direction.toLowerCase() === 'ago' ? -1000 : 1000);
  const time = new Date(relative ? now + shift : /^\d{4}-\d\d-\d\d(?:T.*Z)?$/.test(text) ? text : Number.NaN);
  if (!Number.isNaN(time.getTime())) return time.toISOString().replace(/\.\d+Z/, 'Z');
  throw unsupported(`pupc cannot read the time '${text}'`, {
    span,
    hint: 'Write "2 hours ago" or "2024-01-31T12:00:00Z".',
  });
}

let parser: NodeQueryParser | undefined;

/** A condition in the AST form, or undefined for an empty query. `now` is what `@"2 hours ago"` counts from. */
export function parseNodeQuery(text: string, subject: 'facts' | 'bare', now: number): Value[] | undefined {
  parser ??= new NodeQueryParser();
  return parser.parse(text, subject, now);
}
