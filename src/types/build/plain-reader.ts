import { Regexp } from '../../values/regexp.js';
import { DEFAULT } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import type { TypeResolver } from '../context.js';
import { typeFromReference, typeWithParameters } from './by-name.js';

const TOKEN =
  /\s*([A-Z]\w*(?:::[A-Z]\w*)*\[?|[a-z]\w*\b(?![:-])|(?:0|-?[1-9]\d{0,14})(?![\w.])|'[^'\\]*'|"[^"\\$]*"|\/(?:[^/\\\n*]|\\[^/\n])(?:[^/\\\n]|\\[^/\n])*\/|=>|[[\]{},])/y;
const WORDS = new Map<string, Value | undefined>([
  ['true', true],
  ['false', false],
  ['undef', null],
]);

/**
 * Reads the everyday forms of a type, so that calling a function does not need the whole parser to be built.
 * It answers undefined for anything else, errors of syntax included, and the parser has the last word.
 */
export class PlainTypeReader {
  /** Where the next token starts. */
  position = 0;

  constructor(
    private readonly text: string,
    private readonly resolver: TypeResolver,
  ) {}

  get atEnd(): boolean {
    return this.text.slice(this.position).trim() === '';
  }

  value(): Value | undefined {
    const token = this.next();
    if (token === undefined) return undefined;
    const start = this.position - token.length;
    if (token === '[') return this.list(']', () => this.value());
    if (token === '{') {
      const entries = this.list('}', () => this.entry());
      return entries && new Hash(entries);
    }
    if (/^[A-Z]/.test(token)) {
      if (!token.endsWith('[')) return typeFromReference(token, this.resolver);
      const parameters = this.list(']', () => this.value());
      if (!parameters?.length) return undefined;
      return typeWithParameters(token.slice(0, -1), parameters, this.resolver, () =>
        this.text.slice(start, this.position),
      );
    }
    if (/^[a-z]/.test(token)) return token === 'default' ? DEFAULT : WORDS.has(token) ? WORDS.get(token) : token;
    if (/^[-\d]/.test(token)) return Number(token);
    if (token[0] === '/') return Regexp.of(token.slice(1, -1));
    return /^['"]/.test(token) ? token.slice(1, -1) : undefined;
  }

  private entry(): [Value, Value] | undefined {
    const key = this.value();
    const value = key !== undefined && this.takes('=>') ? this.value() : undefined;
    return key === undefined || value === undefined ? undefined : [key, value];
  }

  private list<Item>(close: string, read: () => Item | undefined): Item[] | undefined {
    const items: Item[] = [];
    while (!this.takes(close)) {
      const item = read();
      if (item === undefined) return undefined;
      items.push(item);
      if (!this.takes(',')) return this.takes(close) ? items : undefined;
    }
    return items;
  }

  private takes(wanted: string): boolean {
    const before = this.position;
    if (this.next() === wanted) return true;
    this.position = before;
    return false;
  }

  private next(): string | undefined {
    TOKEN.lastIndex = this.position;
    const match = TOKEN.exec(this.text);
    if (match) this.position = TOKEN.lastIndex;
    return match?.[1];
  }
}
