// From a stretch of a template's output to the lines that wrote it, and to the values in them.
import { basename } from '../../base/paths.js';
import { type Span, textOf } from '../../base/source.js';
import { entryOf } from '../../base/tables.js';
import type { ErbReads, ErbWrite } from '../../ruby/index.js';
import { extentOf } from '../../syntax/index.js';
import { interpolate } from '../../values/printing.js';
import { lookupInput } from '../data/lookups.js';
import { entriesOf, type Focus, type Input, type Lead, opened, type Range, WHOLE } from '../lead.js';
import type { Evaluation, Rendering } from '../recording/evaluation.js';
import { overlap, placeInText } from '../text-places.js';
import { argumentsOf } from './calls.js';
import { conditionsAround, innermost } from './conditions.js';
import { follow, inputOf, literalAt } from './expressions.js';
import { inferred, isSame, leadsAmong } from './matching.js';
import { leadsInText } from './text-matching.js';
import { readInput } from './variables.js';

/** What one tag, or one stretch of text, wrote. */
interface Piece {
  readonly start: number;
  readonly length: number;
  readonly span: Span;
  /** Undefined for text. The range is within the piece. */
  readonly follow: ((range: Range | undefined) => Lead[]) | undefined;
  conditions(): Lead[];
}

export function renderingInput(rendering: Rendering): Input {
  return { value: rendering.value, follow: (focus) => renderingLeads(rendering, focus) };
}

function renderingLeads(rendering: Rendering, focus: Focus): Lead[] {
  const { source, value } = rendering;
  const output = String(opened(value));
  const pieces = rendering.outputs.length > 0 ? piecesOfEpp(rendering, output) : piecesOfErb(rendering, output);
  const label = source.path.includes('/') ? basename(source.path) : 'inline template';
  const { range } = focus;
  if (!range) {
    const tags = [...new Map(pieces.map((piece) => [piece.span.start, piece])).values()];
    const span = { source, start: 0, end: source.text.length };
    const next = (): Lead[] => [literalAt(span, undefined), ...tags.flatMap((tag) => tag.follow?.(undefined) ?? [])];
    return [{ kind: 'template', label, span: writtenAt(rendering, span), value, next }];
  }
  const lines = new Map<number, { span: Span; parts: (() => Lead[])[]; piece: Piece }>();
  for (const piece of pieces) {
    const shared = overlap(range, piece.start, piece.length);
    if (!shared) continue;
    const text = output.slice(piece.start, piece.start + piece.length);
    const inTemplate = piece.follow ? piece.span : placeInText(piece.span, text, shared);
    const span = writtenAt(rendering, inTemplate);
    const { parts } = entryOf(lines, span.source.lineAt(span.start), () => ({ span, parts: [], piece }));
    const isBlank = text.slice(...shared).trim() === '' && output.slice(...range).trim() !== '';
    if (!isBlank || piece.follow) parts.push(() => piece.follow?.(shared) ?? [literalAt(span, undefined)]);
  }
  return [...lines.values()]
    .filter(({ parts }) => parts.length > 0)
    .map(({ span, parts, piece }) => {
      const next = (): Lead[] => [...parts.flatMap((part) => part()), ...innermost(piece.conditions())];
      return { kind: 'template', label, span, value, focus, next };
    });
}

/** An inline template is no file, so its lines are looked for where its text is written. */
function writtenAt({ source, call }: Rendering, span: Span): Span {
  if (source.path.includes('/')) return span;
  let leads = argumentsOf(call)[0]?.follow({ path: [], range: [span.start, span.start + 1] });
  while (leads?.[0]?.next) leads = leads[0].next();
  return leads?.[0]?.span ?? call.node;
}

