import { PupcError } from '../../base/errors.js';
import type { Span } from '../../base/source.js';
import { labelOf, rubyClassName, withArticle } from '../../values/printing.js';
import { Type } from '../../values/rich.js';
import type { Value } from '../../values/value.js';
import { inferType } from '../algebra/inference.js';
import { known } from '../model/known.js';

export function capitalizedLabel(value: Value): string {
  return `A${withArticle(labelOf(value)).slice(1)}`;
}

/** The keys of one `Type[...]` expression, with the errors that Puppet has for them. */
export class Keys {
  constructor(
    private readonly subject: Type,
    readonly values: Value[],
    private readonly spans: readonly Span[],
  ) {}

  with(values: Value[]): Keys {
    return new Keys(this.subject, values, this.spans);
  }

  number(min: number, max: number): boolean {
    return this.values.length >= min && this.values.length <= max;
  }

  count(min: number, max: number): void {
    if (!this.number(min, max)) throw this.wrongCount(min, max, { name: this.name });
  }

  only(): Value {
    this.count(1, 1);
    return this.values[0];
  }

  onlyType(): Type {
    this.only();
    return this.type(0);
  }

  type(index: number): Type {
    const key = this.values[index];
    if (key instanceof Type) return key;
    throw this.notType(index);
  }

  /** `expected` names what `test` takes. Puppet's message gives 1 as the least number whatever it is. */
  all<Key extends Value>(min: number, max: number, expected: string, test: (key: Value) => key is Key): Key[] {
    if (!this.number(min, max)) throw this.wrongCount(1, max);
    const wrong = this.values.findIndex((key) => !test(key));
    if (wrong >= 0) throw this.wrongKey(wrong, expected);
    return this.values as Key[];
  }

  error(message: string, blamed?: number): PupcError {
    return new PupcError(message, { span: blamed === undefined ? undefined : this.spans[blamed] });
  }

  notType(index: number): PupcError {
    return this.error(
      `${this.name}[] arguments must be types. Got ${rubyClassName(this.values[index] ?? null)}`,
      index,
    );
  }

  wrongCount(min: number, max: number, { name, blamed }: { name?: string; blamed?: number } = {}): PupcError {
    const several = max === Infinity ? `${min} or more` : min === max ? min : `${min} to ${max}`;
    const accepted = max === 1 && min === 1 ? '1 argument' : `${several} arguments`;
    return this.error(
      `${name ?? capitalizedLabel(this.subject)}[] accepts ${accepted}. Got ${this.values.length}`,
      blamed,
    );
  }

  wrongKey(index: number, expected: string, blamed: number = index): PupcError {
    const problem = `Cannot use ${inferType(this.values[index], 'generalized')} where ${expected} is expected`;
    return this.error(
      `Error creating type specialization of ${withArticle(labelOf(this.subject))}, ${problem}`,
      blamed,
    );
  }

  private get name(): string {
    return `${known(this.subject).kind}-Type`;
  }
}
