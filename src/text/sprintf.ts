import { PupcError } from '../base/errors.js';
import { DEFAULT_LIMITS, limitExceeded } from '../base/limits.js';
import {
  type FieldOptions,
  type Fraction,
  floatField,
  fractionField,
  integerField,
  textField,
} from './sprintf/fields.js';

/** How `sprintf` reads arguments of some kind. Each conversion throws Ruby's error for a value that it can't take. */
export interface FormatAdapter<T> {
  toS(value: T): string;
  inspect(value: T): string;
  /** As `Integer(value)`. */
  toInteger(value: T): number | bigint;
  /** As `Float(value)`. */
  toFloat(value: T): number;
  /** The text of a String; undefined for anything else. */
  asString(value: T): string | undefined;
  /** The exact value of an Integer or a Rational; undefined for anything else. */
  asFraction(value: T): Fraction | undefined;
  isHash(value: T): boolean;
  /** The entry under the symbol of that name; undefined where there is none. */
  entry(hash: T, name: string): T | undefined;
}

/** Ruby's `Kernel#sprintf`. */
export function sprintf<T>(format: string, args: readonly T[], adapter: FormatAdapter<T>): string {
  return new Formatter(format, args, adapter).run();
}

function fail(message: string, rubyClass = 'ArgumentError'): never {
  throw new PupcError(message, { rubyClass });
}

class Formatter<T> {
  private at = 0;
  private used = 0;
  /** One format cannot mix ways of referring to its arguments. */
  private style: 'numbered' | 'named' | undefined = undefined;

  constructor(
    private readonly format: string,
    private readonly args: readonly T[],
    private readonly adapter: FormatAdapter<T>,
  ) {}

  run(): string {
    const { format } = this;
    let result = '';
    for (let percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', this.at)) {
      if (percent === format.length - 1) fail('incomplete format specifier; use %% (double %) instead');
      result += format.slice(this.at, percent);
      this.at = percent + 1;
      result += this.directive();
    }
    return result + format.slice(this.at);
  }

  private directive(): string {
    const options: FieldOptions = { flags: '', width: undefined, precision: undefined };
    let chosen: T | undefined;
    for (;;) {
      const symbol = this.format[this.at++] ?? '\0';
      if (' #+-0'.includes(symbol)) {
        if (options.precision !== undefined) fail('flag after precision');
        if (options.width !== undefined) fail('flag after width');
        options.flags += symbol;
      } else if (symbol >= '1' && symbol <= '9') {
        this.at--;
        const number = this.number('width');
        if (!this.skip('$')) this.setWidth(options, number);
        else if (chosen === undefined) chosen = this.numbered(number);
        else fail(`value given twice - ${number}$`);
      } else if (symbol === '*') this.setWidth(options, this.starred());
      else if (symbol === '.') {
        if (options.precision !== undefined) fail('precision given twice');
        const precision = this.skip('*') ? this.starred() : this.number('precision');
        options.precision = precision < 0 ? undefined : checkedSize(precision);
      } else if (symbol === '<') chosen = this.named('<', '>');
      else if (symbol === '{') return textField(this.adapter.toS(this.named('{', '}')), options);
      else if ('%\n\0'.includes(symbol)) {
        if (options.flags || options.width || options.precision !== undefined) fail('invalid format character - %');
        return symbol === '%' || this.at > this.format.length ? '%' : `%${symbol}`;
      } else if ('aAbBcdeEfgGiopsuxX'.includes(symbol)) {
        return this.field(symbol, chosen === undefined ? this.next() : chosen, options);
      } else fail(symbol >= ' ' && symbol <= '~' ? `malformed format string - %${symbol}` : 'malformed format string');
    }
  }

  private field(letter: string, value: T, options: FieldOptions): string {
    const { adapter } = this;
    if (letter === 's') return textField(adapter.toS(value), options);
    if (letter === 'p') return textField(adapter.inspect(value), options);
    if (letter === 'c') return textField(this.character(value), { ...options, precision: undefined });
    if ('bBdiouxX'.includes(letter)) return integerField(BigInt(adapter.toInteger(value)), letter, options);
    const exact = letter === 'f' ? adapter.asFraction(value) : undefined;
    return exact ? fractionField(exact, options) : floatField(adapter.toFloat(value), letter, options);
  }

  private character(value: T): string {
    const text = this.adapter.asString(value);
    if (text !== undefined) return isOneCharacter(text) ? text : fail('%c requires a character');
    const code = Number(this.adapter.toInteger(value));
    return code < 0 || code > 0x10ffff ? fail('invalid character') : String.fromCodePoint(code);
  }

  private setWidth(options: FieldOptions, width: number): void {
    if (options.width !== undefined) fail('width given twice');
    if (options.precision !== undefined) fail('width after precision');
    if (width < 0) options.flags += '-';
    options.width = checkedSize(Math.abs(width));
  }

  private skip(symbol: string): boolean {
    const found = this.format[this.at] === symbol;
    if (found) this.at++;
    return found;
  }

  private number(purpose: string): number {
    const start = this.at;
    while (this.format[this.at] >= '0' && this.format[this.at] <= '9') this.at++;
    const number = Number(this.format.slice(start, this.at));
    if (number >= 2 ** 31) fail(`${purpose} too big`);
    return this.at < this.format.length ? number : fail('malformed format string - %*[0-9]');
  }

  private starred(): number {
    const start = this.at;
    const position = this.number('val');
    const isNumbered = this.skip('$');
    if (!isNumbered) this.at = start;
    const value = isNumbered ? this.numbered(position) : this.next();
    if (this.adapter.asString(value) !== undefined) fail('no implicit conversion of String into Integer', 'TypeError');
    return Number(this.adapter.toInteger(value));
  }

  private next(): T {
    if (this.style) fail(`unnumbered(${this.used + 1}) mixed with ${this.style}`);
    return this.argument(++this.used);
  }

  private numbered(position: number): T {
    if (this.used > 0) fail(`numbered(${position}) after unnumbered(${this.used})`);
    if (this.style === 'named') fail(`numbered(${position}) after named`);
    if (position < 1) fail(`invalid index - ${position}$`);
    this.style = 'numbered';
    return this.argument(position);
  }

  private argument(position: number): T {
    return position > this.args.length ? fail('too few arguments') : this.args[position - 1];
  }

  private named(open: string, close: string): T {
    const end = this.format.indexOf(close, this.at);
    if (end < 0) fail('malformed name - unmatched parenthesis');
    const name = this.format.slice(this.at, end);
    const written = open + name + close;
    this.at = end + 1;
    if (this.used > 0) fail(`named${written} after unnumbered(${this.used})`);
    if (this.style === 'numbered') fail(`named${written} after numbered`);
    this.style = 'named';
    if (this.args.length !== 1 || !this.adapter.isHash(this.args[0])) fail('one hash required');
    const value = this.adapter.entry(this.args[0], name);
    return value === undefined ? fail(`key${written} not found`, 'KeyError') : value;
  }
}

function isOneCharacter(text: string): boolean {
  return /^[\s\S]$/u.test(text);
}

function checkedSize(size: number): number {
  if (size > DEFAULT_LIMITS.valueSize)
    throw limitExceeded(DEFAULT_LIMITS, 'valueSize', 'A formatted field is too wide');
  return size;
}
