import type { Cursor } from './cursor.js';
import * as T from './tokens.js';

/** Where in an EPP template the scanner is: outside tags, in `<% %>`, or in `<%= %>`. */
export type TemplateState = 'text' | 'code' | 'render';

const TRIMMED_LINE_END = /[ \t]*\r?\n?/y;

/** Reads a template's text up to and including the next opening tag. `trim` is set after `-%>`. */
export function scanTemplateText(cursor: Cursor, trim: boolean): TemplateState {
  const { text, at: start } = cursor;
  let value = '';
  let at = trim ? cursor.matchEnd(TRIMMED_LINE_END, start) : start;
  for (;;) {
    const tag = text.indexOf('<%', at);
    const stretch = text.slice(at, tag < 0 ? undefined : tag).replaceAll('%%>', '%>');
    value += stretch;
    if (tag < 0) {
      if (start < text.length) cursor.push(T.TemplateText, value, start, text.length);
      return 'text';
    }
    const mark = text.charAt(tag + 2);
    at = tag + 3;
    if (mark === '') cursor.fail('Unbalanced embedded expression - opening <% and reaching end of input', text.length);
    else if (mark === '%') value += '<%';
    else if (mark === '#') {
      const end = commentEnd(cursor, tag + 2);
      cursor.comment(tag, end);
      if (text[at] === '-') value = trimBlanks(value);
      at = text[end - 3] === '-' ? cursor.matchEnd(TRIMMED_LINE_END, end) : end;
    } else {
      if (mark === '-') value = trimBlanks(value);
      else if (mark !== '=') at--;
      if (value !== '') cursor.push(T.TemplateText, value, start, tag);
      // Puppet places the tag where the text before it starts.
      if (mark === '=') cursor.push(T.RenderStart, '', start, at);
      cursor.at = at;
      return mark === '=' ? 'render' : 'code';
    }
  }
}

function commentEnd(cursor: Cursor, start: number): number {
  const { text } = cursor;
  let close = text.indexOf('%>', start);
  while (close >= 0 && text[close - 1] === '%') close = text.indexOf('%>', close + 1);
  if (close < 0) cursor.fail('Reaching end after opening <%# without seeing %>', start);
  return close + 2;
}

function trimBlanks(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ' || text[end - 1] === '\t') end--;
  return text.slice(0, end);
}
