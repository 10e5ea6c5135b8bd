// What a node really gets for a Hiera key, which need not be what Hiera says.
import { digestText } from '../base/digest.js';
import type { Scope } from '../evaluator/scope.js';
import { splitName } from '../evaluator/variables.js';
import type { Explanation } from '../hiera/index.js';
import { parseKey } from '../hiera/key.js';
import { keyOf, type Value } from '../values/value.js';
import { type Answer, answerOf, type WhyOptions } from './answers.js';
import { lookupInput } from './data/lookups.js';
import { type Input, partOf } from './lead.js';
import type { Evaluation } from './recording/evaluation.js';
import type { Recording } from './recording/recording.js';
import { declaredParameter, parameterLeads } from './resources/parameters.js';
import type { NodeTrace } from './trace.js';
import { LOOKUPS, nameOfCall } from './values/calls.js';
import { follow } from './values/expressions.js';

export interface KeyUse {
  /** What decided. A `declaration` stands for an override too. */
  readonly decider: 'data' | 'declaration' | 'default' | 'classifier';
  /** The lines that did, of which a merge has several. */
  readonly places: readonly { readonly file: string | undefined; readonly line: number }[];
  /** Equal for equal values, be they secret or too long to show. It is not for printing. */
  readonly digest: string;
  readonly answer: Answer;
}

interface Asking extends Input {
  readonly decider?: KeyUse['decider'];
}

/** As a class's parameter, and in each other way that gives another result. There are none where it never asks. */
export function usesOfKey(trace: NodeTrace, key: string, options: WhyOptions = {}): KeyUse[] {
  const { root, segments } = parseKey(key);
  const uses = new Map<string, KeyUse>();
  const focus = { path: segments };
  return trace.project.withinLimit('Following the value', () => {
    for (const asking of [...asParameter(trace.recording, root), ...byLookups(trace.recording, root)]) {
      const leads = asking.follow(focus);
      const sources = leads.filter(({ role }) => !role);
      const kind = sources[0]?.kind;
      const decider =
        asking.decider ?? (kind === 'data' || kind === 'default' || kind === 'classifier' ? kind : 'declaration');
      const lines = sources.flatMap(({ span }) =>
        span ? { file: span.source.path || undefined, line: span.source.lineAt(span.start) } : [],
      );
      const places = [...new Map(lines.map((place) => [`${place.file}:${place.line}`, place])).values()];
      const digest = digestText('sha256', keyOf(partOf(asking.value, segments) ?? null));
      const identity = JSON.stringify([digest, decider, places]);
      if (uses.has(identity)) continue;
      const answer = answerOf(
        trace,
        key,
        'variable',
        { isPresent: true, value: asking.value ?? null, focus, leads },
        options,
      );
      uses.set(identity, { decider, places, digest, answer });
    }
    return [...uses.values()];
  });
}

function asParameter({ run }: Recording, key: string): Asking[] {
  const [className, name] = splitName(key);
  const resource = run.classScopes.get(className)?.resource;
  if (!resource || !declaredParameter(resource, name)) return [];
  return [{ value: resource.get(name), follow: (focus) => parameterLeads(resource, name, focus) }];
}

/** Those that calls make, and those that `%{lookup(...)}` makes within other keys. */
function byLookups({ lookupCalls, parameterLookups, run }: Recording, root: string): Asking[] {
  const within = (step: Explanation, scope: Scope, call?: Evaluation): Asking[] => {
    const inner = step.steps.flatMap((one) => within(one, scope));
    if (step.kind !== 'lookup' || parseKey(step.subject).root !== root) return inner;
    if (step.value !== undefined) return [{ ...ofRoot(step, scope, root), decider: 'data' }];
    const hasDefault = call && LOOKUPS.test(nameOfCall(call)) && step.subject === root;
    return hasDefault
      ? [{ value: call.value, follow: (focus) => follow(call, focus), decider: 'default' }]
      : [{ value: null, follow: () => [], decider: 'default' }];
  };
  return [
    ...[...lookupCalls].flatMap((call) => call.intake?.lookups.flatMap((one) => within(one, call.scope, call)) ?? []),
    ...[...parameterLookups.values()].flatMap(({ steps }) => steps.flatMap((one) => within(one, run.top))),
  ];
}

/** A dotted key asks for a part of its root. */
function ofRoot(step: Explanation, scope: Scope, root: string): Input {
  const value: Value | undefined =
    step.subject === root ? step.value : step.steps.find((one) => one.value !== undefined)?.value;
  return lookupInput({ ...step, subject: root, value }, scope);
}
