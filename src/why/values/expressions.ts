// Follows a part of an expression's value into the expressions that it was made from.
import type { Span } from '../../base/source.js';
import { referenceOfType } from '../../calls/legacy.js';
import { plainLiteralOf } from '../../evaluator/expressions/compile.js';
import { type Expression, extentOf, type Interpolation } from '../../syntax/index.js';
import { type ClassType, hasTitle, type ResourceType } from '../../types/index.js';
import { interpolate } from '../../values/printing.js';
import { Type } from '../../values/rich.js';
import { Hash, type Value } from '../../values/value.js';
import {
  choosers,
  entriesOf,
  type Focus,
  type Input,
  type Lead,
  NAMELESS,
  opened,
  under,
  WHOLE,
  wantedOf,
} from '../lead.js';
import type { Evaluation } from '../recording/evaluation.js';
import { parameterLeads } from '../resources/parameters.js';
import { overlap, placeInText } from '../text-places.js';
import { callLeads } from './calls.js';
import { conditionOf } from './conditions.js';
import { leadsAmong } from './matching.js';
import { leadsInText } from './text-matching.js';
import { variableLeads } from './variables.js';

export function literalAt(span: Span, value: Value | undefined, focus: Focus = WHOLE): Lead {
  const text = opened(value);
  const place = typeof text === 'string' ? placeInText(span, text, focus.range) : span;
  return { kind: 'literal', label: NAMELESS, span: place, value, focus };
}

export function inputOf(evaluation: Evaluation): Input {
  return { value: evaluation.value, follow: (focus) => follow(evaluation, focus) };
}

/** An expression directly within another. A plain literal may have been used without being run. */
export function partInput(whole: Evaluation | undefined, node: Expression): Input {
  const child = whole?.childFor(node);
  if (child) return inputOf(child);
  const value = plainLiteralOf(node);
  return { value, follow: (focus) => [literalAt(extentOf(node), value, focus)] };
}

/** A step that is shown only where it stands on a line of its own. */
export function entryAt(span: Span, input: Input, focus: Focus): Lead {
  return { kind: 'entry', label: NAMELESS, span, value: input.value, focus, next: () => input.follow(focus) };
}

export function follow(evaluation: Evaluation, focus: Focus): Lead[] {
  const { node, value, children } = evaluation;
  switch (node.kind) {
    case 'variable':
      return variableLeads(evaluation, node.name, focus);
    case 'call':
    case 'methodCall':
      return callLeads(evaluation, node, focus);
    case 'interpolation':
      return interpolationLeads(evaluation, node, focus);
    case 'heredoc':
      return partInput(evaluation, node.text).follow(focus);
    case 'parenthesized':
      return partInput(evaluation, node.operand).follow(focus);
    case 'assignment':
      return partInput(evaluation, node.right).follow(focus);
    case 'array':
    case 'hash':
      return collectionLeads(evaluation, focus);
    case 'access':
      return accessLeads(evaluation, focus);
    case 'if':
    case 'unless':
    case 'case':
    case 'selector':
      return [...branchLeads(evaluation, node.test, focus), conditionOf(evaluation)];
    case 'splat':
    case 'arithmetic':
      if (entriesOf(value).length > 0 && focus.path.length > 0)
        return leadsAmong(children.map(inputOf), wantedOf(value, focus), focus);
  }
  if (children.length === 0) return [literalAt(extentOf(node), value, focus)];
  return children.flatMap((child) => follow(child, WHOLE));
}

function branchLeads(conditional: Evaluation, test: Expression, focus: Focus): Lead[] {
  const { branch, children, node } = conditional;
  const last = children.at(-1);
  const body = node.kind === 'case' ? node.options[branch]?.body : undefined;
  const isEmpty = !last || last.node === test || (node.kind === 'case' && !body?.length);
  return isEmpty ? [] : [entryAt(extentOf(last.node), inputOf(last), focus)];
}

function interpolationLeads(evaluation: Evaluation, node: Interpolation, { range }: Focus): Lead[] {
  const whole = String(opened(evaluation.value));
  const leads: Lead[] = [];
  let start = 0;
  for (const part of node.parts) {
    const input = partInput(evaluation, part);
    const text = interpolate(input.value ?? null);
    const shared = range && overlap(range, start, text.length);
    const isText = typeof opened(input.value) === 'string';
    const focus = isText ? { path: [], range: shared } : WHOLE;
    if (part.kind === 'string') {
      if (shared || !range) leads.push(literalAt(part, text, focus));
    } else if (shared && entriesOf(input.value).length > 0) {
      const matched = leadsInText([input], whole, [start + shared[0], start + shared[1]], []);
      leads.push(...(matched.length > 0 ? matched : input.follow(WHOLE)));
    } else if (shared || !range) leads.push(entryAt(extentOf(part), input, focus));
    start += text.length;
  }
  return leads;
}

function collectionLeads(evaluation: Evaluation, focus: Focus): Lead[] {
  const { node, value, children } = evaluation;
  const [key, ...path] = focus.path;
  if (key === undefined) {
    const computed = children.flatMap((child) => follow(child, WHOLE)).filter(({ kind }) => kind !== 'literal');
    const isPassedOn = computed.length > 0 && node.kind === 'array' && computed.length === node.items.length;
    return isPassedOn ? computed : [literalAt(extentOf(node), value), ...computed];
  }
  if (node.kind === 'hash') {
    const entry = node.entries.findLast((one) => opened(partInput(evaluation, one.key).value) === key);
    const isKey = focus.isKey && path.length === 0;
    if (entry) {
      const input = partInput(evaluation, isKey ? entry.key : entry.value);
      return [entryAt(extentOf(entry), input, isKey ? WHOLE : { ...focus, path })];
    }
  } else if (typeof key === 'number' && !children.some((child) => child.node.kind === 'splat')) {
    const item = children.at(key);
    if (item) return [entryAt(extentOf(item.node), inputOf(item), { ...focus, path })];
  }
  const wanted = wantedOf(value, focus);
  return wanted === undefined ? [literalAt(extentOf(node), value)] : leadsAmong(children.map(inputOf), wanted, focus);
}

function accessLeads(evaluation: Evaluation, focus: Focus): Lead[] {
  const [target, ...keys] = evaluation.children;
  const chosenBy = keys.flatMap((key) => follow(key, WHOLE));
  const holder = opened(target?.value);
  if (holder instanceof Type && hasTitle(holder) && keys.length === 1) {
    const resource = evaluation.scope.run.draft.find(referenceOfType(holder as ResourceType | ClassType));
    if (resource) return parameterLeads(resource, String(keys[0].value), focus);
  }
  if (!target || holder instanceof Type) return [literalAt(extentOf(evaluation.node), evaluation.value), ...chosenBy];
  const isOnePart = keys.length === 1 && (holder instanceof Hash || Array.isArray(holder));
  const leads = isOnePart
    ? follow(target, under([opened(keys[0].value) ?? null], focus))
    : leadsAmong([inputOf(target)], wantedOf(evaluation.value, focus), focus);
  return [...leads, ...choosers(chosenBy)];
}
