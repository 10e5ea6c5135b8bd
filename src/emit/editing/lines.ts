/** Each line keeps its newline. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function chomp(line: string): string {
  return line.replace(/\r?\n$|\r$/, '');
}

/** Joins as Ruby's `puts` would write them: a line gets a newline unless it ends in one. */
export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => (line.endsWith('\n') ? line : `${line}\n`)).join('');
}
