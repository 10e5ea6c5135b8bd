// The questions that can be put to a trace, answered as plain data.
import { PupcError } from '../base/errors.js';
import { textOf } from '../base/source.js';
import { entryOf } from '../base/tables.js';
import type { Definition } from '../evaluator/definition.js';
import { findVariable } from '../evaluator/variables.js';
import { type Assignment, extentOf, type Parameter } from '../syntax/index.js';
import { REDACTED } from '../text/secrets.js';
import { type Lead, WHOLE, wantedOf } from './lead.js';
import { type Finding, type QuestionOptions, Questions } from './questions.js';
import type { Evaluation, Moment } from './recording/evaluation.js';
import { Showing } from './showing.js';
import { Grower, originsOf, type Step } from './steps.js';
import { parseTarget, type Target } from './targets.js';
import type { NodeTrace } from './trace.js';
import { follow } from './values/expressions.js';
import { endOf, variableLeads } from './values/variables.js';

export interface WhyOptions extends QuestionOptions {
  /** 1 by default. Each level follows more forks, and says why conditions came out as they did. */
  readonly depth?: number | undefined;
}

export interface Answer {
  readonly target: string;
  readonly kind: Target['kind'];
  readonly node: string;
  readonly isPresent: boolean;
  /** As Puppet would write it, and cut short where it is long. Of a line, its text. */
  readonly value?: string | undefined;
  readonly steps: readonly Step[];
  readonly omitted: number;
  /** The steps at which the value starts, without the steps behind them. */
  readonly origins: readonly Step[];
  readonly nearest: readonly string[];
}

/** A lambda or a define may run thousands of times. */
const MOST_ANSWERS = 5;

/** Throws for a target that is not understood, or of which nothing is known. */
export function explainTarget(trace: NodeTrace, text: string, options: WhyOptions = {}): Answer {
  const target = parseTarget(text);
  if (target.kind === 'line' && !trace.catalog) throw new PupcError('A compile that failed makes no files');
  return trace.project.withinLimit('Following the value', () =>
    answerOf(trace, text, target.kind, new Questions(trace, options).ask(target), options),
  );
}

/**
 * For the variable, parameter or assignment at an offset of a manifest or an EPP template: an answer for each of the
 * first few values that it had. There are none where that code did not run.
 */
export function explainPlace(trace: NodeTrace, path: string, offset: number, options: WhyOptions = {}): Answer[] {
  return distinctAnswers(trace, variablesAt(trace, path, offset), ofVariable, options);
}

/** The same for the narrowest call, or access such as `$facts['os']`, around an offset. */
export function explainExpression(trace: NodeTrace, path: string, offset: number, options: WhyOptions = {}): Answer[] {
  const around = trace.recording
    .evaluationsIn(path)
    .filter(
      ({ node }) =>
        /^(access|call|methodCall)$/.test(node.kind) && offset <= node.end && extentOf(node).start <= offset,
    );
  const end = around.reduce((least, { node }) => Math.min(least, node.end), Number.POSITIVE_INFINITY);
  const seen = around.filter(({ node, value }) => node.end === end && value !== undefined);
  const sightings = seen.map((one): Sighting<Evaluation> => [textOf(extentOf(one.node)), one, one.value]);
  return distinctAnswers(trace, sightings, (name, evaluation) => [name, follow(evaluation, WHOLE)], options);
}

/** A name, and the value that it had at one time. */
export type Sighting<When = Moment> = [name: string, when: When, value: Finding['value']];

export function ofVariable(name: string, moment: Moment): [target: string, leads: Lead[]] {
  return [`$${name}`, variableLeads(moment, name, WHOLE)];
}

export function distinctAnswers<When>(
  trace: NodeTrace,
  sightings: Iterable<Sighting<When>>,
  ask: (name: string, when: When) => [target: string, leads: Lead[]],
  options: WhyOptions,
): Answer[] {
  return trace.project.withinLimit('Following the value', () => {
    const showing = new Showing(undefined);
    const answers = new Map<string | undefined, Answer>();
    for (const [name, when, value] of sightings) {
      if (answers.size === MOST_ANSWERS) break;
      entryOf(answers, showing.excerptOf({ value }), () => {
        const [target, leads] = ask(name, when);
        return answerOf(trace, target, 'variable', { isPresent: true, value, leads }, options);
      });
    }
    return [...answers.values()];
  });
}

function* variablesAt({ recording }: NodeTrace, path: string, offset: number): Generator<Sighting> {
  const holds = ({ source, start, end }: Parameter | Assignment['left']): boolean =>
    source.path === path && start <= offset && offset <= end;
  const named = (parameters: readonly Parameter[]): string | undefined =>
    parameters.find((one) => holds({ ...one, end: one.start + one.name.length + 1 }))?.name;
  for (const evaluation of recording.evaluationsIn(path)) {
    const { node, value, scope, frame, serial } = evaluation;
    if (node.kind === 'variable' && holds(node)) yield [node.name, evaluation, value];
    if (node.kind === 'assignment' && node.left.kind === 'variable' && holds(node.left))
      yield [node.left.name, { scope, frame, serial: serial + 1 }, value];
  }
  for (const { parameters, frame, last } of recording.invocations.values()) {
    const name = named(parameters);
    if (name && last) yield [name, { ...endOf(last.scope), frame }, frame.variables.get(name)];
  }
  for (const scope of recording.everyScope()) {
    const node = (scope.resource.code as Definition | undefined)?.node;
    const name = node && 'parameters' in node ? named(node.parameters) : undefined;
    if (name) yield [name, endOf(scope), findVariable(scope, name)];
  }
}

export function answerOf(
  trace: NodeTrace,
  target: string,
  kind: Target['kind'],
  finding: Finding,
  options: WhyOptions,
): Answer {
  const { value, focus = WHOLE, leads, isPresent, nearest = [] } = finding;
  const { depth = 1, showSecrets } = options;
  const grow = (): [Showing, Pick<Step, 'steps' | 'omitted'>] => {
    const showing = new Showing(showSecrets ? undefined : trace.secrets);
    return [showing, new Grower(showing, depth).grow(leads)];
  };
  const known = trace.secrets.size;
  const first = grow();
  // Looking at what lost can decrypt more.
  const [showing, grown] = trace.secrets.size > known ? grow() : first;
  const isSecret =
    showing.isSecret({ value, focus }) || leads.some((lead) => !lead.role && lead.isPrivate && showing.isSecret(lead));
  const shown = kind === 'line' ? showing.hide(String(wantedOf(value, focus))) : showing.excerptOf({ value, focus });
  const origins = isPresent && kind !== 'resource' ? originsOf(grown.steps) : [];
  const distinct = new Map(origins.map((step) => [step.line ? `${step.file}:${step.line}` : step.subject, step]));
  return {
    target,
    kind,
    node: trace.recording.node.name,
    isPresent,
    value: isSecret ? REDACTED : shown,
    ...grown,
    origins: Array.from(distinct.values(), (step) => ({ ...step, steps: [], omitted: 0 })),
    nearest: nearest.map((name) => showing.hide(name)),
  };
}
