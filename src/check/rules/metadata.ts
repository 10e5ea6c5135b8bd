// A module's metadata.json, and its plans and tasks, which Bolt runs and no compile does.

import { spanOfName } from '../../analysis/symbols.js';
import { isRescuable, PupcError } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import { parseJson, parseYamlString } from '../../formats/index.js';
import { parseManifest } from '../../syntax/index.js';
import { scanSource } from '../../syntax/lexer/scanner.js';
import { Name } from '../../syntax/lexer/tokens.js';
import { BUILTINS_ONLY, parseType } from '../../types/index.js';
import { Hash } from '../../values/value.js';
import type { FileContext } from '../context.js';
import type { Edit } from '../finding.js';

export function checkMetadata({ summary: { file }, findings }: FileContext): void {
  const place = { file: file.path, line: 1 };
  const parses = findings.attempt('syntax', place, () => file.module?.metadata);
  const fault = parses && file.module?.faultOfMetadata;
  const hint = 'Puppet leaves the whole module off its path, so each use of it fails. Correct the file, or remove it.';
  if (fault) findings.add('invalid-metadata', fault.message, place, { hint });
}

export function checkTask({ summary: { source }, findings }: FileContext): void {
  const top = { file: source.path, line: 1 };
  const whole = { source, start: 0, end: source.text.length };
  const task = source.text.trim() === '' ? undefined : findings.attempt('syntax', top, () => parseJson(source));
  if (task === undefined) return;
  const parameters = task instanceof Hash ? (task.get('parameters') ?? new Hash()) : undefined;
  if (!(parameters instanceof Hash))
    return void findings.add('syntax', "A task's metadata, and its parameters, must be JSON objects", top);
  for (const [name, details] of parameters) {
    const at = spanOfName(whole, `"${name}"`);
    const type = details instanceof Hash ? details.get('type') : undefined;
    if (!/^[a-z][a-z\d_]*$/.test(String(name)))
      findings.add('syntax', `Invalid parameter name '${name}' in the task's metadata`, at);
    if (typeof type === 'string') findings.attempt('syntax', at, () => parseType(type, BUILTINS_ONLY));
  }
}

export function checkPlan({ summary: { source }, findings }: FileContext): void {
  findings.attempt('syntax', { file: source.path }, () =>
    source.path.endsWith('.pp') ? parsePlan(source) : parseYamlString(source, { permitted: 'all' }),
  );
}

/** A plan has the syntax of a function, and the block of an `apply` that of a lambda. So it is parsed as those. */
function parsePlan(source: Source): void {
  const edits = editsOfPlan(source);
  const text = edits.reduceRight(
    (whole, edit) => whole.slice(0, edit.start) + edit.text + whole.slice(edit.end),
    source.text,
  );
  try {
    parseManifest(new Source(source.path, text, source.limits));
  } catch (thrown) {
    if (!isRescuable(thrown) || !thrown.span) throw thrown;
    let { start } = thrown.span;
    for (const edit of edits)
      if (edit.start < start) start = Math.max(edit.start, start - (edit.text.length - (edit.end - edit.start)));
    const span = { source, start, end: Math.min(start + thrown.span.end - thrown.span.start, source.text.length) };
    throw new PupcError(thrown.message, { kind: thrown.kind, span, hint: thrown.hint });
  }
}

function editsOfPlan(source: Source): Edit[] {
  const { tokens } = scanSource(source, 'puppet', source.limits);
  const edits: Edit[] = [];
  // For each parenthesis that is open, whether it is that of an apply.
  const open: boolean[] = [];
  const textAt = (i: number): string => (tokens[i] ? source.text.slice(tokens[i].startOffset, tokens[i].end) : '');
  for (const [i, { startOffset: start, end }] of tokens.entries()) {
    const text = textAt(i);
    if (text === 'plan' && tokens[i + 1]?.tokenType === Name) edits.push({ start, end, text: 'function' });
    else if (text === '(') open.push(textAt(i - 1) === 'apply');
    else if (text === ')' && open.pop() && textAt(i + 1) === '{') edits.push({ start: end, end, text: '||' });
  }
  return edits;
}
