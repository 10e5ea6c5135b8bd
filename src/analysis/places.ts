// What holds at one place in a file: its type, and the variables in scope.
import type { Span } from '../base/source.js';
import { extentOf, type Node } from '../syntax/index.js';
import { ANY, UNDEF } from '../types/index.js';
import type { Type } from '../values/rich.js';
import type { CodeIndex } from './code-index.js';
import { typeOfData } from './inference/data.js';
import { type Frame, Variable } from './inference/scope.js';
import { union } from './inference/values.js';
import { ownerAndLeaf } from './symbols.js';

export interface Typed {
  readonly type: Type;
  readonly span: Span;
}

const holds = ({ start, end }: Span, offset: number): boolean => start <= offset && offset <= end;

/** That of the narrowest expression, parameter, ERB variable or Hiera key around an offset. */
export function typeAt(index: CodeIndex, path: string, offset: number): Typed | undefined {
  const summary = index.summaryAt(path);
  if (!summary) return undefined;
  const read = summary.reads.find(({ whole }) => holds(whole, offset));
  if (read) {
    const ofTop = index.joins.top.facts.variables.get(ownerAndLeaf(read.name)[1]);
    const types = index.analyses.bindingsOf(summary, read).map((binding) => {
      return binding.kind === 'variable' ? binding.variable.type : binding.kind === 'missing' ? UNDEF : (ofTop ?? ANY);
    });
    return { type: union(types), span: read.whole };
  }
  const entry = [...summary.entries.values()].find(({ span }) => holds(span, offset));
  if (entry) return { type: typeOfData(entry.value), span: entry.span };
  const analysis = index.analyses.of(summary);
  const defined = [...(analysis.frameAt(offset)?.variables.values() ?? [])].find(
    ({ parameter, definitions }) => parameter && holds(definitions[0], offset),
  );
  if (defined) return { type: defined.type, span: defined.definitions[0] };
  let best: [Node, Span] | undefined;
  for (const node of [...analysis.bindings.keys(), ...analysis.types.keys(), ...analysis.targets.keys()]) {
    const span =
      node.end >= offset && node.kind !== 'parameter' && node.kind !== 'functionDefinition'
        ? extentOf(node)
        : undefined;
    if (span && holds(span, offset) && (!best || span.end - span.start < best[1].end - best[1].start))
      best = [node, span];
  }
  return best && { type: analysis.typeOf(best[0]), span: best[1] };
}

/** Those that a name without `::` can read there, the nearest first. A template sees those of its callers. */
export function variablesAt(index: CodeIndex, path: string, offset: number): Variable[] {
  const summary = index.summaryAt(path);
  if (!summary) return [];
  const own = index.analyses.of(summary).frameAt(offset);
  const frames = own ? [own] : index.analyses.callersOf(summary, offset).frames;
  const isSet = ({ node }: Frame, { definitions: [first] }: Variable): boolean =>
    !first || node.source.path !== path || !holds(node, offset) || first.end < offset;
  const { top } = index.joins;
  const given = [...top.facts.variables, ...Array.from(top.customFacts, (name): [string, Type] => [name, ANY])];
  const all = [
    ...frames
      .flatMap((frame) => frame.chain())
      .flatMap((frame) => [...frame.variables.values()].filter((one) => isSet(frame, one))),
    ...top.assigned.values(),
    ...given.map(([name, type]) => new Variable(name, `::${name}`).assign(undefined, type, [])),
  ];
  const seen = new Set<string>();
  return all.filter(({ name }) => !seen.has(name) && seen.add(name));
}

/** Those that `$name::...` can read. */
export function variablesOfClass(index: CodeIndex, name: string): Variable[] {
  const defined = index.joins.definitions.find('classDefinition', name);
  const frames = defined ? index.analyses.frameOfClass(defined).chain().reverse() : [];
  return [...new Map(frames.flatMap(({ variables }) => [...variables])).values()];
}
