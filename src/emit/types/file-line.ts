import { compileRegex } from '../../text/regex.js';
import { chomp, splitLines } from '../../text/trimming.js';
import { joinLines } from '../editing/lines.js';
import type { DeclaredResource, TypeEmitter } from '../emitter.js';
import { fail } from '../skip.js';

export const FILE_LINE: TypeEmitter = {
  type: 'file_line',
  emit(resource, workspace) {
    const path = resource.text('path') ?? fail('path is a required attribute');
    const text = workspace.read(path) ?? workspace.skip('missing', `It edits ${path}, which nothing before it makes`);
    if (!/^utf-?8$/i.test(resource.text('encoding') ?? 'UTF-8') && /[^\0-\x7f]/.test(text + resource.text('line')))
      workspace.skip('unsupported', 'Its text is not ASCII, and its encoding is not UTF-8');
    const edit = resource.text('ensure') === 'absent' ? withoutLine : withLine;
    const edited = edit(text, resource);
    if (edited !== undefined) workspace.edit(path, edited);
  },
};

/** The plain text that a pattern starts with, which every match holds. */
function openingOf(pattern: string): string {
  return (!pattern.includes('|') && /^\^?([\w =:/-]+)(?![?*{(])/.exec(pattern)?.[1]) || '';
}

/** The numbers of the lines that a pattern parameter matches. */
function matching(lines: readonly string[], resource: DeclaredResource, parameter: string): number[] {
  const pattern = resource.text(parameter);
  if (pattern === undefined) return [];
  const regex = compileRegex(pattern);
  return lines.flatMap((line, number) => (regex.test(line) ? [number] : []));
}

function assertSingle(count: number, resource: DeclaredResource, parameter: string): void {
  if (count > 1 && !resource.flag('multiple'))
    fail(`More than one line in file '${resource.text('path')}' matches pattern '${resource.text(parameter)}'`);
}

/** Undefined where the file stays as it is. */
function withLine(text: string, resource: DeclaredResource): string | undefined {
  const wanted = resource.text('line') ?? fail('line is a required attribute');
  // Most lines are new, and a file that many resources add to must not be split for each of them.
  const patterns = ['match', 'after'].flatMap((parameter) => resource.text(parameter) ?? []);
  const isMentioned = [wanted, ...patterns.map(openingOf)].some((part) => text.includes(part));
  const lines = isMentioned ? splitLines(text) : [];
  const replacesAll = resource.flag('replace_all_matches_not_matching_line');
  const isPresent = lines.some((line) => chomp(line) === wanted);
  const matches = matching(lines, resource, 'match').filter((at) => !replacesAll || chomp(lines[at]) !== wanted);
  if (matches.length > 0) {
    if ((isPresent && !replacesAll) || !resource.flag('replace', true)) return undefined;
    assertSingle(matches.length, resource, 'match');
    const replaced = new Set(matches);
    return joinLines(lines.map((line, at) => (replaced.has(at) ? wanted : line)));
  }
  if (isPresent || (resource.has('match') && !resource.flag('append_on_no_match', true))) return undefined;
  // Beside `match`, only the first line that `after` finds counts.
  const anchors = new Set(matching(lines, resource, 'after').slice(0, resource.has('match') ? 1 : undefined));
  assertSingle(anchors.size, resource, 'after');
  if (anchors.size === 0) return joinLines(text === '' ? [wanted] : [text, wanted]);
  return joinLines(lines.flatMap((line, at) => (anchors.has(at) ? [line, wanted] : [line])));
}

function withoutLine(text: string, resource: DeclaredResource): string | undefined {
  const lines = splitLines(text);
  const byPattern = resource.has('match') && resource.flag('match_for_absence');
  const unwanted = byPattern ? undefined : (resource.text('line') ?? fail('line is a required attribute'));
  const matches = new Set(byPattern ? matching(lines, resource, 'match') : []);
  assertSingle(matches.size, resource, 'match');
  const kept = lines.filter((line, at) => !matches.has(at) && chomp(line) !== unwanted);
  return kept.length === lines.length ? undefined : kept.join('');
}
