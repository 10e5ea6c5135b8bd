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
  return `"${text.replace(/["\\]|#(?=[{$@])|[\p{Cc}\p{Cs}\p{Cn}\u2028\u2029]/gu, escapeCharacter)}"`;
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) as number;
  const hex = code.toString(16).toUpperCase();
  if (code >= 0xdc80 && code <= 0xdcff) return `\\x${hex.slice(2)}`;
  if (code === 0x7f) return '\\u007F';
  return NAMED_ESCAPES[character] ?? (code > 0xffff ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
}

const NAME = '[A-Za-z_\\u0080-\\uffff][\\w\\u0080-\\uffff]*';
const OPERATOR = '\\[\\]=?|\\*\\*|[+-]@|<=>|===?|=~|![=~]?|<[<=]?|>[>=]?|[-+*/%&|^~`]';
const BARE_SYMBOL = new RegExp(
  `^(?:${NAME}[?!=]?|(?:@@?|\\$)${NAME}|\\$(?:[1-9]\\d*|-\\w|[~*$?!@/\\\\;,.=:<>"&\`'+0])|${OPERATOR})$`,
);

/** Ruby's `Symbol#inspect`. */
export function inspectSymbol(name: string): string {
  return `:${BARE_SYMBOL.test(name) ? name : inspectString(name)}`;
}
