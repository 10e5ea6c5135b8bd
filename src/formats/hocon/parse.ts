import { unsupported } from '../../base/errors.js';
import { limitExceeded } from '../../base/limits.js';
import type { Source, Span } from '../../base/source.js';
import { parseFloatText, parseInteger } from '../../text/numbers.js';
import { Float, type Value } from '../../values/value.js';
import { resolveHocon } from './resolve.js';
import { type Fields, type HoconNode, hoconError, overlay, type Scalar } from './tree.js';

/** The hocon gem's `Hocon.parse`. A reference that the text does not define is sought in `variables`. */
export function parseHocon(source: Source, variables?: ReadonlyMap<string, string>): Value {
  return resolveHocon(new HoconParser(source).document(), variables, source.limits);
}

// Unlike `\s`, Ruby's idea of white space leaves out the byte order mark.
const SPACE = /[^\P{White_Space}\n]*/uy;
const FILLER = /(?:\p{White_Space}|(?:#|\/\/)[^\n]*)*/uy;
const UNQUOTED = /(?:true|false|null|(?:[^\p{White_Space}$"{}[\]:=,+#`^?!@*&\\/]|\/(?!\/))*)/uy;
const NUMBER = /(?:[-\d][-+.\deE]*)?/y;
const WORDS: ReadonlyMap<string, Value> = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

function scalar(text: string, quoted: boolean, value: Value = text): Scalar {
  return { kind: 'scalar', value, text, quoted };
}

class HoconParser {
  private at = 0;
  private depth = 0;

  constructor(private readonly source: Source) {}

  document(): HoconNode {
    this.take(FILLER);
    const root = this.collection([]) ?? this.fields([], '');
    this.take(FILLER);
    if (this.next !== '') this.fail(`Document has trailing tokens after first object or array: ${this.found}`);
    return root;
  }

  private get next(): string {
    return this.source.text.charAt(this.at);
  }

  private get found(): string {
    return this.next === '' ? 'end of file' : `'${this.next.replace('\n', '\\n')}'`;
  }

  private get here(): Span {
    return { source: this.source, start: this.at, end: this.at + this.next.length };
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.source.text)?.[0] ?? '';
    this.at += text.length;
    return text;
  }

  private collection(path: readonly string[]): HoconNode | undefined {
    const opener = this.take(/[[{]/y);
    if (!opener) return undefined;
    if (++this.depth > this.source.limits.nesting)
      throw limitExceeded(this.source.limits, 'nesting', 'HOCON is nested too deeply');
    const items: HoconNode[] = [];
    if (opener === '[') this.eachEntry(']', () => items.push(this.value(path)));
    const node: HoconNode = opener === '[' ? { kind: 'list', items } : this.fields(path, '}');
    this.depth--;
    return node;
  }

  /** Entries are parted by a comma, a line break or both. */
  private eachEntry(closer: string, read: () => void): void {
    for (this.take(FILLER); this.next !== closer; ) {
      read();
      const gap = this.take(FILLER) + this.take(/,/y) + this.take(FILLER);
      if (this.next !== closer && !/[\n,]/.test(gap)) {
        this.fail(
          `Expecting ${closer ? `close ${closer === '}' ? 'brace' : 'bracket'} ${closer}` : 'end of input'} or a comma, got ${this.found}`,
        );
      }
    }
    this.at += closer.length;
  }

  private fields(path: readonly string[], closer: string): Fields {
    const fields = new Map<string, HoconNode>();
    this.eachEntry(closer, () => {
      const span = this.here;
      if (this.take(/include\s+(?="|(?:file|url|classpath|required)\()/y))
        throw unsupported("pupc does not support HOCON's include", { span });
      const keys = this.path();
      const whole = [...path, ...keys];
      this.take(FILLER);
      const separator = this.take(/[:=]|\+=/y);
      if (!separator && this.next !== '{')
        this.fail(`Key '${keys.join('.')}' may not be followed by token: ${this.found}`);
      this.take(FILLER);
      let node = this.value(whole);
      if (separator === '+=') {
        node = {
          kind: 'joined',
          parts: [
            { kind: 'reference', path: whole, optional: true, span },
            { kind: 'list', items: [node] },
          ],
          span,
        };
      }
      for (const key of keys.slice(1).reverse()) node = { kind: 'fields', fields: new Map([[key, node]]) };
      fields.set(keys[0], overlay(node, fields.get(keys[0])));
    });
    return { kind: 'fields', fields };
  }

  private path(): string[] {
    const keys: (string | undefined)[] = [undefined];
    for (const { text, quoted } of this.run(() => this.scalar()) as Scalar[]) {
      (quoted ? [text] : text.split('.')).forEach((piece, index) => {
        if (index > 0) keys.push(undefined);
        if (quoted || piece) keys.push((keys.pop() ?? '') + piece);
      });
    }
    if (keys.length === 1 && keys[0] === undefined)
      this.fail(`expecting a close brace or a field name here, got ${this.found}`);
    return keys.map(
      (key) =>
        key ??
        this.fail(
          'path has a leading, trailing, or two adjacent period \'.\' (use quoted "" empty string if you want an empty element)',
        ),
    );
  }

  /** What stands side by side on a line, with the spaces between. */
  private run(read: () => HoconNode | undefined): HoconNode[] {
    const parts: HoconNode[] = [];
    for (;;) {
      const space = this.take(SPACE);
      const part = read();
      if (!part) return parts;
      if (space && parts.length > 0) parts.push(scalar(space, false));
      parts.push(part);
    }
  }

  private value(path: readonly string[]): HoconNode {
    const span = this.here;
    const parts = this.run(() => this.collection(path) ?? this.reference() ?? this.scalar());
    if (parts.length === 0) this.fail(`Expecting a value but got wrong token: ${this.found}`);
    return parts.length === 1 ? parts[0] : { kind: 'joined', parts, span };
  }

  private reference(): HoconNode | undefined {
    const start = this.at;
    const opener = this.take(/\$\{\??/y);
    if (!opener) return undefined;
    const path = this.path();
    if (!this.take(/\}/y)) this.fail('Substitution ${ was not closed with a }');
    return {
      kind: 'reference',
      path,
      optional: opener.endsWith('?'),
      span: { source: this.source, start, end: this.at },
    };
  }

  private scalar(): Scalar | undefined {
    if (this.next === '"') return scalar(this.quoted(), true);
    const digits = this.take(NUMBER);
    if (digits) {
      const float = /[.eE]/.test(digits) ? parseFloatText(digits) : undefined;
      const number =
        float === undefined ? parseInteger(digits) : Number.isSafeInteger(float) ? float + 0 : new Float(float);
      if (number === undefined && digits.includes('+'))
        this.fail("Reserved character '+' is not allowed outside quotes");
      return scalar(digits, false, number ?? digits);
    }
    const word = this.take(UNQUOTED);
    if (word) return scalar(word, false, WORDS.has(word) ? WORDS.get(word) : word);
    if (/[`^?!@*&\\]/.test(this.next)) this.fail(`Reserved character ${this.found} is not allowed outside quotes`);
    return undefined;
  }

  private quoted(): string {
    const triple = this.take(/"""[\s\S]*?"{3,}/y);
    if (triple) return triple.slice(3, -3);
    const text = this.take(/(?!""")"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/y);
    return text
      ? JSON.parse(text)
      : this.fail('A quoted string is still open, or holds a control character or a bad escape');
  }

  private fail(problem: string): never {
    throw hoconError(problem, this.here);
  }
}
