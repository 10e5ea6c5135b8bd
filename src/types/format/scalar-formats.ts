import { isValidText, textFromBytes } from '../../base/bytes.js';
import { PupcError } from '../../base/errors.js';
import { encodeBase64Lines, encodeUrlSafeBase64 } from '../../text/base64.js';
import { inspectString } from '../../text/inspect.js';
import { capitalize, downcase, upcase } from '../../text/letter-case.js';
import { strip } from '../../text/trimming.js';
import { rubySprintf } from '../../values/printing.js';
import { Regexp } from '../../values/regexp.js';
import { Binary, DEFAULT, RubySymbol, Type } from '../../values/rich.js';
import { Float, type Integer, isInteger, type Value } from '../../values/value.js';
import { printValue } from '../algebra/printing.js';
import { quoteString } from '../algebra/quote.js';
import { Uri } from '../scalars/uri.js';
import { checkLetter, type Format } from './format.js';

const NUMBER_LETTERS = 'dxXobBeEfgGaA';

const STRING_CHANGES: Readonly<Record<string, (text: string) => string>> = {
  c: capitalize,
  C: (text) =>
    text
      .replace(/(::)+$/, '')
      .split('::')
      .map(capitalize)
      .join('::'),
  u: upcase,
  d: downcase,
  t: strip,
};

/** Applies one format to a value that is not a container. */
export class ScalarFormatter {
  constructor(private readonly format: Format) {}

  apply(value: Value): string {
    if (typeof value === 'string') return this.string(value);
    if (isInteger(value)) return this.integer(value);
    if (typeof value === 'boolean') return this.boolean(value);
    if (value === null) return this.undef();
    if (value instanceof Float) return this.float(value);
    if (value instanceof Binary) return this.binary(value);
    const { letter, alternate } = this.format;
    if (value === DEFAULT) {
      checkLetter(this.format, 'Default', 'dDsp');
      return this.fit(this.quotedIfAlternate(letter === 'D' ? 'Default' : 'default'));
    }
    if (value instanceof RubySymbol) {
      checkLetter(this.format, 'Runtime', 'spq');
      return letter === 's' ? value.name : letter === 'p' ? quoteString(value.name) : value.inspect();
    }
    if (!(value instanceof Regexp || value instanceof Type || value instanceof Uri)) return this.printf(value, letter);
    checkLetter(this.format, value.typeName, 'sp');
    if (value instanceof Type) return this.printf(letter === 's' ? this.quotedIfAlternate(`${value}`) : `${value}`);
    if (letter === 'p') return value instanceof Uri ? printValue(value) : this.printf(value.delimited);
    const text = value instanceof Uri ? `${value}` : value.pattern;
    return this.printf(alternate ? quoteString(text) : text);
  }

  private string(text: string): string {
    const { letter, alternate } = this.format;
    checkLetter(this.format, 'String', 'cCudspt');
    if (letter === 's') return this.printf(text);
    if (letter === 'p') return this.fit(quoteString(text, alternate));
    const changed = STRING_CHANGES[letter](text);
    return alternate ? this.fit(quoteString(changed)) : this.printf(changed);
  }

  private integer(value: Integer): string {
    const { letter, alternate } = this.format;
    checkLetter(this.format, 'Integer', `${NUMBER_LETTERS}spc`);
    if (letter === 's') return this.printf(`${value}`, alternate ? 'p' : 's');
    if (letter !== 'c') return this.printf(/[efga]/i.test(letter) ? new Float(Number(value)) : value, letter);
    if (value < 0 || value > 0x10ffff) throw new PupcError('pack(U): value out of range', { rubyClass: 'RangeError' });
    return this.printf(this.quotedIfAlternate(String.fromCodePoint(Number(value))));
  }

  private float(value: Float): string {
    const { letter } = this.format;
    checkLetter(this.format, 'Float', `${NUMBER_LETTERS}sp`);
    if (letter === 's') return this.printf(this.quotedIfAlternate(`${value}`));
    return this.printf(/[dxob]/i.test(letter) ? new Float(Math.trunc(value.value)) : value, letter);
  }

  private boolean(value: boolean): string {
    const { letter, alternate } = this.format;
    checkLetter(this.format, 'Boolean', `tTyY${NUMBER_LETTERS}sp`);
    if (NUMBER_LETTERS.includes(letter)) return this.integer(Number(value));
    if (letter === 's' || letter === 'p') return this.fit(`${value}`);
    const word = /y/i.test(letter) ? (value ? 'yes' : 'no') : `${value}`;
    return this.fit((letter < 'a' ? capitalize(word) : word).slice(0, alternate ? 1 : undefined));
  }

  private undef(): string {
    const { letter, alternate } = this.format;
    checkLetter(this.format, 'Undef', `nu${NUMBER_LETTERS}vVsp`);
    const words: Readonly<Record<string, string>> = {
      n: alternate ? 'null' : 'nil',
      u: alternate ? 'undefined' : 'undef',
      v: 'n/a',
      V: 'N/A',
      s: this.quotedIfAlternate(''),
      p: this.quotedIfAlternate('undef'),
    };
    return this.fit(words[letter] ?? 'NaN');
  }

  private binary(value: Binary): string {
    const { letter, alternate } = this.format;
    checkLetter(this.format, 'Binary', 'bButTsp');
    const base64 = value.toString();
    if (letter === 'p') return `Binary("${this.printf(base64)}")`;
    if (letter === 's') return this.printf(alternate ? inspectBytes(value.bytes) : textOfBytes(value.bytes));
    const texts: Readonly<Record<string, string>> = {
      b: encodeBase64Lines(value.bytes),
      u: encodeUrlSafeBase64(value.bytes),
      t: 'Binary',
      T: 'BINARY',
    };
    return this.printf(texts[letter] ?? base64, alternate ? 'p' : 's');
  }

  private quotedIfAlternate(text: string): string {
    return this.format.alternate ? `"${text}"` : text;
  }

  /** With every flag of the format, which Ruby may refuse. */
  private printf(value: Value, letter = 's'): string {
    const { text } = this.format;
    if (text.length === 2 && letter === 's' && typeof value === 'string') return value;
    return rubySprintf(text.slice(0, -1) + letter, [value]);
  }

  /** With only the alignment, width and precision. */
  private fit(text: string): string {
    const { flags, width, precision } = this.format;
    if (width === '' && precision === undefined) return text;
    const format = `%${flags.includes('-') ? '-' : ''}${width}${precision ? `.${precision}` : ''}s`;
    return rubySprintf(format, [text]);
  }
}

function hexOf(byte: number): string {
  return `\\x${byte.toString(16).toUpperCase().padStart(2, '0')}`;
}

function inspectBytes(bytes: Buffer): string {
  const quoted = inspectString(
    bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0))),
  );
  return quoted.replace(/\\(?:\\|u00(..))/g, (whole, code) => (code ? `\\x${code}` : whole));
}

function textOfBytes(bytes: Buffer): string {
  const text = textFromBytes(bytes);
  if (isValidText(text)) return text;
  throw new PupcError(`"${hexOf(bytes.find((byte) => byte > 0x7f) ?? 0)}" from ASCII-8BIT to UTF-8`, {
    rubyClass: 'Encoding::UndefinedConversionError',
  });
}
