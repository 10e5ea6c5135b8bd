import { textFromBytes } from '../../base/bytes.js';
import { type ErrorKind, PupcError } from '../../base/errors.js';
import { limitExceeded } from '../../base/limits.js';
import type { Source } from '../../base/source.js';
import { toInteger } from '../../values/numbers.js';
import { Float, Hash, type Value } from '../../values/value.js';

export interface JsonParseOptions {
  /** Accepts `NaN`, `Infinity` and `-Infinity`. */
  readonly allowNan?: boolean | undefined;
  /** 100 by default, as in Ruby; 0 for no limit but pupc's own. */
  readonly maxNesting?: number | undefined;
  /** The kind of the errors: `data` by default. */
  readonly kind?: ErrorKind | undefined;
}

/** Ruby's `JSON.parse`, which also takes comments and unknown escapes. */
export function parseJson(source: Source, options: JsonParseOptions = {}): Value {
  return new JsonParser(source, options).document();
}

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+(?:[eE][-+]?\d+)?|[eE][-+]?\d+)?(?!\d)/y;
const STRING = /[^"\\\0-\x1f]*/y;
const ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const LONGEST_EXCERPT = 60;

class JsonParser {
  private readonly text: string;
  private at = 0;

  constructor(
    private readonly source: Source,
    private readonly options: JsonParseOptions,
  ) {
    this.text = source.text;
  }

  document(): Value {
    const value = this.value(0);
    this.skipSpace();
    return this.at < this.text.length ? this.unexpected() : value;
  }

  /** Gives the code of the next character. */
  private skipSpace(): number {
    const { text } = this;
    for (let at = this.at; ; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0;
      if (code === 32 || code === 10 || code === 13 || code === 9) continue;
      const end = code === 47 ? this.commentEnd(at) : -1;
      if (end < 0) {
        this.at = at;
        return code;
      }
      at = end;
    }
  }

  private commentEnd(at: number): number {
    const { text } = this;
    if (text[at + 1] === '/') return text.indexOf('\n', at);
    const end = text[at + 1] === '*' ? text.indexOf('*/', at + 2) : -1;
    return end < 0 ? end : end + 1;
  }

  private value(depth: number): Value {
    switch (this.skipSpace()) {
      case 0x22:
        return this.string();
      case 0x7b:
        return this.object(depth + 1);
      case 0x5b:
        return this.array(depth + 1);
      case 0x74:
        return this.word('true', true);
      case 0x66:
        return this.word('false', false);
      case 0x6e:
        return this.word('null', null);
      default:
        return this.number();
    }
  }

  private word(word: string, value: Value): Value {
    if (!this.text.startsWith(word, this.at)) this.unexpected();
    this.at += word.length;
    return value;
  }

  private number(): Value {
    NUMBER.lastIndex = this.at;
    const found = NUMBER.exec(this.text);
    if (!found) {
      const name = ['NaN', 'Infinity', '-Infinity'].find((word) => this.text.startsWith(word, this.at));
      return name && this.options.allowNan ? this.word(name, new Float(Number(name))) : this.unexpected();
    }
    const digits = found[0];
    this.at += digits.length;
    if (found[1]) return new Float(Number(digits));
    return digits.length < 16 ? Number(digits) + 0 : toInteger(BigInt(digits));
  }

  private string(): string {
    const { text } = this;
    const start = this.at + 1;
    let hasEscapes = false;
    for (let at = start; at < text.length; at += 2) {
      STRING.lastIndex = at;
      STRING.test(text);
      at = STRING.lastIndex;
      const code = text.charCodeAt(at);
      if (code === 0x22) {
        this.at = at + 1;
        return hasEscapes ? unescapeString(text.slice(start, at)) : text.slice(start, at);
      }
      const next = text.charCodeAt(at + 1);
      if (code !== 0x5c || next < 0x20 || (next === 0x75 && !/^[\da-f]{4}/i.test(text.slice(at + 2, at + 6)))) break;
      hasEscapes = true;
    }
    return this.unexpected();
  }

  private array(depth: number): Value[] {
    const items: Value[] = [];
    for (let more = this.open(depth, 0x5d); more; more = this.continues(0x5d)) items.push(this.value(depth));
    return items;
  }

  private object(depth: number): Hash {
    const hash = new Hash();
    for (let more = this.open(depth, 0x7d); more; more = this.continues(0x7d)) {
      const key = this.skipSpace() === 0x22 ? this.string() : this.unexpected();
      if (this.skipSpace() !== 0x3a) this.unexpected();
      this.at++;
      hash.set(key, this.value(depth));
    }
    return hash;
  }

  /** False for an empty array or object. */
  private open(depth: number, closer: number): boolean {
    const allowed = this.options.maxNesting ?? 100;
    if (allowed > 0 && depth > allowed) this.fail(`nesting of ${depth} is too deep`, 'JSON::NestingError');
    if (depth > this.source.limits.nesting)
      throw limitExceeded(this.source.limits, 'nesting', 'JSON is nested too deeply');
    this.at++;
    if (this.skipSpace() !== closer) return true;
    this.at++;
    return false;
  }

  private continues(closer: number): boolean {
    const code = this.skipSpace();
    if (code !== 0x2c && code !== closer) this.unexpected();
    this.at++;
    return code === 0x2c;
  }

  /** Ruby quotes all the rest of the text, from the start of the outermost object. We stop at the fault's line. */
  private unexpected(): never {
    const excerpt = this.text.slice(this.at, this.at + LONGEST_EXCERPT).split('\n')[0];
    return this.fail(`unexpected token at '${excerpt}'`, 'JSON::ParserError');
  }

  private fail(message: string, rubyClass: string): never {
    const { source, at } = this;
    const span = { source, start: at, end: Math.min(at + 1, source.text.length) };
    throw new PupcError(message, { kind: this.options.kind ?? 'data', span, rubyClass });
  }
}

function unescapeString(raw: string): string {
  return raw.replace(/\\(?:u([dD][89abAB]..)\\u([dD][c-fC-F]..)|u(....)|([\s\S]))/g, (_, high, low, unit, other) => {
    if (other) return ESCAPES[other] ?? other;
    if (high) return String.fromCharCode(Number.parseInt(high, 16), Number.parseInt(low, 16));
    const code = Number.parseInt(unit, 16);
    if (code < 0xd800 || code > 0xdfff) return String.fromCharCode(code);
    return textFromBytes(Buffer.of(0xed, 0x80 | ((code >> 6) & 63), 0x80 | (code & 63)));
  });
}
