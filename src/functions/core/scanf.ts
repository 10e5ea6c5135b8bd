// The format language of Ruby's scanf gem.
import { compileRegex } from '../../text/regex.js';
import { parseFloatText, parseIntegerText } from '../../types/conversion/numbers.js';
import { Float, type Value } from '../../values/value.js';

const DIRECTIVES = /(\s*)%(?:%|(\*?)(\d*)(\[\[:\w+:\]\]|\[[^\]]*\]|[diuxofegsca]))|[^%\s]+/gi;
const FLOAT = /^[-+]?(?:0x(?:\.[\da-f]+|[\da-f]+(?:\.[\da-f]*)?)p[-+]?\d+|\d+(?![\d.])|\d*\.\d*(?:e[-+]?\d+)?)/i;

const INTEGERS: Readonly<Record<string, readonly [pattern: RegExp, radix: number | undefined]>> = {
  d: [/^[-+]?\d+/, 10],
  u: [/^[-+]?\d+/, 10],
  x: [/^[-+]?(?:0x)?[\da-f]+/i, 16],
  X: [/^[-+]?(?:0x)?[\da-f]+/i, 16],
  o: [/^[-+]?[0-7]+/, 8],
  i: [/^[-+]?(?:0[0-7]+|0x[\da-f]+|[1-9]\d*)/i, undefined],
};

/** Stops at the first directive that does not fit, and gives what was read until then. */
export function scanf(text: string, format: string): Value[] {
  const values: Value[] = [];
  let rest = text;
  for (const [whole, space, skip, width, conversion] of format.matchAll(DIRECTIVES)) {
    if (!(conversion?.startsWith('[') && !skip) && (conversion !== 'c' || space)) rest = rest.replace(/^[ \t-\r]+/, '');
    if (conversion === undefined) {
      const literal = space === undefined ? whole : '%';
      if (!rest.startsWith(literal)) break;
      rest = rest.slice(literal.length);
    } else {
      const field = readField(width ? [...rest].slice(0, Number(width)).join('') : rest, conversion, Boolean(width));
      if (!field) break;
      if (!skip) values.push(field.value);
      rest = rest.slice(field.text.length);
    }
    if (rest === '') break;
  }
  return values;
}

function readField(input: string, conversion: string, hasWidth: boolean): { text: string; value: Value } | undefined {
  if (conversion in INTEGERS) {
    const [pattern, radix] = INTEGERS[conversion];
    const text = (pattern.exec(input) ?? (hasWidth ? /^\d/.exec(input) : null))?.[0];
    return text === undefined ? undefined : { text, value: parseIntegerText(text, radix) ?? 0 };
  }
  if (/^[aefg]$/i.test(conversion)) {
    const number = FLOAT.exec(input)?.[0];
    if (number === undefined) return undefined;
    const text = hasWidth ? input.split(/\s/)[0] : number;
    return { text, value: new Float(/x/i.test(text) ? (parseFloatText(text) ?? 0) : Number.parseFloat(text) || 0) };
  }
  if (!/^[sc[]/.test(conversion)) return undefined;
  const pattern = conversion === 's' ? '\\S+' : conversion === 'c' ? (hasWidth ? '.+' : '.') : `${conversion}+`;
  const text = compileRegex(`\\A${pattern}`, 'm').match(input)?.text;
  return text === undefined ? undefined : { text, value: text };
}
