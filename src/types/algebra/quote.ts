const ESCAPES: Readonly<Record<string, string>> = { '\t': '\\t', '\n': '\\n', '\r': '\\r' };

/** A string as Puppet source: in single quotes unless it holds a control character. */
export function quoteString(text: string, alwaysDouble = false): string {
  // In single quotes Puppet passes a backslash and the next character through, even where that is a quote.
  if (!alwaysDouble && !/[\x00-\x1f]/.test(text))
    return `'${text.replace(/\\.|'/gs, (found) => (found === "'" ? "\\'" : found))}'`;
  const escaped = text.replace(/["$\\\x00-\x1f]/g, (found) => {
    if (found >= ' ') return `\\${found}`;
    return ESCAPES[found] ?? `\\u{${found.charCodeAt(0).toString(16).toUpperCase()}}`;
  });
  return `"${escaped}"`;
}
