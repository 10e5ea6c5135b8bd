// Checks of a heredoc that names its syntax.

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
