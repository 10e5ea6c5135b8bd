// A statement must do something, unless it gives its block a value.

import { describeNode, labelOfNode } from '../labels.js';
import type * as N from '../tree.js';
import { forEachChild } from '../walk.js';
import { type Rule, rule, type Surroundings } from './rule.js';

/** Puppet does not look inside these. */
const VALUE_KINDS: ReadonlySet<N.NodeKind> = new Set<N.NodeKind>([
  ...(['string', 'integer', 'float', 'boolean', 'undef', 'default', 'regex', 'name', 'typeName', 'reserved'] as const),
  ...(['variable', 'interpolation', 'heredoc', 'array', 'hash', 'access', 'selector'] as const),
  ...(['not', 'negate', 'splat', 'arithmetic', 'comparison', 'in', 'and', 'or'] as const),
]);

/** These do whatever their parts do. */
const TRANSPARENT_KINDS: ReadonlySet<N.NodeKind> = new Set(['parenthesized', 'if', 'unless', 'case', 'caseOption']);

function hasEffect(node: N.Node, around: Surroundings): boolean {
  if (!TRANSPARENT_KINDS.has(node.kind)) return !VALUE_KINDS.has(node.kind) && !around.untitled.has(node);
  let found = false;
  forEachChild(node, (part) => {
    found ||= hasEffect(part, around);
  });
  return found;
}

const RESOURCE_BODIES = ['classDefinition', 'defineDefinition', 'nodeDefinition'] as const;
const VALUED_BODIES = ['program', 'epp', 'render', 'lambda', 'functionDefinition', 'typeDefinition'] as const;

const resourceBodiesEndInAnEffect = rule(RESOURCE_BODIES, (node, around) => {
  const last = node.body.at(-1);
  if (!last || around.untitled.has(last) || hasEffect(last, around)) return;
  const reason = 'can not end with a value-producing expression without other effect';
  around.error(last, `This ${labelOfNode(last)} has no effect. ${describeNode(node, 'A')} ${reason}`);
});

const noValueIsForgotten = rule(
  [...RESOURCE_BODIES, ...VALUED_BODIES, 'if', 'unless', 'caseOption'],
  (node, around) => {
    reportForgotten(node.body, around);
    if ('otherwise' in node) reportForgotten(node.otherwise, around);
  },
);

/** Only the first, since it may be the cause of the rest. */
function reportForgotten(block: N.Block, around: Surroundings): void {
  const at = block.findIndex((statement, index) => index < block.length - 1 && !hasEffect(statement, around));
  if (at < 0) return;
  const [statement, next] = block.slice(at);
  if (block.length === 2 && statement.kind === 'name' && next.kind === 'hash') {
    reportUntitled(statement, around);
    return;
  }
  const label = around.untitled.has(statement) ? 'Block Expression' : labelOfNode(statement);
  const why = 'A value was produced and then forgotten (one or more preceding expressions may have the wrong form)';
  around.error(statement, `This ${label} has no effect. ${why}`, hintFor(statement, next));
}

function hintFor(forgotten: N.Expression, next: N.Expression): string | undefined {
  if (next.kind === 'array') return "To index a value, remove the space before '['.";
  return forgotten.kind === 'name' ? `To call it, write ${forgotten.value}(...).` : undefined;
}

const resourcesHaveTitles = rule(['call'], (node, around) => {
  if (node.callee.kind === 'name' && around.untitled.has(node)) reportUntitled(node.callee, around);
});

function reportUntitled(type: N.Name, around: Surroundings): void {
  const message = `This expression is invalid. Did you try declaring a '${type.value}' resource without a title?`;
  around.error(type, message, `Write ${type.value} { 'title': ... }, or capitalise the type to set defaults.`);
}

export const STATEMENT_RULES: readonly Rule[] = [resourceBodiesEndInAnEffect, noValueIsForgotten, resourcesHaveTitles];
