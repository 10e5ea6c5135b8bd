/** Joins as Ruby's `puts` would write them: a line gets a newline unless it ends in one. */
export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => (line.endsWith('\n') ? line : `${line}\n`)).join('');
}
