// What a trace knows of templates: their results, and the variables that ERB read.
import { textOf } from '../base/source.js';
import { extentOf } from '../syntax/index.js';
import { REDACTED } from '../text/secrets.js';
import { type Answer, distinctAnswers, ofVariable, type Sighting, type WhyOptions } from './answers.js';
import { opened } from './lead.js';
import type { Rendering } from './recording/evaluation.js';
import { Showing } from './showing.js';
import type { NodeTrace } from './trace.js';

function everyRendering({ recording }: NodeTrace): Rendering[] {
  const withInner = (rendering: Rendering): Rendering[] => [rendering, ...rendering.inner.flatMap(withInner)];
  return recording.everyEvaluation().flatMap(({ intake }) => intake?.renderings.flatMap(withInner) ?? []);
}

/** Each different result of a template, or of the call at an offset of a manifest, with secrets hidden. */
export function renderingsOf(trace: NodeTrace, path: string, offset: number): string[] {
  const all = everyRendering(trace).filter(({ value }) => value !== undefined);
  const own = all.filter(({ source }) => source.path === path);
  const called = all.filter(
    ({ call: { node } }) => node.source.path === path && extentOf(node).start <= offset && offset <= node.end,
  );
  const showing = new Showing(trace.secrets);
  const texts = (own.length > 0 ? own : called).map(({ value }) =>
    showing.isSecret({ value }) ? REDACTED : showing.hide(String(opened(value))),
  );
  return [...new Set(texts)];
}

/** As `explainPlace`, for the variable at an offset of an ERB template. */
export function explainRead(trace: NodeTrace, path: string, offset: number, options: WhyOptions = {}): Answer[] {
  const renderings = everyRendering(trace).filter(
    ({ source, outputs }) => source.path === path && outputs.length === 0,
  );
  if (renderings.length === 0) return [];
  const { source } = renderings[0];
  const line = source.lineSpan(source.lineAt(offset));
  const words = [...textOf(line).matchAll(/(?:::)?\w+(?:::\w+)*/g)];
  const name = words.findLast(({ index }) => line.start + index <= offset)?.[0];
  const reads = renderings.flatMap((rendering) => rendering.reads.filter((read) => read.name === name));
  return distinctAnswers(
    trace,
    reads.map((read): Sighting => [read.name, read, read.value]),
    ofVariable,
    options,
  );
}
