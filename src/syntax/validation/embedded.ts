// Checks of text in another language: a regex, or a heredoc that names its syntax.
const GROUP_OPTION = /^\?(?:[:=!><'(~]|[-imxadu]+[:)])/;

/** Converting each regex while parsing would be slow. This finds the faults of structure, and first use finds the rest. */
export function problemOfRegex(pattern: string): string | undefined {
  // Comments may hold anything.
  if (/\(\?(?:#|[imadu]*x)/.test(pattern)) return undefined;
  let groups = 0;
  let sets = 0;
  let repeatable = false;
  for (let at = 0; at < pattern.length; at++) {
    const character = pattern[at];
    if (character === '\\') at++;
    else if (character === '[') {
      sets++;
      if (pattern[at + 1] === '^') at++;
      if (pattern[at + 1] === ']') {
        if (!pattern.includes(']', at + 2)) return 'empty char-class';
        at++;
      }
    } else if (sets > 0) {
      if (character === ']') sets--;
      else if (pattern[at + 1] === '-' && /[^[\]\\&]/.test(pattern.charAt(at + 2))) {
        if (pattern[at + 2] < character && /\w/.test(character) && !/\\\w*$/.test(pattern.slice(0, at))) {
          return 'empty range in char class';
        }
        at += 2;
      }
    } else if (character === '(') {
      groups++;
      if (pattern[at + 1] === '?' && !GROUP_OPTION.test(pattern.slice(++at))) return 'undefined group option';
    } else if (character === ')' && --groups < 0) return 'unmatched close parenthesis';
    else if (!repeatable && '*+?'.includes(character)) return 'target of repeat operator is not specified';
    repeatable = character !== '(' && character !== '|';
  }
  if (sets > 0) return 'premature end of char-class';
  return groups > 0 ? 'end pattern with unmatched parenthesis' : undefined;
}

export function problemOfJson(text: string): string | undefined {
  // Ruby's parser takes comments, and a backslash before any character.
  const strict = text.replace(/"(?:[^"\\]|\\.)*"|\/\*.*?\*\/|\/\/[^\n]*\n/gs, (part) =>
    part.startsWith('"') ? part.replace(/\\[^u\0-\x1f]/g, '') : ' ',
  );
  try {
    JSON.parse(strict);
    return undefined;
  } catch {
    const rest = text.trim().replaceAll('\n', ' ').slice(0, 60);
    return `JSON syntax checker: Cannot parse invalid JSON string. "unexpected token at '${rest}'"`;
  }
}

export function problemOfBase64(text: string): string | undefined {
  const packed = text.replace(/[\r\n\t ?]/g, '');
  if (Buffer.from(packed, 'base64').toString('base64') === packed) return undefined;
  const detail =
    (packed.length * 8) % 6 === 0
      ? 'contains letters outside strict base 64 range (or whitespace)'
      : 'padding is not correct';
  return `Base64 syntax checker: Cannot parse invalid Base64 string - ${detail}`;
}
