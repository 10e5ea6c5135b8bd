// Reads and writes fixtures/ruby/*.txt. See the README there for the format.

const RESULT = '#=>';
const PRELUDE = '#!';

/** Each snippet with its recorded result, and the index of the line that holds the result. */
export function readSnippets(text) {
  const snippets = [];
  let prelude = '';
  let code = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (line.startsWith(PRELUDE) && code.length === 0) prelude = line.slice(PRELUDE.length).trim();
    else if (line.startsWith(RESULT)) {
      snippets.push({ prelude, code: code.join('\n'), result: line.slice(RESULT.length + 1), index });
      code = [];
    } else if (line !== '' || code.length > 0) code.push(line);
  }
  return snippets;
}

/** On one line, and without the addresses of objects. */
export function normalResult(text) {
  return text
    .replace(/0x[0-9a-f]{16}/g, '0x')
    .replaceAll('\n', '⏎')
    .replaceAll('\r', '␍');
}

export function withResults(text, results) {
  const lines = text.split('\n');
  for (const [i, { index }] of readSnippets(text).entries()) lines[index] = `${RESULT} ${normalResult(results[i])}`;
  return lines.join('\n');
}
