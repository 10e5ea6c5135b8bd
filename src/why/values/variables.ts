// From a variable to whatever gave it its value.
import type { Frame, Scope } from '../../evaluator/scope.js';
import { splitName } from '../../evaluator/variables.js';
import { type Assignment, type Expression, extentOf } from '../../syntax/index.js';
import { Hash } from '../../values/value.js';
import { type Focus, type Input, type Lead, opened, under, WHOLE, wantedOf } from '../lead.js';
import type { Evaluation, Moment, Read } from '../recording/evaluation.js';
import { Recording } from '../recording/recording.js';
import { parameterLeads, titleLeads } from '../resources/parameters.js';
import { argumentLeads, argumentsOf } from './calls.js';
import { conditionsAround, innermost, isChoice } from './conditions.js';
import { follow, partInput } from './expressions.js';
import { leadsAmong } from './matching.js';

const AUTOMATIC: ReadonlySet<string> = new Set(['module_name', 'caller_module_name', 'environment', 'name', 'title']);

/** The scope as it was left. */
export function endOf(scope: Scope): Moment {
  return { scope, frame: scope.own, serial: Number.POSITIVE_INFINITY };
}

export function readInput(read: Read): Input {
  return { value: read.value, follow: (focus) => variableLeads(read, read.name, focus) };
}

export function variableLeads(moment: Moment, name: string, focus: Focus): Lead[] {
  if (/^\d+$/.test(name)) return matchLeads(moment as Evaluation, name);
  const { run } = moment.scope;
  const [className, leaf] = splitName(name);
  if (className === 'settings')
    return [{ kind: 'automatic', label: `the setting ${leaf}`, value: run.settings.get(leaf) }];
  const recording = Recording.of(moment.scope);
  for (const [scope, frame] of framesFor(moment, name)) {
    const value = frame.variables.get(leaf);
    if (value === undefined) continue;
    const label =
      frame === scope.own && scope.resource.type === 'Class' && scope.parent
        ? `$${scope.origin.name}::${leaf}`
        : `$${leaf}`;
    const assignment = recording.assignments.get(frame)?.find(({ node }) => assigns((node as Assignment).left, leaf));
    const setter = assignment ?? recording.setByCalls.get(frame)?.get(leaf);
    if (setter && setter.serial >= moment.serial && assignment) continue;
    if (!setter) return boundLeads(scope, frame, leaf, focus);
    const next = (): Lead[] => [
      ...(assignment
        ? assignedLeads(assignment, leaf, focus)
        : leadsAmong(argumentsOf(setter), wantedOf(value, focus), focus)),
      ...innermost(conditionsAround(setter, (outer) => outer.frame !== frame)),
    ];
    return [{ kind: 'variable', label, span: extentOf(setter.node), value, focus, next }];
  }
  return [{ kind: 'unset', label: `$${name}`, remark: 'is not set' }];
}

/** Where a name is looked for, in order. */
function* framesFor({ scope: from, frame: innermostFrame }: Moment, name: string): Generator<[Scope, Frame]> {
  const { run } = from;
  if (name.includes('::')) {
    const [className] = splitName(name);
    for (let scope = className ? run.classScopes.get(className) : run.top; scope; scope = scope.inherited)
      yield [scope, scope.own];
    return;
  }
  for (let frame: Frame | undefined = innermostFrame; frame; frame = frame.outer) yield [from, frame];
  for (let scope = from.next; scope; scope = scope.next) yield [scope, scope.own];
}

export function assigns(target: Expression, name: string): boolean {
  return target.kind === 'array'
    ? target.items.some((item) => assigns(item, name))
    : target.kind === 'variable' && target.name === name;
}

function assignedLeads(assignment: Evaluation, name: string, focus: Focus): Lead[] {
  const { left, right } = assignment.node as Assignment;
  const input = partInput(assignment, right);
  if (left.kind !== 'array') return input.follow(focus);
  const key = opened(input.value) instanceof Hash ? name : left.items.findIndex((item) => assigns(item, name));
  return input.follow(under([key], focus));
}

/** For a variable that no statement set. */
function boundLeads(scope: Scope, frame: Frame, name: string, focus: Focus): Lead[] {
  const value = frame.variables.get(name);
  const recording = Recording.of(scope);
  const invocation = recording.invocations.get(frame);
  if (invocation) return argumentLeads(invocation, name, focus);
  const { resource } = scope;
  const automatic: Lead = { kind: 'automatic', label: `$${name}`, remark: 'is set by Puppet', value, focus };
  if (frame !== scope.own) return [{ ...automatic, remark: 'is set by Ruby code' }];
  if (scope.parent) {
    if (resource.parameters.has(name)) return parameterLeads(resource, name, focus);
    if (name !== 'title' && name !== 'name') return [automatic];
    return resource.kind === 'defined_type' ? titleLeads(resource, focus) : [automatic];
  }
  if (AUTOMATIC.has(name)) return [automatic];
  if (recording.node.parameters?.has(name))
    return [{ kind: 'classifier', label: `$${name}`, remark: 'comes from the classifier', value, focus }];
  return [{ kind: 'fact', label: `$${name}`, remark: 'is a fact', value, focus }];
}

/** `$1` comes from the subject of the nearest test. */
function matchLeads(read: Evaluation, name: string): Lead[] {
  for (const [, outer] of read.enclosing?.() ?? []) {
    const test = isChoice(outer.node) ? outer.childFor(outer.node.test) : undefined;
    if (test && test.serial < read.serial) return follow(test, WHOLE);
  }
  return [{ kind: 'automatic', label: `$${name}`, remark: 'is a group of the last match', value: read.value }];
}
