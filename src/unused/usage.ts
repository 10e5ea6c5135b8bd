// What the compile of one node really used.
import { quietly } from '../base/errors.js';
import type { Outcome } from '../compiler/compile.js';
import { evaluateNode } from '../compiler/phases.js';
import type { CompileRequest, Project } from '../compiler/project.js';
import type { Run } from '../evaluator/run.js';
import { ScopeForHiera } from '../evaluator/views/hiera-host.js';
import { type Explanation, originsOf, type Step } from '../hiera/index.js';
import { parseKey } from '../hiera/key.js';
import { unwrapAll } from '../values/nested.js';
import { isText } from '../values/strings.js';
import { flatten } from '../values/value.js';
import type { Item } from './items.js';
import { isSameData } from './redundancy.js';

/** Each use is a `mark`. */
export interface Usage {
  readonly marks: ReadonlySet<string>;
  /** Those of the keys whose answer would be another without them. */
  readonly decisive: ReadonlySet<string>;
}

function mark(what: 'class' | 'type' | 'path' | 'served', name: string): string {
  return `${what} ${name}`;
}

export function markOfKey(path: string, key: string): string {
  return `key ${path} ${key}`;
}

export function isUsed({ space, name, path, definition }: Item, marks: ReadonlySet<string>): boolean {
  if (space === 'key') return marks.has(markOfKey(path, name));
  if (space === 'class' || definition?.kind === 'defineDefinition')
    return marks.has(mark(space as 'class' | 'type', name));
  const folders = space === 'file' ? name.split('/').map((_, at, steps) => steps.slice(0, at + 1).join('/')) : [];
  return marks.has(mark('path', path)) || folders.some((folder) => marks.has(mark('served', folder)));
}

export function usageOf(project: Project, request: CompileRequest): Outcome<Usage> {
  const outcome = project.run(request, (run, site) => {
    const usage = { marks: new Set<string>(), decisive: new Set<string>() };
    const answers = new Map<string, Explanation>();
    const collect = (step: Step): void => {
      const origins = step.kind === 'lookup' ? originsOf(step).map(({ source }) => source.path) : [];
      if (origins.length > 0) answers.set(`${step.subject} ${origins}`, step);
      step.steps.forEach(collect);
    };
    run.lookups.observer = collect;
    evaluateNode(run, site, request.node);
    for (const answer of answers.values()) noteAnswer(run, answer, usage);
    for (const name of run.classScopes.keys()) usage.marks.add(mark('class', name));
    for (const resource of run.draft.table.all) {
      usage.marks.add(mark('type', resource.type.toLowerCase()));
      for (const value of flatten(resource.parameters.values.map(unwrapAll))) {
        const served = isText(value) && /^puppet:\/\/[^/]*\/+modules\/+(.*?)\/*$/.exec(String(value))?.[1];
        if (served) usage.marks.add(mark('served', served.replace(/\/+/g, '/')));
      }
    }
    return usage;
  });
  if (outcome.error) return outcome;
  for (const { kind, path } of outcome.dependencies.files.reads())
    if (kind === 'content') outcome.marks.add(mark('path', path));
  return outcome;
}

function locationsIn(step: Step): Step[] {
  if (step.value === undefined) return [];
  return step.kind === 'location'
    ? [step]
    : step.steps.filter(({ kind }) => kind === 'layer' || kind === 'level' || kind === 'location').flatMap(locationsIn);
}

function noteAnswer(
  run: Run,
  answer: Explanation,
  { marks, decisive }: { marks: Set<string>; decisive: Set<string> },
): void {
  const { root } = parseKey(answer.subject);
  const taken = locationsIn(answer);
  const scope = [...run.classScopes.values()].find(({ resource }) => resource.type === 'Node') ?? run.top;
  const everywhere =
    taken.length > 1
      ? answer
      : quietly(() => run.lookups.explain(root, new ScopeForHiera(scope, undefined), { triesEveryLevel: true }));
  const all = everywhere ? locationsIn(everywhere) : [];
  for (const { span, value, subject } of taken) {
    if (!span) continue;
    const at = all.findIndex((one) => one.subject === subject);
    const next = at < 0 ? undefined : all[at + 1];
    marks.add(markOfKey(span.source.path, root));
    if (!next?.span || !isSameData(next.value ?? null, value ?? null)) decisive.add(markOfKey(span.source.path, root));
    // What the node would fall through to is needed once the repeat is gone.
    else for (const set of [marks, decisive]) set.add(markOfKey(next.span.source.path, root));
  }
}
