import { PupcError } from '../../base/errors.js';
import { nextCharacter } from './matcher.js';
import { compileRegex, RegexMatch, type RubyRegex, regexOf } from './ruby-regex.js';

/** A string stands for itself. */
export type Pattern = RubyRegex | string;

/** Text in which `\0`, `\1`, `\k<name>` and the like are expanded, or a function whose result is used as it is. */
export type Replacement = string | ((match: RegexMatch) => string);

/** The first match that starts at or after `from`. */
export function firstMatch(text: string, pattern: Pattern, from = 0): RegexMatch | undefined {
  // `indexOf` would find a raw byte in the second half of a surrogate pair, and an empty string past the end.
  if (typeof pattern !== 'string' || !(pattern.charCodeAt(0) < 0xdc00)) return regexOf(pattern).match(text, from);
  const start = text.indexOf(pattern, from);
  return start < 0 ? undefined : new RegexMatch(pattern, text, [pattern], start, undefined);
}

/** Every match, as `scan` and `gsub` find them. */
export function allMatches(text: string, pattern: Pattern): RegexMatch[] {
  const matches: RegexMatch[] = [];
  for (let match = firstMatch(text, pattern); match; ) {
    matches.push(match);
    match = firstMatch(text, pattern, match.end > match.start ? match.end : nextCharacter(text, match.end));
  }
  return matches;
}

export function sub(text: string, pattern: Pattern, replacement: Replacement): string {
  const match = firstMatch(text, pattern);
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
  if (!mayHaveReference(template)) return template;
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

function mayHaveReference(template: string): boolean {
  for (let at = template.indexOf('\\'); at >= 0; at = template.indexOf('\\', at + 1)) {
    if ("0123456789&`'\\+k".includes(template.charAt(at + 1))) return true;
  }
  return false;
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