function piecesOfEpp({ outputs, call }: Rendering, output: string): Piece[] {
  let end = 0;
  return outputs.map((evaluation): Piece => {
    const { node } = evaluation;
    const last: Evaluation | undefined = evaluation.children.at(-1);
    const value = node.kind === 'renderText' ? node.value : (opened(last?.value) ?? null);
    const [start, { length }] = [end, interpolate(value)];
    end += length;
    const followTag = (tag: Evaluation, range: Range | undefined): Lead[] => {
      const isCollection = range && entriesOf(value).length > 0;
      const matched = isCollection ? leadsInText([inputOf(tag)], output, [start + range[0], start + range[1]], []) : [];
      return matched.length > 0 ? matched : follow(tag, typeof value === 'string' ? { path: [], range } : WHOLE);
    };
    return {
      start,
      length,
      span: last ? extentOf(last.node) : node,
      follow: last && ((range) => followTag(last, range)),
      conditions: () => conditionsAround(evaluation, (outer) => outer === call),
    };
  });
}

function piecesOfErb(rendering: Rendering, output: string): Piece[] {
  return rendering.writes.map(({ write, end }, at): Piece => {
    const start = rendering.writes[at - 1]?.end ?? 0;
    return {
      start,
      length: end - start,
      span: write.isText ? { ...write.span, end: write.span.source.text.length } : codeOf(write),
      follow: write.isText ? undefined : (range) => tagLeads(rendering, write, output, [start, end], range),
      conditions: () =>
        write.inputs().conditions.map((condition) => ({
          kind: 'condition',
          role: 'condition',
          label: textOf(condition.span),
          span: writtenAt(rendering, condition.span),
          value: condition.isTrue,
          next: () => leadsAmong(inputsOf(rendering, condition), null, WHOLE, condition.words),
        })),
    };
  });
}

/** A tag's code may begin on the line after its `<%=`. */
function codeOf({ span }: ErbWrite): Span {
  return { ...span, start: span.start + Math.max(textOf(span).search(/\S/), 0) };
}

/** The variables, lookups and inner templates that some code of an ERB template may have used. */
function inputsOf({ reads, call }: Rendering, { variables, words }: ErbReads): Input[] {
  const names = new Set([...variables, ...words]);
  const used = new Map(reads.filter(({ name }) => names.has(name)).map((read) => [read.name, read]));
  const lookups = call.intake?.lookups.filter(({ subject, value }) => names.has(subject) && value !== undefined) ?? [];
  return [...Array.from(used.values(), readInput), ...lookups.map((one) => lookupInput(one, call.scope))];
}

function tagLeads(
  rendering: Rendering,
  write: ErbWrite,
  output: string,
  piece: Range,
  range: Range | undefined,
): Lead[] {
  const reads = write.inputs();
  const text = output.slice(...piece);
  const inner = rendering.inner.filter(({ value }) => text.includes(String(opened(value)).trim())).map(renderingInput);
  const inputs = [...inputsOf(rendering, reads), ...inner];
  const whole = inputs.filter(
    ({ value }) => isSame(value, text) || (entriesOf(value).length === 0 && `${opened(value)}` === text),
  );
  if (whole.length === 1 && inputs.every((input) => input === whole[0] || entriesOf(input.value).length === 0))
    return whole[0].follow({ path: [], range: typeof opened(whole[0].value) === 'string' ? range : undefined });
  const own = reads.literals.map(({ text: value, span }): Input => {
    return { value, follow: () => [literalAt(writtenAt(rendering, span), value)] };
  });
  const asked: Range = range ? [piece[0] + range[0], piece[0] + range[1]] : piece;
  const fromPuppet =
    range || entriesOf(inputs[0]?.value).length === 0 ? leadsInText(inputs, output, asked, reads.words) : [];
  const matched = fromPuppet.length > 0 ? fromPuppet : leadsInText(own, output, asked, []);
  if (matched.length > 0) return inferred(matched);
  return [literalAt(writtenAt(rendering, codeOf(write)), undefined), ...leadsAmong(inputs, null, WHOLE, reads.words)];
}
