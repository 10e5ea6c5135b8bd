const NEEDS_ESCAPE = /[^ !$-[\]-~]/;
const NAMED_ESCAPES: Readonly<Record<string, string>> = {
  '"': '\\"',
  '\\': '\\\\',
  '#': '\\#',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\f': '\\f',
  '\v': '\\v',
  '\b': '\\b',
  '\x07': '\\a',
  '\x1b': '\\e',
};

/** Ruby's `String#inspect` for a UTF-8 string. */
export function inspectString(text: string): string {
  if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
  const escaped = text.replace(/["\\\0-\x1f\x7f]|#(?=[{$@])/g, escapeCharacter);
  // Apart, because V8 is slow to compile a Unicode property.
  if (!/[^\0-\x7f]/.test(text)) return `"${escaped}"`;
  return `"${escaped.replace(/[\x80-\x84\x86-\x9f\p{Cs}\p{Cn}\u2028\u2029]/gu, escapeCharacter)}"`;
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) as number;
  const hex = code.toString(16).toUpperCase();
  if (code >= 0xdc80 && code <= 0xdcff) return `\\x${hex.slice(2)}`;
  return NAMED_ESCAPES[character] ?? (code > 0xffff ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
}

/** Outside Unicode, and in a dump, an ASCII control character is written as a byte. */
export function withByteEscapes(inspected: string): string {
  return inspected.replace(/\\(?:u00([0-7].)|.)/g, (written, hex?: string) => (hex ? `\\x${hex}` : written));
}

/** Ruby's `String#dump`. */
export function dumpString(text: string): string {
  return withByteEscapes(inspectString(text)).replace(/[^\0-\x7f]/gu, (character) => {
    const hex = (character.codePointAt(0) as number).toString(16).toUpperCase();
    return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`;
  });
}

const NAME = '[A-Za-z_\\u0080-\\uffff][\\w\\u0080-\\uffff]*';
const OPERATOR = '\\[\\]=?|\\*\\*|[+-]@|<=>|===?|=~|![=~]?|\\?=|<[<=]?|>[>=]?|[-+*/%&|^~`]';
const BARE_SYMBOL = new RegExp(
  `^(?:${NAME}[?!=]?|(?:@@?|\\$)${NAME}|\\$(?:[1-9]\\d*|-\\w|[~*$?!@/\\\\;,.=:<>"&\`'+0])|${OPERATOR})$`,
);

/** Ruby's `Symbol#inspect`. */
export function inspectSymbol(name: string): string {
  const quoted = inspectString(name);
  if (BARE_SYMBOL.test(name) && !/\\[ux]/.test(quoted)) return `:${name}`;
  // An ASCII symbol has the encoding US-ASCII, whose escapes are bytes.
  return `:${/[^\0-\x7f]/.test(name) ? quoted : withByteEscapes(quoted)}`;
}
