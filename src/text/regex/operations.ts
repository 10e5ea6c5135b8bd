import { PupcError } from '../../base/errors.js';
import { nextCharacter } from './matcher.js';
import { compileRegex, escapeRegex, type RegexMatch, type RubyRegex } from './ruby-regex.js';

/** A string stands for itself. */
export type Pattern = RubyRegex | string;

/** Text in which `\0`, `\1`, `\k<name>` and the like are expanded, or a function whose result is used as it is. */
export type Replacement = string | ((match: RegexMatch) => string);

export function regexOf(pattern: Pattern): RubyRegex {
  return typeof pattern === 'string' ? compileRegex(escapeRegex(pattern)) : pattern;
}

/** Every match, as `scan` and `gsub` find them. */
export function allMatches(text: string, pattern: Pattern): RegexMatch[] {
  const regex = regexOf(pattern);
  const matches: RegexMatch[] = [];
  for (let match = regex.match(text); match; ) {
    matches.push(match);
    match = regex.match(text, match.end > match.start ? match.end : nextCharacter(text, match.end));
  }
  return matches;
}

export function sub(text: string, pattern: Pattern, replacement: Replacement): string {
  const match = regexOf(pattern).match(text);
  return match ? replaceMatches(text, [match], replacement) : text;
}

export function gsub(text: string, pattern: Pattern, replacement: Replacement): string {
  return replaceMatches(text, allMatches(text, pattern), replacement);
}

export function replaceMatches(text: string, matches: readonly RegexMatch[], replacement: Replacement): string {
  let result = '';
  let copied = 0;
  for (const match of matches) {
    result += text.slice(copied, match.start);
    result += typeof replacement === 'string' ? expandReplacement(replacement, match) : replacement(match);
    copied = match.end;
  }
  return result + text.slice(copied);
}

export function expandReplacement(template: string, match: RegexMatch): string {
  if (!template.includes('\\')) return template;
  return template.replace(/\\(?:([\d&`'\\+])|k<([^>]*)(>?))/g, (_, symbol: string | undefined, name: string, close) => {
    switch (symbol) {
      case undefined:
        return namedGroup(match, name, close !== '');
      case '\\':
        return '\\';
      case '`':
        return match.text.slice(0, match.start);
      case "'":
        return match.text.slice(match.end);
      case '+':
        return match.groups.slice(1).findLast((group) => group !== undefined) ?? '';
      case '&':
      case '0':
        return match.groups[0] ?? '';
      default:
        return match.names.size > 0 ? '' : (match.groups[Number(symbol)] ?? '');
    }
  });
}

function namedGroup(match: RegexMatch, name: string, isClosed: boolean): string {
  if (!isClosed) throw new PupcError('invalid group name reference format', { rubyClass: 'RuntimeError' });
  const number = match.numberOf(name);
  if (number === undefined) throw new PupcError(`undefined group name reference: ${name}`, { rubyClass: 'IndexError' });
  return match.groups[number] ?? '';
}

/** Ruby's `String#split`. The string ' ' splits on runs of white space. */
export function split(text: string, pattern: Pattern, limit = 0): string[] {
  if (text === '') return [];
  if (limit === 1) return [text];
  let fields: string[];
  if (pattern === ' ') fields = splitOnMatches(text.replace(/^[\t-\r ]+/, ''), compileRegex('\\s+'), limit);
  else if (typeof pattern === 'string' && pattern !== '' && limit <= 0) fields = text.split(pattern);
  else fields = splitOnMatches(text, regexOf(pattern), limit);
  if (limit === 0) while (fields.at(-1) === '') fields.pop();
  return fields;
}

function splitOnMatches(text: string, regex: RubyRegex, limit: number): string[] {
  const fields: string[] = [];
  let start = 0;
  for (let count = 1; count !== limit; count++) {
    let match = regex.match(text, start);
    // An empty match cannot end a field where that field starts.
    if (match?.end === start) match = regex.match(text, nextCharacter(text, start));
    if (!match) break;
    fields.push(text.slice(start, match.start));
    for (const group of match.groups.slice(1)) if (group !== undefined) fields.push(group);
    start = match.end;
  }
  fields.push(text.slice(start));
  return fields;
}
