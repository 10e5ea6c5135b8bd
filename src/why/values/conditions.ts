import { textOf } from '../../base/source.js';
import { type Case, type Conditional, extentOf, type Selector } from '../../syntax/index.js';
import { isTruthy } from '../../values/value.js';
import { type Lead, WHOLE } from '../lead.js';
import type { Evaluation } from '../recording/evaluation.js';
import { literalAt, partInput } from './expressions.js';

export type Choice = Conditional | Case | Selector;

export function isChoice(node: { readonly kind: string }): node is Choice {
  return node.kind === 'if' || node.kind === 'unless' || node.kind === 'case' || node.kind === 'selector';
}

/** What a conditional tested, and how that came out. */
export function conditionOf(choice: Evaluation): Lead {
  const node = choice.node as Choice;
  const test = partInput(choice, node.test);
  const span = extentOf(node.test);
  const option = 'options' in node ? node.options[choice.branch] : undefined;
  return {
    kind: 'condition',
    role: 'condition',
    label: textOf(span),
    span,
    value: 'options' in node ? test.value : isTruthy(test.value),
    next: () => {
      const chosen = option && { ...extentOf(option), end: option.start };
      return [...test.follow(WHOLE), ...(chosen ? [literalAt(chosen, undefined)] : [])];
    },
  };
}

/** The conditions under which it ran within its class, define or node, the innermost first. */
export function conditionsAround(evaluation: Evaluation, isFarEnough?: (outer: Evaluation) => boolean): Lead[] {
  const conditions: Lead[] = [];
  for (const [inner, outer] of evaluation.enclosing()) {
    if (isFarEnough?.(outer)) break;
    if (isChoice(outer.node) && inner.node !== outer.node.test) conditions.push(conditionOf(outer));
  }
  return conditions;
}

/** The first condition alone, with the others behind it. */
export function innermost([first, ...outer]: readonly Lead[]): Lead[] {
  return first ? [{ ...first, next: () => [...(first.next?.() ?? []), ...outer] }] : [];
}
