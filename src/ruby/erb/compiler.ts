// Turns a template into the Ruby that ERB makes of it. The layout of lines is part of the behaviour:
// a `#` comment inside a tag swallows whatever ERB puts after it on the same line.
import type { Generated } from '../interpreter/program.js';

export interface ErbOptions {
  /** As ERB's `trim_mode`: `-`, `>` or `<>`, and `%` for lines of code. */
  readonly trim?: string | undefined;
  readonly variable?: string | undefined;
}

class Script implements Generated {
  code = '';
  private isLineEmpty = true;
  private text = '';
  private textAt = 0;
  /** Pairs of an offset in the code, an offset in the template, and how far the two run together. */
  private readonly marks: [number, number, number][] = [[0, 0, 0]];

  constructor(private readonly variable: string) {
    this.statement('', `${variable} = +''`, 0, '', 0);
  }

  addText(text: string, at: number): void {
    if (this.text === '') this.textAt = at;
    this.text += text;
  }

  flushText(): void {
    if (this.text === '') return;
    let lineEnds = '';
    const quoted = this.text.replace(/[\\"#\0-\x1f]|[\udc80-\udcff]/gu, (character) => {
      if (character === '\n') lineEnds += '\n';
      if (character >= ' ' && character < '\x80') return `\\${character}`;
      return character === '\n' ? '\\n' : `\\x${(character.charCodeAt(0) & 0xff).toString(16).padStart(2, '0')}`;
    });
    this.statement(`${this.variable}.<< "`, quoted, this.textAt, `".freeze${lineEnds}`, 0);
    this.text = '';
  }

  addCode(code: string, at: number): void {
    this.statement('', code.endsWith('\n') ? code.slice(0, -1) : code, at, '');
    if (code.endsWith('\n')) this.endLine();
  }

  addExpression(code: string, at: number): void {
    this.statement(`${this.variable}.<<((`, code, at, ').to_s)');
  }

  endLine(): void {
    this.code += '\n';
    this.isLineEmpty = true;
  }

  close(at: number): this {
    this.flushText();
    this.statement('', this.variable, at, '', 0);
    return this;
  }

  offsetOf(offset: number): number {
    let low = 0;
    for (let high = this.marks.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.marks[middle][0] <= offset) low = middle;
      else high = middle - 1;
    }
    const [start, at, length] = this.marks[low];
    return at + Math.min(offset - start, length);
  }

  private statement(before: string, body: string, at: number, after: string, length = body.length): void {
    if (!this.isLineEmpty) this.code += '; ';
    this.marks.push([this.code.length, at, 0], [this.code.length + before.length, at, length]);
    this.code += before + body + after;
    this.isLineEmpty = false;
  }
}

export function compileErb(template: string, { trim = '', variable = '_erbout' }: ErbOptions): Generated {
  const script = new Script(variable);
  const hasCodeLines = trim.includes('%');
  const mode = ['-', '<>', '>'].find((one) => trim.includes(one));
  const opening = new RegExp(`<%[%=#${mode === '-' ? '-' : ''}]?${hasCodeLines ? '|(?<![^\\n])%' : ''}`, 'g');
  const closing = mode === '-' ? /-%>|%%?>/g : /%%?>/g;
  const endsTextAtLines = mode !== '-' && (hasCodeLines || mode !== undefined);
  const addText = (text: string, from: number): void => {
    for (const line of endsTextAtLines ? text.split(/(?<=\n)/) : [text]) {
      script.addText(mode === '>' ? line.replace(/%>\r?\n$/, '%>') : line, from);
      if (endsTextAtLines && line.endsWith('\n')) script.flushText();
    }
  };
  let at = 0;
  let lineOpensWithTag = false;
  for (let open = opening.exec(template); open; opening.lastIndex = at, open = opening.exec(template)) {
    const [tag] = open;
    const text = template.slice(at, open.index);
    const lineStart = text.lastIndexOf('\n') + 1;
    const startsLine = open.index === 0 || template[open.index - 1] === '\n';
    if (startsLine || lineStart > 0) lineOpensWithTag = startsLine && tag !== '<%%';
    // Without code lines, ERB takes the end of the last tag for the start of a line.
    const mayTrim = tag === '<%-' && (!hasCodeLines || lineStart > 0 || at === 0 || template[at - 1] === '\n');
    addText(mayTrim && /^[ \t]*$/.test(text.slice(lineStart)) ? text.slice(0, lineStart) : text, at);
    at = open.index + tag.length;
    if (tag === '<%%' || (tag === '%' && template[at] === '%')) {
      script.addText(tag === '%' ? '%' : '<%', open.index);
      if (tag === '%') at++;
      continue;
    }
    script.flushText();
    if (tag === '%') {
      const end = template.indexOf('\n', at) + 1 || template.length;
      script.addCode(`${template.slice(at, end).replace(/\r?\n$/, '')}\n`, at);
      at = end;
      continue;
    }
    closing.lastIndex = at;
    let close = closing.exec(template);
    while (close?.[0] === '%%>') close = closing.exec(template);
    const code = template.slice(at, close?.index).replaceAll('%%>', '%>');
    // What follows a tag that never closes is text.
    if (!close) {
      script.addText(code, at);
      return script.close(template.length);
    }
    if (tag === '<%=') script.addExpression(code, at);
    else if (tag !== '<%#') script.addCode(code, at);
    at = close.index + close[0].length;
    const lineEnd = template[at] === '\n' ? 1 : template.startsWith('\r\n', at) ? 2 : 0;
    const trims = close[0] === '-%>' || mode === '>' || (mode === '<>' && lineOpensWithTag && !code.includes('\n'));
    if (trims && (lineEnd > 0 || (at === template.length && mode === '-'))) {
      at += lineEnd;
      script.endLine();
    }
  }
  addText(template.slice(at), at);
  return script.close(template.length);
}
