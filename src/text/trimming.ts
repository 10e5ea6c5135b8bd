// Ruby's strip, chomp, chop and their kin. Only ASCII white space and NUL count as blank.

function isBlank(code: number): boolean {
  return code === 0x20 || (code >= 0x09 && code <= 0x0d) || code === 0;
}

export function lstrip(text: string): string {
  let start = 0;
  while (start < text.length && isBlank(text.charCodeAt(start))) start++;
  return text.slice(start);
}

export function rstrip(text: string): string {
  let end = text.length;
  while (end > 0 && isBlank(text.charCodeAt(end - 1))) end--;
  return text.slice(0, end);
}

export function strip(text: string): string {
  return lstrip(rstrip(text));
}

/** An empty separator removes every line end but a lone carriage return. */
export function chomp(text: string, separator = '\n'): string {
  if (separator === '\n') {
    if (text.endsWith('\r\n')) return text.slice(0, -2);
    return text.endsWith('\n') || text.endsWith('\r') ? text.slice(0, -1) : text;
  }
  if (separator !== '') return text.endsWith(separator) ? text.slice(0, -separator.length) : text;
  let end = text.length;
  while (text[end - 1] === '\n') end -= text[end - 2] === '\r' ? 2 : 1;
  return text.slice(0, end);
}

export function chop(text: string): string {
  const endsInPair = text.endsWith('\r\n') || (text.codePointAt(text.length - 2) ?? 0) > 0xffff;
  return text.slice(0, endsInPair ? -2 : -1);
}

/** `String#lines`. An empty separator splits into paragraphs. */
export function splitLines(text: string, separator = '\n', chomping = false): string[] {
  if (separator === '') return splitParagraphs(text, chomping);
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const found = text.indexOf(separator, start);
    if (found < 0) {
      lines.push(text.slice(start));
      break;
    }
    const end = found + separator.length;
    if (!chomping) lines.push(text.slice(start, end));
    else
      lines.push(
        text.slice(start, separator === '\n' && found > start && text[found - 1] === '\r' ? found - 1 : found),
      );
    start = end;
  }
  return lines;
}

function splitParagraphs(text: string, chomping: boolean): string[] {
  const paragraphs: string[] = [];
  let start = 0;
  for (const gap of text.matchAll(/(\r?\n\r?\n)(?:\r?\n)*/g)) {
    paragraphs.push(text.slice(start, gap.index) + (chomping ? '' : gap[1]));
    start = gap.index + gap[0].length;
  }
  if (start < text.length) paragraphs.push(text.slice(start));
  return paragraphs;
}
